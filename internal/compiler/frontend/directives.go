package frontend

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/types"
	"slices"
	"strings"

	"github.com/weald-sim/weald/kernels/contract"
)

type directive struct {
	*ast.Comment
	name string
	expr ast.Expr
}

// repeatable are the directives that name one result each.
var repeatable = []string{"keep", "replace"}

func comments(decl *ast.FuncDecl) []*ast.Comment {
	if decl.Doc == nil {
		return nil
	}
	return decl.Doc.List
}

func isDirective(comment *ast.Comment) bool {
	return strings.HasPrefix(comment.Text, contract.DirectivePrefix)
}

func (s *source) readDirectives() {
	for _, comment := range comments(s.decl) {
		if !isDirective(comment) {
			continue
		}
		name, text, _ := strings.Cut(strings.TrimSpace(strings.ReplaceAll(comment.Text[len(contract.DirectivePrefix):], "\t", " ")), " ")
		kind := kinds[s.rule.Kind]
		switch {
		case s.rule.Kind == "":
			if _, known := kinds[contract.Kind(name)]; !known || text != "" {
				refuse(comment, "a rule's first directive must be //weald:each, near, cover, link, spawn or total, alone on its line")
			}
			s.rule.Kind = contract.Kind(name)
		case !slices.Contains(kind.required, name) && !slices.Contains(kind.optional, name) || s.has(name) && !slices.Contains(repeatable, name):
			refuse(comment, "//weald:%s is repeated, or does not belong to a %s rule", name, s.rule.Kind)
		default:
			s.directives = append(s.directives, directive{Comment: comment, name: name, expr: s.parse(comment, text)})
		}
	}
	for _, name := range kinds[s.rule.Kind].required {
		if !s.has(name) {
			refuse(s.decl, "a %s rule needs a //weald:%s directive", s.rule.Kind, name)
		}
	}
}

// directive returns the first with a name, or the zero directive.
func (s *source) directive(name string) directive {
	for _, d := range s.directives {
		if d.name == name {
			return d
		}
	}
	return directive{}
}

func (s *source) has(name string) bool { return s.directive(name).Comment != nil }

// parse type-checks a directive's expression in the scope of the rule's parameters.
func (s *source) parse(comment *ast.Comment, text string) ast.Expr {
	files, at := s.program.files, s.program.files.Position(comment.Pos())
	located := fmt.Sprintf("/*line %s:%d:%d*/%s", at.Filename, at.Line, at.Column+len(strings.TrimSpace(comment.Text))-len(text), text)
	expr, err := parser.ParseExprFrom(files, at.Filename, located, 0)
	if err != nil {
		refuse(comment, "%q is not a Go expression", text)
	}
	var problem types.Error
	if errors.As(types.CheckExpr(files, s.pkg.Types, s.decl.Body.Lbrace+1, expr, s.pkg.TypesInfo), &problem) {
		refuse(comment, "%s", problem.Msg)
	}
	return expr
}

// starts reads the keep and replace directives for one of the parameters that can have results.
func (s *source) starts(of param) []contract.Start {
	starts := make([]contract.Start, len(of.leaves))
	first, end := of.columns()
	for _, d := range s.directives {
		start, namesResult := map[string]contract.Start{"keep": contract.Keeping, "replace": contract.Replacing}[d.name]
		columnIn := func(p param) (int, bool) { return s.columnOf(d.expr, p, func(types.Type) bool { return true }) }
		isAnothers := slices.ContainsFunc(s.holders(), func(p param) bool { _, ok := columnIn(p); return ok && p.Var != of.Var })
		if !namesResult || isAnothers {
			continue
		}
		column, ok := columnIn(of)
		if _, isWhole := d.expr.(*ast.Ident); !ok || isWhole || column < first || column >= end || starts[column] != contract.FromZero {
			refuse(d, "//weald:%s names a result, once, as in //weald:%[1]s %s.%s", d.name, of.Name(), of.leaves[min(first, len(of.leaves)-1)].Name)
		}
		for i := range flatten(d, s.pkg.TypesInfo.TypeOf(d.expr)) {
			starts[column+i] = start
		}
	}
	return starts
}

// holders returns the parameters that have results, where there can be several.
func (s *source) holders() []param {
	if s.rule.Kind == contract.Cover {
		return s.params[:1+len(s.cells)]
	}
	return s.cells
}
