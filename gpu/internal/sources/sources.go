// Package sources puts together the GLSL of the back end's own shaders.
package sources

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/weald-sim/weald/gpu/internal/own"
	"github.com/weald-sim/weald/internal/compiler"
	"github.com/weald-sim/weald/internal/compiler/glsl"
)

// Sources maps the names of shaders to their GLSL.
type Sources map[string][]byte

// Read reads the shaders in a folder, and fills in what is generated: their arguments, and the functions of package fixed.
func Read(dir string) (Sources, error) {
	fixed, err := compiler.FixedLibrary(filepath.Dir(dir))
	if err != nil {
		return nil, err
	}
	all := Sources{}
	for _, arguments := range own.All {
		text, err := os.ReadFile(filepath.Join(dir, own.Name(arguments)+".comp"))
		if err != nil {
			return nil, err
		}
		generated := strings.NewReplacer("#include <arguments>", glsl.Arguments(arguments), "#include <fixed>", fixed)
		all[own.Name(arguments)] = []byte(generated.Replace(string(text)))
	}
	return all, nil
}

// Fingerprints returns a line for each shader, which changes when it does.
func (s Sources) Fingerprints() (lines []byte) {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		lines = fmt.Appendln(lines, name, glsl.Fingerprint(s[name]))
	}
	return lines
}
