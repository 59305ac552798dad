package report

import (
	"math"
	"slices"

	"github.com/weald-sim/weald/engine/bulk"
	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/internal/chart"
	"github.com/weald-sim/weald/internal/picture"
	"github.com/weald-sim/weald/models"
)

// histogram counts values in equal classes of a ramp.
type histogram struct {
	ramp   picture.Ramp
	counts []float64
}

func newHistogram(ramp picture.Ramp, classes int) *histogram {
	switch {
	case ramp.High > ramp.Low:
	case ramp.Low > 0:
		ramp.Low, ramp.High = ramp.Low/2, ramp.High*2
	default:
		ramp.Low, ramp.High = ramp.Low-1, ramp.High+1
	}
	return &histogram{ramp, make([]float64, classes)}
}

// classOf returns the number of classes for a value that lies below them all, or is NaN.
func (h *histogram) classOf(value float64) int {
	if class := h.ramp.Fraction(value) * float64(len(h.counts)); class >= 0 {
		return int(min(class, float64(len(h.counts)-1)))
	}
	return len(h.counts)
}

func (h *histogram) add(class int, weight float64) {
	if class < len(h.counts) {
		h.counts[class] += weight
	}
}

// classifier returns classOf for a number of values. For many, it looks a value's leading bits up, and
// works out only the few that lie near the edge of a class. That spares two logarithms a plant.
func (h *histogram) classifier(values int) func(value float32) int {
	const lowBits, nearAnEdge = 16, math.MaxUint8
	exactly := func(value float32) int { return h.classOf(float64(value)) }
	known := make([]uint8, 1<<(31-lowBits))
	if values < 2*len(known) {
		return exactly
	}
	for leading := range uint32(len(known)) {
		class := exactly(math.Float32frombits(leading << lowBits))
		if class != exactly(math.Float32frombits((leading+1)<<lowBits-1)) {
			class = nearAnEdge
		}
		known[leading] = uint8(class)
	}
	return func(value float32) int {
		if leading := int(math.Float32bits(value) >> lowBits); leading < len(known) && known[leading] != nearAnEdge {
			return int(known[leading])
		}
		return exactly(value)
	}
}

// outline returns both ends of each class's top.
func (h *histogram) outline() (points []chart.Point) {
	edge := func(class int) float64 { return h.ramp.Value(float64(class) / float64(len(h.counts))) }
	for class, count := range h.counts {
		points = append(points, chart.Point{X: edge(class), Y: count}, chart.Point{X: edge(class + 1), Y: count})
	}
	return points
}

// bySpecies charts the distribution of a value.
func bySpecies(title string, ramp picture.Ramp, scene *models.Scene, site picture.Site, species []int, value func(i int) float32) chart.Chart {
	const plantsPerTask = 1 << 17
	plants, team := scene.Plants, scene.Ranks
	classes := min(max(int(math.Cbrt(float64(ranks.Merged(team, len(plants), ranks.Sum)))*2), 8), 48)
	if span := ramp.High - ramp.Low; !ramp.Log && span >= 1 && site.Columns != nil && !team.Any(!isWhole(len(plants), value)) { // each class then has as many whole numbers
		width := math.Ceil((span + 1) / float64(classes))
		classes = int(math.Ceil((span + 1) / width))
		ramp.Low, ramp.High = ramp.Low-0.5, ramp.Low-0.5+width*float64(classes)
	}
	classOf := newHistogram(ramp, classes).classifier(len(plants))
	parts := bulk.Gather(bulk.AllCores, len(plants), plantsPerTask, func(from, to int) []int32 {
		counts := make([]int32, len(site.Species)*(classes+1))
		for i := from; i < to; i++ {
			counts[int(plants[i].Species)*(classes+1)+classOf(value(i))]++
		}
		return counts
	})
	counts := make([]int, len(site.Species)*(classes+1))
	for _, part := range parts {
		for i, count := range part {
			counts[i] += int(count)
		}
	}
	_ = ranks.Combine(team, counts, ranks.Sum) // the next exchange will tell
	c := chart.Chart{Title: title, X: chart.Axis{Label: ramp.Title(), Log: ramp.Log}, Y: chart.Axis{Label: site.Noun(0) + " in each class", FromZero: true}}
	for _, i := range species {
		h := newHistogram(ramp, classes)
		for class, count := range counts[i*(classes+1):][:classes] {
			h.add(class, float64(count))
		}
		if slices.Max(h.counts) > 0 {
			c.Series = append(c.Series, seriesOf(site, i, h.outline()))
		}
	}
	return c
}

