package models

import (
	"math"
	"slices"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/bulk"
	"github.com/weald-sim/weald/engine/ranks"
)

// SpreadGrid returns this rank's part of a grid, whose every line of cells is on one rank of a team. The cells are those of
// the lines from the first on. All the ranks must then make the same calls of the grid's methods, except At and Resample.
func SpreadGrid(team *ranks.Team, raster engine.Raster, first int, cells []float32) *Grid {
	if team.Size() == 1 {
		team = nil
	}
	return &Grid{Raster: raster, Cells: cells, team: team, first: first}
}

// GridOf copies a field. If its world is spread over ranks, so is the grid.
func GridOf(world *engine.World, field *engine.Field) (*Grid, error) {
	first, end := field.OwnLines()
	cells, err := field.Lines(first, end)
	if err != nil {
		return nil, err
	}
	return SpreadGrid(world.Ranks(), field.Raster(), first, cells), nil
}

// Ranks returns the team that the grid is spread over, or nil if it is whole.
func (g *Grid) Ranks() *ranks.Team { return g.team }

// OwnLines returns the lines that Cells holds.
func (g *Grid) OwnLines() (first, end int) { return g.first, g.first + len(g.Cells)/max(g.Columns, 1) }

// own returns the first of some lines that Cells holds, and the cells of those that it does.
func (g *Grid) own(first, end int) (from int, cells []float32) {
	ownFirst, ownEnd := g.OwnLines()
	from, to := max(first, ownFirst), min(end, ownEnd)
	if from >= to {
		return first, nil
	}
	return from, g.Cells[(from-ownFirst)*g.Columns : (to-ownFirst)*g.Columns]
}

// Over returns this rank's share of a whole grid that all of a team have. A grid that is spread stays as it is.
func (g *Grid) Over(team *ranks.Team) *Grid {
	if g.team != nil || team.Size() == 1 {
		return g
	}
	first, cells := g.own(team.Share(g.Rows))
	return &Grid{Raster: g.Raster, Cells: cells, System: g.System, team: team, first: first}
}

// Lines returns the cells of some lines, which may be the grid's own. Each rank asks for those that it wants.
func (g *Grid) Lines(first, end int) ([]float32, error) {
	if g.team == nil {
		_, cells := g.own(first, end)
		return cells, nil
	}
	type lines struct{ ownFirst, wantedFirst, wantedEnd int }
	all, err := ranks.Gather(g.team, lines{g.first, first, end})
	if err != nil {
		return nil, err
	}
	out := make([][]float32, len(all))
	for rank, its := range all {
		_, out[rank] = g.own(its[0].wantedFirst, its[0].wantedEnd)
	}
	in, err := ranks.Exchange(g.team, out)
	cells := make([]float32, (end-first)*g.Columns)
	for rank, part := range in {
		if len(part) > 0 {
			copy(cells[max(all[rank][0].ownFirst-first, 0)*g.Columns:], part)
		}
	}
	return cells, err
}

// Whole returns a grid with all the cells, on every rank.
func (g *Grid) Whole() (*Grid, error) {
	cells, err := g.Lines(0, g.Rows)
	if err != nil {
		return nil, err
	}
	return &Grid{Raster: g.Raster, Cells: cells, System: g.System}, nil
}

// FromTheNorth shows the leader all the lines, some at a time. The lines of each piece run north, as a grid's do.
func (g *Grid) FromTheNorth(visit func(first int, cells []float32) error) error {
	const cellsAtOnce = 1 << 20
	if g.team == nil {
		return visit(0, g.Cells)
	}
	for end, lines := g.Rows, cellsAtOnce/g.Columns+1; end > 0; end -= lines {
		first := end
		if g.team.Leads() {
			first = max(end-lines, 0)
		}
		cells, err := g.Lines(first, end)
		if err == nil {
			err = g.team.Lead(func() error { return visit(first, cells) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Has reports whether any cell has a value.
func (g *Grid) Has(value float32) bool { return g.team.Any(slices.Contains(g.Cells, value)) }

// Span returns the least and the greatest value, leaving out [NoData]. Without any, they are +Inf and -Inf.
func (g *Grid) Span() (low, high float32) {
	low, high = float32(math.Inf(1)), float32(math.Inf(-1))
	for _, value := range g.Cells {
		if value != NoData {
			low, high = min(low, value), max(high, value)
		}
	}
	span := ranks.Merged(g.team, [2]float32{low, high}, func(a, b [2]float32) [2]float32 { return [2]float32{min(a[0], b[0]), max(a[1], b[1])} })
	return span[0], span[1]
}

// Mean returns that of the cells that have data, or 0.
func (g *Grid) Mean() float64 {
	var sum bulk.Sum
	cells := 0
	for _, value := range g.Cells {
		if value > NoData {
			sum.Add(value)
			cells++
		}
	}
	return ranks.Merged(g.team, sum, bulk.Sum.Plus).Value() / float64(max(ranks.Merged(g.team, cells, ranks.Sum), 1))
}
