package gpu

import (
	"fmt"
	"math"

	"github.com/weald-sim/weald/gpu/internal/own"
	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/contract/dispatch"
)

// searchOf returns the arguments that all slices of a search share, for some invocations that may each keep some words between them.
func (b *Backend) searchOf(ix *index, s *slicing, invocations, kept int, x, y, reach *contract.Buffer) dispatch.Search {
	search := dispatch.Search{
		StateStride: invocations, Slices: s.count, SliceLength: s.length,
		Head: dispatch.Input(ix.head.address()), SegmentStarts: dispatch.Input(ix.segmentStarts.address()), IndexShape: ix.shape(true),
		OtherX: b.input(x), OtherY: b.input(y), OtherReach: b.input(reach), Scale: ix.area.Scale,
	}
	if kept > 0 {
		search.State = dispatch.Output(b.scratch(&b.state, invocations*kept))
	}
	return search
}

// pack plans the copies that a search sifts, and records of some columns of the same rows. It returns where those will be.
func (b *Backend) pack(search *dispatch.Search, of *contract.Rows, columns []*contract.Buffer) (records dispatch.Input) {
	rows := b.rows(of)
	room := func(m *memory, wordsEach int) dispatch.Output {
		return dispatch.Output(b.scratch(m, wordsEach*(rows.capacity+dispatch.RecordWords)))
	}
	pack := own.Pack{
		Count: dispatch.Word(dispatch.Address(search.Head).Plus(dispatch.Searchable)),
		X:     search.OtherX, Y: search.OtherY, Reach: search.OtherReach, Scale: search.Scale, SiftX: room(&b.sifted[0], 1), SiftY: room(&b.sifted[1], 1),
	}
	if search.OtherReach != 0 {
		pack.SiftReach = room(&b.sifted[2], 1)
	}
	if len(columns) > 0 {
		pack.Records = room(&b.records, dispatch.RecordWords)
		for i := range pack.Columns {
			pack.Columns[i] = b.input(columns[i%len(columns)])
		}
	}
	rows.packed = len(b.sifted) + dispatch.RecordWords
	b.dispatchOwn(rows.most, 2*rows.packed*wordCost, pack)
	search.SiftX, search.SiftY, search.SiftReach = dispatch.Input(pack.SiftX), dispatch.Input(pack.SiftY), dispatch.Input(pack.SiftReach)
	return dispatch.Input(pack.Records)
}

// recorded returns the columns of a Near's records, which a wide search does without.
func (b *Backend) recorded(search contract.Search, s *slicing) (columns []*contract.Buffer) {
	if dispatch.RecordWords*(b.rows(search.OtherX.Rows).capacity+contract.Padding) > b.largestWords() {
		s.wide = true
	}
	if s.wide {
		return nil
	}
	for _, slot := range search.Kernel.Demands.Record {
		columns = append(columns, search.Buffers[slot])
	}
	return columns
}

// Near implements contract.Backend.
func (b *Backend) Near(search contract.Search) {
	ix, sliced := contract.StateIn[index](&search.Other.State), b.slicingOf(search.Kernel)
	sliced.wide = false // it costs each visit something, and the reach may have shrunk
	b.queue(func(op *operation) {
		op.shorten, op.supply = sliced.shorten, sliced.supply
		rows, kept := b.rows(search.Rows), 0
		if sliced.count > 1 {
			kept = search.Kernel.Vars
		}
		near := dispatch.Near{
			Search: b.searchOf(ix, sliced, rows.most, kept, search.OtherX, search.OtherY, search.Others),
			Count:  rows.count(), OwnX: b.input(search.X), OwnY: b.input(search.Y), OwnReach: b.input(search.Own), SharedReach: search.Shared,
		}
		near.Faults = b.mayFail(op, search.Rows, search.Blame)
		near.Records = b.pack(&near.Search, search.OtherX.Rows, b.recorded(search, sliced))
		if op.account != nil {
			near.Pairs = b.clearedSums(2 * dispatch.PairCounters)
		}
		for near.Slice = range sliced.count {
			b.dispatchKernel(search.Launch, sliced.wide, rows.most, sliced.cost(search.Kernel), near)
		}
		if op.account != nil {
			b.fetchPairs(op)
		}
	})
}

