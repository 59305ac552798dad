package emit

import (
	"unsafe"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/weald-sim/weald/kernels/ir"
)

// endRows stores the results of a vector of rows.
func (f *function) endRows() {
	b := f.newBlock(f.end, append(f.EndRoots(), f.Live))
	b.run(f.end)
	for _, store := range f.Stores {
		f.storeWhere(b.register(f.Live), b.register(store.Value), f.word(f.Buffer(store.To), f.index))
		b.unlock()
	}
	if f.Fault != nil {
		code, live := b.register(f.Fault), b.register(f.Live)
		b.onFault(code, func(faults reg.Register) {
			f.storeWhere(live, code, operand.Mem{Base: faults, Index: f.index, Scale: 4})
		})
	}
}

func (b *block) blameDisc() {
	if b.Fault != nil {
		b.onFault(b.register(b.Fault), func(faults reg.Register) {
			b.MOVL(operand.U32(b.DiscFault), operand.Mem{Base: faults, Index: b.other, Scale: 4})
		})
	}
}

func (b *block) onFault(code reg.Register, record func(faults reg.Register)) {
	failed, sound := code, b.label("sound")
	if b.masks {
		failed = b.temporary(conditions)
		b.VPTESTMD(code, code, failed)
	}
	b.jumpIfNone(failed, sound)
	record(b.load64(b.field(unsafe.Offsetof(call.Faults))))
	b.MOVL(operand.U32(1), b.field(unsafe.Offsetof(call.Failed)))
	b.here(sound)
	b.unlock()
}

func (b *block) tally(sums []operand.Op) {
	for i, tally := range b.Tallies {
		term, sum := b.register(tally), b.temporary(vectors)
		b.VPADDD(sums[i], term, sum)
		b.move(vectors, sum, sums[i])
		b.unlock()
	}
}

func (b *block) assign(assigns []ir.Assign) {
	for _, assign := range assigns {
		b.move(vectors, b.register(assign.Value), b.vars[assign.Var])
		b.unlock()
	}
}

// count adds the lanes where a guard holds to Call.Found, out of line, since only profiles ask for it.
func (f *function) count(guard reg.Register) {
	away, back := f.label("count"), f.label("counted")
	f.CMPB(f.field(unsafe.Offsetof(call.Counting)), operand.U8(0))
	f.JNE(away)
	f.here(back)
	f.outOfLine = append(f.outOfLine, func() {
		f.here(away)
		f.ADDQ(f.countLive(guard), f.field(unsafe.Offsetof(call.Found)))
		f.JMP(back)
	})
}

// countLive counts the lanes where a condition holds, other than the idle ones.
func (f *function) countLive(condition reg.Register) reg.GPVirtual {
	lanes, live := f.GP64(), f.load32(f.scratchWord(liveLanesWord))
	if f.masks {
		f.KMOVW(condition, lanes.As32())
	} else {
		f.VMOVMSKPS(condition, lanes.As32())
	}
	f.BZHIQ(live, lanes, lanes)
	f.POPCNTQ(lanes, lanes)
	return lanes
}
