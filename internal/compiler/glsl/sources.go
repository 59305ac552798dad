package glsl

import (
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"

	"github.com/weald-sim/weald/kernels/contract"
	"golang.org/x/sync/errgroup"
)

// ArchiveName is the name of the file that holds a package's shaders.
const ArchiveName = "shaders_gen.gz"

// Sources maps names to GLSL. A name has the GLSL's fingerprint in it, since SPIR-V varies with glslang's version.
type Sources map[string]string

// Add returns the name of a kernel's shader.
func (s Sources) Add(kernel, source string) (name string) {
	name = kernel + "-" + fingerprint([]byte(source))
	s[name] = source
	return name
}

func readArchive(path string) contract.Shaders {
	archive, _ := os.ReadFile(path) // one that is missing holds nothing
	return contract.ReadShaders(string(archive))
}

// AreIn reports whether the archive at a path was compiled from just these.
func (s Sources) AreIn(path string) bool {
	return slices.Equal(slices.Sorted(maps.Keys(s)), slices.Sorted(maps.Keys(readArchive(path))))
}

// Archive returns what belongs at a path. It compiles the shaders that the archive there lacks.
func (s Sources) Archive(path string) ([]byte, error) {
	names, earlier := slices.Sorted(maps.Keys(s)), readArchive(path)
	binaries := make([][]byte, len(names))
	var compiling errgroup.Group
	compiling.SetLimit(runtime.GOMAXPROCS(0))
	for i, name := range names {
		compiling.Go(func() (err error) {
			if binaries[i] = earlier[name]; binaries[i] == nil {
				binaries[i], err = Compile([]byte(s[name]))
			}
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			return nil
		})
	}
	err, compiled := compiling.Wait(), contract.Shaders{}
	for i, name := range names {
		compiled[name] = binaries[i]
	}
	return compiled.Archive(), err
}
