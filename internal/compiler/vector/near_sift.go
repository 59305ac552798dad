package vector

import (
	"slices"
	"unsafe"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/kernels/contract"
)

// span is the room for one word of each of a batch's candidates, and for the vectors that are written
// past them. It is an odd number of cache lines, so that neighbouring spans use different sets.
const span = contract.BatchRows + 3*contract.MostLanes

// Where things lie in a call's Candidates, in words.
const (
	// Each lane has a list of tags.
	listsAt = 0
	// A candidate's tag says which lane it is itself, if any. For lists that is a bit, above the
	// offset of its record. Otherwise it is the offset of a condition from othersAt.
	tagsAt = contract.MostLanes * span
	// circlesAt has a span, and rowsAt a vector, for each word of a circle.
	circlesAt = tagsAt + span
	rowsAt    = circlesAt + circleWords*span
	lengthsAt = rowsAt + (circleWords+1)*contract.MostLanes
	othersAt  = lengthsAt + contract.MostLanes
	// wordsAt has a span for each of the candidates' words, or for lists, their records.
	wordsAt = othersAt + (contract.MostLanes+2)*contract.MostLanes
)

const firstLaneBit = 1 << 16

// sift keeps the candidates of a batch that may reach the box around the block's rows, and returns how many there are.
// A vector of them takes about as long as one visit.
func (b *search) sift(job Value) (kept Value) {
	runs, lanes := b.Read(word(job, 0), 4), b.ISA.Lanes()
	b.advance(job, 4)
	kept = b.variable(b.number(0))
	header := func(i int) Value { return b.Broadcast(word(b.header, i)) }
	middle := [2]Value{header(contract.BlockX), header(contract.BlockY)}
	half := [2]Value{header(contract.BlockHalfWidth), header(contract.BlockHalfHeight)}
	sharedReach, firstLane := header(contract.BlockReach), b.do(ir.Add, header(contract.BlockBase), b.apart())
	records := b.newRecords()

	b.times(runs, func() {
		entry := func(i int) Value { return b.Broadcast(word(job, i)) }
		shift := [2]Value{entry(contract.RunShiftX), entry(contract.RunShiftY)}
		origin := [2]Value{b.do(ir.Sub, middle[0], shift[0]), b.do(ir.Sub, middle[1], shift[1])}
		row, rows, end := b.variable(b.Read(word(job, contract.RunFirst), 4)), b.variable(b.do(ir.Add, entry(contract.RunFirst), b.Lanes)), entry(contract.RunEnd)
		b.repeat(func() Flags {
			c := b.circle(unsafe.Offsetof(call.Others), row, origin, b.ir.OtherReach)
			count, pack := b.Compress(b.do(ir.Both, b.do(ir.Less, rows, end), b.reachesBox(c, half, sharedReach)))
			keep := func(first int, v Value) { b.Store(Address{Base: b.area, Index: kept, Offset: 4 * first}, pack(v)) }
			lane, words := b.do(ir.Sub, rows, firstLane), b.candidateWords(row, shift)
			if b.lists {
				keep(tagsAt, b.do(ir.Or, b.do(ir.ShiftLeft, b.Constant(firstLaneBit), lane), records.add(words)))
				for i, v := range b.listed(c) {
					keep(circlesAt+i*span, v)
				}
			} else {
				keep(tagsAt, b.do(ir.ShiftLeft, b.do(ir.MinUnsigned, lane, b.Constant(uint32(lanes))), b.Constant(log2(lanes))))
				for i, v := range words {
					keep(wordsAt+i*span, v)
				}
			}
			b.code.Assign(kept, b.Arithmetic(ir.Add, kept, count))
			b.advance(rows, lanes)
			b.advance(row, lanes)
			return b.Below(row, b.Read(word(job, contract.RunEnd), 4))
		})
		b.advance(job, 4*contract.RunJobWords)
	})
	// What pads the batch is every lane itself.
	padding := map[bool]int{true: 0xffff * firstLaneBit, false: (lanes + 1) * lanes}[b.lists]
	b.Store(Address{Base: b.area, Index: kept, Offset: 4 * tagsAt}, b.Constant(uint32(padding)))
	return kept
}

// apart returns what a row's own index is short of its index as a candidate.
func (b *search) apart() Value {
	nodes := ir.Order([]*ir.Node{b.ir.Guard}, nil)
	return b.value(nodes[slices.IndexFunc(nodes, func(n *ir.Node) bool { return n.Op == ir.Distinct })].Args[0])
}

// circle is where rows are, in steps from the middle of the block, and their own part of the reach or nil.
type circle struct{ x, y, radius Value }

// circle reads a vector of rows from one of the call's Places.
func (b *search) circle(places uintptr, row Value, origin [2]Value, hasReach bool) (c circle) {
	column := func(offset uintptr) Value {
		return b.Load(b.streamed(Address{Base: b.pointer(places + offset), Index: row}))
	}
	c.x = b.do(ir.ToFloat, b.do(ir.Sub, column(unsafe.Offsetof(call.Own.X)), origin[0]))
	c.y = b.do(ir.ToFloat, b.do(ir.Sub, column(unsafe.Offsetof(call.Own.Y)), origin[1]))
	if hasReach { // positive floats order as their bits do
		c.radius = b.inSteps(b.do(ir.Max, column(unsafe.Offsetof(call.Own.Reach)), b.Constant(0)))
	}
	return c
}

// inSteps converts a reach, and keeps its square finite.
func (b *search) inSteps(reach Value) Value {
	const beyondAnyWorld = 1 << 33
	return b.do(ir.FMin, b.Float(beyondAnyWorld), b.do(ir.FMul, reach, b.Broadcast(b.field(unsafe.Offsetof(call.Scale)))))
}

func (b *search) reachesBox(c circle, half [2]Value, reach Value) Value {
	gap := func(along, half Value) Value { // a negative float is a negative integer too
		return b.do(ir.Max, b.do(ir.FSub, b.do(ir.And, along, b.Constant(1<<31-1)), half), b.Constant(0))
	}
	x, y := gap(c.x, half[0]), gap(c.y, half[1])
	if c.radius != nil {
		reach = b.do(ir.FAdd, reach, c.radius)
	}
	return b.once(ir.FLessEq, b.MulAdd(y, y, b.do(ir.FMul, x, x)), b.do(ir.FMul, reach, reach))
}

// candidateWords works out the words of a vector of candidates.
func (b *search) candidateWords(row Value, shift [2]Value) []Value {
	candidates := b.inner(func(n *ir.Node, _ []Value) (Value, bool) {
		if n.Op == ir.Other {
			return b.Load(b.streamed(Address{Base: b.buffer(n.Ref), Index: row})), true
		}
		return shift[(n.Op-ir.ShiftX)&1], true
	})
	candidates.active = b.allLanes
	roots := make([]*ir.Node, len(b.words))
	for i, n := range b.words {
		roots[i] = b.ir.Word(n)
	}
	candidates.stage(roots)
	words := make([]Value, len(roots))
	for i, root := range roots {
		words[i] = candidates.value(root)
	}
	return words
}
