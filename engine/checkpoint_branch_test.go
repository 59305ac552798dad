package engine_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
	"github.com/weald-sim/weald/kernels"
)

type keptRow struct {
	kernels.Row
	Size float32
}

type droppedRow struct{ kernels.Row }

func TestAnotherWorldTakesTheRowsAndCellsOfACheckpoint(t *testing.T) {
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		first := enginetest.NewWorld(t, engine.Config{Width: 10, Height: 10, Torus: true, Hardware: hardware})
		dropped, field, kept := engine.NewTable[droppedRow](first), must(first.NewField(engine.Raster{Columns: 2, Rows: 1})), engine.NewTable[keptRow](first)
		var file bytes.Buffer
		must(0, errors.Join(dropped.AddBlank(3), field.Set([]float32{4, 5}), kept.Add(keptRow{first.At(1, 2), 7}), first.Step(t.Context()), first.Save(t.Context(), &file, nil)))
		checkpoint := must(engine.ReadCheckpoint(t.Context(), bytes.NewReader(file.Bytes()), int64(file.Len())))

		second := enginetest.NewWorld(t, engine.Config{Width: 10, Height: 10, Seed: 9, Hardware: hardware})
		taken := engine.NewTable[keptRow](second)
		must(0, errors.Join(second.LoadRows(t.Context(), checkpoint), taken.AddBlank(1)))
		if got := must(taken.Rows()); second.Steps() != 1 || len(got) != 2 || got[0] != must(kept.Rows())[0] || got[1].ID != kernels.NewID(5) {
			t.Errorf("at step %d it has %+v", second.Steps(), got)
		}
		if _, err := checkpoint.Cells(1); err == nil || !slices.Equal(must(checkpoint.Cells(0)), []float32{4, 5}) {
			t.Errorf("the cells are %v, and a field that it lacks gives %v", must(checkpoint.Cells(0)), err)
		}
		wider := enginetest.NewWorld(t, engine.Config{Width: 11, Height: 10, Hardware: hardware})
		if err := wider.LoadRows(t.Context(), checkpoint); err == nil || !strings.Contains(err.Error(), "of another world") {
			t.Errorf("got %v", err)
		}
	})
}

func TestKeyedRowsTakeNoNumberFromOthers(t *testing.T) {
	const many = 20_000 // more than are written at once
	world := enginetest.NewWorld(t, engine.Config{Width: 10, Height: 10})
	table := engine.NewTable[keptRow](world)
	must(0, errors.Join(table.AddKeyed(kernels.NewID(1), many, keptRow{world.At(1, 2), 7}), table.AddBlank(1)))
	rows := must(table.Rows())
	distinct := slices.CompactFunc(rows, func(a, b keptRow) bool { return a.ID == b.ID })
	if last := rows[many]; len(distinct) != many+1 || rows[0].ID != kernels.NewID(1) || last.Size != 7 || last.Pos != world.At(1, 2).Pos {
		t.Errorf("%d IDs differ, in rows from %+v to %+v", len(distinct), rows[0], last)
	}
}
