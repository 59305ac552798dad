package files

import (
	"math"
	"slices"
	"strings"
)

// rowSample keeps the cells of some mapped stems, so that a file of any length is judged in about the same time.
// It has every row of a short file.
type rowSample struct {
	// scattered has rows from all over the file, and patches has all the rows of some patches of ground.
	scattered, patches thinnedRows
}

type sampledRow struct {
	stem  int
	cells []string
	rank  uint64
}

// thinnedRows holds the rows whose rank is at most a limit, which halves whenever they are too many.
type thinnedRows struct {
	rows  []sampledRow
	limit uint64
	most  int
}

func newRowSample(columns int) rowSample {
	rows := thinnedRows{limit: math.MaxUint64, most: min(1<<14, 1<<20/max(columns, 1))}
	return rowSample{rows, rows}
}

func (s *rowSample) add(stem int, x, y float64, cells []string) {
	const patch = 4 // metres
	if !math.IsNaN(x + y) {
		s.scattered.add(stem, cells, scramble(uint64(stem)))
		s.patches.add(stem, cells, hashOfSpot(math.Floor(x/patch), math.Floor(y/patch)))
	}
}

func (t *thinnedRows) add(stem int, cells []string, rank uint64) {
	if rank > t.limit {
		return
	}
	kept := make([]string, len(cells))
	for i, cell := range cells {
		kept[i] = strings.Clone(cell) // a row's own text would pin the memory of those around it
	}
	t.rows = append(t.rows, sampledRow{stem, kept, rank})
	for len(t.rows) > t.most {
		t.limit /= 2
		t.rows = slices.DeleteFunc(t.rows, func(row sampledRow) bool { return row.rank > t.limit })
	}
}

func (s *rowSample) dropFrom(stem int) {
	for _, t := range []*thinnedRows{&s.scattered, &s.patches} {
		t.rows = slices.DeleteFunc(t.rows, func(row sampledRow) bool { return row.stem >= stem })
	}
}

// share is the part of all rows that are held.
func (t *thinnedRows) share() float64 { return float64(t.limit) / math.MaxUint64 }

// byGround returns rows among which the stems of one spot stay together, unless too few patches hold them all.
func (s *rowSample) byGround() []sampledRow {
	if 8*len(s.patches.rows) < len(s.scattered.rows) {
		return s.scattered.rows
	}
	return s.patches.rows
}

// hashOfSpot adds zero, which makes -0 into 0.
func hashOfSpot(x, y float64) uint64 {
	return scramble(scramble(math.Float64bits(x+0)) + math.Float64bits(y+0))
}

// scramble is a hash that is the same in every process, so that a file is always judged alike.
func scramble(n uint64) uint64 {
	const odd = 0x9e3779b97f4a7c15
	n += odd
	n = (n ^ n>>32) * odd
	n = (n ^ n>>29) * odd
	return n ^ n>>32
}
