// Wealdgen compiles the rules of a Go package for every back end.
//
// Put this line in the package, and run go generate:
//
//	//go:generate go tool wealdgen
package main

import (
	"flag"
	"fmt"
	"os"

	"github.com/weald-sim/weald/internal/compiler"
)

func main() {
	var options compiler.Options
	flag.BoolVar(&options.CPUOnly, "cpu-only", false, "leave out the Vulkan shaders, which need glslang")
	check := flag.Bool("check", false, "write nothing, and fail if the generated files are not current")
	explain := flag.String("explain", "", "write nothing, and show a `rule`'s operations, what was hoisted and its cost")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: wealdgen [flags] [FOLDER...]")
		flag.PrintDefaults()
	}
	flag.Parse()

	act, dirs := compiler.Write, flag.Args()
	if *check {
		act = compiler.Check
	}
	if *explain != "" {
		act = func(dir string, _ compiler.Options) error { return compiler.Explain(os.Stdout, dir, *explain) }
	}
	if len(dirs) == 0 {
		dirs = []string{"."}
	}
	for _, dir := range dirs {
		if err := act(dir, options); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
	}
}