func (b *Backend) fetchPairs(op *operation) {
	counts := make([]uint32, 2*dispatch.PairCounters)
	b.fetch(op, &b.sums, 0, counts, func(complete bool) {
		for i := 0; complete && i < dispatch.PairCounters; i++ {
			op.account.Tested += int64(counts[i])
			op.account.Found += int64(counts[dispatch.PairCounters+i])
		}
	})
}

// Cover implements contract.Backend.
func (b *Backend) Cover(walk contract.Walk) {
	costliest := walk.Launches[0].Kernel
	for _, launch := range walk.Launches {
		if launch.Kernel.Demands.VisitCost > costliest.Demands.VisitCost {
			costliest = launch.Kernel
		}
	}
	sliced, first := b.slicingOf(costliest), walk.Launches[0]
	tallied := delivery{results: walk.Results, into: walk.Into, blame: first.Blame}
	walk.Lines = snapshot(walk.Lines)
	if walk.Merge != nil {
		b.flush() // for the count of the rows
	}
	b.queue(func(op *operation) {
		op.shorten, op.supply = sliced.shorten, sliced.supply
		faults, left := b.mayFail(op, first.Rows, first.Blame), b.pooled(walk)
		tallies := b.clearedSums(dispatch.SumWords*b.rows(first.Rows).most*len(walk.Results), b.spanOf(walk.Taken), left)
		b.walkLattice(walk, sliced, faults, tallies)
		if walk.Merge == nil {
			b.deliver(op, tallied, 0)
		}
		if walk.Left != nil {
			b.dispatchOwn(left.Count, 2*wordCost, own.Fractions{Cells: left.Target, Count: left.Count, PerPoint: float32(math.Pow(float64(walk.Pool), -2))})
		}
	})
	for i := 0; walk.Merge != nil && i < len(walk.Results); i++ {
		b.mergeAndDeliver(walk.Merge, tallied.part(i, i+1), i*dispatch.SumWords*first.Rows.Count)
	}
}

// pooled returns the cells of Left that a walk writes.
func (b *Backend) pooled(walk contract.Walk) own.Span {
	if walk.Left == nil {
		return own.Span{}
	}
	size := contract.StateIn[index](&walk.Index.State).area.Size
	lines, columns := walk.Lines.Or(int(size.Y)), int(size.X)/walk.Pool
	return own.Span{Target: dispatch.Output(b.addressOf(walk.Left).Plus(lines.First / walk.Pool * columns)), Count: lines.Len() / walk.Pool * columns}
}

// walkLattice goes through the tiles in bands, which bounds the memory for what points keep between dispatches.
func (b *Backend) walkLattice(walk contract.Walk, sliced *slicing, faults, tallies dispatch.Output) {
	const mostTiles = 1 << 28
	ix, band, kept := contract.StateIn[index](&walk.Index.State), 1<<20, 0
	lines := walk.Lines.Or(int(ix.area.Size.Y))
	tiles := pieces(int(ix.area.Size.X), dispatch.TileSide) * pieces(lines.Len(), dispatch.TileSide)
	if tiles > mostTiles {
		b.fail(fmt.Errorf("a lattice on a GPU has at most %d points", mostTiles*dispatch.Group))
		return
	}
	if sliced.count > 1 || len(walk.Launches) > 1 {
		kept = walk.Launches[0].Kernel.Vars
		band = 1 << 16 / max(kept, 4)
	}
	disc := walk.Disc
	cover := dispatch.Cover{
		Search: b.searchOf(ix, sliced, min(band, tiles)*dispatch.Group, kept, disc[contract.DiscColumn], disc[contract.DiscRow], disc[contract.DiscSpan]),
		Order:  dispatch.Input(b.order.address()), Taken: b.output(walk.Taken), Tallies: tallies, Left: b.output(walk.Left),
		TallyStride: b.rows(walk.Launches[0].Rows).most, Pool: walk.Pool, Walks: len(walk.Launches), FirstLine: lines.First, EndLine: lines.End,
	}
	cover.Faults = faults
	if sliced.wide {
		b.pack(&cover.Search, disc[contract.DiscColumn].Rows, nil)
	}
	for ; cover.FirstTile < tiles; cover.FirstTile += band {
		cover.EndTile = min(cover.FirstTile+band, tiles)
		for i, launch := range walk.Launches {
			cover.Walk = i
			for cover.Slice = range sliced.count {
				b.dispatchKernel(launch, sliced.wide, (cover.EndTile-cover.FirstTile)*dispatch.Group, sliced.cost(launch.Kernel), cover)
			}
		}
	}
}
