package vector

import (
	"math"
	"slices"
	"unsafe"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/kernels/contract"
)

// A record is four words of one candidate, side by side, which one load fetches for one lane.
const recordWords = 4

func records(words int) int { return (words + recordWords - 1) / recordWords }

// recorder writes the records of a batch's candidates, kept or not.
type recorder struct {
	*search
	// next is where the next vector's records go, and offsets has that of each lane's.
	next, offsets Value
}

func (b *search) newRecords() recorder {
	// A transposition leaves the record of lane 4q + r in quad q of vector r.
	vector := b.do(ir.ShiftLeft, b.do(ir.And, b.Lanes, b.Constant(recordWords-1)), b.Constant(log2(b.ISA.Lanes())))
	quad := b.do(ir.And, b.Lanes, b.Constant(math.MaxUint32&^(recordWords-1)))
	return recorder{search: b, next: b.variable(b.area), offsets: b.variable(b.do(ir.Or, vector, quad))}
}

// add writes the records of a vector of candidates, and returns their offsets.
func (r recorder) add(words []Value) (offsets Value) {
	first := wordsAt
	for record := range slices.Chunk(words, recordWords) {
		for i, v := range r.transpose([4]Value(slices.Repeat(record, recordWords))) {
			r.Store(word(r.next, first+i*r.ISA.Lanes()), v)
		}
		first += recordWords * span
	}
	offsets = r.snapshot(r.offsets)
	r.advance(r.next, recordWords*r.VectorBytes())
	r.advance(r.offsets, recordWords*r.ISA.Lanes())
	return offsets
}

// Two circles meet where x·x' + y·y' + r·r' is at least the sum of their powers, a power being (x² + y² - r²) / 2.
// That takes a multiply-add for each word. The slack outweighs the rounding, and the visit tests exactly.
const (
	circleWords = 4
	slack       = 0x1p-19
)

// listed returns a circle's power, negated, and then its other words.
func (b *search) listed(c circle) []Value {
	power := b.do(ir.FMul, b.MulAdd(c.y, c.y, b.do(ir.FMul, c.x, c.x)), b.Float(-(1-slack)/2))
	if c.radius == nil {
		return []Value{power, c.x, c.y}
	}
	return []Value{b.MulAdd(c.radius, b.do(ir.FMul, c.radius, b.Float((1+slack)/2)), power), c.x, c.y, c.radius}
}

// placeRows stores the circles of the block's own rows, and after them each lane's bit.
func (b *search) placeRows() {
	middle := [2]Value{b.Broadcast(word(b.header, contract.BlockX)), b.Broadcast(word(b.header, contract.BlockY))}
	c := b.circle(unsafe.Offsetof(call.Own), b.Read(word(b.header, contract.BlockBase), 4), middle, b.ir.OwnReach)
	shared := b.do(ir.FAdd, b.inSteps(b.Broadcast(b.field(unsafe.Offsetof(call.Reach)))), b.Float(1))
	if c.radius == nil {
		c.radius = shared
	} else {
		c.radius = b.do(ir.FAdd, c.radius, shared)
	}
	words := b.listed(c)
	words[0] = b.do(ir.Select, b.live, b.do(ir.FSub, b.Constant(0), words[0]), b.Float(float32(math.Inf(1))))
	for i, v := range append(words, b.do(ir.ShiftLeft, b.Constant(firstLaneBit), b.Lanes)) {
		b.Store(word(b.area, rowsAt+i*contract.MostLanes), v)
	}
}

// list writes down, for each row, the tags of the candidates whose circles meet its own. It returns the lists' lengths.
func (b *search) list(kept Value) (lengths Value) {
	atOnce, words := len(b.Registers(b.Lanes.Class))/7, circleWords
	if !b.ir.OtherReach {
		words--
	}
	// lane points to the present row's word in any vector of the area, given that vector's offset.
	lane, list := b.variable(b.area), b.variable(b.area)
	end := b.Locate(Address{Base: b.area, Index: kept})
	b.times(b.number(b.ISA.Lanes()/atOnce), func() {
		own, cursors := make([][circleWords + 1]Value, atOnce), make([]Value, atOnce)
		for row := range own {
			for i := range own[row] {
				own[row][i] = b.Broadcast(word(lane, rowsAt+i*contract.MostLanes+row))
			}
			cursors[row] = b.variable(list)
		}
		next := b.variable(b.area)
		b.repeat(func() Flags {
			tags, theirs := b.Load(word(next, tagsAt)), make([]Value, words)
			for i := range theirs {
				theirs[i] = b.Load(word(next, circlesAt+i*span))
			}
			for row, cursor := range cursors {
				sum := theirs[0]
				for i := 1; i < words; i++ {
					sum = b.MulAdd(theirs[i], own[row][i], sum)
				}
				isOther := b.once(ir.Equal, b.once(ir.And, tags, own[row][circleWords]), b.Constant(0))
				count, pack := b.Compress(b.do(ir.Both, isOther, b.once(ir.FLessEq, own[row][0], sum)))
				b.Store(word(cursor, listsAt+row*span), pack(tags))
				b.code.Assign(cursor, b.Locate(Address{Base: cursor, Index: count}))
			}
			b.advance(next, b.VectorBytes())
			return b.Below(next, end)
		})
		for row, cursor := range cursors {
			b.Write(word(lane, lengthsAt+row), 4, b.Arithmetic(ir.Sub, cursor, list))
		}
		b.advance(lane, 4*atOnce)
		b.advance(list, 4*atOnce*span)
	})
	return b.do(ir.ShiftRight, b.Load(word(b.area, lengthsAt)), b.Constant(2))
}

// visitLists takes each lane through its own list, and returns the number of visits.
// A lane whose list has ended reads some older tag, whose record is harmless.
func (b *search) visitLists(lengths Value) (visits Value) {
	return b.visit(b.FirstLane(b.across(ir.Max, lengths)), func(first Value, atOnce int) meeting {
		tags, left := b.variable(b.Locate(Address{Base: b.area, Index: first})), b.variable(b.do(ir.Sub, lengths, b.Splat(first)))
		return meeting{
			has: func(offset int) Value { return b.once(ir.Less, b.Constant(uint32(offset)), left) },
			fetch: func(offset, record int) [recordWords]Value {
				var quads [recordWords]Value
				for i := range quads {
					var from []Address
					for lane := i; lane < b.ISA.Lanes(); lane += recordWords {
						at := b.Read(word(tags, listsAt+lane*span+offset), 2)
						from = append(from, Address{Base: b.area, Index: at, Offset: 4 * (wordsAt + record*recordWords*span)})
					}
					quads[i] = b.Quads(from)
				}
				return b.transpose(quads)
			},
			advance: func() { b.advance(tags, 4*atOnce); b.advance(left, -atOnce) },
		}
	})
}
