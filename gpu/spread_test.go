package gpu_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	pitfalls "github.com/weald-sim/weald/gpu/internal/pitfalls/compiled"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/fixed"
	zoi "github.com/weald-sim/weald/models/zoi/compiled"
)

// The columns of the rows in package pitfalls.
const (
	columnA = contract.RowColumns + iota
	columnB
	columnC
)

func holds(span contract.Span, i int) bool { return span.First <= i && i < span.End }

func TestAMapRunsOverTheRowsThatWereOwnWhenItWasGiven(t *testing.T) {
	onEachBackend(t, func(r rig) {
		for _, count := range counts {
			for _, own := range r.spans(count) {
				a, span := r.noise(count), own.Or(count)
				p := r.newPass(count, map[int][]uint32{columnA: a, columnB: r.noise(count), columnC: r.noise(count)})
				p.rows.Own = own
				r.Map(p.launch(pitfalls.Rule_rotate.Kernels[0]), contract.AllRows)
				if own != nil {
					*own = contract.Span{End: count}
				}
				clear(a[span.First:span.End])
				r.same(fmt.Sprint("A after ", span), r.words(p.buffer(columnAt(columnA))), a)
			}
		}
	})
}

func TestASharedFieldIsWrittenFetchedAndClearedByItsCellNumbers(t *testing.T) {
	const cells, first, band = 50_000, 30_001, 9000
	onEachBackend(t, func(r rig) {
		field := &contract.Buffer{Rows: &contract.Rows{Sharers: 5, Own: &contract.Span{First: first, End: first + band}}}
		r.Resize(field.Rows, cells)
		want, got := r.noise(band), make([]uint32, band-7)
		r.Write(field, first, want)
		r.Write(field, 0, want)
		r.Fetch(field, first+7, got)
		r.finish()
		r.same("the band", got, want[7:])

		all := r.noise(cells)
		r.Clear(field)
		r.Fetch(field, 0, all)
		r.finish()
		r.same("after Clear", all, make([]uint32, cells))
	})
}

func TestAnIDThatSeveralRowsHaveNamesNone(t *testing.T) {
	onEachBackend(t, func(r rig) {
		// The halves of these IDs give few hashes.
		draw := func(count, ids int) (drawn []uint32, columns [2]*contract.Buffer) {
			drawn = fill(count, func(int) uint32 { return uint32(r.rng.IntN(ids + 1)) })
			rows := r.table(count)
			low, high := fill(count, func(i int) uint32 { return drawn[i] / 8 }), fill(count, func(i int) uint32 { return drawn[i] % 8 })
			return drawn, [2]*contract.Buffer{r.column(rows, low), r.column(rows, high)}
		}
		for _, owners := range counts {
			for _, count := range []int{0, 3000} {
				ids, idColumns := draw(owners, owners)
				names, nameColumns := draw(count, owners)
				rowsOf := map[uint32][]uint32{}
				for row, id := range ids {
					rowsOf[id] = append(rowsOf[id], uint32(row))
				}
				found := &contract.Buffer{Rows: nameColumns[0].Rows}
				r.Find(nameColumns, idColumns, found)
				r.same("owners", r.words(found), fill(count, func(i int) uint32 {
					if rows := rowsOf[names[i]]; len(rows) == 1 {
						return rows[0]
					}
					return contract.NoOwner
				}))
			}
		}
	})
}

func quanta(sum fixed.Wide) int64 { return sum.Upper<<fixed.LimbBits + sum.Lower }

