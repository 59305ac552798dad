package compiler

import (
	"github.com/weald-sim/weald/internal/compiler/frontend"
	"github.com/weald-sim/weald/internal/compiler/glsl"
)

// FixedLibrary returns, as GLSL, the functions of package fixed that the GPU back end's own shaders call.
func FixedLibrary(dir string) (string, error) {
	functions, err := frontend.Fixed(dir, "TermWords", "FinishWords")
	library := header
	for _, f := range functions {
		library += glsl.Function(f.Name, f.Params, f.Results)
	}
	return library, err
}
