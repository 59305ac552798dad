package frontend

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/kernels/contract"
)

// Package is a Go package's rules, lowered.
type Package struct {
	Types *types.Package
	Rules []*Rule
	// Files has the names of those that hold what the rules use, and Borrowed is as in contract.SourceFiles.
	Files    map[string]bool
	Borrowed map[string][]contract.Declaration
}

// Rule is a lowered rule. The Kernels of its contract.Rule are left to the emitters.
type Rule struct {
	contract.Rule
	// Function is the rule's name in its package.
	Function string
	// Args has an entry for each of Params.
	Args []Arg
	Code []*ir.Kernel
	// Reach lists Go expressions whose sum is the shared part of a Near's reach.
	Reach []string
	// Tiling is the Go expression for the grid that a Near's reach is measured on, or "".
	Tiling string
	// Labels has the names that the rule's author knows its bindings by.
	Labels map[contract.Binding]string
}

// Arg is the Go side of a pass's argument.
type Arg struct {
	// Type is the row type of a table, and otherwise the type that the caller passes.
	Type types.Type
}

// Compile lowers the rules of the package in a folder. Its errors name a file, a line and a reason.
func Compile(dir string) (*Package, error) {
	p, err := load(dir)
	if err != nil {
		return nil, err
	}
	compiled := &Package{Types: p.main.Types, Files: map[string]bool{}, Borrowed: map[string][]contract.Declaration{}}
	var refusals []error
	for _, file := range p.main.Syntax {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && slices.ContainsFunc(comments(decl), isDirective) {
				rule, err := p.compile(decl, compiled)
				compiled.Rules, refusals = append(compiled.Rules, rule), append(refusals, err)
			}
		}
	}
	return compiled, errors.Join(refusals...)
}

// source is a rule as it was written.
type source struct {
	function
	program    *program
	object     *types.Func
	directives []directive
	params     []param
	// cells are those of the params that are cells, which all lie at one place.
	cells []param
	rule  *Rule
	// builder and faults serve all of the rule's kernels.
	builder *ir.Builder
	faults  faults
}

// ofBids are the directives of a Cover of a lattice, and ofResults those of a rule that adds to others' columns.
var ofBids, ofResults = []string{"taken", "sharing", "covered"}, []string{"keep", "replace", "quantum"}

// kinds has the lowering of each kind of pass, and the directives that it takes.
var kinds = map[contract.Kind]struct {
	lower              func(*source)
	required, optional []string
}{
	contract.Each:  {lower: lowerEach, optional: []string{"reach"}},
	contract.Near:  {lower: lowerNear, required: []string{"reach"}, optional: []string{"only", "grid", "keep", "quantum"}},
	contract.Cover: {lower: lowerCover, required: []string{"reach"}, optional: slices.Concat([]string{"centre", "sweep"}, ofBids, ofResults)},
	contract.Link:  {lower: lowerLink, optional: append([]string{"owner"}, ofResults...)},
	contract.Spawn: {lower: lowerSpawn},
	contract.Total: {lower: lowerTotal, optional: []string{"quantum"}},
}

func (p *program) compile(decl *ast.FuncDecl, in *Package) (*Rule, error) {
	s := &source{function: function{decl: decl, pkg: p.main}, program: p, builder: ir.NewBuilder(), rule: &Rule{Function: decl.Name.Name, Labels: map[contract.Binding]string{}}}
	refused := catch(func() {
		if decl.Recv != nil || decl.Body == nil {
			refuse(decl, "a rule must be a plain function, not a method")
		}
		s.check()
		s.object = p.main.TypesInfo.Defs[decl.Name].(*types.Func)
		s.rule.Name = p.main.Name + "." + decl.Name.Name
		s.readDirectives()
		s.classifyParams()
		kinds[s.rule.Kind].lower(s)
		s.trace(in)
	})
	if refused != nil {
		return nil, fmt.Errorf("%s: rule %s: %s", p.files.Position(refused.pos), decl.Name, refused.reason)
	}
	return s.rule, nil
}

// results checks that the rule returns one of the given lists of types, and says which.
func (s *source) results(wanted string, options ...string) string {
	var names []string
	for result := range s.object.Signature().Results().Variables() {
		names = append(names, string(wordType(result.Type())))
	}
	list := strings.Join(names, ", ")
	if !slices.Contains(options, list) || list == "" && len(names) > 0 {
		refuse(s.decl, "a %s rule returns %s", s.rule.Kind, wanted)
	}
	return list
}
