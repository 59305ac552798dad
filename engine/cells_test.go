package engine_test

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
	. "github.com/weald-sim/weald/engine/internal/testrules"
	"github.com/weald-sim/weald/kernels"
)

// ground is a field with layers and a plain one, on one raster.
type ground struct {
	soil  *engine.Layers[Soil]
	shade *engine.Field
}

// groundState is what they held at some time.
type groundState struct {
	Raster engine.Raster
	Soil   []Soil
	Shade  []float32
}

// quarters are numbers whose sums are exact.
func quarters(count int, seed uint64) []float32 {
	rng, values := rand.New(rand.NewPCG(seed, 3)), make([]float32, count)
	for i := range values {
		values[i] = float32(rng.IntN(400)-100) / 4
	}
	return values
}

// ground has water in its soil, and is otherwise zero.
func (st *stage) ground(raster engine.Raster) ground {
	g := ground{soil: must(engine.NewLayers[Soil](st.World, raster)), shade: must(st.NewField(raster))}
	st.must(g.soil.Layer(&g.soil.Of.Water).Set(quarters(raster.Columns*raster.Rows, 1)))
	return g
}

func (g ground) state() groundState {
	return groundState{g.soil.Raster(), must(g.soil.Cells()), must(g.shade.Cells())}
}

// cells returns a raster with about the scene's spacing, but not square. A part of a closed world sticks out on one side and falls short on others.
func (s scene) cells(part bool) engine.Raster {
	r := engine.Raster{Columns: int(s.Width/s.spacing) + 1, Rows: int(0.8*s.Height/s.spacing) + 1}
	if part && !s.Torus {
		r.Extent = engine.Extent{Left: s.OriginX - s.Width/4, Bottom: s.OriginY + s.Height/5, Width: s.Width * 0.9, Height: s.Height / 2}
	}
	return r
}

// meeting is the ground before and after a pass, and the plants after it.
type meeting struct {
	Before, After groundState
	Plants        []Plant
}

func TestRowsAndTheCellsInTheirReachAddToEachOther(t *testing.T) {
	agree(t, func(st *stage) (got [2]meeting) {
		for i, table := range []*engine.Table[Plant]{st.first, st.second} {
			g := st.ground(st.cells(i == 1))
			st.must(g.soil.Layer(&g.soil.Of.Tallest).Set(quarters(len(must(g.shade.Cells())), 2)))
			got[i].Before = g.state()
			got[i].Plants = st.step(table, RootPass(table, g.soil, g.shade))
			got[i].After = g.state()
		}
		return got
	}, func(t *testing.T, s sowing, got [2]meeting) {
		checkRoots(t, s, s.plants, got[0])
		checkRoots(t, s, s.others, got[1])
	})
}

func TestASweptDiscMeetsTheCellsThatItPassesOver(t *testing.T) {
	agree(t, func(st *stage) (got meeting) {
		g := st.ground(st.cells(true))
		got.Plants = st.step(st.first, DragPass(st.first, g.shade))
		got.After = g.state()
		return got
	}, func(t *testing.T, s sowing, got meeting) {
		rows, bids := make([]tally, len(s.plants)), s.bids(got.After.Raster, s.plants, Dome{}, swept)
		for i, soil := range got.After.Soil {
			var discs tally
			for _, b := range bids[[2]int{int(soil.Column), int(soil.Row)}] {
				discs.add(b.covers)
				rows[b.row].add(b.covers)
			}
			same(t, "cell", int32(got.After.Shade[i]), discs.settle(int32(got.After.Shade[i])))
		}
		for i, p := range got.Plants {
			same(t, "row", p.Count, rows[i].settle(p.Count))
		}
	})
}

