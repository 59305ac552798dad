package models

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
)

// TableOf makes a [Table] of a table whose rows are of type T. Only Name, Rows and Columns are needed.
type TableOf[T any] struct {
	Name    string
	Rows    *engine.Table[T]
	Columns []ColumnOf[T]

	// Settle checks a row that a host has changed, and brings the rest of it into line.
	Settle func(row *T, before T) error
	// Blank is what a host's new rows start from, and Insert adds them in place of [engine.Table.Add].
	Blank  T
	Insert func(ctx context.Context, rows []T) ([]kernels.ID, error)
	// Recount brings the model up to date after each change.
	Recount func(ctx context.Context) error
}

// given is a column with a host's values.
type given[T any] struct {
	*ColumnOf[T]
	values []float64
}

// match finds the columns of all values but x and y.
func (t *TableOf[T]) match(values Values, count int) (columns []given[T], err error) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		switch column := t.column(name); {
		case len(values[name]) != count:
			return nil, fmt.Errorf("%s has %d values for %d rows", name, len(values[name]), count)
		case column != nil:
			columns = append(columns, given[T]{column, values[name]})
		case name != "x" && name != "y":
			return nil, fmt.Errorf("%s has no column %q%s", t.Name, name, t.writable())
		}
	}
	return columns, nil
}

// writable ends a refusal with the columns that would do, if there are any.
func (t *TableOf[T]) writable() string {
	var names []string
	for _, c := range t.Columns {
		if !c.readOnly {
			names = append(names, c.Name)
		}
	}
	if names == nil {
		return ""
	}
	return ": a host can write x, y, " + strings.Join(names, ", ")
}

func (t *TableOf[T]) errReadOnly(name string) error {
	return fmt.Errorf("the model works out %s itself, so leave it out%s", name, t.writable())
}

// place moves a row to the values' x and y, if they have either.
func (t *TableOf[T]) place(row *kernels.Row, values Values, i int) error {
	xs, ys, world := values["x"], values["y"], t.Rows.World()
	if xs == nil && ys == nil {
		return nil
	}
	x, y := world.XY(row.Pos)
	if xs != nil {
		x = xs[i]
	}
	if ys != nil {
		y = ys[i]
	}
	if row.Pos = world.At(x, y).Pos; !world.Space().Contains(row.Pos) {
		return fmt.Errorf("(%.12g, %.12g) is outside the world", x, y)
	}
	return nil
}

// Update implements [Table]. A value that the row has already is no change, so a host can give back a whole table.
func (t *TableOf[T]) Update(ctx context.Context, ids []kernels.ID, values Values) error {
	columns, err := t.match(values, len(ids))
	if err != nil {
		return err
	}
	return t.Change(ctx, ids, func(i int, row *T) error {
		before := *row
		for _, c := range columns {
			switch {
			case c.has(&before, c.values[i]):
			case c.readOnly:
				return t.errReadOnly(c.Name)
			default:
				if err := c.write(row, c.values[i]); err != nil {
					return err
				}
			}
		}
		return t.place(t.Rows.Common(row), values, i)
	})
}

// Change is [engine.Table.Update], with Settle for each row and then Recount.
func (t *TableOf[T]) Change(ctx context.Context, ids []kernels.ID, change func(i int, row *T) error) error {
	return t.recounting(ctx, func() error {
		var before T
		return t.Rows.Update(ids, func(i int, row *T) error {
			before = *row
			if err := change(i, row); err != nil || t.Settle == nil {
				return err
			}
			return t.Settle(row, before)
		})
	})
}

// Add implements [Table]. A value that is NaN counts as not given.
func (t *TableOf[T]) Add(ctx context.Context, count int, values Values) (ids []kernels.ID, err error) {
	columns, err := t.match(values, count)
	if err != nil || count == 0 {
		return nil, err
	}
	if err := t.checkNewColumns(values); err != nil {
		return nil, err
	}
	rows := slices.Repeat([]T{t.Blank}, count)
	for i := range rows {
		err := t.place(t.Rows.Common(&rows[i]), values, i)
		for _, c := range columns {
			if err == nil && (c.needed || !math.IsNaN(c.values[i])) {
				err = c.write(&rows[i], c.values[i])
			}
		}
		if err != nil {
			return nil, fmt.Errorf("row %d: %w", i+1, err)
		}
	}
	err = t.recounting(ctx, func() error {
		ids, err = t.insert(ctx, rows)
		return err
	})
	return ids, err
}

func (t *TableOf[T]) checkNewColumns(values Values) error {
	needed := []string{"x", "y"}
	for _, c := range t.Columns {
		if c.readOnly && values[c.Name] != nil {
			return t.errReadOnly(c.Name)
		}
		if c.needed {
			needed = append(needed, c.Name)
		}
	}
	for _, name := range needed {
		if values[name] == nil {
			return fmt.Errorf("there is no column %s: new %s need %s", name, t.Name, strings.Join(needed, ", "))
		}
	}
	return nil
}

func (t *TableOf[T]) insert(ctx context.Context, rows []T) ([]kernels.ID, error) {
	if t.Insert != nil {
		return t.Insert(ctx, rows)
	}
	if err := t.Rows.Add(rows...); err != nil {
		return nil, err
	}
	ids := make([]kernels.ID, len(rows))
	for i := range rows {
		ids[i] = t.Rows.Common(&rows[i]).ID
	}
	return ids, nil
}

// Remove implements [Table].
func (t *TableOf[T]) Remove(ctx context.Context, ids ...kernels.ID) error {
	return t.recounting(ctx, func() error { return t.Rows.Remove(ids...) })
}

// recounting heeds the context only before the change, so that no model is left half up to date.
func (t *TableOf[T]) recounting(ctx context.Context, change func() error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := change(); err != nil || t.Recount == nil {
		return err
	}
	return t.Recount(context.WithoutCancel(ctx))
}