func TestAReduceTakesOwnTermsAndWhatMergeAdds(t *testing.T) {
	results := []contract.Result{
		{Column: 0, Reduction: contract.IntSum, Start: contract.Keeping}, {Column: 1, Reduction: contract.FloatSum, Quantum: -30}, {Column: 2, Reduction: contract.IntHighest},
	}
	// Terms are small whole numbers, so a float sum is exact. It spans all three words of a GPU's.
	const old = 5
	rank := func(term int64) int64 { return term + 1<<31 }
	play := func(r rig, count, owners int, own, among *contract.Span, merges bool) {
		rows, span, ownerRows := r.table(count), among.Or(owners), r.table(owners)
		terms := fill(count, func(int) uint32 { return uint32(r.rng.IntN(201) - 100) })
		owner := fill(count, func(row int) uint32 {
			if span.Len() == 0 || row%5 == 4 {
				return contract.NoOwner
			}
			return uint32(span.First + r.rng.IntN(span.Len()))
		})
		sums, ranks := make([]int64, owners), make([]int64, owners)
		for row, term := range terms {
			if o := owner[row]; holds(own.Or(count), row) && o != contract.NoOwner {
				sums[o], ranks[o] = sums[o]+int64(int32(term)), max(ranks[o], rank(int64(int32(term))))
			}
		}
		reduce := contract.Reduce{Owner: r.column(rows, owner), Results: results, Owners: among, Blame: r.blameless, Terms: []*contract.Buffer{
			r.column(rows, terms),
			r.column(rows, fill(count, func(row int) uint32 { return floatBits(float64(int32(terms[row]))) })),
			r.column(rows, fill(count, func(row int) uint32 { return uint32(rank(int64(int32(terms[row])))) })),
		}}
		for range results {
			reduce.Into = append(reduce.Into, r.column(ownerRows, slices.Repeat([]uint32{old}, owners)))
		}

		abroad, calls := func(int) int64 { return 0 }, 0
		if merges {
			abroad = func(o int) int64 { return int64(o%7-3) * 1000 }
			reduce.Merge = func(result contract.Result, wide []fixed.Wide) {
				if result != results[calls] || len(wide) != span.Len() {
					r.Fatalf("call %d is for %d sums of %+v", calls, len(wide), result)
				}
				calls++
				for i := range wide {
					o, scale := span.First+i, int64(1)<<-result.Quantum
					switch {
					case result.Reduction.IsSum() && quanta(wide[i]) == sums[o]*scale:
						wide[i].Lower += abroad(o) * scale
					case !result.Reduction.IsSum() && wide[i].Upper == ranks[o]:
						wide[i].Upper = max(wide[i].Upper, rank(abroad(o)))
					default:
						r.Fatalf("owner %d has %+v as its %s", o, wide[i], result.Reduction)
					}
				}
			}
		}
		rows.Own = own
		r.Reduce(reduce)
		if rows.Own = nil; merges && calls != len(results) {
			r.Fatalf("Merge was called %d times", calls)
		}
		for i, into := range reduce.Into {
			r.same(string(results[i].Reduction), r.words(into), fill(owners, func(o int) uint32 {
				if !holds(span, o) {
					return old
				}
				highest := ranks[o]
				if merges {
					highest = max(highest, rank(abroad(o)))
				}
				return [...]uint32{uint32(old + sums[o] + abroad(o)), floatBits(float64(sums[o] + abroad(o))), fixed.Unrank(uint32(highest), false, false)}[i]
			}))
		}
	}
	onEachBackend(t, func(r rig) {
		for _, size := range [][2]int{{0, 0}, {0, 9}, {9, 0}, {5000, 9}, {5000, 3000}} {
			for _, own := range r.spans(size[0])[:3] {
				for _, among := range r.spans(size[1]) {
					play(r, size[0], size[1], own, among, false)
					play(r, size[0], size[1], own, among, true)
				}
			}
		}
	})
}

func TestNoMergeFollowsAFailure(t *testing.T) {
	const overflow = 3
	errOverflow := errors.New("overflow")
	onEachBackend(t, func(r rig) {
		ones, owners, calls := r.column(r.table(1), []uint32{1}), r.table(4), 0
		sum := contract.Result{Reduction: contract.IntSum, Overflow: overflow}
		reduce := contract.Reduce{
			Owner: ones, Owners: &contract.Span{First: 1, End: 3}, Results: []contract.Result{sum, sum},
			Terms: []*contract.Buffer{ones, ones}, Into: []*contract.Buffer{{Rows: owners}, {Rows: owners}},
			Merge: func(_ contract.Result, sums []fixed.Wide) {
				sums[1].Upper = 1 << 50
				calls++
			},
			Blame: func(codes []uint32) error {
				r.same("codes", codes, []uint32{0, 0, overflow, 0})
				return errOverflow
			},
		}
		r.Reduce(reduce)
		r.Reduce(reduce)
		if err := r.Finish(); !errors.Is(err, errOverflow) || calls != 1 {
			r.Errorf("got %v after %d merges", err, calls)
		}
	})
}

