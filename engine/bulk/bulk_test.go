package bulk

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
)

func TestOrderAgreesWithAStableSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, draw := range map[string]func() uint64{
		"hashed":             random.Uint64,
		"counted":            func() uint64 { return random.Uint64N(1e5) },
		"counted and hashed": func() uint64 { return random.Uint64() >> (47 * random.UintN(2)) },
		"of every length":    func() uint64 { return random.Uint64() >> random.UintN(65) },
		"in tight clusters":  func() uint64 { return 1<<63 + random.Uint64N(3)<<50 + random.Uint64N(3)<<25 + random.Uint64N(900) },
		"all alike":          func() uint64 { return 7 },
	} {
		for _, count := range []int{0, 1, 24, 25, 1000, 100_000} {
			keys, whole, want := Keys{}, []uint64{}, []uint32{}
			for row := range uint32(count) {
				key := draw()
				keys.Low, keys.High = append(keys.Low, uint32(key)), append(keys.High, uint32(key>>32))
				whole, want = append(whole, key), append(want, row)
			}
			slices.SortFunc(want, func(a, b uint32) int { return cmp.Or(cmp.Compare(whole[a], whole[b]), cmp.Compare(a, b)) })
			for _, threads := range []Threads{1, 5} {
				if !slices.Equal(threads.Order(keys), want) {
					t.Errorf("%d keys, %s, are out of order on %d threads", count, name, threads)
				}
			}
		}
	}
}

func TestTiesAreSettledOnlyAmongEqualKeys(t *testing.T) {
	// The first three keys differ only in bits for which an entry has no room.
	keys := Keys{Low: []uint32{0, 1, 1, 9}, High: []uint32{1 << 31, 1 << 31, 1 << 31, 0}, Tie: func(a, b uint32) int { return cmp.Compare(b%3, a%3) }}
	if got := AllCores.Order(keys); !slices.Equal(got, []uint32{3, 0, 2, 1}) {
		t.Error(got)
	}
}

func TestPiecesCoverTheRangeOnce(t *testing.T) {
	for length, want := range map[int][][2]int{0: {}, 3: {{0, 3}}, 8: {{0, 4}, {4, 8}}, 9: {{0, 4}, {4, 8}, {8, 9}}} {
		if got := Gather(3, length, 4, func(from, to int) [2]int { return [2]int{from, to} }); !slices.Equal(got, want) {
			t.Errorf("%d is split into %v", length, got)
		}
	}
}

func TestAHelpersPanicComesToTheCaller(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "in a helper" {
			t.Errorf("recovered %v", cause)
		}
	}()
	var started sync.WaitGroup
	started.Add(2)
	Threads(2).Split(2, 1, func(int, int) { // neither goroutine can take both pieces
		started.Done()
		started.Wait()
		panic("in a helper")
	})
}

// BenchmarkOrder has IDs as a woodland does after some years: half counted, and half hashed.
func BenchmarkOrder(b *testing.B) {
	const count = 1 << 20
	random, keys := rand.New(rand.NewPCG(1, 2)), Keys{Low: make([]uint32, count), High: make([]uint32, count)}
	for row, number := range random.Perm(count) {
		if keys.Low[row] = uint32(number); random.IntN(2) == 0 {
			keys.Low[row], keys.High[row] = random.Uint32(), random.Uint32()
		}
	}
	for b.Loop() {
		AllCores.Order(keys)
	}
}
