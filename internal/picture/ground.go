package picture

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/models"
)

// Ground is a map that is painted on the ground.
type Ground struct {
	Ramp
	// Grid has NaN for no data. If it is spread over ranks, only what [Ground.Within] returns can be painted.
	*models.Grid
	// Varies says that the map is not the same everywhere.
	Varies bool
	// isUsual says that the model has it painted unless another is asked for.
	isUsual bool
	// Contours asks a [Figure] for lines over the plants too.
	Contours bool
	// Barrier, if not nil, is painted over it.
	Barrier *Ground
}

// GroundOf copies a model's map, in colours that plants stand out against.
func GroundOf(m models.Map) (*Ground, error) { return groundOf(nil, m) }

func groundOf(team *ranks.Team, m models.Map) (*Ground, error) {
	grid, err := m.Over(team)
	if err != nil {
		return nil, err
	}
	cells := grid.Cells
	if m.Name == models.Barrier {
		for i := range cells {
			if cells[i] != 0 {
				cells[i] = 1
			}
		}
	}
	g := newGround(m.Name, m.Unit, grid)
	if g.Contours = !m.Result && m.Name != models.Barrier; m.Name == models.Barrier {
		g.Colours = rock
	}
	return g, nil
}

// NewGround returns a map whose ramp spans its values, and for a fraction at least 0 to 1. It turns [models.NoData] into NaN.
func NewGround(name, unit string, raster engine.Raster, cells []float32) *Ground {
	return newGround(name, unit, &models.Grid{Raster: raster, Cells: cells})
}

func newGround(name, unit string, grid *models.Grid) *Ground {
	cells := grid.Cells
	for i := range cells {
		if cells[i] == models.NoData {
			cells[i] = float32(math.NaN())
		}
	}
	ramp := NewColouring(grid.Ranks(), Ramp{Name: name, Unit: unit}, len(cells), func(i int) float64 { return float64(cells[i]) }).Ramp
	varies := ramp.Low < ramp.High || ramp.Gaps
	if ramp.Colours = Earth; unit == "" {
		ramp.Low, ramp.High = min(ramp.Low, 0), max(ramp.High, 1)
	}
	return &Ground{Ramp: ramp, Grid: grid, Varies: varies}
}

// Within returns what pictures of a place need of the map, on every rank: of a very fine one, an even sample. A zero place is the whole map.
func (g *Ground) Within(place engine.Extent) (_ *Ground, err error) {
	const mostAcross = 2048
	if g == nil {
		return nil, nil
	}
	part := *g
	if max(g.Columns, g.Rows) > mostAcross && place != (engine.Extent{}) {
		// Contours lie between the centres of cells.
		width, height := g.Width/float64(g.Columns), g.Height/float64(g.Rows)
		part.Grid = g.Crop(engine.Extent{Left: place.Left - width, Bottom: place.Bottom - height, Width: place.Width + 2*width, Height: place.Height + 2*height})
	}
	if max(part.Columns, part.Rows) > mostAcross {
		part.Grid = part.Resample(engine.Raster{Extent: part.Extent, Columns: min(part.Columns, mostAcross), Rows: min(part.Rows, mostAcross)})
	}
	if part.Grid, err = part.Whole(); err != nil {
		return nil, err
	}
	part.Barrier, err = g.Barrier.Within(place)
	return &part, err
}

// at returns the value of the cell under a point on the map, or of the nearest cell.
func (g *Ground) at(x, y float64) float64 {
	r := &g.Raster
	column := clamp(int(math.Floor((x-r.Left)/r.Width*float64(r.Columns))), 0, r.Columns-1)
	row := clamp(int(math.Floor((y-r.Bottom)/r.Height*float64(r.Rows))), 0, r.Rows-1)
	return float64(g.Cells[row*r.Columns+column])
}

// Grounds are a model's maps.
type Grounds []*Ground

// GroundsOf copies all of a model's maps, or this rank's parts of them.
func GroundsOf(model models.Model) (grounds Grounds, err error) {
	for _, m := range model.Maps() {
		g, err := groundOf(model.Engine().Ranks(), m)
		if err != nil {
			return nil, err
		}
		g.isUsual = m.Name == model.About().Ground
		grounds = append(grounds, g)
	}
	return grounds, nil
}

// The choices of ground besides a map's name.
const (
	Landscape = "auto"
	NoGround  = "none"
)

// choose returns a map by its name, or the [Landscape], or nil for [NoGround].
func (grounds Grounds) choose(name string) (*Ground, error) {
	names := []string{Landscape, NoGround}
	for _, g := range grounds {
		if names = append(names, g.Name); g.Name == name {
			return g, nil
		}
	}
	switch name {
	case Landscape:
		return grounds.Landscape(), nil
	case NoGround:
		return nil, nil
	}
	return nil, fmt.Errorf("there is no map called %q: choose one of %s", name, strings.Join(names, ", "))
}

// Landscape returns the model's own choice, or else the first map of the environment that is not the same everywhere, under any barrier. It may be nil.
func (grounds Grounds) Landscape() *Ground {
	var barrier *Ground
	if i := slices.IndexFunc(grounds, func(g *Ground) bool { return g.Colours == rock && g.Varies }); i >= 0 {
		barrier = grounds[i]
	}
	i := slices.IndexFunc(grounds, func(g *Ground) bool { return g.isUsual && g != barrier })
	if i < 0 {
		i = slices.IndexFunc(grounds, func(g *Ground) bool { return g.Contours && g.Varies })
	}
	if i < 0 {
		return barrier
	}
	landscape := *grounds[i]
	landscape.Barrier = barrier
	return &landscape
}
