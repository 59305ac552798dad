package engine

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"unsafe"

	"github.com/weald-sim/weald/engine/bulk"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/contract"
)

// watch is what a table remembers between [Table.Watch] and [Table.Turnover].
type watch struct {
	// first has the IDs that were there at the start, of those that this rank is the keeper of.
	first []kernels.ID
	// dead has the words of one ended row after another.
	dead []uint32
	// children is where those of the present pass begin. One that the pass drops was never born.
	children int
}

// Watch starts to note the rows that come and go, afresh. Until it is called, a table pays nothing for that.
// It changes neither the digest nor any draw.
func (t *Table[T]) Watch() error {
	ids, err := t.ownIDs()
	if err != nil {
		return err
	}
	kept := exchange(t.world, t.world.byKeeper(ids))
	t.watch = &watch{first: slices.Concat(kept...), children: math.MaxInt}
	return t.world.err
}

func (t *Table[T]) ownIDs() ([]kernels.ID, error) {
	c := t.Own().Columns()
	ids := make([]kernels.ID, c.Len())
	for i := range ids {
		ids[i] = c.ID(i)
	}
	return ids, c.err
}

// Turnover returns the rows that have come and gone since [Table.Watch], in the order of their IDs.
// The born are as they are now, and the dead as they were when they ended. A row that came and went is in both.
func (t *Table[T]) Turnover() (born, died []T, err error) {
	ids, err := t.ownIDs()
	if err != nil || t.watch == nil {
		return nil, nil, cmp.Or(err, errors.New("births and deaths are only noted after a call of Watch"))
	}
	for words := range slices.Chunk(t.watch.dead, len(t.columns)) {
		var row T
		for word, bits := range words {
			t.layout.set(unsafe.Pointer(&row), word, bits)
		}
		died, ids = append(died, row), append(ids, t.Common(&row).ID)
	}
	c, living := t.Own().Columns(), len(ids)-len(died)
	for _, i := range t.newcomers(ids) {
		if i < living {
			born = append(born, c.Row(i))
		} else {
			born = append(born, died[i-living])
		}
	}
	if t.world.isSpread() && !t.isOwn {
		born, died = slices.Concat(gather(t.world, born)...), slices.Concat(gather(t.world, died)...)
	}
	return t.sortedByID(born), t.sortedByID(died), cmp.Or(c.err, t.world.err)
}

// newcomers lists the places of those among some IDs that were not there when the watch began.
func (t *table) newcomers(ids []kernels.ID) (places []int) {
	w, first := t.world, newIDSet(t.watch.first)
	answers := forEachRank[bool](w)
	for rank, asked := range exchange(w, w.byKeeper(ids)) {
		answers[rank] = make([]bool, len(asked))
		for i, id := range asked {
			answers[rank][i] = first.has(id)
		}
	}
	if answers = exchange(w, answers); w.err != nil {
		return nil
	}
	for i, id := range ids {
		rest := &answers[keeperOf(id, len(answers))]
		if !(*rest)[0] {
			places = append(places, i)
		}
		*rest = (*rest)[1:]
	}
	return places
}

func (t *Table[T]) sortedByID(rows []T) []T {
	ids := bulk.Keys{Low: make([]uint32, len(rows)), High: make([]uint32, len(rows))}
	for i := range rows {
		ids.Low[i], ids.High[i] = t.Common(&rows[i]).ID.Low, t.Common(&rows[i]).ID.High
	}
	ids.Tie = func(a, b uint32) int { return t.Compare(&rows[a], &rows[b]) }
	sorted := make([]T, len(rows))
	for i, from := range t.world.Threads().Order(ids) {
		sorted[i] = rows[from]
	}
	return sorted
}

// executeWatched tells a watched table which of its rows a Spawn has just made. A GPU knows the table's length only once it has caught up.
func (r *run) executeWatched() {
	if r.Rule.Kind == contract.Spawn {
		if children := r.args[1].table; children.watch != nil && r.backend.Finish() == nil {
			children.watch.children = children.rows.Count
			defer func() { children.watch.children = math.MaxInt }()
		}
	}
	r.execute()
}

// noteDeaths copies the rows that a column marks, or with nil all, if the table is watched. A back end keeps its error for the end of the step.
func (t *table) noteDeaths(marked *contract.Buffer) {
	if t.watch == nil || t.world.backend.Finish() != nil {
		return
	}
	columns, err := t.readAll(t.readOwn)
	var marks []uint32
	if err == nil && marked != nil {
		marks, err = t.world.backend.Read(marked)
	}
	for row := 0; err == nil && row < min(t.rows.Count, t.watch.children); row++ {
		if marked == nil || marks[row] != 0 {
			for _, column := range columns {
				t.watch.dead = append(t.watch.dead, column[row])
			}
		}
	}
}
