// Package report turns benchmark results into one self-contained page with plots.
package report

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"html/template"
	"image/color"
	"io"
	"slices"

	"github.com/weald-sim/weald/bench"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
)

//go:embed report.html
var source string

var page = template.Must(template.New("report").Parse(source))

// colours are Okabe and Ito's, which colour-blind readers can tell apart.
var colours = []color.NRGBA{{0, 114, 178, 255}, {86, 180, 233, 255}, {0, 0, 0, 255}, {213, 94, 0, 255}, {230, 159, 0, 255}, {204, 121, 167, 255}, {0, 158, 115, 255}}

type figure struct {
	Case  string
	Image template.URL
}

// Write writes the page.
func Write(output io.Writer, results []bench.Result) error {
	var figures []figure
	table, labels := bench.TableHeader(), distinct(results, bench.Result.Label)
	for _, r := range results {
		table += r.TableRow()
	}
	for _, name := range distinct(results, func(r bench.Result) string { return r.Case }) {
		image, err := draw(name, labels, results)
		if err != nil {
			return err
		}
		figures = append(figures, figure{name, template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(image))})
	}
	return page.Execute(output, map[string]any{
		"Figures": figures, "Table": table, "Overtaking": bench.Overtaking(results),
		"Devices": distinct(results, func(r bench.Result) string { return r.Device }),
	})
}

func distinct(results []bench.Result, key func(bench.Result) string) (keys []string) {
	for _, r := range results {
		if !slices.Contains(keys, key(r)) {
			keys = append(keys, key(r))
		}
	}
	return keys
}

// series is one device's times, with their spread.
type series struct {
	plotter.XYs
	plotter.YErrors
}

func draw(name string, labels []string, results []bench.Result) ([]byte, error) {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = name, "rows", "milliseconds"
	p.X.Scale, p.Y.Scale = plot.LogScale{}, plot.LogScale{}
	p.X.Tick.Marker, p.Y.Tick.Marker = plot.LogTicks{Prec: -1}, plot.LogTicks{Prec: -1}
	p.Legend.Top, p.Legend.Left = true, true
	p.Legend.TextStyle.Font.Size = 8
	p.Add(plotter.NewGrid())
	for i, label := range labels {
		var s series
		for _, r := range results {
			if r.Case == name && r.Label() == label && r.Fastest > 0 {
				s.XYs = append(s.XYs, plotter.XY{X: float64(r.Rows), Y: r.Median})
				s.YErrors = append(s.YErrors, struct{ Low, High float64 }{r.Median - r.Fastest, r.Slowest - r.Median})
			}
		}
		if err := s.addTo(p, label, i); err != nil {
			return nil, err
		}
	}
	// Room around the points, and for the legend. A logarithmic axis also needs a range that is not empty.
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = p.X.Min/1.5, p.X.Max*1.5, p.Y.Min/2, p.Y.Max*8

	canvas, err := p.WriterTo(16*vg.Centimeter, 11*vg.Centimeter, "svg")
	if err != nil {
		return nil, err
	}
	var image bytes.Buffer
	_, err = canvas.WriteTo(&image)
	return image.Bytes(), err
}

func (s series) addTo(p *plot.Plot, label string, style int) error {
	if len(s.XYs) == 0 {
		return nil
	}
	line, points, err := plotter.NewLinePoints(s)
	if err != nil {
		return err
	}
	spread, err := plotter.NewYErrorBars(s)
	if err != nil {
		return err
	}
	colour := colours[style%len(colours)]
	line.Color, points.Color, spread.Color, points.Shape = colour, colour, colour, plotutil.Shape(style)
	p.Add(line, points, spread)
	p.Legend.Add(label, line, points)
	return nil
}
