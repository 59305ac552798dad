// Package frontend type-checks rules and lowers them to the kernels of package ir.
package frontend

import (
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"

	"github.com/weald-sim/weald/kernels/contract"

	"golang.org/x/tools/go/packages"
)

const (
	kernelsPath  = "github.com/weald-sim/weald/kernels"
	preludePath  = kernelsPath + "/prelude"
	fixedPath    = kernelsPath + "/fixed"
	fmathPath    = kernelsPath + "/fmath"
	contractPath = kernelsPath + "/contract"

	// PassesFile is the generated file in the rules' own package.
	PassesFile = "passes_gen.go"
)

// ownPaths are Weald's packages whose code becomes part of rules.
var ownPaths = []string{kernelsPath, fmathPath, fixedPath, preludePath, contractPath}

// program is a package of rules with all that it imports.
type program struct {
	files     *token.FileSet
	main      *packages.Package
	packages  map[string]*packages.Package
	functions map[*types.Func]function
	scans     map[string][]contract.Scanned
}

type function struct {
	decl *ast.FuncDecl
	pkg  *packages.Package
}

// load tolerates errors outside the rules, since the package calls generated code that may be stale or missing.
func load(dir string) (*program, error) {
	p := &program{files: token.NewFileSet(), packages: map[string]*packages.Package{}, functions: map[*types.Func]function{}, scans: map[string][]contract.Scanned{}}
	if _, err := os.ReadDir(dir); err != nil {
		return nil, err
	}
	passes, err := filepath.Abs(filepath.Join(dir, PassesFile))
	if err != nil {
		return nil, err
	}
	config := &packages.Config{
		Overlay: map[string][]byte{passes: []byte("//go:build ignore\n\npackage ignored\n")},
		Mode:    packages.LoadAllSyntax | packages.NeedModule, Dir: dir, Fset: p.files,
		Env: append(os.Environ(), "CGO_ENABLED=0"), ParseFile: parseWhatRulesNeed,
	}
	roots, err := packages.Load(config, ".", preludePath, fixedPath)
	if err != nil {
		return nil, err
	}
	for _, root := range roots {
		if root.PkgPath != preludePath && root.PkgPath != fixedPath {
			p.main = root
		}
	}
	packages.Visit(roots, nil, p.add)
	if p.main == nil || len(p.main.Syntax) == 0 {
		return nil, fmt.Errorf("%s holds no Go package", dir)
	}
	if len(p.packages[preludePath].Syntax) == 0 {
		return nil, errors.New("the module does not require Weald: run go get -tool github.com/weald-sim/weald/cmd/wealdgen")
	}
	for _, problem := range p.main.Errors {
		if problem.Kind == packages.ParseError {
			return nil, problem
		}
	}
	return p, nil
}

func parseWhatRulesNeed(files *token.FileSet, name string, source []byte) (*ast.File, error) {
	mode := parser.ParseComments | parser.SkipObjectResolution
	if filepath.Base(name) == PassesFile || filepath.Base(filepath.Dir(name)) == "compiled" {
		mode = parser.PackageClauseOnly
	}
	file, err := parser.ParseFile(files, name, source, mode)
	if file != nil && strings.HasPrefix(name, standardLibrary) {
		// Checking their bodies would take most of the generator's time, and rules cannot call them.
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok {
				decl.Body = nil
			}
		}
	}
	return file, err
}

var standardLibrary = filepath.Join(build.Default.GOROOT, "src") + string(filepath.Separator)

func (p *program) add(pkg *packages.Package) {
	p.packages[pkg.PkgPath] = pkg
	if pkg.Module == nil {
		return // the standard library is not in the subset
	}
	for _, file := range pkg.Syntax {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil {
				if object, ok := pkg.TypesInfo.Defs[decl.Name].(*types.Func); ok {
					p.functions[object] = function{decl: decl, pkg: pkg}
				}
			}
		}
	}
}

// lookup finds one of Weald's own declarations, such as Pair or Sum.Add.
func (p *program) lookup(path, name string) types.Object {
	pkg := p.packages[path].Types
	name, member, isMember := strings.Cut(name, ".")
	object := pkg.Scope().Lookup(name)
	if isMember {
		object, _, _ = types.LookupFieldOrMethod(object.Type(), true, pkg, member)
	}
	return object
}

// refusal is the panic that abandons a rule.
type refusal struct {
	pos    token.Pos
	reason string
}

func refuse(at interface{ Pos() token.Pos }, format string, args ...any) {
	panic(refusal{pos: at.Pos(), reason: fmt.Sprintf(format, args...)})
}

// catch returns the refusal that a function ends in, if it does.
func catch(run func()) (refused *refusal) {
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case refusal:
			refused = &problem
		default:
			panic(problem)
		}
	}()
	run()
	return nil
}

// check refuses a function that does not type-check.
func (f function) check() {
	for _, problem := range f.pkg.TypeErrors {
		if f.decl.Pos() <= problem.Pos && problem.Pos < f.decl.End() {
			panic(refusal{pos: problem.Pos, reason: problem.Msg})
		}
	}
	if f.decl.Type.TypeParams != nil {
		refuse(f.decl, "%s is generic, which rules and their helpers cannot be; write it for one type", f.decl.Name)
	}
}
