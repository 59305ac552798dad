package engine_test

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/weald-sim/weald/engine"
	. "github.com/weald-sim/weald/engine/internal/testrules"
)

func TestScratchTablesAreNoPartOfTheState(t *testing.T) {
	world, plants := sown(t, engine.Hardware{}, 100)
	digest, seeds := must(world.Digest()), engine.NewScratchTable[Seed](world)
	same(t, "spawning", world.Run(t.Context(), ScatterPass(plants, seeds, 1)), nil)
	same(t, "there are seeds", seeds.Len() > 0, true)
	same(t, "digest", must(world.Digest()), digest)

	added := []Plant{{}}
	same(t, "adding", errors.Join(seeds.AddBlank(2), seeds.Add(Seed{}), plants.Add(added...)), nil)
	same(t, "the next plant's ID", added[0].ID.Uint64(), 101)

	var saved bytes.Buffer
	same(t, "saving", world.Save(t.Context(), &saved, nil), nil)
	other, _ := sown(t, engine.Hardware{}, 0)
	same(t, "loading", other.Load(t.Context(), must(engine.ReadCheckpoint(t.Context(), bytes.NewReader(saved.Bytes()), int64(saved.Len())))), nil)
}

func TestAScratchLatticeIsNoPartOfTheState(t *testing.T) {
	world, _ := sown(t, engine.Hardware{}, 10)
	digest, lattice := must(world.Digest()), must(world.NewLattice(engine.LatticeConfig{Spacing: 1, Pool: 1, Scratch: true}))
	same(t, "setting", lattice.Left().Set(slices.Repeat([]float32{1}, lattice.Points())), nil)
	same(t, "digest", must(world.Digest()), digest)
}

func TestPassesAsideShiftNoDraw(t *testing.T) {
	scattered := func(before func(world *engine.World, scatter func() error) error) []Seed {
		world, plants := sown(t, engine.Hardware{}, 100)
		seeds := engine.NewScratchTable[Seed](world)
		scatter := func() error { return world.Run(t.Context(), ScatterPass(plants, seeds, 1)) }
		same(t, "scattering", errors.Join(before(world, scatter), seeds.Clear(), scatter()), nil)
		return must(seeds.Rows())
	}
	first := scattered(func(*engine.World, func() error) error { return nil })
	same(t, "after a pass aside", slices.Equal(scattered((*engine.World).Aside), first), true)
	same(t, "after a plain pass", slices.Equal(scattered(func(_ *engine.World, scatter func() error) error { return scatter() }), first), false)
}

func TestTheZeroFieldCanOnlyBeRead(t *testing.T) {
	world, plants := sown(t, engine.Hardware{}, 10)
	zero, field := must(world.ZeroField()), must(world.NewField(engine.Raster{Columns: 1, Rows: 1}))
	for _, err := range []error{zero.Set([]float32{1}), world.Run(t.Context(), SlidePass(zero, field)), world.Run(t.Context(), DrinkPass(plants, zero))} {
		refused(t, err, "ZeroField cannot be changed")
	}
	same(t, "reading", world.Run(t.Context(), SlidePass(field, zero), SamplePass(plants, zero), SummariseCellsPass(zero, new(Summary))), nil)
	same(t, "cells", must(zero.Cells())[0], 0)
}

func TestANilFieldIsAnError(t *testing.T) {
	var absent *engine.Field
	refused(t, absent.Set([]float32{1}), "the field is nil")
	refused(t, second(absent.Cells()), "the field is nil")
}
