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

	a.VSTMXCSR(f.scratchWord(1))
	a.MOVL(operand.U32(flushToZero), f.scratchWord(0))
	a.VLDMXCSR(f.scratchWord(0))
	switch k.Shape {
	case contract.MapShape:
		f.mapLoop()
	case contract.NearShape:
		f.nearLoop()
	case contract.CoverShape:
		f.coverLoop()
	}
	a.VLDMXCSR(f.scratchWord(1))
	a.VZEROUPPER()
	a.RET()
	a.AllocLocal(f.frameBytes + alignment)
}

// repeat runs a body, which must run at least once, until counter reaches end.
func (f *function) repeat(counter reg.GPVirtual, step int, end operand.Op, body func()) {
	again := f.label("loop")
	f.here(again)
	body()
	f.ADDL(operand.U8(step), counter.As32())
	f.CMPL(counter.As32(), end)
	f.JL(again)
}

// eachJob runs a body, which advances the cursor, until the jobs run out. There is at least one.
func (f *function) eachJob(cursor reg.GPVirtual, body func()) {
	jobs := f.field(unsafe.Offsetof(call.Jobs))
	end, again := f.load64(jobs.Offset(8)), f.label("job")
	f.MOVQ(jobs, cursor)
	f.LEAQ(operand.Mem{Base: cursor, Index: end, Scale: 4}, end)
	f.MOVQ(end, f.scratchWord(2))
	f.here(again)
	body()
	f.CMPQ(cursor, f.scratchWord(2))
	f.JB(again)
}

func (f *function) mapLoop() {
	end := f.field(unsafe.Offsetof(call.To))
	f.scalars = map[ir.Op]operand.Op{ir.End: end}
	f.hoist(ir.PerCall)
	f.MOVLQZX(f.field(unsafe.Offsetof(call.From)), f.index)
	f.repeat(f.index, f.isa.Lanes(), end, f.endRows)
}

func (f *function) nearLoop() {
	job, runs, visits, found := f.GP64(), f.GP64(), f.GP64(), f.GP64()
	entry := func(i int) operand.Mem { return operand.Mem{Base: job, Disp: 4 * i} }
	f.scalars = map[ir.Op]operand.Op{
		ir.End: entry(1), ir.ShiftX: entry(2), ir.ShiftY: entry(3), ir.OtherIndex: f.other.As32(), ir.Visits: visits.As32(),
	}
	f.hoist(ir.PerCall)
	f.XORQ(found, found)
	f.eachJob(job, func() {
		f.MOVLQZX(entry(0), f.index)
		f.MOVLQZX(entry(2), runs)
		f.hoist(ir.PerJob)
		f.clear(f.vars)
		f.ADDQ(operand.U8(4*contract.BlockJobWords), job)

		run, done := f.label("run"), f.label("searched")
		f.here(run)
		f.DECQ(runs)
		f.JS(done)
		f.hoist(ir.PerRun)
		f.XORQ(visits, visits)
		f.MOVLQZX(entry(0), f.other)
		f.repeat(f.other, 1, entry(1), func() {
			f.visit(func(b *block) {
				f.INCQ(visits)
				f.ADDQ(f.countLanes(b.register(f.Guard)), found)
			})
		})
		settle := f.newBlock(f.settle, ir.Values(f.Settle))
		settle.run(f.settle)
		settle.assign(f.Settle)
		f.ADDQ(operand.U8(4*contract.RunJobWords), job)
		f.JMP(run)

		f.here(done)
		f.endRows()
	})
	f.ADDQ(found, f.field(unsafe.Offsetof(call.Found)))
}

func (f *function) coverLoop() {
	job, x, y, point := f.GP64(), f.GP64(), f.GP64(), f.GP64()
	entry := func(i int) operand.Mem { return operand.Mem{Base: job, Disp: 4 * i} }
	f.scalars = map[ir.Op]operand.Op{
		ir.End: f.field(unsafe.Offsetof(call.Right)), ir.Top: f.field(unsafe.Offsetof(call.Top)),
		ir.ShiftX: entry(5), ir.ShiftY: entry(6), ir.OtherIndex: entry(7), ir.PointX: x.As32(), ir.PointY: y.As32(),
	}
	for v := range f.Vars {
		f.vars = append(f.vars, operand.Mem{Base: point, Disp: 4 * v * contract.TileWords})
	}
	tally := f.load64(f.field(unsafe.Offsetof(call.Tallies)))
	var tallies []operand.Op
	for i := range f.Tallies {
		tallies = append(tallies, operand.Mem{Base: tally, Disp: i * f.vectorBytes()})
	}

	width, height := f.isa.Patch()
	f.hoist(ir.PerCall)
	f.eachJob(job, func() {
		f.MOVLQZX(entry(0), f.other)
		f.hoist(ir.PerJob)
		f.clear(tallies)
		f.MOVLQZX(entry(3), y)
		f.repeat(y, height, entry(4), func() {
			f.hoist(ir.PerRun)
			f.MOVLQZX(entry(1), x)
			f.IMUL3Q(operand.U32(contract.TileSide), y, point)
			f.LEAQ(operand.Mem{Base: point, Index: x, Scale: uint8(height)}, point)
			f.SHLQ(operand.U8(2), point)
			f.ADDQ(f.field(unsafe.Offsetof(call.Tile)), point)
			f.repeat(x, width, entry(2), func() {
				f.visit(func(b *block) { b.tally(tallies); b.blameDisc() })
				f.ADDQ(operand.U8(f.vectorBytes()), point)
			})
		})
		f.ADDQ(operand.U8(4*contract.DiscJobWords), job)
		if len(tallies) > 0 {
			f.ADDQ(operand.U32(len(tallies)*f.vectorBytes()), tally)
		}
	})
}

func (f *function) hoist(level ir.Level) { f.newBlock(f.outer[level], nil).run(f.outer[level]) }

func (f *function) clear(homes []operand.Op) {
	zero := f.free[vectors][0]
	f.zero(zero)
	for _, home := range homes {
		f.move(vectors, zero, home)
	}
}

// visit emits one visit. A long one is skipped where no lane is in reach; for a
// short one the branch would cost more than it saves.
func (f *function) visit(effects func(*block)) {
	const worthSkipping = 48
	b, skip := f.newBlock(append(f.guard, f.rest...), f.VisitRoots()), f.label("visited")
	b.run(f.guard)
	if len(f.rest) > worthSkipping {
		f.jumpIfNone(b.register(f.Guard), skip)
	}
	b.run(f.rest)
	effects(b)
	b.assign(f.Visit)
	f.here(skip)
}

func (f *function) countLanes(condition reg.Register) reg.GPVirtual {
	count := f.GP64()
	if f.masks {
		f.KMOVW(condition, count.As32())
	} else {
		f.VMOVMSKPS(condition, count.As32())
	}
	f.POPCNTQ(count, count)
	return count
}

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