func isWhole(values int, value func(i int) float32) bool {
	for i := range values {
		if x := float64(value(i)); x != math.Trunc(x) && !math.IsNaN(x) {
			return false
		}
	}
	return true
}

// sizes charts the plants' masses, and their heights if they have any.
func sizes(scene *models.Scene, site picture.Site, species []int) []chart.Chart {
	plants := scene.Plants
	mass := picture.NewColouring(scene.Ranks, picture.Ramp{Name: "mass", Unit: site.Mass, Log: true}, len(plants), func(i int) float64 { return float64(plants[i].Mass) })
	charts := []chart.Chart{bySpecies("Size distribution", mass.Ramp, scene, site, species, func(i int) float32 { return plants[i].Mass })}
	height := picture.NewColouring(scene.Ranks, picture.Ramp{Name: "height", Unit: site.Length}, len(plants), func(i int) float64 { return float64(plants[i].Height) })
	if height.High > 0 {
		height.Low = 0
		heights := bySpecies("Heights", height.Ramp, scene, site, species, func(i int) float32 { return plants[i].Height })
		heights.Y.Log = len(species) > 1 // or herbs would flatten the trees
		charts = append(charts, heights)
	}
	return charts
}

// columns charts the distribution of each of a scene's columns that is not the same in all rows.
func columns(scene *models.Scene, site picture.Site, species []int) (charts []chart.Chart) {
	const mostCharts = 24
	for column, values := range scene.Columns {
		quantity := chart.Spell(site.Columns[column])
		ramp := picture.NewColouring(scene.Ranks, picture.Ramp{Name: quantity.Label()}, len(values), func(i int) float64 { return float64(values[i]) }).Ramp
		if ramp.Low < ramp.High && len(charts) < mostCharts {
			charts = append(charts, bySpecies(quantity.Title(), ramp, scene, site, species, func(i int) float32 { return values[i] }))
		}
	}
	return charts
}

func plantLight(scene *models.Scene, site picture.Site, species []int) chart.Chart {
	ramp := picture.Ramp{Name: "fraction of what it would get alone", High: 1}
	return bySpecies("What each plant gets", ramp, scene, site, species, func(i int) float32 { return scene.Plants[i].Light })
}

// groundLight charts how much of the ground gets how much light, or in a flat world, the light along what is shown of it.
func groundLight(ground, shown *picture.Ground, site picture.Site) chart.Chart {
	c, r := chart.Chart{Title: "Light on the ground"}, shown.Raster
	if site.Flat {
		along := make([]chart.Point, r.Columns)
		for i, light := range shown.Cells {
			along[i%r.Columns].X = r.Left + (float64(i%r.Columns)+0.5)*r.Width/float64(r.Columns)
			along[i%r.Columns].Y += float64(light) / float64(r.Rows)
		}
		c.X.Label, c.Y, c.Series = chart.Quantity{Name: "x", Unit: site.Length}.Label(), chart.Axis{Label: "fraction of full light", FromZero: true}, []chart.Series{{Colour: chart.Ink, Points: along}}
		return c
	}
	h := newHistogram(ground.Ramp, 40)
	counts := make([]int, len(h.counts)+1)
	for _, light := range ground.Cells {
		counts[h.classOf(float64(light))]++
	}
	_ = ranks.Combine(ground.Ranks(), counts, ranks.Sum) // the next exchange will tell
	for class, count := range counts {
		h.add(class, 100*float64(count)/float64(ground.Columns*ground.Rows))
	}
	c.X.Label, c.Y = "fraction of full light", chart.Axis{Label: "per cent of the ground", FromZero: true}
	c.Series, c.Caption = []chart.Series{{Colour: chart.Ink, Points: h.outline()}}, "The mean is "+chart.Rounded(ground.Mean(), 3)+"."
	return c
}
