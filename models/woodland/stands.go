package woodland

import (
	"math"
	"slices"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/models"
)

const (
	standsKey = "environment.stands"
	// highestStand is the last of the whole numbers that a raster's cells tell apart.
	highestStand, mostStandsListed = 1 << 24, 1000
)

// isStand is false for the cells that belong to none.
func isStand(number float32) bool { return number > 0 }

func (c Config) checkStands() error {
	stands := c.Environment.Stands
	if err := stands.check(c, standsKey); err != nil || stands.Grid == nil {
		return err
	}
	if err := stands.Grid.Ranks().Agree(checkStandNumbers(stands.Grid.Cells)); err != nil {
		return err
	}
	present, err := c.standsPresent(stands.Grid)
	if err != nil {
		return err
	}
	if len(present) == 0 {
		return models.Refuse(standsKey+".raster", "has no stand within the world: number them from 1")
	}
	for i, e := range c.Events {
		if absent := slices.IndexFunc(e.Stands, func(stand int) bool { return present[float32(stand)] == 0 }); absent >= 0 {
			return models.Refuse(numbered("events", i)+".stands", "has %d, but %s.raster has no such stand within the world", e.Stands[absent], standsKey)
		}
	}
	return nil
}

func checkStandNumbers(cells []float32) error {
	for _, number := range cells {
		if number != models.NoData && (number < 0 || number > highestStand || number != float32(int32(number))) {
			return models.Refuse(standsKey+".raster", "has %g, but stands have whole numbers from 1 to %d, and other ground has 0 or no data", number, highestStand)
		}
	}
	return nil
}

// standsPresent has an amount above 0 for each stand within the world.
func (c Config) standsPresent(grid *models.Grid) (standSums, error) {
	if c.hasExtent() {
		grid = grid.Crop(c.extent())
	}
	present := standSums{}
	for i, number := range grid.Cells {
		if isStand(number) && (i == 0 || number != grid.Cells[i-1]) {
			present[number]++
		}
	}
	return present.across(grid.Ranks())
}

// standSums has an amount for each of some stands.
type standSums map[float32]int64

// across adds up those of all ranks.
func (s standSums) across(team *ranks.Team) (standSums, error) {
	type entry struct {
		stand  float32
		amount int64
	}
	var own []entry
	for stand, amount := range s {
		own = append(own, entry{stand, amount})
	}
	all, err := ranks.Gather(team, own...)
	sums := standSums{}
	for _, e := range slices.Concat(all...) {
		sums[e.stand] += e.amount
	}
	return sums, err
}

// listed is a stretch of the numbers of stands that a year's events list. An empty one stands for all ground.
type listed struct{ First, Count int32 }

func (l listed) has(stand float32, numbers []float32) bool {
	found := l.Count == 0
	for i := range l.Count {
		found = found || numbers[l.First+i] == stand
	}
	return found
}

// standGrid returns the stands as they are now. Without a raster, the world is one stand.
func (w *Woodland) standGrid() (*models.Grid, error) {
	if w.Stands == nil {
		return &models.Grid{Raster: engine.Raster{Extent: w.config.extent(), Columns: 1, Rows: 1}, Cells: []float32{1}}, nil
	}
	return models.GridOf(w.World, w.Stands)
}

// hectaresOf returns the ground that each stand has within a place and the plot. Where a round edge or an outline cuts a cell, it is sampled.
func (w *Woodland) hectaresOf(stands *models.Grid, place Place) (map[float32]float64, error) {
	const samples = 1 << 18
	if w.Stands == nil && place == (Place{}) {
		return map[float32]float64{1: w.Hectares()}, nil
	}
	outline, err := w.config.outline()
	if err != nil {
		return nil, err
	}
	world, inPlace, space := w.config.extent(), w.areaOf(place), w.World.Space()
	holds := func(x, y float64) bool {
		return inPlace.contains(w.World.At(x, y).Pos, space) && (!w.edge.plot.Outlined || outline.Holds(x, y, 0))
	}
	// Ground is summed in whole parts of a cell, which come to the same in any order.
	const partsOfACell = 1 << 30
	ground, unit := standSums{}, min(stands.Width*stands.Height/float64(stands.Columns*stands.Rows), world.Width*world.Height)/partsOfACell
	for _, part := range place.parts(world, w.config.World.Torus) {
		cells, across := stands.Crop(part), 1
		if place.Radius > 0 || w.edge.plot.Outlined {
			across = int(math.Ceil(math.Sqrt(samples / float64(cells.Columns*cells.Rows))))
		}
		width, height := cells.Width/float64(cells.Columns), cells.Height/float64(cells.Rows)
		first, _ := cells.OwnLines()
		for i, stand := range cells.Cells {
			left, bottom := cells.Left+float64(float64(i%cells.Columns)*width), cells.Bottom+float64(float64(first+i/cells.Columns)*height)
			if cell := (Place{Left: left, Bottom: bottom, Width: width, Height: height}).within(part); isStand(stand) && min(cell.Width, cell.Height) > 0 {
				ground[stand] += int64(math.Round(cell.Width * cell.Height * partHeld(cell, across, holds) / unit))
			}
		}
	}
	ground, err = ground.across(stands.Ranks())
	hectares := map[float32]float64{}
	for stand, parts := range ground {
		hectares[stand] = float64(parts) * unit / 10_000
	}
	return hectares, err
}

// parts returns the rectangles of the world that a place's bounds cover. A circle that crosses the edges of a torus has several.
func (p Place) parts(world engine.Extent, torus bool) (parts []engine.Extent) {
	if !torus || p.Radius == 0 {
		return []engine.Extent{p.within(world)}
	}
	if 2*p.Radius >= min(world.Width, world.Height) {
		return []engine.Extent{world}
	}
	for _, lap := range []kernels.Offset{{}, {X: -1}, {X: 1}, {Y: -1}, {Y: 1}, {X: -1, Y: -1}, {X: -1, Y: 1}, {X: 1, Y: -1}, {X: 1, Y: 1}} {
		image := Place{X: p.X + float64(float64(lap.X)*world.Width), Y: p.Y + float64(float64(lap.Y)*world.Height), Radius: p.Radius}
		if part := image.within(world); min(part.Width, part.Height) > 0 {
			parts = append(parts, part)
		}
	}
	return parts
}

// partHeld samples a cell at so many points across.
func partHeld(cell engine.Extent, across int, holds func(x, y float64) bool) float64 {
	held, side := 0, float64(across)
	for i := range across * across {
		if holds(cell.Left+(float64(i%across)+0.5)*cell.Width/side, cell.Bottom+(float64(i/across)+0.5)*cell.Height/side) {
			held++
		}
	}
	return float64(held) / (side * side)
}
