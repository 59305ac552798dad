package engine

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"github.com/weald-sim/weald/engine/ranks"
)

// LoadRows is like [World.Load] for a world that goes on differently from the saved one: with another seed,
// other tables and fields, or closed edges in place of a torus. Its place and size must be the same. It takes the step, and the rows
// of the tables that both have by name. Its other tables and its fields stay as they are: see [Checkpoint.Cells].
func (w *World) LoadRows(ctx context.Context, c *Checkpoint) error {
	if err := w.agree(cmp.Or(ctx.Err(), c.check())); err != nil {
		return err
	}
	saved, own := c.header.World, w.checkpointHeader().World
	saved.Seed, saved.Torus = own.Seed, saved.Torus && own.Torus
	if saved != own {
		return fmt.Errorf("the checkpoint is of another world: it has %+v, not %+v", c.header.World, own)
	}
	tables := make([]*table, len(c.header.Tables))
	for i, s := range c.header.Tables {
		namesake := slices.IndexFunc(w.tables, func(t *table) bool { return t.grid == nil && t.name == s.Name && !slices.Contains(tables, t) })
		if s.Raster != nil || namesake < 0 {
			continue
		}
		tables[i] = w.tables[namesake]
		if !tables[i].takes(s.Columns) {
			return fmt.Errorf("the checkpoint is of another world: %w", tables[i].misfit(s))
		}
	}
	return w.load(ctx, c, tables)
}

// Cells returns the values of the saved field that has Rasters[field], row by row from the lower left.
func (c *Checkpoint) Cells(field int) ([]float32, error) { return c.Share(field, nil) }

// Share is like [Checkpoint.Cells], for the rows of cells that [ranks.Team.Share] gives this rank. It exchanges nothing.
func (c *Checkpoint) Share(field int, team *ranks.Team) ([]float32, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	fields := 0
	for i, t := range c.header.Tables {
		if !t.isPlainField() {
			continue
		}
		fields++
		if fields-1 != field {
			continue
		}
		if t.Rows != t.Raster.Columns*t.Raster.Rows || len(t.Columns) != 1 {
			return nil, damaged("a field's cells do not fill its raster")
		}
		first, end := team.Share(t.Raster.Rows)
		cells := make([]float32, (end-first)*t.Raster.Columns)
		share := io.NewSectionReader(c.columnsOf(context.Background(), i), 4*int64(first*t.Raster.Columns), 4*int64(len(cells)))
		return cells, binary.Read(share, binary.LittleEndian, cells)
	}
	return nil, fmt.Errorf("the checkpoint has %d fields, so none with the index %d", fields, field)
}