// crowd is rows of package pitfalls. Its Near gives each the number of others within a metre, or fails for those whose C is odd.
type crowd struct {
	*pass
	index contract.Index
}

func (r rig) newCrowd(space kernels.Space, x, y, c []uint32) *crowd {
	count := len(x)
	p := r.newPass(count, map[int][]uint32{contract.PosX: x, contract.PosY: y, columnB: slices.Repeat([]uint32{1}, count), columnC: c})
	p.env, p.parameter = contract.Env{Space: space, Reach: 1}, 1
	p.buffers[contract.Binding{From: contract.FromArray}] = r.column(r.table(contract.ArrayPage), []uint32{1})
	return &crowd{pass: p}
}

func (r rig) countNeighbours(c *crowd, sharers int) []uint32 {
	var move []*contract.Buffer
	for _, word := range []int{contract.PosX, contract.PosY, columnB, columnC} {
		move = append(move, c.buffer(columnAt(word)))
	}
	x, y, space := move[0], move[1], c.env.Space
	area := contract.Area{Size: space.Size(), Scale: float32(math.Pow10(int(space.Decimals()))), Shared: 1, Sides: 1, Sharers: sharers}
	r.Sort(contract.Sort{Index: &c.index, X: x, Y: y, Move: move, Area: area})
	r.Near(contract.Search{Launch: c.launch(pitfalls.Rule_toil.Kernels[0]), Self: &c.index, Other: &c.index, X: x, Y: y, OtherX: x, OtherY: y, Shared: 1})
	return r.words(c.buffer(contract.Binding{From: contract.FromFresh, Word: columnA}))
}

func TestTheOtherRowsOfANearStandWhenItsFaultsArePardoned(t *testing.T) {
	onEachBackend(t, func(r rig) {
		for _, count := range []int{0, 5, 100} { // the last takes a GPU several slices
			here := make([]uint32, count)
			c := r.newCrowd(kernels.NewSpace(9, 9, false), here, here, here)
			for _, failing := range []int{0, 1, 9} { // faults must not linger
				isFailing := func(row int) bool { return row%3 == failing }
				cs := c.buffer(columnAt(columnC))
				r.Write(cs, 0, fill(count, func(row int) uint32 { return map[bool]uint32{true: 1}[isFailing(row)] }))
				r.finish()
				blamed := make([]uint32, count)
				c.blame = func(codes []uint32) error {
					copy(blamed, codes)
					return nil
				}
				found, odd := r.countNeighbours(c, 0), r.words(cs)
				r.same("codes", blamed, odd)
				for row, neighbours := range found {
					if odd[row] == 0 && int(neighbours) != count-1 {
						r.Fatalf("row %d of %d has %d neighbours", row, count, neighbours)
					}
				}
			}
		}
	})
}

func TestASearchOfAThinBandTestsFewMorePairsThanOneOfASquare(t *testing.T) {
	const count = 20_000 // one to a square metre
	onEachBackend(t, func(r rig) {
		testedForEachFound := func(sharers int) float64 {
			side := math.Sqrt(count * float64(sharers))
			space := kernels.NewSpace(side, side, false)
			width, band := space.Size().X, space.Size().Y/int32(sharers)
			x := fill(count, func(int) uint32 { return uint32(r.rng.Int32N(width)) })
			y := fill(count, func(int) uint32 { return uint32(int32(sharers/2)*band + r.rng.Int32N(band)) })
			c, account := r.newCrowd(space, x, y, make([]uint32, count)), new(contract.Account)
			r.Measure(account)
			r.countNeighbours(c, sharers)
			r.Measure(nil)
			return float64(account.Tested) / float64(account.Found)
		}
		square := testedForEachFound(1)
		for _, sharers := range []int{2, 7, 64, 1024} {
			band := testedForEachFound(sharers)
			if !(band < 2*square) {
				r.Errorf("one of %d bands tests %.1f pairs for each that it finds, and a square %.1f", sharers, band, square)
			}
		}
	})
}

