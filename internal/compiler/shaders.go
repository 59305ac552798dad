package compiler

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/weald-sim/weald/internal/compiler/glsl"
	"github.com/weald-sim/weald/kernels/contract"
	"golang.org/x/sync/errgroup"
)

const archiveName = "shaders_gen.gz"

var archiveFile = filepath.Join(subpackage, archiveName)

// shaders maps names to GLSL. A name has the GLSL's fingerprint in it, since SPIR-V varies with glslang's version.
type shaders map[string]string

func (s shaders) add(kernel, source string) (name string) {
	name = kernel + "-" + glsl.Fingerprint([]byte(source))
	s[name] = source
	return name
}

func readArchive(dir string) contract.Shaders {
	archive, _ := os.ReadFile(filepath.Join(dir, archiveFile)) // one that is missing holds nothing
	return contract.ReadShaders(string(archive))
}

func (s shaders) areIn(archive contract.Shaders) bool {
	return slices.Equal(slices.Sorted(maps.Keys(s)), slices.Sorted(maps.Keys(archive)))
}

// archive compiles the shaders that an earlier archive lacks.
func (s shaders) archive(earlier contract.Shaders) ([]byte, error) {
	names := slices.Sorted(maps.Keys(s))
	binaries := make([][]byte, len(names))
	var compiling errgroup.Group
	compiling.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range names {
		compiling.Go(func() (err error) {
			if binaries[i] = earlier[name]; binaries[i] == nil {
				binaries[i], err = glsl.Compile([]byte(s[name]))
			}
			return err
		})
	}
	err, compiled := compiling.Wait(), contract.Shaders{}
	for i, name := range names {
		compiled[name] = binaries[i]
	}
	return compiled.Archive(), err
}
