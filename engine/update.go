package engine

import (
	"cmp"
	"fmt"
	"slices"
	"unsafe"

	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/contract"
)

// Update changes the rows with the given IDs, all or none. It calls change with each ID's index and a
// copy of its row, and stores the copies unless one gives an error. A row can move, but keeps its ID.
// Each call goes over the whole table, so change many rows at once. Across ranks, each calls change for all of them.
//
//	err := trees.Update(ids, func(i int, tree *Tree) error {
//		tree.Height = measured[i]
//		return nil
//	})
func (t *Table[T]) Update(ids []kernels.ID, change func(i int, row *T) error) error {
	c := t.Own().Columns()
	if c.err != nil || len(ids) == 0 {
		return c.err
	}
	places, err := c.find(ids)
	if err != nil {
		return err
	}
	rows := c.rowsAt(places)
	if t.world.err != nil {
		return t.world.err
	}
	refusal := t.changeCopies(ids, rows, change)
	if refusal == nil {
		c.lease.check()
	}
	if err := t.world.agree(cmp.Or(refusal, c.err)); err != nil {
		return err
	}
	first := unsafe.Pointer(&rows[0])
	words := make([]uint32, len(rows))
	for word := contract.PosX; word < len(t.columns); word++ {
		t.layout.getAll(first, word, words)
		t.scatter(word, c.words[word], places, words)
	}
	t.isAstray = true
	t.agreeOnColumns()
	return t.world.finish()
}

func (t *Table[T]) changeCopies(ids []kernels.ID, rows []T, change func(i int, row *T) error) error {
	given := emptyIDSet(len(ids))
	for i := range rows {
		if given.has(ids[i]) {
			return fmt.Errorf("%s with id %d is given twice", t.name, ids[i].Uint64())
		}
		given.add(ids[i])
		if err := change(i, &rows[i]); err != nil {
			return fmt.Errorf("%s with id %d: %w", t.name, ids[i].Uint64(), err)
		}
		t.Common(&rows[i]).ID = ids[i]
	}
	return t.checkRows(unsafe.Pointer(&rows[0]), len(rows))
}

// rowsAt returns the rows that find has found, from whichever rank has each.
func (c *Columns[T]) rowsAt(places []int) []T {
	type numbered struct {
		row T
		i   int
	}
	var own []numbered
	rows, w := make([]T, len(places)), c.table.world
	for i, place := range places {
		if place != elsewhere {
			own = append(own, numbered{c.Row(place), i})
		}
	}
	for _, list := range gather(w, own) {
		for _, n := range list {
			rows[n.i] = n.row
		}
	}
	return rows
}

// scatter puts words at their places in a column, whose present words are given. If none differs, it stays as it is, blank or sorted.
func (t *table) scatter(word int, present []uint32, places []int, words []uint32) {
	var column []uint32
	for i, place := range places {
		if place == elsewhere {
			continue
		}
		if column == nil && present[place] != words[i] {
			column = slices.Clone(present)
		}
		if column != nil {
			column[place] = words[i]
		}
	}
	if column != nil {
		t.write(word, 0, column)
		t.changed(word)
	}
}

// Common returns the ID and position with which a row of the table begins, for code that serves any T.
func (*Table[T]) Common(row *T) *kernels.Row { return (*kernels.Row)(unsafe.Pointer(row)) }
