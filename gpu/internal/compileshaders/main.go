// Compileshaders compiles the GPU back end's own shaders.
package main

import (
	"log"
	"os"

	"github.com/weald-sim/weald/gpu/internal/sources"
	"github.com/weald-sim/weald/internal/compiler/glsl"
)

func main() {
	if err := compile("shaders/" + glsl.ArchiveName); err != nil {
		log.Fatal(err)
	}
}

func compile(path string) error {
	all, err := sources.Read("shaders")
	if err != nil {
		return err
	}
	archive, err := all.Archive(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, archive, 0o666)
}
