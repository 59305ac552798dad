// Package sources puts together the GLSL of the back end's own shaders.
package sources

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/weald-sim/weald/gpu/internal/own"
	"github.com/weald-sim/weald/internal/compiler"
	"github.com/weald-sim/weald/internal/compiler/glsl"
)

// Read reads the shaders in a folder, and fills in what is generated: their arguments, and the functions of package fixed.
func Read(dir string) (glsl.Sources, error) {
	fixed, err := compiler.FixedLibrary(filepath.Dir(dir))
	if err != nil {
		return nil, err
	}
	all := glsl.Sources{}
	for _, arguments := range own.All {
		text, err := os.ReadFile(filepath.Join(dir, own.Name(arguments)+".comp"))
		if err != nil {
			return nil, err
		}
		generated := strings.NewReplacer("#include <arguments>", glsl.Arguments(arguments), "#include <fixed>", fixed)
		all.Add(own.Name(arguments), generated.Replace(string(text)))
	}
	return all, nil
}
