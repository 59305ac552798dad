package frontend

import (
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"

	"github.com/weald-sim/weald/kernels/contract"
	"golang.org/x/tools/go/packages"
)

// used is a top-level declaration that a rule depends on.
type used struct {
	pkg  *packages.Package
	decl ast.Decl
	name string
}

// uses lists the declarations that a rule names, and those that they name, its own first.
// Weald's own are left out, since contract.Edition stands for them.
func (s *source) uses() []used {
	all := []used{{pkg: s.pkg, decl: s.decl, name: s.decl.Name.Name}}
	follow := func(info *types.Info, root ast.Node) {
		for node := range ast.Preorder(root) {
			ident, _ := node.(*ast.Ident)
			u, ok := s.program.declarationOf(info.Uses[ident])
			if ok && !slices.ContainsFunc(all, func(known used) bool { return known.decl == u.decl }) {
				all = append(all, u)
			}
		}
	}
	for _, d := range s.directives {
		follow(s.pkg.TypesInfo, d.expr)
	}
	for i := 0; i < len(all); i++ {
		follow(all[i].pkg.TypesInfo, all[i].decl)
	}
	return all
}

func (p *program) declarationOf(object types.Object) (u used, ok bool) {
	if _, isPackage := object.(*types.PkgName); object == nil || object.Pkg() == nil || isPackage {
		return u, false
	}
	pkg := p.packages[object.Pkg().Path()]
	if pkg.Module == nil || slices.Contains(ownPaths, pkg.PkgPath) {
		return u, false
	}
	for _, file := range pkg.Syntax {
		for _, decl := range file.Decls {
			if decl.Pos() <= object.Pos() && object.Pos() < decl.End() {
				return used{pkg: pkg, decl: decl, name: object.Name()}, true
			}
		}
	}
	return u, false
}

// scanned returns the declaration that a position lies in, as a running program will see it.
func (p *program) scanned(at token.Pos) (file string, found contract.Scanned) {
	position := p.files.PositionFor(at, false)
	if p.scans[position.Filename] == nil {
		text, err := os.ReadFile(position.Filename)
		if err != nil {
			panic(refusal{pos: at, reason: err.Error()})
		}
		p.scans[position.Filename] = contract.Scan(position.Filename, text)
	}
	for _, declaration := range p.scans[position.Filename] {
		if declaration.Tokens[0].Offset <= position.Offset {
			found = declaration
		}
	}
	return filepath.Base(position.Filename), found
}

// trace records what the rule was compiled from, and where its faults lie.
func (s *source) trace(in *Package) {
	for _, u := range s.uses() {
		file, scanned := s.program.scanned(u.decl.Pos())
		declaration := contract.Declaration{Name: u.name, Hash: scanned.Hash}
		if u.pkg == s.pkg {
			s.rule.Uses, in.Files[file] = append(s.rule.Uses, declaration), true
		} else if borrowed := in.Borrowed[u.pkg.PkgPath]; !slices.Contains(borrowed, declaration) {
			in.Borrowed[u.pkg.PkgPath] = append(borrowed, declaration)
		}
	}
	for _, f := range s.faults {
		if f.sites == nil {
			f.sites = []token.Pos{s.decl.Pos()}
		}
		sites := make([]contract.Site, len(f.sites))
		for i, at := range f.sites {
			_, scanned := s.program.scanned(at)
			offset := s.program.files.PositionFor(at, false).Offset
			sites[i].Use = slices.IndexFunc(s.rule.Uses, func(d contract.Declaration) bool { return d.Hash == scanned.Hash })
			sites[i].Token = max(0, slices.IndexFunc(scanned.Tokens, func(t token.Position) bool { return t.Offset >= offset }))
		}
		s.rule.Faults, s.rule.Sites = append(s.rule.Faults, f.message), append(s.rule.Sites, sites)
	}
}
