// Package x86 chooses the instructions of AVX2 and AVX-512. Go's assembler takes operands last to first.
package x86

import (
	"fmt"
	"strings"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/internal/compiler/regalloc"
	"github.com/weald-sim/weald/internal/compiler/vector"
	"github.com/weald-sim/weald/kernels/contract"
)

// The two instruction sets.
var (
	AVX2   = vector.Set{ISA: contract.AVX2, New: func(f *vector.Function) vector.Target { return avx2{x86{f, "Y"}} }}
	AVX512 = vector.Set{ISA: contract.AVX512, New: func(f *vector.Function) vector.Target { return avx512{x86{f, "Z"}} }, SlowRoots: true}
)

type value = vector.Value

// x86 is what the two have in common.
type x86 struct {
	f *vector.Function
	// width is the letter of its vector registers.
	width string
}

// generalNames starts with the reserved registers. SP and the frame pointer are left alone.
var generalNames = []string{"AX", "BX", "CX", "DX", "SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13", "R14", "R15"}

func (x86) Reserved() [3]int { return [3]int{0, 1, 2} }

func (t x86) Registers(class regalloc.Class) (numbers []int) {
	bounds := [...][2]int{regalloc.General: {3, len(generalNames)}, regalloc.Vector: {0, 16}, regalloc.Mask: {0, 0}}
	if t.width == "Z" {
		bounds[regalloc.Vector], bounds[regalloc.Mask] = [2]int{0, 32}, [2]int{1, 8}
	}
	for number := bounds[class][0]; number < bounds[class][1]; number++ {
		numbers = append(numbers, number)
	}
	return numbers
}

func (t x86) Operand(place regalloc.Place, view string) string {
	switch {
	case place.Register == regalloc.InMemory:
		base, offset := t.f.Slot(place)
		return fmt.Sprintf("%d(%s)", offset, generalNames[base])
	case place.Class == regalloc.General:
		return generalNames[place.Register]
	case place.Class == regalloc.Mask:
		return fmt.Sprint("K", place.Register)
	case view != "":
		return fmt.Sprint(strings.ToUpper(view), place.Register)
	}
	return fmt.Sprint(t.width, place.Register)
}

func (x86) Line(text string) string { return strings.ReplaceAll(text, ", ", ",") }

var moves = [...]string{regalloc.General: "MOVQ", regalloc.Vector: "VMOVUPS", regalloc.Mask: "KMOVW"}

func (t x86) Move(to, from regalloc.Place) {
	t.f.Print("%s %s, %s", moves[to.Class], t.Operand(from, ""), t.Operand(to, ""))
}

// at adds an address's registers to an instruction's inputs, and returns its template.
func at(i *regalloc.Instruction, a vector.Address) string {
	template := fmt.Sprintf("%d({%d})", a.Offset, len(i.In))
	if i.In = append(i.In, a.Base); a.Index != nil {
		template += fmt.Sprintf("({%d}*4)", len(i.In))
		i.In = append(i.In, a.Index)
	}
	return strings.TrimPrefix(template, "0")
}

// emitAt adds an instruction whose template has %s for an address.
func (t x86) emitAt(i regalloc.Instruction, a vector.Address, template string) value {
	address := at(&i, a)
	return t.f.Emit(i, template, address)
}

func (t x86) Enter() { t.f.Emit(vector.Do(t.f.Call), "MOVQ call+0(FP), {0}") }
func (t x86) Leave() { t.f.Emit(vector.Do(), "VZEROUPPER\nRET") }

func (t x86) LoadReserved(register value, from vector.Address) {
	t.emitAt(vector.Do(register), from, "MOVQ %s, {0}")
}

func (t x86) Flushing(spare vector.Address, code func()) {
	second := spare
	second.Offset += 4
	t.emitAt(vector.Do(), spare, "VSTMXCSR %s")
	t.emitAt(vector.Do(), second, "MOVL $0x9fc0, %[1]s\nVLDMXCSR %[1]s") // the default, but with subnormal inputs and results taken as zero
	code()
	t.emitAt(vector.Do(), spare, "VLDMXCSR %s")
}

func (t x86) Number(n int) value {
	return t.f.Emit(vector.Make(regalloc.General), "MOVL $%d, {out}", n)
}

func (t x86) Read(from vector.Address, bytes int) value {
	return t.emitAt(vector.Make(regalloc.General), from, map[int]string{2: "MOVWLZX", 4: "MOVL", 8: "MOVQ"}[bytes]+" %s, {out}")
}

func (t x86) Write(to vector.Address, bytes int, v value) {
	t.emitAt(vector.Do(v), to, map[int]string{4: "MOVL", 8: "MOVQ"}[bytes]+" {0}, %s")
}

func (t x86) Locate(a vector.Address) value {
	return t.emitAt(vector.Make(regalloc.General), a, "LEAQ %s, {out}")
}

func (t x86) Prefetch(a vector.Address) { t.emitAt(vector.Do(), a, "PREFETCHT0 %s") }

func (t x86) Arithmetic(op ir.Op, x, y value) value {
	if by, isConstant := vector.ConstantOf(y); isConstant && op == ir.Mul {
		return t.f.Emit(vector.Make(regalloc.General, x), "IMUL3Q $%d, {0}, {out}", by)
	}
	i := vector.Make(regalloc.General, x, y)
	i.Tied = true
	return t.f.Emit(i, "%s {1}, {out}", map[ir.Op]string{ir.Add: "ADDQ", ir.Sub: "SUBQ", ir.Mul: "IMULQ", ir.And: "ANDQ", ir.MaxUnsigned: "CMPQ {out}, {1}\nCMOVQCS"}[op])
}

func (t x86) Below(x, y value) vector.Flags {
	if bound, isConstant := vector.ConstantOf(x); isConstant {
		t.f.Emit(vector.Do(y), "CMPQ {0}, $%d", bound)
		return vector.Flags{Holds: "JHI", Fails: "JLS"}
	}
	t.f.Emit(vector.Do(x, y), "CMPQ {0}, {1}")
	return vector.Flags{Holds: "JCS", Fails: "JCC"}
}
