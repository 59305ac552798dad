package gpu

import (
	"fmt"
	"math"

	"github.com/weald-sim/weald/gpu/internal/vk"
	"github.com/weald-sim/weald/kernels/contract"
)

// slicing divides each invocation's candidates among dispatches.
type slicing struct{ count, length int }

func newSlicing() *slicing { return &slicing{count: 1, length: 16384} }

// shorten serves a rule whose own loops, with those of the search, were too long for the driver.
func (s *slicing) shorten() bool {
	s.length /= 4
	return s.length > 0
}

// slices returns the arguments of slices.glsl for each dispatch of a search by some invocations.
func (b *Backend) slices(ix *index, s *slicing, invocations, vars int, keepsState bool) (dispatches [][]any) {
	var state address
	if s.count > 1 || keepsState {
		state = b.scratch(&b.state, invocations*vars)
	}
	for slice := range s.count {
		dispatches = append(dispatches, []any{state, invocations, slice, s.count, s.length, b.indexArguments(ix)})
	}
	return dispatches
}

// Near implements contract.Backend.
func (b *Backend) Near(search contract.Search) {
	ix, slices, program := contract.StateIn[index](&search.Other.State), newSlicing(), kernelShader(search.Launch)
	b.queue(func(op *operation) {
		op.shorten = slices.shorten
		op.supply = func(amount uint32) {
			slices.count = max(slices.count, int(amount))
			program.wide = program.wide || amount == 1 // one slice is never what is lacking
		}
		rows, faults := b.rows(search.Rows), b.mayFail(op, search.Rows, search.Blame)
		const counters = 1024
		var pairs address
		if op.account != nil {
			pairs = b.scratch(&b.sums, 2*counters)
			b.clear(pairs, 2*counters)
		}
		for _, slice := range b.slices(ix, slices, rows.most, search.Kernel.Vars, false) {
			b.dispatch(program, rows.most, append(append([]any{faults}, slice...),
				rows.count(), search.X, search.Y, search.OtherX, search.OtherY, search.Own, pairs,
				search.Shared, search.Others != nil, ix.area.Scale, b.bindings(search.Launch))...)
		}
		if op.account != nil {
			counts := make([]uint32, 2*counters)
			b.fetch(op, &b.sums, 0, counts, func(complete bool) {
				for i := 0; complete && i < counters; i++ {
					op.account.Tested += int64(counts[i])
					op.account.Found += int64(counts[counters+i])
				}
			})
		}
	})
}

// Cover implements contract.Backend.
func (b *Backend) Cover(walk contract.Walk) {
	ix, slices := contract.StateIn[index](&walk.Index.State), newSlicing()
	b.queue(func(op *operation) {
		op.shorten, op.supply = slices.shorten, func(amount uint32) { slices.count = int(amount) }
		rows, faults := b.rows(walk.Taken.Rows), b.mayFail(op, walk.Taken.Rows, walk.Launches[0].Blame)
		var shares address
		if len(walk.Launches) > 1 {
			shares = b.scratch(&b.sums, sumWords*rows.most)
			b.clear(shares, sumWords*rows.most)
		}
		for _, counts := range []*contract.Buffer{walk.Taken, walk.Covered, walk.Left} {
			if counts != nil {
				b.clear(b.addressOf(counts), b.rows(counts.Rows).most)
			}
		}

		b.walkLattice(walk, ix, slices, faults, shares)

		if shares != 0 {
			result := contract.Result{Reduction: contract.FloatSum, Quantum: -contract.ShareBits}
			b.dispatch(shader{name: "deliver"}, rows.most, rows.count(), address(0), address(0), faults, b.describe(result, 0, shares, walk.Taken))
		}
		if walk.Left != nil {
			cells := walk.Left.Rows.Count
			b.dispatch(shader{name: "fractions"}, cells, walk.Left, cells, float32(math.Pow(float64(walk.Pool), -2)))
		}
	})
}

// walkLattice goes through the tiles in bands, which bounds the memory for what points keep between dispatches.
func (b *Backend) walkLattice(walk contract.Walk, ix *index, slices *slicing, faults, shares address) {
	const tileSide, mostTiles = 16, 1 << 28
	tiles, band, walks := pieces(int(ix.area.Size.X), tileSide)*pieces(int(ix.area.Size.Y), tileSide), 1<<20, len(walk.Launches)
	if tiles > mostTiles {
		b.fail(fmt.Errorf("a lattice on a GPU has at most %d points", mostTiles*vk.GroupSize))
		return
	}
	if slices.count > 1 || walks > 1 {
		band = 1 << 14
	}
	dispatches := b.slices(ix, slices, min(band, tiles)*vk.GroupSize, walk.Launches[0].Kernel.Vars, walks > 1)
	for first := 0; first < tiles; first += band {
		end := min(first+band, tiles)
		for i, launch := range walk.Launches {
			for _, slice := range dispatches {
				b.dispatch(kernelShader(launch), (end-first)*vk.GroupSize, append(append([]any{faults}, slice...),
					b.order.address(), walk.Taken, shares, walk.Covered, walk.Left, walk.Pool, first, end, i, walks,
					walk.Disc[contract.DiscColumn], walk.Disc[contract.DiscRow], walk.Disc[contract.DiscSpan], b.bindings(launch))...)
			}
		}
	}
}
