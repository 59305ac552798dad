package emit

import (
	"unsafe"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/ir"
)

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
	f.MOVQ(end, f.scratchWord(jobsEndWord))
	f.here(again)
	body()
	f.CMPQ(cursor, f.scratchWord(jobsEndWord))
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
	job, runs := f.GP64(), f.GP64()
	entry := func(i int) operand.Mem { return operand.Mem{Base: job, Disp: 4 * i} }
	f.scalars = map[ir.Op]operand.Op{ir.End: entry(1), ir.ShiftX: entry(2), ir.ShiftY: entry(3)}
	f.hoist(ir.PerCall)
	f.eachJob(job, func() {
		f.MOVLQZX(entry(0), f.index)
		f.MOVLQZX(entry(1), runs)
		f.SUBQ(f.index, runs)
		f.MOVL(runs.As32(), f.scratchWord(liveLanesWord))
		f.MOVLQZX(entry(2), runs)
		f.hoist(ir.PerJob)
		f.clear(f.vars)
		f.ADDQ(operand.U8(4*contract.BlockJobWords), job)

		run, done := f.label("run"), f.label("searched")
		f.here(run)
		f.DECQ(runs)
		f.JS(done)
		f.hoist(ir.PerRun)
		f.visitRun(f.load32(entry(0)), f.load32(entry(1)))
		settle := f.newBlock(f.settle, ir.Values(f.Settle))
		settle.run(f.settle)
		settle.assign(f.Settle)
		f.ADDQ(operand.U8(4*contract.RunJobWords), job)
		f.JMP(run)

		f.here(done)
		f.endRows()
	})
}

// visitRun visits candidates several at a time while there are enough, and then singly.
func (f *function) visitRun(first, end reg.GPVirtual) {
	list, visits := f.load64(f.field(unsafe.Offsetof(call.Candidates))), f.GP64()
	f.LEAQ(operand.Mem{Base: list, Index: end, Scale: 4}, list)
	f.SUBQ(end, first) // so that it counts up to zero
	f.XORQ(visits, visits)
	f.scalars[ir.OtherIndex], f.scalars[ir.Visits] = operand.Mem{Base: list, Index: first, Scale: 4}, visits.As32()
	several, singly, done := f.label("several"), f.label("singly"), f.label("ran")

	if count := len(f.several.guards); count > 0 {
		f.here(several)
		f.CMPQ(first, operand.I8(-count))
		f.JG(singly)
		b := f.newBlock(f.several.nodes, ir.Values(f.several.assigns))
		b.assigns, b.counted = f.several.assigns, f.several.guards
		b.run(f.several.nodes)
		b.assign(f.several.assigns)
		f.ADDQ(operand.U8(count), visits)
		f.ADDQ(operand.U8(count), first)
		f.JNZ(several)
		f.JMP(done)
	}
	f.here(singly)
	f.visit(func(*block) { f.INCQ(visits) })
	f.INCQ(first)
	f.JNZ(singly)
	f.here(done)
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
	if f.Shape == contract.NearShape {
		b.counted = []*ir.Node{f.Guard}
	}
	b.run(f.guard)
	b.assigns = f.Visit
	if len(f.rest) > worthSkipping {
		f.jumpIfNone(b.register(f.Guard), skip)
	}
	b.run(f.rest)
	effects(b)
	b.assign(f.Visit)
	f.here(skip)
}
