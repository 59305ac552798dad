// Package neon chooses the instructions of arm64's vector unit.
package neon

import (
	"fmt"
	"strings"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/internal/compiler/regalloc"
	"github.com/weald-sim/weald/internal/compiler/vector"
	"github.com/weald-sim/weald/kernels/contract"
)

// Set is the instruction set.
var Set = vector.Set{ISA: contract.NEON, New: newTarget}

type value = vector.Value

type neon struct {
	f *vector.Function
	// weights, summed over some lanes, give their number times laneCount, plus the offset of their picks.
	weights value
}

const laneCount = 64

func newTarget(f *vector.Function) vector.Target {
	t := &neon{f: f}
	f.Prepare(func() {
		t.weights = t.do("add", t.do("ushl", t.Splat(t.Number(4)), f.Lanes), t.Splat(t.Number(laneCount)))
	})
	return t
}

func (neon) Reserved() [3]int { return [3]int{0, 1, 2} }

// firstOfPage is the first of the four registers that hold an array's page.
const firstOfPage = 28

func (neon) Registers(class regalloc.Class) (numbers []int) {
	// R18 is the platform's, and from R27 on they are Go's.
	bounds := [...][2]int{regalloc.General: {3, careful}, regalloc.Vector: {0, firstOfPage}, regalloc.Mask: {0, 0}}[class]
	for number := bounds[0]; number < bounds[1]; number++ {
		if class != regalloc.General || number != 18 {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// Operand spells a vector register as a bare number for an encoded word, or with the view's letter for Go's assembler.
func (t *neon) Operand(place regalloc.Place, view string) string {
	switch {
	case place.Register == regalloc.InMemory:
		base, offset := t.f.Slot(place)
		return fmt.Sprintf("%d(R%d)", offset, base)
	case place.Class == regalloc.General:
		view = "r"
	}
	return fmt.Sprint(strings.ToUpper(view), place.Register)
}

func (t *neon) Move(to, from regalloc.Place) {
	switch {
	case to.Class == regalloc.General:
		t.f.Print("MOVD %s, %s", t.Operand(from, ""), t.Operand(to, ""))
	case to.Register == regalloc.InMemory || from.Register == regalloc.InMemory:
		t.f.Print("FMOVQ %s, %s", t.Operand(from, "f"), t.Operand(to, "f"))
	default:
		t.f.Print("orr %d %d %[2]d", to.Register, from.Register)
	}
}

// emitAt adds an instruction whose template has %s for an address.
func (t *neon) emitAt(i regalloc.Instruction, a vector.Address, template string) value {
	if a.Index != nil {
		a.Base = t.Locate(vector.Address{Base: a.Base, Index: a.Index})
	}
	address := strings.TrimPrefix(fmt.Sprintf("%d({%d})", a.Offset, len(i.In)), "0")
	i.In = append(i.In, a.Base)
	return t.f.Emit(i, template, address)
}

func (t *neon) Enter() { t.f.Emit(vector.Do(t.f.Call), "MOVD call+0(FP), {0}") }
func (t *neon) Leave() { t.f.Emit(vector.Do(), "RET") }

func (t *neon) LoadReserved(register value, from vector.Address) {
	t.emitAt(vector.Do(register), from, "MOVD %s, {0}")
}

func (t *neon) Flushing(spare vector.Address, code func()) {
	i := vector.Do()
	i.Temporaries = []regalloc.Class{regalloc.General}
	t.emitAt(i, spare, "MRS FPCR, {t0}\nMOVD {t0}, %s\nORR $(1<<24), {t0}\nMSR {t0}, FPCR")
	if t.f.MayRunAgain {
		t.notingUnderflow(code)
	} else {
		code()
	}
	t.emitAt(i, spare, "MOVD %s, {t0}\nMSR {t0}, FPCR")
}

func (t *neon) Number(n int) value {
	return t.f.Emit(vector.Make(regalloc.General), "MOVD $%d, {out}", n)
}

func (t *neon) Read(from vector.Address, bytes int) value {
	return t.emitAt(vector.Make(regalloc.General), from, map[int]string{2: "MOVHU", 4: "MOVWU", 8: "MOVD"}[bytes]+" %s, {out}")
}

func (t *neon) Write(to vector.Address, bytes int, v value) {
	t.emitAt(vector.Do(v), to, map[int]string{4: "MOVW", 8: "MOVD"}[bytes]+" {0}, %s")
}

func (t *neon) Locate(a vector.Address) value {
	if a.Index != nil {
		a.Base = t.f.Emit(vector.Make(regalloc.General, a.Base, a.Index), "ADD {1}<<2, {0}, {out}")
	}
	if a.Offset != 0 {
		return t.f.Emit(vector.Make(regalloc.General, a.Base), "ADD $%d, {0}, {out}", a.Offset)
	}
	return a.Base
}

func (t *neon) Prefetch(a vector.Address) { t.emitAt(vector.Do(), a, "PRFM %s, PLDL1KEEP") }

func (t *neon) Arithmetic(op ir.Op, x, y value) value {
	template := map[ir.Op]string{ir.Add: "ADD", ir.Sub: "SUB", ir.Mul: "MUL", ir.And: "AND", ir.MaxUnsigned: "CMP {0}, {1}\nCSEL HI,"}[op]
	return t.f.Emit(vector.Make(regalloc.General, x, y), "%s {1}, {0}, {out}", template)
}

func (t *neon) Below(x, y value) vector.Flags {
	if bound, isConstant := vector.ConstantOf(x); isConstant {
		t.f.Emit(vector.Do(y), "CMP $%d, {0}", bound)
	} else {
		t.f.Emit(vector.Do(y, x), "CMP {1}, {0}")
	}
	return vector.Flags{Holds: "BHI", Fails: "BLS"}
}
