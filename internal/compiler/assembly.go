package compiler

import (
	"fmt"
	"strings"

	"github.com/weald-sim/weald/internal/compiler/macros"
	"github.com/weald-sim/weald/internal/compiler/neon"
	"github.com/weald-sim/weald/internal/compiler/vector"
	"github.com/weald-sim/weald/internal/compiler/x86"
)

// architectures has the instruction sets of each GOARCH.
var architectures = []struct {
	name   string
	sets   []vector.Set
	macros macros.Set
}{
	{"amd64", []vector.Set{x86.AVX2, x86.AVX512}, x86.Macros},
	{"arm64", []vector.Set{neon.Set}, neon.Macros},
}

// assembly gathers a package's vector functions, for each architecture.
type assembly struct {
	// argument is the type that the functions take a pointer to.
	argument string
	// code has the functions, declarations their prototypes, and wiring the statements that hand them over.
	code, declarations, wiring map[string]string
	written                    namesakes
}

func newAssembly(argument string) *assembly {
	return &assembly{argument: argument, code: map[string]string{}, declarations: map[string]string{}, wiring: map[string]string{}, written: namesakes{}}
}

// add assembles something for every instruction set. wire is given the set's Go name and the functions', and returns statements.
func (a *assembly) add(assemble func(vector.Set) []vector.Assembly, wire func(isa string, names []string) string) {
	for _, arch := range architectures {
		for _, set := range arch.sets {
			var names []string
			for _, function := range assemble(set) {
				name, isNew := a.written.share(function.Name, function.Text)
				if names = append(names, name); isNew {
					a.code[arch.name] += function.Text
					a.declarations[arch.name] += fmt.Sprintf("func %s(call *%s)\n", name, a.argument)
				}
			}
			a.wiring[arch.name] += wire("contract."+strings.ToUpper(set.ISA.String()), names) + "\n"
		}
	}
}

// files returns two for each architecture.
func (a *assembly) files(pkg string) (out files, err error) {
	out = files{}
	for _, arch := range architectures {
		name := "vectors_gen_" + arch.name
		out[name+".s"] = []byte(header + "#include \"textflag.h\"\n\n" + arch.macros.Shorten(a.code[arch.name]))
		source := fmt.Sprintf("package %s\n\nimport %q\n\nfunc init() {\n%s}\n\n%s", pkg, contractPath, a.wiring[arch.name], a.declarations[arch.name])
		if out[name+".go"], err = tidy(source); err != nil {
			return nil, err
		}
	}
	return out, nil
}

// Chores returns the generated files of package cpu/internal/chores, by name.
func Chores() (map[string][]byte, error) {
	a := newAssembly("contract.Chore")
	a.add(vector.Chores, func(isa string, names []string) string {
		return fmt.Sprintf("routines[%s] = assembly{%s}", isa, strings.Join(names, ", "))
	})
	return a.files("chores")
}
