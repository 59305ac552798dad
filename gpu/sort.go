package gpu

import (
	"math"

	"github.com/weald-sim/weald/gpu/internal/own"
	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/contract/dispatch"
)

// The strips of all classes together stay within the loop limit of software drivers.
var habit = contract.Habit{Lanes: 1, MostStrips: 1 << 14, MostBlocks: 1 << 20, Flat: true}

type index struct {
	head, segmentStarts memory
	area                contract.Area
	layout              contract.Layout
	// censuses has what each of a step's sorts found the last time, and sorts counts those of this step.
	censuses        []*contract.Census
	sorts, finishes int
}

// shape leaves out where the blocks start, until they have been counted.
func (ix *index) shape(counted bool) dispatch.IndexShape {
	size := ix.area.Size
	shape := dispatch.IndexShape{Width: int(size.X), Height: int(size.Y), Torus: ix.area.Torus, Subdivided: ix.layout.Subdivided, ClassCount: len(ix.layout.Classes)}
	if counted {
		shape.Blocks = dispatch.Input(ix.head.address().Plus(dispatch.BlockStarts))
	}
	for i, c := range ix.layout.Classes {
		shape.Classes[i] = dispatch.Class{
			FirstBlock: c.FirstBlock, Strips: c.Strips, BlocksPerStrip: c.BlocksPerStrip,
			ScaleX: float32(c.BlocksPerStrip) / float32(size.X), ScaleY: float32(c.Strips) / float32(size.Y),
		}
	}
	return shape
}

func (ix *index) classes() own.Classes {
	classes := own.Classes{IndexShape: ix.shape(false), Head: dispatch.Output(ix.head.address())}
	for octave, class := range ix.layout.ClassOf {
		classes.ClassWords[octave/8] |= uint32(class) << (octave % 8 * 4)
	}
	return classes
}

// Blocks implements contract.Backend.
func (b *Backend) Blocks(of *contract.Index) (contract.Layout, []uint32, error) {
	ix := contract.StateIn[index](&of.State)
	head, err := b.read(&ix.head, dispatch.BlockStarts+ix.layout.Blocks)
	return ix.layout, append(head[dispatch.BlockStarts:], head[dispatch.Searchable]), err
}

// nextCensus returns the one that belongs to the step's next sort.
func (ix *index) nextCensus(finishes int) *contract.Census {
	if ix.finishes != finishes {
		ix.finishes, ix.sorts = finishes, 0
	}
	if ix.sorts++; ix.sorts > len(ix.censuses) {
		ix.censuses = append(ix.censuses, new(contract.Census))
	}
	return ix.censuses[ix.sorts-1]
}

// Sort implements contract.Backend, as a counting sort. Rows within a segment
// come in any order, on which no result depends.
func (b *Backend) Sort(sort contract.Sort) {
	ix := contract.StateIn[index](&sort.Index.State)
	census := ix.nextCensus(b.finishes)
	b.queue(func(op *operation) {
		rows, area, layout := b.rows(sort.X.Rows), ix.area, ix.layout
		op.undo = append(op.undo, func() { ix.area, ix.layout = area, layout })
		if sort.Reach == nil {
			*census = contract.Census{{Rows: uint32(rows.most)}}
		}
		ix.area, ix.layout = sort.Area, contract.NewLayout(sort.Area, census, habit)
		starts := b.countRows(op, sort, ix, census)

		copies := b.replaceBySpares(op, sort.Move)
		for i, column := range sort.Copy {
			copies = append(copies, own.Column{Source: b.input(column), Target: b.output(sort.Copies[i])})
		}
		order := own.Order{Count: rows.count(), Keys: dispatch.Input(b.keys.address()), Ranks: dispatch.Input(b.ranks.address()), Starts: dispatch.Input(starts)}
		// Scattered loads are cheaper than scattered stores, which repays a second dispatch where there are many columns.
		const mostScattered = 6
		if len(copies) <= mostScattered {
			order.ColumnCount, order.Columns, copies = len(copies), copies, nil
		}
		if len(copies) > 0 || sort.Area.Discs {
			order.Order = dispatch.Output(b.grow(&b.order, rows.capacity))
		}
		b.dispatchOwn(rows.most, (2+order.ColumnCount)*scatteredCost, order)
		b.gather(rows.most, dispatch.Word(ix.head.address().Plus(dispatch.Searchable)), 0, copies)
	})
}

