package engine_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/weald-sim/weald/engine"
	. "github.com/weald-sim/weald/engine/internal/testrules"
)

func TestEachMovesAndEndsRows(t *testing.T) {
	agree(t, func(st *stage) [2][]Plant {
		return [2][]Plant{st.step(st.first, IdlePass(st.first), DriftPass(st.first, 0.5)), st.step(st.second, DriftPass(st.second, 0.5))}
	}, func(t *testing.T, s sowing, got [2][]Plant) {
		for i, plants := range [][]Plant{s.plants, s.others} {
			survivors := byID(got[i])
			for _, want := range plants {
				x, y, slack, inside := s.moved(want)
				p, alive := survivors[want.ID]
				if delete(survivors, want.ID); want.Kind == 0 {
					inside = no
				}
				if !inside.allows(alive) || alive && !s.isAt(p.Pos, x, y, slack) {
					t.Fatalf("%+v should go to (%g, %g), but alive is %t, at %v", want, x, y, alive, p.Pos)
				}
				if want.Pos, want.Size, want.Marked = p.Pos, want.Size+0.5, !want.Marked; alive {
					same(t, "row", p, want)
				}
			}
			same(t, "rows from nowhere", len(survivors), 0)
		}
	})
}

// raster is a field and its oracle.
type raster struct {
	engine.Raster
	cells []float32
}

// rasters are one that spans the world, and one that sticks out on one side and falls short on others.
func (s scene) rasters() [2]raster {
	rng := rand.New(rand.NewPCG(s.Seed, 3))
	rasters := [2]raster{
		{Raster: engine.Raster{Columns: 48, Rows: 36, Extent: engine.Extent{Left: s.OriginX, Bottom: s.OriginY, Width: s.Width, Height: s.Height}}},
		{Raster: engine.Raster{Columns: 7, Rows: 3, Extent: engine.Extent{Left: s.OriginX - s.Width/4, Bottom: s.OriginY + s.Height/5, Width: s.Width * 0.9, Height: s.Height / 2}}},
	}
	for i := range rasters {
		for range rasters[i].Columns * rasters[i].Rows {
			rasters[i].cells = append(rasters[i].cells, float32(rng.IntN(4000)-2000)/16)
		}
	}
	return rasters
}

func (st *stage) field(r raster) *engine.Field {
	field, err := st.NewField(r.Raster)
	st.must(err)
	st.must(field.Set(r.cells))
	return field
}

// index returns the number of the cell that stands for a column and a row.
func (r raster) index(g geometry, column, row float64) int {
	confine := func(cell float64, cells int, spans bool) int {
		if g.Torus && spans {
			return (int(cell)%cells + cells) % cells
		}
		return max(0, min(int(cell), cells-1))
	}
	return confine(math.Floor(row), r.Rows, r.Height == g.Height)*r.Columns + confine(math.Floor(column), r.Columns, r.Width == g.Width)
}

// locate converts metres from the world's corner to cells from the raster's.
func (r raster) locate(g geometry, x, y float64) (column, row float64) {
	return (x + (g.OriginX - r.Left)) / r.Width * float64(r.Columns), (y + (g.OriginY - r.Bottom)) / r.Height * float64(r.Rows)
}

// under lists the cells that a place may fall in.
func (r raster) under(g geometry, x, y, slack float64) (cells []int) {
	width, height := g.metres(g.size)
	for _, corner := range [][2]float64{{-1, -1}, {-1, 1}, {1, -1}, {1, 1}, {0, 0}} {
		x, y := x+corner[0]*(slack+2*g.step), y+corner[1]*(slack+2*g.step)
		if g.Torus {
			x, y = x-width*math.Floor(x/width), y-height*math.Floor(y/height)
		}
		column, row := r.locate(g, x, y)
		cells = append(cells, r.index(g, column, row))
	}
	return cells
}

// at returns got if a cell under the place holds it, and otherwise what one does.
func (r raster) at(g geometry, x, y, slack float64, got float32) float32 {
	cells := r.under(g, x, y, slack)
	return r.cells[cells[max(0, slices.IndexFunc(cells, func(cell int) bool { return r.cells[cell] == got }))]]
}

func (r raster) smooth(g geometry, x, y float64) (value sum) {
	column, row := r.locate(g, x, y)
	for _, c := range []float64{math.Floor(column - 0.5), math.Floor(column + 0.5)} {
		for _, l := range []float64{math.Floor(row - 0.5), math.Floor(row + 0.5)} {
			value.value += float64(r.cells[r.index(g, c, l)]) * (1 - math.Abs(c+0.5-column)) * (1 - math.Abs(l+0.5-row))
		}
	}
	// Neighbouring cells differ by up to 250, and a raster's edges are rounded to steps.
	value.slack = 250 * (4e-7 + 2*g.step*(float64(r.Columns)/r.Width+float64(r.Rows)/r.Height))
	return value
}

func TestRulesReadFields(t *testing.T) {
	agree(t, func(st *stage) (got [2][]Plant) {
		for i, r := range st.rasters() {
			got[i] = st.step(st.first, SamplePass(st.first, st.field(r)))
		}
		return got
	}, func(t *testing.T, s sowing, got [2][]Plant) {
		for i, r := range s.rasters() {
			for row, want := range s.plants {
				p := got[i][row]
				x, y := s.metres(want.Pos)
				want.Sum, want.East = r.at(s.geometry, x, y, 0, p.Sum), r.smooth(s.geometry, x, y).settle(p.East)
				x, y, slack, _ := s.moved(want)
				want.North = r.at(s.geometry, x, y, slack, p.North)
				same(t, "row", p, want)
			}
		}
	})
}

func TestEachUpdatesCellsFromTheOldField(t *testing.T) {
	agree(t, func(st *stage) []float32 {
		field := st.field(st.rasters()[0])
		st.step(st.first, SlidePass(field, field))
		return must(field.Cells())
	}, func(t *testing.T, s sowing, got []float32) {
		r := s.rasters()[0]
		for i := range r.cells {
			same(t, "cell", got[i], float32(i)+r.cells[r.index(s.geometry, float64(i%r.Columns-1), float64(i/r.Columns))])
		}
	})
}
