package x86

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/klauspost/cpuid/v2"
	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/internal/compiler/vector"
	"github.com/weald-sim/weald/kernels/contract"
)

var stride = flag.Int("stride", 61, "try the root of one float32 in so many; 1 tries them all")

// multiplying never uses the divider for a root.
type multiplying struct{ avx512 }

func (t multiplying) Compute(op ir.Op, imm uint32, args ...value) value {
	if op == ir.Sqrt {
		return t.root(args[0])
	}
	return t.avx512.Compute(op, imm, args...)
}

func TestRootsByMultiplicationAreTheDividers(t *testing.T) {
	if runtime.GOARCH != "amd64" || !cpuid.CPU.Supports(cpuid.AVX512F, cpuid.AVX512DQ) {
		t.Skip("this processor has no AVX-512")
	}
	column := contract.Binding{From: contract.FromColumn}
	k := &ir.Kernel{Builder: ir.NewBuilder(), Shape: contract.MapShape, Buffers: []contract.Binding{column}}
	k.End = []*ir.Node{k.Store(column, k.Word(k.Do(ir.Sqrt, k.As(ir.Float, k.Read(ir.Load, column)))), k.Leaf(ir.Live), k.Bool(true))}
	set, needs := AVX512, &vector.Needs{}
	set.New = func(f *vector.Function) vector.Target { return multiplying{AVX512.New(f).(avx512)} }
	divides, multiplies := vector.Assemble(k, "divide", AVX512, needs)[0].Text, vector.Assemble(k, "multiply", set, needs)[0].Text
	if !strings.Contains(divides, "VSQRTPS") || strings.Contains(multiplies, "VSQRTPS") {
		t.Fatalf("only the first should use the divider:%s%s", divides, multiplies)
	}

	dir := t.TempDir()
	weald, err := filepath.Abs("../../..")
	if err == nil {
		err = os.CopyFS(dir, os.DirFS("testdata/roots"))
	}
	for name, content := range map[string]string{
		"go.mod":        fmt.Sprintf("module roots\ngo 1.26.0\nrequire %s v0.0.0\nreplace %[1]s => %q\n", "github.com/weald-sim/weald", weald),
		"roots_amd64.s": "#include \"textflag.h\"\n" + Macros.Shorten(divides+multiplies),
		"needs.go":      fmt.Sprintf("package main\nvar constants = %#v\nconst scratch, stride = %d, %d\n", needs.Constants, needs.Scratch, *stride),
	} {
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), "go", "run", "-mod=mod", ".")
	command.Dir = dir
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}
