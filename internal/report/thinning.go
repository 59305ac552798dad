package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/weald-sim/weald/internal/chart"
	"github.com/weald-sim/weald/internal/picture"
)

// thinning charts the stand's path through density and mean size, in whichever ways the summary allows.
func (h *history) thinning(site picture.Site) (charts []chart.Chart) {
	of := func(name string) []float64 { return h.values[measure{name: name}] }
	area, perArea := site.Extent.Width*site.Extent.Height, "plants per unit of area"
	switch {
	case site.Flat:
		area, perArea = site.Extent.Width, "plants per unit of length"
	case site.Length == "m":
		area, perArea = area/10_000, "plants per ha"
	}

	plants, meanMass := h.weighed(), of("mean_mass")
	if tonnes := of("biomass_t_ha"); tonnes != nil {
		meanMass = each(plants, func(i int) float64 { return 1000 * tonnes[i] * area / plants[i] })
	}
	if plants != nil && meanMass != nil {
		c := h.path(site, each(plants, func(i int) float64 { return plants[i] / area }), meanMass, -1.5, "slope −3/2")
		c.Title, c.X.Label, c.Y.Label = "Self-thinning", perArea, chart.Quantity{Name: "mean mass", Unit: site.Mass}.Label()
		c.Caption += "The dashed line has the slope of Yoda's rule, and touches the path: it is a guide, not a fit."
		charts = append(charts, c)
	}

	if stems, basalArea := of("stems_ha"), of("basal_area_m2_ha"); stems != nil && basalArea != nil {
		diameter := each(stems, func(i int) float64 { return 200 * math.Sqrt(basalArea[i]/stems[i]/math.Pi) })
		c := h.path(site, stems, diameter, -1/1.605, "slope −1/1.605")
		c.Title, c.X.Label, c.Y.Label = "Self-thinning of the trees", "stems per ha", "quadratic mean diameter (cm)"
		c.Caption += "These are the stems that count towards basal area. The dashed line has the slope of Reineke's rule, and touches the path."
		charts = append(charts, c)
	}
	return charts
}

// weighed returns the number of the plants whose mass the summary gives: the trees, if it counts those apart.
func (h *history) weighed() []float64 {
	if trees := h.values[measure{name: "trees"}]; trees != nil {
		return trees
	}
	return h.values[measure{name: "plants"}]
}

// addBiomass works the total out for a model that gives only the mean.
func (h *history) addBiomass() {
	const total = "biomass"
	plants, meanMass := h.weighed(), h.values[measure{name: "mean_mass"}]
	if plants != nil && meanMass != nil && !slices.ContainsFunc(h.names, func(name string) bool { return strings.HasPrefix(name, "biomass") }) {
		h.names, h.values[measure{name: total}] = append(h.names, total), each(plants, func(i int) float64 { return plants[i] * meanMass[i] })
	}
}

func each(like []float64, value func(i int) float64) []float64 {
	values := make([]float64, len(like))
	for i := range values {
		values[i] = value(i)
	}
	return values
}

// path charts size against density on logarithmic axes, under the lowest line of a slope that no step lies above.
func (h *history) path(site picture.Site, density, size []float64, slope float64, guide string) chart.Chart {
	c := chart.Chart{X: chart.Axis{Log: true}, Y: chart.Axis{Log: true}}
	var path []chart.Point
	var steps, densities []float64
	intercept := 0.0
	for i := range density {
		if density[i] > 0 && size[i] > 0 {
			path, steps, densities = append(path, chart.Point{X: density[i], Y: size[i]}), append(steps, h.steps[i]), append(densities, density[i])
			intercept = max(intercept, size[i]/math.Pow(density[i], slope))
		}
	}
	if path == nil {
		return c
	}
	undisturbed := len(path)
	if len(h.marks) > 0 { // what an event removes is no self-thinning
		undisturbed, _ = slices.BinarySearch(steps, h.marks[0])
	}
	switch fitted, from, thins := thinningSlope(path[:undisturbed]); {
	case thins:
		c.Caption = fmt.Sprintf("From %s %.0f to %.0f, the path's least-squares slope is %.2f. ", site.Step, steps[from], steps[undisturbed-1], fitted)
	case undisturbed < len(path):
		c.Caption = "No slope is fitted, since the stand had not thinned steadily before the first event. "
	default:
		c.Caption = "No slope is fitted, since the stand has not thinned steadily. "
	}
	on := func(x float64) chart.Point { return chart.Point{X: x, Y: intercept * math.Pow(x, slope)} }
	end := func(i int) chart.Series {
		return chart.Series{Label: fmt.Sprintf("%s %.0f", site.Step, steps[i]), Points: path[i : i+1], Style: chart.Markers | chart.NoLine}
	}
	c.Series = []chart.Series{
		{Points: path}, end(0), end(len(path) - 1),
		{Label: guide, Colour: chart.Ink, Style: chart.Dashed, Points: []chart.Point{on(slices.Min(densities) / 1.1), on(slices.Max(densities) * 1.1)}},
	}
	return c
}

// thinningSlope fits the later half of the fall in log density, if the stand has lost a fifth since its peak, and the path there is near to a line.
func thinningSlope(path []chart.Point) (slope float64, from int, thins bool) {
	if len(path) == 0 {
		return 0, 0, false
	}
	peak, last := 0.0, path[len(path)-1].X
	for _, p := range path {
		peak = max(peak, p.X)
	}
	for from = len(path); from > 0 && path[from-1].X <= math.Sqrt(peak*last); {
		from--
	}
	var x, y []float64
	for _, p := range path[from:] {
		x, y = append(x, math.Log(p.X)), append(y, math.Log(p.Y))
	}
	if last > 0.8*peak || len(x) < 3 {
		return 0, 0, false
	}
	_, slope = stat.LinearRegression(x, y, nil, false)
	return slope, from, stat.Correlation(x, y, nil) < -0.9
}
