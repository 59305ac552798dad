// Package chart holds what Weald's self-contained pages share: line charts, and the page's style.
package chart

import (
	"bytes"
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Chart is some series on one pair of axes. Points that the axes cannot show, such as NaN, leave a gap.
type Chart struct {
	// Title heads the chart, and Caption, if any, goes under it.
	Title, Caption string
	X, Y           Axis
	Series         []Series
	// Marks are values of X at which something happened.
	Marks []float64
}

// Axis is an axis of a chart.
type Axis struct {
	Label string
	Log   bool
	// FromZero makes a linear axis include 0.
	FromZero bool
	// Names, if any, label the values 0, 1, 2 and so on.
	Names []string
}

// Series is a line. One that has a Label is in the legend.
type Series struct {
	Label string
	// Colour, if it is nil, follows from the series' place in the chart.
	Colour color.Color
	Points []Point
	Style  Style
	// Shape, counted from 1, chooses the markers. Without it they follow from the series' place in the chart.
	Shape int
}

// Point is a value. Low and High are its interval, in a series with a [Band] or [Bars].
type Point struct{ X, Y, Low, High float64 }

// Style is a set of ways to draw a series. Zero is a plain line.
type Style int

// The styles. Band shades the intervals, and Bars draws each as a line. A Dashed series has hollow markers.
const (
	Markers Style = 1 << iota
	NoLine
	Dashed
	Band
	Bars
)

// Colour returns the i-th of Okabe and Ito's colours, which colour-blind readers can tell apart.
func Colour(i int) color.RGBA {
	colours := []color.RGBA{{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {230, 159, 0, 255}, {204, 121, 167, 255}, {86, 180, 233, 255}, {0, 0, 0, 255}}
	return colours[i%len(colours)]
}

// Ink is the colour of text, and of a series that stands for the whole.
var Ink = color.RGBA{34, 34, 34, 255}

// Font returns the typeface of charts and pictures.
func Font(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

// SVG draws the chart, without its title and caption.
func (c Chart) SVG() ([]byte, error) {
	const width, height, margin = 440, 250, 12
	p, legend := plot.New(), legend{width: width - margin}
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{234}, color.Gray{234}
	p.Add(grid, marks(c.Marks))
	for i, s := range c.Series {
		thumbnails, err := c.add(p, s, i)
		if err != nil {
			return nil, err
		}
		if s.Label != "" && thumbnails != nil {
			legend.add(s.Label, thumbnails)
		}
	}
	c.X.apply(&p.X, 0.02)
	c.Y.apply(&p.Y, 0.04)
	c.X.slantIfCrowded(&p.X, width-6*margin)

	svg := vgsvg.New(width, height+legend.height())
	canvas := draw.Crop(draw.New(svg), 2, -margin, 2, -margin)
	p.Draw(draw.Crop(canvas, 0, 0, legend.height(), 0))
	legend.draw(canvas)
	var image bytes.Buffer
	_, err := svg.WriteTo(&image)
	// Arial has the same widths, for readers who lack the font.
	return bytes.ReplaceAll(image.Bytes(), []byte("font-family:Liberation Sans;"), []byte("font-family:Liberation Sans,Arial,sans-serif;")), err
}

// marks are upright dotted lines.
type marks []float64

func (m marks) Plot(canvas draw.Canvas, p *plot.Plot) {
	across, _ := p.Transforms(&canvas)
	for _, x := range m {
		canvas.StrokeLine2(draw.LineStyle{Color: color.Gray{120}, Width: 0.8, Dashes: []vg.Length{1, 2}}, across(x), canvas.Min.Y, across(x), canvas.Max.Y)
	}
}

func setType(style *text.Style, size vg.Length) { style.Font, style.Color = Font(size), Ink }

func (a Axis) shows(value float64) bool {
	return !math.IsNaN(value) && !math.IsInf(value, 0) && (value > 0 || !a.Log)
}

// add draws each unbroken stretch of a series, and returns what stands for it in a legend.
func (c Chart) add(p *plot.Plot, s Series, place int) (thumbnails []plot.Thumbnailer, err error) {
	if s.Colour == nil {
		s.Colour = Colour(place)
	}
	for rest := s.Points; len(rest) > 0 && err == nil; {
		end := slices.IndexFunc(rest, func(p Point) bool { return !c.X.shows(p.X) || !c.Y.shows(p.Y) })
		if end < 0 {
			end = len(rest)
		}
		if end > 0 {
			thumbnails, err = c.addStretch(p, s, stretch(thinned(rest[:end])), place)
		}
		rest = rest[min(end+1, len(rest)):]
	}
	return thumbnails, err
}

// thinned keeps the first and last of many points, and the lowest and highest of each run of them.
func thinned(points []Point) []Point {
	const mostRuns = 500
	if len(points) <= 2*mostRuns {
		return slices.Clone(points)
	}
	kept := []Point{points[0]}
	for run := range slices.Chunk(points, len(points)/mostRuns+1) {
		lowest, highest := 0, 0
		for i, p := range run {
			if p.Y < run[lowest].Y {
				lowest = i
			} else if p.Y > run[highest].Y {
				highest = i
			}
		}
		kept = append(kept, run[min(lowest, highest)], run[max(lowest, highest)])
	}
	return append(kept, points[len(points)-1])
}

type stretch []Point

func (s stretch) Len() int                            { return len(s) }
func (s stretch) XY(i int) (x, y float64)             { return s[i].X, s[i].Y }
func (s stretch) YError(i int) (below, above float64) { return s[i].Y - s[i].Low, s[i].High - s[i].Y }

func (c Chart) addStretch(p *plot.Plot, s Series, points stretch, place int) (thumbnails []plot.Thumbnailer, err error) {
	line, markers, err := plotter.NewLinePoints(points)
	if err != nil {
		return nil, err
	}
	if s.Style&(Band|Bars) != 0 {
		if err := c.addIntervals(p, s, points); err != nil {
			return nil, err
		}
	}
	if s.Style&NoLine == 0 {
		line.Color, line.Width = s.Colour, 1.5
		if s.Style&Dashed != 0 {
			line.Dashes, line.Width = []vg.Length{4, 3}, 1
		}
		p.Add(line)
		thumbnails = append(thumbnails, line)
	}
	markers.Color, markers.Shape, markers.Radius = s.Colour, draw.CircleGlyph{}, 1.5
	if s.Style&Markers != 0 {
		shapes := []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}}
		if s.Style&Dashed != 0 {
			shapes = []draw.GlyphDrawer{draw.RingGlyph{}, draw.SquareGlyph{}, draw.TriangleGlyph{}}
		}
		markers.Shape, markers.Radius = shapes[(cmp.Or(s.Shape, place+1)-1)%len(shapes)], 2.8
		thumbnails = append(thumbnails, markers)
	}
	if s.Style&Markers != 0 || len(points) == 1 {
		p.Add(markers)
	}
	return thumbnails, nil
}

func (c Chart) addIntervals(p *plot.Plot, s Series, points stretch) error {
	edge := make(plotter.XYs, 2*len(points))
	for i := range points {
		point := &points[i]
		for _, end := range []*float64{&point.Low, &point.High} {
			if !c.Y.shows(*end) {
				*end = point.Y
			}
		}
		edge[i], edge[len(edge)-1-i] = plotter.XY{X: point.X, Y: point.Low}, plotter.XY{X: point.X, Y: point.High}
	}
	if s.Style&Bars != 0 || len(points) == 1 {
		bars, err := plotter.NewYErrorBars(points)
		if err == nil {
			bars.Color = s.Colour
			p.Add(bars)
		}
		return err
	}
	band, err := plotter.NewPolygon(edge)
	if err == nil {
		faint := color.NRGBAModel.Convert(s.Colour).(color.NRGBA)
		faint.A = 56
		band.Color, band.Width = faint, 0
		p.Add(band)
	}
	return err
}
