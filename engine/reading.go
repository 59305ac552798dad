package engine

import (
	"errors"
	"slices"
)

// Own returns the table as this rank holds it. Its Len, Columns, View and Rows give only this rank's rows, and need no other rank.
// Its Turnover gives only this rank's too, but all ranks must call it. Passes and all other methods treat it as the whole table.
// Each row is on one rank, and can be on another after the next pass.
//
// In a world that is spread over ranks, Columns, View and Rows of the table itself bring all rows to every rank, so all must call them.
func (t *Table[T]) Own() *Table[T] { return &Table[T]{table: t.table, isOwn: true} }

// total counts the rows or cells on all ranks.
func (t *table) total() int {
	if !t.world.isSpread() || t.grid != nil {
		return t.rows.Count
	}
	return sum(t.parts)
}

// columnReader returns a column, which is valid until the world next changes.
type columnReader func(word int) ([]uint32, error)

func (t *Table[T]) reader() columnReader {
	if t.isOwn {
		return t.readOwn
	}
	return t.readWhole
}

// readOwn reads this rank's rows or cells.
func (t *table) readOwn(word int) ([]uint32, error) {
	switch own := t.rows.Own.Or(t.rows.Count); {
	case t.isBlank(word):
		return t.zerosFor(own.Len()), nil
	case t.isSpreadField():
		return t.world.fetch(t.columns[word], own), t.world.err
	}
	words, err := t.world.backend.Read(t.columns[word])
	if t.world.isSpread() {
		t.world.fail(err)
	}
	return words, err
}

// readWhole reads those of all ranks.
func (t *table) readWhole(word int) ([]uint32, error) {
	w := t.world
	if !w.isSpread() {
		return t.readOwn(word)
	}
	if t.isBlank(word) {
		return t.zerosFor(t.total()), nil
	}
	words, err := t.readOwn(word)
	if err != nil {
		return nil, err
	}
	all := gather(w, words)
	return slices.Concat(all...), w.err
}

func (t *table) zerosFor(count int) []uint32 {
	if len(t.zeros) < count {
		t.zeros = make([]uint32, count)
	}
	return t.zeros[:count]
}

// readAll returns every column.
func (t *table) readAll(read columnReader) ([][]uint32, error) {
	if t.world.err != nil {
		return nil, t.world.err
	}
	columns, errs := make([][]uint32, len(t.columns)), make([]error, len(t.columns))
	for word := range t.columns {
		columns[word], errs[word] = read(word)
	}
	return columns, errors.Join(slices.Compact(errs)...)
}