// countRows gives each row a key and a rank, and returns where the rows of each key start.
func (b *Backend) countRows(op *operation, sort contract.Sort, ix *index, census *contract.Census) (starts dispatch.Output) {
	rows, blocks := b.rows(sort.X.Rows), ix.layout.Blocks
	segments := rows.most/2 + blocks
	// An index is still needed if an earlier search halts, so growing keeps its contents.
	head := b.grow(&ix.head, roomy(dispatch.BlockStarts+blocks, ix.head.words()))
	var ofSegments own.Span
	if ix.layout.Subdivided {
		ofSegments = own.Span{Target: dispatch.Output(b.grow(&ix.segmentStarts, roomy(segments, ix.segmentStarts.words()))), Count: segments}
	}
	keys := own.Keys{
		Classes: ix.classes(), Count: rows.count(), X: b.input(sort.X), Y: b.input(sort.Y), Reach: b.input(sort.Reach), Discs: sort.Area.Discs,
		Keys: dispatch.Output(b.scratch(&b.keys, rows.capacity)), Ranks: dispatch.Output(b.scratch(&b.ranks, rows.capacity)),
	}

	keys.Counters = dispatch.Output(head.Plus(dispatch.BlockStarts))
	b.clear(own.Span{Target: dispatch.Output(head), Count: dispatch.BlockStarts + blocks}, ofSegments)
	b.dispatchOwn(rows.most, atomicCost, keys)
	if sort.Reach != nil {
		b.dispatchOwn(dispatch.Group, atomicCost, own.Review{Classes: keys.Classes, Tolerances: tolerances(ix, census)})
		words := make([]uint32, 2*len(census))
		b.fetch(op, &ix.head, dispatch.Census, words, func(bool) {
			for octave := range census {
				census[octave].Rows, census[octave].Largest = words[2*octave], math.Float32frombits(words[2*octave+1])
			}
		})
		op.supply = func(uint32) {} // the census is all that it needs
	}
	b.scan(own.Scan{Values: keys.Counters, Offsets: keys.Counters, Total: dispatch.Output(head.Plus(dispatch.Searchable)), Most: blocks})
	if ix.layout.Subdivided {
		keys.IndexShape, keys.Counters, keys.SecondRound = ix.shape(true), ofSegments.Target, true
		b.dispatchOwn(rows.most, atomicCost, keys)
		b.scan(own.Scan{Values: keys.Counters, Offsets: keys.Counters, Total: dispatch.Output(b.controlWord(dispatch.ScanTotal)), Most: segments})
	}
	return keys.Counters
}

// roomy returns how many words to ask for, so that a need that creeps up seldom makes memory grow.
func roomy(needed, present int) int {
	if needed < present {
		return needed
	}
	return needed + needed/4
}

// tolerances returns, for each class, the most rows and the least and most reach that its layout will serve.
func tolerances(ix *index, census *contract.Census) (all [contract.MostClasses]own.Tolerance) {
	for class := range ix.layout.Classes {
		var rows uint64
		var largest float32
		for octave, entry := range census {
			if int(ix.layout.ClassOf[octave]) == class {
				rows, largest = rows+uint64(entry.Rows), max(largest, entry.Largest)
			}
		}
		shared := ix.area.Shared / ix.area.Sides
		all[class] = own.Tolerance{MostRows: uint32(4 * rows), LeastReach: math.Float32bits(max(0, (largest-shared)/4)), MostReach: math.Float32bits(2*largest + shared)}
		if ix.area.Segments > 0 {
			all[class] = own.Tolerance{MostRows: math.MaxUint32, MostReach: math.MaxUint32}
		}
	}
	return all
}
