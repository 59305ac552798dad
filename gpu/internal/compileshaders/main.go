// Compileshaders compiles the GPU back end's own shaders, and records their fingerprints for a test to check.
package main

import (
	"fmt"
	"log"
	"os"

	"github.com/weald-sim/weald/gpu/internal/sources"
	"github.com/weald-sim/weald/internal/compiler/glsl"
)

func main() {
	if err := compile(); err != nil {
		log.Fatal(err)
	}
}

func compile() error {
	all, err := sources.Read("shaders")
	if err != nil {
		return err
	}
	for name, source := range all {
		binary, err := glsl.Compile(source)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if err := os.WriteFile("shaders/"+name+"_gen.spv", binary, 0o666); err != nil {
			return err
		}
	}
	return os.WriteFile("shaders/fingerprints_gen.txt", all.Fingerprints(), 0o666)
}
