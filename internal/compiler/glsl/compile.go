package glsl

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"hash/fnv"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
)

//go:embed library
var library embed.FS

var include = regexp.MustCompile(`(?m)^#include "(.+)"$`)

var sharedHeader = sync.OnceValue(header)

// expand replaces each #include with that file of the library.
func expand(source []byte) []byte {
	source = bytes.Replace(source, []byte("#include <header>"), []byte(sharedHeader()), 1)
	return include.ReplaceAllFunc(source, func(line []byte) []byte {
		text, err := library.ReadFile("library/" + string(include.FindSubmatch(line)[1]))
		if err != nil {
			return line // for glslang to refuse
		}
		return expand(text)
	})
}

// fingerprint changes when a shader, or anything that it includes, does.
func fingerprint(source []byte) string {
	hash := fnv.New64a()
	hash.Write(expand(source))
	return fmt.Sprintf("%016x", hash.Sum64())
}

// Compile turns GLSL into SPIR-V with glslang.
func Compile(source []byte) ([]byte, error) {
	compiler, err := exec.LookPath("glslangValidator")
	if err != nil {
		return nil, errors.New("shaders need glslangValidator: install glslang-tools (Debian, Ubuntu), glslang " +
			"(Homebrew, Fedora, conda-forge) or the Vulkan SDK, or pass -cpu-only to go without GPUs")
	}
	dir, err := os.MkdirTemp("", "wealdgen")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // a leftover temporary folder harms nothing

	input, output := filepath.Join(dir, "shader.comp"), filepath.Join(dir, "shader.spv")
	if err := os.WriteFile(input, expand(source), 0o600); err != nil {
		return nil, err
	}
	if report, err := exec.Command(compiler, "--target-env", "vulkan1.2", "-g0", "-o", output, input).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("glslang: %w\n%s", err, report)
	}
	return os.ReadFile(output)
}