// checkRoots passes over the rows and cells that a disc's very edge leaves in doubt.
func checkRoots(t *testing.T, s sowing, plants []Plant, got meeting) {
	type rooting struct {
		count, kinds int32
		water        sum
		driest       extreme[float32]
		unsure       bool
	}
	rows, bids, sure := make([]rooting, len(plants)), s.bids(got.Before.Raster, plants, Dome{Slope: 1}, leaning), 0
	for i, before := range got.Before.Soil {
		var drawn, shade sum
		var tallest extreme[float32]
		want, unsure := before, false
		for _, b := range bids[[2]int{int(before.Column), int(before.Row)}] {
			p, row := plants[b.row], &rows[b.row]
			unsure, row.unsure = unsure || b.covers == either, row.unsure || b.covers == either
			row.count, row.kinds, want.Roots = row.count+1, row.kinds+before.Column-2*before.Row, want.Roots+p.Kind
			row.water.add(float64(before.Water - 4))
			row.driest.lower(before.Water)
			drawn.add(float64(p.Size))
			tallest.raise(p.Size)
			shade.add(float64(p.Size) - b.value)
			shade.slack += b.slack
		}
		if want.Water, want.Tallest = before.Water-float32(drawn.value), tallest.value; !unsure {
			same(t, "cell", got.After.Soil[i], want)
			same(t, "shade", got.After.Shade[i], shade.settle(got.After.Shade[i]))
			sure++
		}
	}
	for i, want := range plants {
		if row := rows[i]; !row.unsure {
			want.Count, want.Kinds, want.Sum, want.Lowest = row.count, want.Kinds+row.kinds, float32(row.water.value), row.driest.value
			same(t, "row", got.Plants[i], want)
		}
	}
	if sure < len(got.Before.Soil)/2 && s.pattern != gridded && len(plants) < 10_000 {
		t.Fatalf("the oracle is sure of only %d cells in %d", sure, len(got.Before.Soil))
	}
}

// standIn returns the number of the cell that a column and row lead to.
func standIn(r engine.Raster, wraps bool, column, row int32) int {
	along := func(cell int32, cells int) int {
		if wraps {
			return (int(cell)%cells + cells) % cells
		}
		return max(0, min(int(cell), cells-1))
	}
	return along(row, r.Rows)*r.Columns + along(column, r.Columns)
}

func TestCellsReadThoseBesideThem(t *testing.T) {
	shapes := [][4]int{{1, 1, 1, 1}, {2, 5, 2, 5}, {17, 3, 40, 2}, {100, 70, 100, 70}, {64, 64, 64, 9}, {3001, 3, 3001, 3}, {50, 90, 7, 200}, {1, 2500, 1, 2500}}
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		for _, config := range []engine.Config{torus(30, 20), closed(30, 20, -5, 1000)} {
			st := scene{Config: config}.stage(t, hardware)
			for _, shape := range shapes {
				own, other := engine.Raster{Columns: shape[0], Rows: shape[1]}, engine.Raster{Columns: shape[2], Rows: shape[3]}
				g, f, values := st.ground(own), must(st.NewField(other)), quarters(other.Columns*other.Rows, 4)
				st.must(errors.Join(f.Set(values), g.shade.Set(quarters(own.Columns*own.Rows, 5))))
				before := g.state()
				st.must(st.Step(t.Context(), SeepPass(g.soil, g.shade, g.soil, f)))
				after := g.state()

				around := func(column, row int32) Soil { return before.Soil[standIn(own, config.Torus, column, row)] }
				at := func(column, row int32) float32 { return values[standIn(other, config.Torus, column, row)] }
				for i, want := range before.Soil {
					x, y := want.Column, want.Row
					want.Water, want.Roots = around(x-1, y).Water+2*around(x, y+1).Water+4*around(x+3, y-2).Water, around(y, x).Column
					want.Litter = [2]float32{at(x-20, y+1), before.Shade[i]}
					same(t, "cell", after.Soil[i], want)
					same(t, "shade", after.Shade[i], at(x+1, y-1)+2*at(x, y))
				}
			}
		}
	})
}

func TestLinkChangesSeveralLayersAndFields(t *testing.T) {
	agree(t, func(st *stage) (got meeting) {
		g := st.ground(engine.Raster{Columns: 7, Rows: 5})
		st.must(g.shade.Set(quarters(7*5, 6)))
		got.Before = g.state()
		got.Plants = st.step(st.first, ShedPass(st.first, g.soil, g.shade))
		got.After = g.state()
		return got
	}, func(t *testing.T, s sowing, got meeting) {
		want := groundState{Soil: append([]Soil{}, got.Before.Soil...), Shade: append([]float32{}, got.Before.Shade...)}
		for i, p := range s.plants {
			under := standIn(got.Before.Raster, s.Torus, int32(int64(p.Pos.X)*7/int64(s.size.X)), int32(int64(p.Pos.Y)*5/int64(s.size.Y)))
			want.Soil[under].Litter[p.Kind&1] += p.Size
			want.Shade[under]++
			p.Sum = want.Soil[under].Water
			same(t, "row", got.Plants[i], p)
		}
		for i := range want.Soil {
			same(t, "cell", got.After.Soil[i], want.Soil[i])
			same(t, "shade", got.After.Shade[i], want.Shade[i])
		}
	})
}

