package frontend

import (
	"go/types"
	"strings"

	"github.com/weald-sim/weald/internal/compiler/ir"
)

// Function is one of package fixed, lowered for the GPU back end's own shaders to call.
type Function struct {
	Name string
	// Params are Given nodes, one for each word of the arguments.
	Params, Results []*ir.Node
}

// Fixed lowers functions of package fixed. dir is any folder of a module that has Weald.
func Fixed(dir string, names ...string) ([]Function, error) {
	p, err := load(dir)
	if err != nil {
		return nil, err
	}
	functions := make([]Function, len(names))
	for i, name := range names {
		m, callee := newMachine(p, ir.NewBuilder(), new(faults)), p.lookup(fixedPath, name).(*types.Func)
		f, decl := &functions[i], p.functions[callee].decl
		for _, leaf := range flatten(decl, callee.Signature().Params()) {
			f.Params = append(f.Params, m.Given(nodeType(leaf.Type), len(f.Params)))
		}
		f.Name, f.Results = strings.ToLower(name[:1])+name[1:], asNodes(m.inline(decl, callee, asWords(f.Params...)))
	}
	return functions, nil
}
