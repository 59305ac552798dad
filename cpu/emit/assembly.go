package emit

import (
	"fmt"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/ir"
)

// assembler writes one file of functions for one instruction set.
type assembler struct {
	*build.Context
	isa contract.ISA
	// masks says that conditions live in mask registers and not in vectors.
	masks bool
	// laneNumbers, patchX, patchY and ones are constant vectors.
	laneNumbers, patchX, patchY, ones operand.Mem
	labels                            int
}

func newAssembler(isa contract.ISA) *assembler {
	a := &assembler{Context: build.NewContext(), isa: isa, masks: isa == contract.AVX512}
	_, height := isa.Patch()
	a.laneNumbers = a.table("laneNumbers", func(lane int) int { return lane })
	a.patchX = a.table("patchX", func(lane int) int { return lane / height })
	a.patchY = a.table("patchY", func(lane int) int { return lane % height })
	a.ones = a.table("ones", func(int) int { return -1 })
	return a
}

// Assembly returns a file with a function for each kernel, in AVX2 or AVX-512.
func Assembly(kernels []*ir.Kernel, isa contract.ISA) ([]byte, error) {
	a := newAssembler(isa)
	for _, k := range kernels {
		a.kernel(k)
	}
	return a.print("wealdgen")
}

func (a *assembler) print(tool string) ([]byte, error) {
	file, err := a.Result()
	if err != nil {
		return nil, err
	}
	if err := pass.Compile.Execute(file); err != nil {
		return nil, err
	}
	return printer.NewGoAsm(printer.Config{Name: tool}).Print(file)
}

func (a *assembler) table(name string, value func(lane int) int) operand.Mem {
	symbol := a.StaticGlobal(name)
	a.DataAttributes(attr.RODATA | attr.NOPTR)
	for lane := range a.isa.Lanes() {
		a.AppendDatum(operand.U32(value(lane)))
	}
	return symbol
}

func (a *assembler) label(purpose string) operand.LabelRef {
	a.labels++
	return operand.LabelRef(fmt.Sprint(purpose, a.labels))
}

func (a *assembler) here(label operand.LabelRef) { a.Label(string(label)) }

// class is a kind of register.
type class int

const (
	vectors class = iota
	conditions
)

func (a *assembler) classOf(n *ir.Node) class {
	if a.masks && n.Type == ir.Bool {
		return conditions
	}
	return vectors
}

// registers lists those of a class. avo does not spill, so they are allocated here.
func (a *assembler) registers(c class) []reg.Register {
	family, size, count := reg.Vector, reg.S256, 16
	switch {
	case c == conditions && !a.masks:
		return nil
	case c == conditions:
		return []reg.Register{reg.K1, reg.K2, reg.K3, reg.K4, reg.K5, reg.K6, reg.K7}
	case a.masks:
		size, count = reg.S512, 32
	}
	all := make([]reg.Register, count)
	for i := range all {
		all[i] = family.Lookup(reg.Index(i), size)
	}
	return all
}

func (a *assembler) vectorBytes() int { return 4 * a.isa.Lanes() }

func (a *assembler) move(c class, from, to operand.Op) {
	switch {
	case from == to:
	case c == conditions:
		a.KMOVW(from, to)
	default:
		a.VMOVUPS(from, to)
	}
}

func (a *assembler) zero(vector reg.Register) { a.VXORPS(vector, vector, vector) }

// jumpIfNone jumps if a condition holds in no lane.
func (a *assembler) jumpIfNone(condition reg.Register, to operand.LabelRef) {
	if a.masks {
		a.KORTESTW(condition, condition)
	} else {
		a.VPTEST(condition, condition)
	}
	a.JZ(to)
}

func (a *assembler) storeWhere(condition, vector reg.Register, to operand.Mem) {
	if a.masks {
		a.VMOVUPS(vector, condition, to)
	} else {
		a.VMASKMOVPS(vector, condition, to)
	}
}