func TestALayerIsAFieldToRulesAndCheckpoints(t *testing.T) {
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		s, raster := scene{Config: torus(9, 9)}, engine.Raster{Columns: 3, Rows: 2}
		st := s.stage(t, hardware)
		g := st.ground(raster)
		st.must(g.soil.Set([]Soil{1: {Roots: -7, Litter: [2]float32{0, 10}}, 5: {}}))
		blank, litter := must(st.Digest()), g.soil.Layer(&g.soil.Of.Litter[1])
		st.must(st.Step(t.Context(), SlidePass(litter, litter)))
		want := Soil{Site: kernels.Site{Column: 2, Pos: st.At(7.5, 2.25).Pos}, Litter: [2]float32{0, 12}}
		same(t, "cell", g.state().Soil[2], want)
		same(t, "the digest is as before", must(st.Digest()) == blank, false)

		var saved bytes.Buffer
		st.must(st.Save(t.Context(), &saved, nil))
		checkpoint := must(engine.ReadCheckpoint(t.Context(), bytes.NewReader(saved.Bytes()), int64(saved.Len())))
		same(t, "plain fields", len(checkpoint.Rasters), 1)
		resumed := s.stage(t, engine.Hardware{Backend: engine.CPU})
		loaded := resumed.ground(raster)
		resumed.must(resumed.Load(t.Context(), checkpoint))
		same(t, "digest", must(resumed.Digest()), must(st.Digest()))
		same(t, "roots", loaded.state().Soil[1].Roots, -7)
		same(t, "litter", must(loaded.soil.Layer(&loaded.soil.Of.Litter[1]).Cells())[2], 12)
	})
}

func TestCellsThatDoNotGoTogetherAreRefused(t *testing.T) {
	st := scene{Config: torus(9, 9), plants: 5, reach: 2}.stage(t, engine.Hardware{Backend: engine.CPU})
	raster := engine.Raster{Columns: 3, Rows: 2}
	g, patch := st.ground(raster), st.ground(engine.Raster{Extent: engine.Extent{Width: 9, Height: 4}, Columns: 3, Rows: 2})
	water, point := g.soil.Layer(&g.soil.Of.Water), st.ground(engine.Raster{Columns: 1, Rows: 1})
	refused(t, st.Check(RootPass(st.first, g.soil, patch.shade)), "must all have the same")
	refused(t, st.Check(RootPass(st.first, patch.soil, patch.shade)), "as large as the world")
	refused(t, st.Check(RootPass(st.first, g.soil, water)), "soil and shade are the same field")
	refused(t, st.Check(RootPass(st.first, point.soil, must(st.ZeroField()))), "ZeroField cannot be changed")
	refused(t, st.Check(RootPass(st.first, g.soil, g.shade), RootPass(st.second, g.soil, g.shade)), "its pass for another table put in soil.Roots")
	litter := g.soil.Layer(&g.soil.Of.Litter[0])
	refused(t, st.Check(SlidePass(litter, litter), ShedPass(st.first, g.soil, g.shade)), "//weald:keep soil.Litter[0]")
	refused(t, st.Check(SeepPass(g.soil, g.shade, g.soil, water), RootPass(st.first, st.ground(raster).soil, g.shade)), "rule testrules.Seep put in shade.Value")

	refused(t, water.Replace(engine.Raster{Columns: 1, Rows: 1}, []float32{1}), "another raster")
	refused(t, g.soil.Set(nil), "cannot take 0 values")
	refused(t, g.soil.Set([]Soil{5: {Tallest: float32(math.NaN())}}), "Tallest of the cell in column 2, row 1 is NaN")
	refused(t, second(engine.NewLayers[Plant](st.World, raster)), "embeds kernels.Site first")
	refused(t, second(engine.NewLayers[Soil](st.World, engine.Raster{})), "0 by 0 cells")
	st.Close()
	refused(t, second(g.soil.Layer(&g.soil.Of.Tallest).Cells()), "closed")
	refused(t, second(water.Cells()), "closed")
}

func TestCoverOfCellsBlamesTheRowOrTheCell(t *testing.T) {
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		for reason, spoil := range map[string]func(*Plant){
			"for Plant with id 1501: at a cell, a term of":                  func(p *Plant) { p.Size = 1e7 },
			"for Plant with id 1501: the sum Outcome.Kinds overflows":       func(p *Plant) { p.Kinds = math.MaxInt32 },
			"for cell 1500: the sum Roots overflows":                        func(p *Plant) { p.Kind = math.MaxInt32/2 + 1 },
			"for Plant with id 1501: its disc is NaN, or too wide or too f": func(p *Plant) { p.Reach = 1e30 },
		} {
			st := queue(t, hardware, spoil)
			g := st.ground(engine.Raster{Columns: 3002, Rows: 2})
			refused(t, st.Step(t.Context(), RootPass(st.first, g.soil, g.shade)), reason)
		}
	})
}
