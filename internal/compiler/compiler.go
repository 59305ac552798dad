// Package compiler writes the files that make a package's rules run on every back end.
// docs/compiler.md follows a rule through the stages, each of which has a folder here.
package compiler

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/weald-sim/weald/internal/compiler/frontend"
	"github.com/weald-sim/weald/internal/compiler/glsl"
	"github.com/weald-sim/weald/internal/compiler/hoist"
	"github.com/weald-sim/weald/internal/compiler/ir"
)

// subpackage holds the compiled code, since Go allows no assembly in a package that uses cgo.
const subpackage = "compiled"

var archiveFile = filepath.Join(subpackage, glsl.ArchiveName)

// Options are wealdgen's flags.
type Options struct {
	// CPUOnly leaves out the shaders.
	CPUOnly bool
}

// files maps paths within the package's folder to contents.
type files map[string][]byte

// Write generates the files for the package in a folder, and removes those that it no longer needs.
func Write(dir string, options Options) error {
	wanted, shaders, err := generate(dir, options)
	if err == nil && !options.CPUOnly {
		wanted[archiveFile], err = shaders.Archive(filepath.Join(dir, archiveFile))
	}
	if err != nil {
		return err
	}
	err = os.MkdirAll(filepath.Join(dir, subpackage), 0o777)
	for _, name := range leftovers(dir, wanted) {
		err = errors.Join(err, os.Remove(filepath.Join(dir, name)))
	}
	for name, content := range wanted {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), content, 0o666))
	}
	return err
}

// Check reports generated files that are missing or stale. It needs no glslang.
func Check(dir string, options Options) error {
	wanted, shaders, err := generate(dir, options)
	if err != nil {
		return err
	}
	var stale []string
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		if found, _ := os.ReadFile(filepath.Join(dir, name)); !bytes.Equal(found, wanted[name]) {
			stale = append(stale, name)
		}
	}
	if !options.CPUOnly {
		if wanted[archiveFile] = nil; !shaders.AreIn(filepath.Join(dir, archiveFile)) {
			stale = append(stale, archiveFile)
		}
	}
	if stale = append(stale, leftovers(dir, wanted)...); len(stale) > 0 {
		return fmt.Errorf("%s: run go generate; not current: %s", dir, strings.Join(stale, ", "))
	}
	return nil
}

var generatedName = regexp.MustCompile(`_gen(_amd64|_arm64)?\.(go|s|gz|comp|spv)$`)

// leftovers lists generated files that are no longer wanted.
func leftovers(dir string, wanted files) []string {
	var names []string
	entries, _ := os.ReadDir(filepath.Join(dir, subpackage)) // a folder that is missing has none
	for _, entry := range entries {
		name := filepath.Join(subpackage, entry.Name())
		if _, ok := wanted[name]; !ok && generatedName.MatchString(name) {
			names = append(names, name)
		}
	}
	return names
}

// lower runs the stages that all targets share.
func lower(dir string) (*frontend.Package, error) {
	pkg, err := frontend.Compile(dir)
	if err != nil {
		return nil, err
	}
	if len(pkg.Rules) == 0 {
		return nil, fmt.Errorf("%s has no rules: a rule is a function under a line such as //weald:each, with no space after the slashes", dir)
	}
	owners := map[string]string{}
	for _, rule := range pkg.Rules {
		for _, k := range rule.Code {
			if other, taken := owners[symbol(k)]; taken {
				return nil, fmt.Errorf("rules %s and %s would both make a kernel called %s: rename one", other, rule.Function, k.Name)
			}
			owners[symbol(k)] = rule.Function
			hoist.Shared(k)
			if err := ir.Verify(k); err != nil {
				return nil, fmt.Errorf("a fault in the compiler: %w", err)
			}
		}
	}
	return pkg, nil
}

// symbol starts the names of a kernel's functions, which is what a CPU profile shows.
func symbol(k *ir.Kernel) string { return strings.ToLower(k.Name[:1]) + k.Name[1:] }

func generate(dir string, options Options) (files, glsl.Sources, error) {
	pkg, err := lower(dir)
	if err != nil {
		return nil, nil, err
	}
	out := &output{Package: pkg, Options: options, shaders: glsl.Sources{}, written: namesakes{}, assembly: newAssembly("contract.Call")}
	for _, rule := range pkg.Rules {
		out.addRule(rule)
	}
	all, err := out.files()
	return all, out.shaders, err
}
