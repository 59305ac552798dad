package gpu_test

import (
	"math"
	"slices"
	"testing"

	"github.com/weald-sim/weald/kernels/contract"
)

// counts has an empty table, and one that takes several workgroups to scan.
var counts = []int{0, 1, 257, 20_000}

func TestLargestIsTheGreatestPositiveValue(t *testing.T) {
	onEachBackend(t, func(r rig) {
		for _, count := range counts {
			for _, mean := range []float64{9, 0, -9} {
				var want float32
				values := fill(count, func(int) uint32 {
					value := float32(mean + r.rng.NormFloat64())
					want = max(want, value)
					return math.Float32bits(value)
				})
				if got := r.Largest(r.column(r.table(count), values)); got != want {
					r.Errorf("the largest of %d values near %g is %g, want %g", count, mean, got, want)
				}
			}
		}
	})
}

func TestBeyondListsAllThatABandDoesNotHoldAndLittleElse(t *testing.T) {
	odd := []float64{0, -3, math.Inf(1), math.Inf(-1), math.NaN(), 1e-40}
	bands := []contract.Band{
		{Low: 100, High: 900, Scale: 10}, {Low: 5, High: 4, Scale: 1},
		{Low: math.MinInt32, High: 500, Scale: 1}, {Low: math.MinInt32, High: math.MaxInt32, Scale: 1 << 26},
	}
	onEachBackend(t, func(r rig) {
		for _, count := range counts {
			rows := r.table(count)
			places := fill(count, func(int) uint32 { return uint32(r.rng.IntN(1100) - 50) })
			reaches := fill(count, func(i int) uint32 {
				if i%9 == 0 {
					return floatBits(odd[r.rng.IntN(len(odd))])
				}
				return floatBits(float64(r.rng.IntN(400)) / 10) // some end just on the border
			})
			at, far := r.column(rows, places), r.column(rows, reaches)
			for _, band := range bands {
				for column, reaches := range map[*contract.Buffer][]uint32{far: reaches, nil: make([]uint32, count)} {
					listed := r.Beyond(band, at, column)
					r.finish()
					for row, place := range places {
						reach := math.Float32frombits(reaches[row])
						isListed := len(listed) > 0 && listed[0] == uint32(row)
						if isListed {
							listed = listed[1:]
						}
						holds, holdsWell := band.Holds(int32(place), reach), band.Holds(int32(place), max(reach, 0)*1.001+1/band.Scale)
						if !isListed && !holds || isListed && holdsWell {
							r.Fatalf("in %+v, place %d with reach %g: listed is %t", band, int32(place), reach, isListed)
						}
					}
					if len(listed) > 0 {
						r.Fatalf("in %+v, row %d is out of order", band, listed[0])
					}
				}
			}
		}
	})
}

func TestRowsArePickedPutAndDropped(t *testing.T) {
	cases := map[string]struct {
		columns, count int
		isChosen       func(row int) bool
	}{
		"an empty table": {2, 0, nil},
		"no row":         {2, 50, func(int) bool { return false }},
		"all rows":       {1, 50, func(int) bool { return true }},
		"the first":      {3, 300, func(row int) bool { return row < 7 }},
		"the last":       {3, 300, func(row int) bool { return row > 280 }},
		"a few":          {5, 20_000, func(row int) bool { return row%997 < 2 }},
		"many columns":   {600, 9, func(row int) bool { return row%2 == 0 }},
		"several loads":  {40, 120_000, func(row int) bool { return row%10 > 0 }},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			onEachBackend(t, func(r rig) {
				table := r.table(c.count)
				var want [][]uint32
				var columns []*contract.Buffer
				for i := range c.columns {
					want = append(want, r.noise(c.count))
					columns = append(columns, r.column(table, want[i]))
				}
				all := fill(c.count, func(row int) uint32 { return uint32(row) })
				chosen := slices.DeleteFunc(all, func(row uint32) bool { return !c.isChosen(int(row)) })
				mixed := slices.Clone(chosen)
				r.rng.Shuffle(len(mixed), func(i, j int) { mixed[i], mixed[j] = mixed[j], mixed[i] })

				picked, put := make([]uint32, c.columns*len(mixed)), r.noise(c.columns*len(mixed))
				r.Pick(columns, mixed, picked)
				r.same("picked", picked, fill(len(picked), func(i int) uint32 { return want[i/len(mixed)][mixed[i%len(mixed)]] }))

				r.Put(columns, mixed, put)
				for i, word := range put {
					want[i/len(mixed)][mixed[i%len(mixed)]] = word
				}
				for i, column := range columns {
					r.same("after Put", r.words(column), want[i])
				}

				r.Drop(columns, chosen)
				if table.Count != c.count-len(chosen) {
					r.Fatalf("%d rows are left at once, want %d", table.Count, c.count-len(chosen))
				}
				for i, column := range columns {
					var kept []uint32
					for row, word := range want[i] {
						if !c.isChosen(row) {
							kept = append(kept, word)
						}
					}
					r.same("after Drop", r.words(column), kept)
				}
			})
		})
	}
}

func TestOnlyBorderRowsCrossTheBus(t *testing.T) {
	const count, mostBytes = 100_000, 4000
	onEachBackend(t, func(r rig) {
		places := r.column(r.table(count), fill(count, func(row int) uint32 { return uint32(row) }))
		columns, account := []*contract.Buffer{places}, new(contract.Account)
		r.Measure(account)
		r.Largest(places)
		rows := r.Beyond(contract.Band{Low: 5, High: count - 6}, places, nil)
		words := make([]uint32, len(rows))
		r.Pick(columns, rows, words)
		r.Put(columns, rows, words)
		r.Drop(columns, rows)
		if r.finish(); len(rows) != 10 || account.Uploaded+account.Downloaded > mostBytes {
			r.Errorf("%d rows took %+v", len(rows), account)
		}
	})
}
