// Compileshaders compiles the GPU back end's own shaders, and records their fingerprints for a test to check.
package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/weald-sim/weald/internal/compiler"

	"github.com/weald-sim/weald/internal/compiler/glsl"
)

func main() {
	if err := compile(); err != nil {
		log.Fatal(err)
	}
}

func compile() error {
	names, err := filepath.Glob("shaders/*.comp")
	if err != nil {
		return err
	}
	fixed, err := compiler.FixedLibrary(".")
	if err == nil {
		err = os.WriteFile("shaders/fixed_gen.glsl", []byte(fixed), 0o666)
	}
	if err != nil {
		return err
	}
	var fingerprints []byte
	for _, name := range names {
		source, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		source = bytes.Replace(source, []byte(`#include "fixed_gen.glsl"`), []byte(fixed), 1)
		binary, err := glsl.Compile(source)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if err := os.WriteFile(strings.TrimSuffix(name, ".comp")+"_gen.spv", binary, 0o666); err != nil {
			return err
		}
		fingerprints = fmt.Appendln(fingerprints, filepath.Base(name), glsl.Fingerprint(source))
	}
	return os.WriteFile("shaders/fingerprints_gen.txt", fingerprints, 0o666)
}
