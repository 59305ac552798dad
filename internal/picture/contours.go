package picture

import (
	"image"
	"image/color"
	"math"
	"slices"
	"strings"

	"github.com/weald-sim/weald/internal/chart"
)

// drawContours shows a landscape through a closed canopy, unless it is so rough that the lines would hide the plants.
func (f Figure) drawContours(s *sheet, frame image.Rectangle) {
	const mostCovered = 0.03
	v, g := f.View, f.View.Ground
	if g == nil || !g.Contours || v.Elevation != Above || f.Stage.plantCount == 0 {
		return
	}
	var levels []float64
	for _, tick := range (chart.Axis{}).Ticks(g.Low, g.High) {
		if tick.Value > g.Low && tick.Value < g.High {
			levels = append(levels, tick.Value)
		}
	}
	lines, covered := f.contours(levels), 0
	for _, line := range lines {
		covered += len(line)
	}
	if float64(covered) > mostCovered*float64(v.Width*v.Height) {
		return
	}
	for _, line := range lines {
		for _, p := range line {
			s.fill(float64(frame.Min.X+p.X), float64(frame.Min.Y+p.Y), s.line, s.line, color.White)
		}
	}
	var labelled []image.Rectangle
	for i, line := range lines {
		if len(line) == 0 {
			continue
		}
		text := strings.TrimSpace(chart.Number(levels[i]) + " " + g.Unit)
		half := image.Pt(int(s.width(s.small, text)/2+0.3*s.em), int(0.55*s.em))
		at := line[len(line)/2].Add(frame.Min)
		if label := (image.Rectangle{at.Sub(half), at.Add(half)}); label.In(frame) && !slices.ContainsFunc(labelled, label.Overlaps) {
			labelled = append(labelled, label)
			s.fill(float64(label.Min.X), float64(label.Min.Y), float64(label.Dx()), float64(label.Dy()), color.White)
			s.write(s.small, text, float64(at.X), float64(at.Y)+0.3*s.em, 0.5)
		}
	}
}

// contours returns, for each level, the pixels at which the ground crosses it.
func (f Figure) contours(levels []float64) [][]image.Point {
	v, world, eye, shown := f.View, f.Stage.site.Extent, f.View.camera(1), f.Stage.cast(f.View).plot
	lines, bands := make([][]image.Point, len(levels)), make([]int, v.Width)
	for y := range v.Height {
		for x := range v.Width {
			p := eye.unproject(vector{float64(x) + 0.5, float64(y) + 0.5, 0})
			value, band := v.Ground.smooth(p.x+world.Left, p.y+world.Bottom), 0
			for band < len(levels) && value >= levels[band] {
				band++
			}
			if math.IsNaN(value) {
				band = -1
			}
			other := band
			if y > 0 && bands[x] != band {
				other = bands[x]
			} else if x > 0 {
				other = bands[x-1]
			}
			if level := min(band, other); other != band && level >= 0 && shown.holds(p.x, p.y) {
				lines[level] = append(lines[level], image.Pt(x, y))
			}
			bands[x] = band
		}
	}
	return lines
}

// smooth interpolates between the centres of the four cells around a point on the map.
func (g *Ground) smooth(x, y float64) float64 {
	r := &g.Raster
	straddle := func(fraction float64, cells int) (first, second int, weight float64) {
		whole, weight := math.Modf(clamp(fraction*float64(cells)-0.5, 0, float64(cells-1)))
		return int(whole), min(int(whole)+1, cells-1), weight
	}
	left, right, east := straddle((x-r.Left)/r.Width, r.Columns)
	below, above, north := straddle((y-r.Bottom)/r.Height, r.Rows)
	along := func(row int) float64 {
		a, b := float64(g.Cells[row*r.Columns+left]), float64(g.Cells[row*r.Columns+right])
		return a + east*(b-a)
	}
	return along(below) + north*(along(above)-along(below))
}