// The plants of package zoi lie on points a metre apart, and their zones end between points.
func TestACoverVisitsItsLinesAndMergesItsTallies(t *testing.T) {
	const width, height, pool, mass, points, abroad, untouched = 50, 70, 2, contract.RowColumns, 1, 1000, 77
	space, rule := kernels.NewSpace(width, height, false), zoi.Rule_compete
	metre := uint32(space.Size().X / width)
	play := func(r rig, count int, lines *contract.Span) {
		x, y := fill(count, func(int) uint32 { return r.rng.Uint32N(width) }), fill(count, func(int) uint32 { return r.rng.Uint32N(height) })
		squares := fill(count, func(int) uint32 { return r.rng.Uint32N(40) })
		p := r.newPass(count, map[int][]uint32{
			contract.PosX: fill(count, func(i int) uint32 { return x[i]*metre + metre/2 }),
			contract.PosY: fill(count, func(i int) uint32 { return y[i]*metre + metre/2 }),
			mass:          fill(count, func(i int) uint32 { return floatBits(math.Pow(math.Pi*(float64(squares[i])+0.5), 1.5)) }),
		})
		p.env = contract.Env{Space: space, Lattice: kernels.NewGrid(space, kernels.Raster{Width: width, Height: height, Columns: width, Rows: height})}

		span, covered, left := lines.Or(height), make([]uint32, count), make([]float64, width*height/pool/pool)
		for point := span.First * width; point < span.End*width; point++ {
			free := 1.0
			for i := range count {
				if dx, dy := point%width-int(x[i]), point/width-int(y[i]); dx*dx+dy*dy <= int(squares[i]) {
					covered[i], free = covered[i]+1, 0
				}
			}
			left[point/width/pool*(width/pool)+point%width/pool] += free / pool / pool
		}

		var merged []contract.Result
		walk := contract.Walk{
			Index: new(contract.Index), Lines: lines, Results: rule.Results, Into: []*contract.Buffer{{Rows: p.rows}, {Rows: p.rows}},
			Left: r.column(r.table(len(left)), slices.Repeat([]uint32{untouched}, len(left))), Pool: pool,
			Merge: func(result contract.Result, sums []fixed.Wide) {
				if merged = append(merged, result); result == rule.Results[points] {
					r.same("tallies", fill(len(sums), func(i int) uint32 { return uint32(quanta(sums[i])) }), covered)
					for i := range sums {
						sums[i].Lower += abroad
					}
				}
			},
		}
		r.Map(p.launch(rule.Kernels[0]), contract.AllRows)
		r.sortDiscs(p, rule, &walk)
		if r.Cover(walk); !slices.Equal(merged, rule.Results) {
			r.Fatalf("merged %+v", merged)
		}
		r.same("points", r.words(walk.Into[points]), fill(count, func(i int) uint32 { return covered[i] + abroad }))
		r.same("left", r.words(walk.Left), fill(len(left), func(cell int) uint32 {
			if !holds(span, cell/(width/pool)*pool) {
				return untouched
			}
			return floatBits(left[cell])
		}))
	}
	onEachBackend(t, func(r rig) {
		for _, count := range []int{0, 40} {
			for _, lines := range []*contract.Span{nil, {End: 6}, {First: 10, End: 44}, {First: 22, End: height}, {First: 30, End: 30}} {
				play(r, count, lines)
			}
		}
	})
}

// sortDiscs binds a walk's kernels, and sorts all that they read.
func (r rig) sortDiscs(p *pass, rule *contract.Rule, walk *contract.Walk) {
	walk.Disc = make([]*contract.Buffer, rule.DiscWords())
	for word := range walk.Disc {
		walk.Disc[word] = p.buffer(contract.Binding{From: contract.FromDisc, Word: word})
	}
	move := slices.Clone(walk.Disc)
	for _, k := range rule.Kernels[1:] {
		launch := p.launch(k)
		walk.Launches = append(walk.Launches, launch)
		for _, buffer := range launch.Buffers {
			if !slices.Contains(move, buffer) {
				move = append(move, buffer)
			}
		}
	}
	r.Sort(contract.Sort{
		Index: walk.Index, X: walk.Disc[contract.DiscColumn], Y: walk.Disc[contract.DiscRow], Reach: walk.Disc[contract.DiscSpan], Move: move,
		Area: contract.Area{Size: kernels.Pos{X: p.env.Lattice.Columns, Y: p.env.Lattice.Rows}, Scale: 1, Shared: 1, Sides: 1, Discs: true},
	})
}
