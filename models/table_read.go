package models

import (
	"fmt"
	"slices"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
)

// Heading implements [Table].
func (t *TableOf[T]) Heading() (name string, columns []TableColumn) {
	for _, c := range t.Columns {
		columns = append(columns, c.TableColumn)
	}
	return t.Name, columns
}

func (t *TableOf[T]) column(name string) *ColumnOf[T] {
	if i := slices.IndexFunc(t.Columns, func(c ColumnOf[T]) bool { return c.Name == name }); i >= 0 {
		return &t.Columns[i]
	}
	return nil
}

// Present implements [Table].
func (t *TableOf[T]) Present() (*Rows, error) {
	c := t.Rows.Columns()
	return t.rowsAt(c, c.Order()), c.Err()
}

// own is like Present, for this rank's rows.
func (t *TableOf[T]) own() (*Rows, error) {
	c := t.Rows.Own().Columns()
	return t.rowsAt(c, c.Order()), c.Err()
}

// rowsAt returns the rows at some places in storage.
func (t *TableOf[T]) rowsAt(c *engine.Columns[T], order []uint32) *Rows {
	return &Rows{
		World: t.Rows.World(), Len: len(order),
		order: order, at: func(other []uint32) *Rows { return t.rowsAt(c, other) },
		Places: func(from int, to []kernels.Row) {
			for i, place := range order[from:][:len(to)] {
				to[i] = kernels.Row{ID: c.ID(int(place)), Pos: c.Pos(int(place))}
			}
		},
		Steps: func(y bool, from int, to []float64) {
			for i, place := range order[from:][:len(to)] {
				to[i] = along(y, c.Pos(int(place)))
			}
		},
		Column: func(index int) (func(int, []float64), error) {
			values, err := t.open(c, &t.Columns[index])
			if err != nil {
				return nil, err
			}
			return func(from int, to []float64) { values(order[from:][:len(to)], to) }, c.Err()
		},
	}
}

// open returns what reads a column at some places in storage.
func (t *TableOf[T]) open(c *engine.Columns[T], column *ColumnOf[T]) (func(places []uint32, to []float64), error) {
	if column.open != nil {
		return column.open(c).values, nil
	}
	var sources []func(places []uint32, to []T)
	for _, name := range column.sources {
		source := t.column(name)
		if source == nil || source.open == nil {
			return nil, fmt.Errorf("%s is derived from %s, which is not a stored column of %s", column.Name, name, t.Name)
		}
		sources = append(sources, source.open(c).fields)
	}
	for _, open := range column.unlisted {
		sources = append(sources, open(c).fields)
	}
	if sources == nil && c.Len() > 0 {
		c.Row(0) // which reads every column, while an error can still be returned
		sources = append(sources, func(places []uint32, to []T) {
			for i, place := range places {
				to[i] = c.Row(int(place))
			}
		})
	}
	return func(places []uint32, to []float64) {
		rows := make([]T, min(len(places), 64))
		for some := range slices.Chunk(places, 64) {
			for _, fill := range sources {
				fill(some, rows)
			}
			for i := range some {
				to[i] = column.get(&rows[i])
			}
			to = to[len(some):]
		}
	}, nil
}

// Watch implements [Table].
func (t *TableOf[T]) Watch() error { return t.Rows.Watch() }

// Turnover implements [Table].
func (t *TableOf[T]) Turnover() (born, died *Rows, err error) {
	came, went, err := t.Rows.Turnover()
	return t.copied(came), t.copied(went), err
}

func (t *TableOf[T]) copied(rows []T) *Rows {
	return &Rows{
		World: t.Rows.World(), Len: len(rows),
		Places: func(from int, to []kernels.Row) {
			for i := range to {
				to[i] = *t.Rows.Common(&rows[from+i])
			}
		},
		Steps: func(y bool, from int, to []float64) {
			for i := range to {
				to[i] = along(y, t.Rows.Common(&rows[from+i]).Pos)
			}
		},
		Column: func(index int) (func(int, []float64), error) {
			return func(from int, to []float64) {
				for i := range to {
					to[i] = t.Columns[index].get(&rows[from+i])
				}
			}, nil
		},
	}
}
