package emit

import (
	"unsafe"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/ir"
)

// function is a kernel being assembled.
type function struct {
	*assembler
	*plan
	call, buffers, frame reg.Register
	// frameBytes is the size of the aligned part of the frame so far.
	frameBytes int
	// index and other hold the row and the visited row.
	index, other reg.GPVirtual
	// scalars says where the loop keeps the values that it supplies.
	scalars map[ir.Op]operand.Op
	// homes says where hoisted values are, and vars where the variables are.
	homes map[*ir.Node]operand.Op
	vars  []operand.Op
	// free lists the registers that are not a home.
	free [2][]reg.Register
	// outOfLine emits the code that seldom runs.
	outOfLine []func()
}

var call contract.Call

func (f *function) field(offset uintptr) operand.Mem {
	return operand.Mem{Base: f.call, Disp: int(offset)}
}

func (f *function) load64(from operand.Mem) reg.GPVirtual {
	value := f.GP64()
	f.MOVQ(from, value)
	return value
}

func (f *function) load32(from operand.Mem) reg.GPVirtual {
	value := f.GP64()
	f.MOVLQZX(from, value)
	return value
}

// word returns the address of a row's word in a buffer.
func (f *function) word(slot int, row reg.Register) operand.Mem {
	base := f.load64(operand.Mem{Base: f.buffers, Disp: slot * int(unsafe.Sizeof(call.Uniforms))})
	return operand.Mem{Base: base, Index: row, Scale: 4}
}

func (f *function) uniform(ref contract.Binding) operand.Mem {
	return operand.Mem{Base: f.load64(f.field(unsafe.Offsetof(call.Uniforms))), Disp: 4 * f.Uniform(ref)}
}

// slot reserves room for a vector in the frame.
func (f *function) slot() operand.Mem {
	f.frameBytes += f.vectorBytes()
	return operand.Mem{Base: f.frame, Disp: f.frameBytes - f.vectorBytes()}
}

// The frame's first slot holds scalars.
const (
	temporaryWord   = 0
	callersModeWord = 1
	jobsEndWord     = 2 // and 3
	liveLanesWord   = 4
)

func (f *function) scratchWord(i int) operand.Mem { return operand.Mem{Base: f.frame, Disp: 4 * i} }

func (a *assembler) kernel(k *ir.Kernel) {
	// The default MXCSR, but with subnormal inputs and results taken as zero.
	const flushToZero, alignment = 0x9fc0, 64

	a.Function(Symbol(k, a.isa))
	a.SignatureExpr("func(call *byte)")
	f := &function{assembler: a, plan: newPlan(k, a.masks), frame: a.GP64(), index: a.GP64(), other: a.GP64()}
	f.call = a.Load(a.Param("call"), a.GP64())
	f.buffers = f.load64(f.field(unsafe.Offsetof(call.Buffers)))
	a.LEAQ(a.AllocLocal(0).Offset(alignment-1), f.frame)
	a.ANDQ(operand.I8(-alignment), f.frame)
	f.slot()
	f.giveHomes()

	a.VSTMXCSR(f.scratchWord(callersModeWord))
	a.MOVL(operand.U32(flushToZero), f.scratchWord(temporaryWord))
	a.VLDMXCSR(f.scratchWord(temporaryWord))
	switch k.Shape {
	case contract.MapShape:
		f.mapLoop()
	case contract.NearShape:
		f.nearLoop()
	case contract.CoverShape:
		f.coverLoop()
	}
	a.VLDMXCSR(f.scratchWord(callersModeWord))
	a.VZEROUPPER()
	a.RET()
	for _, emit := range f.outOfLine {
		emit()
	}
	a.AllocLocal(f.frameBytes + alignment)
}
