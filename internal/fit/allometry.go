package fit

import (
	"context"
	"math"

	"github.com/weald-sim/weald/files"
)

var (
	heightParameters = []parameter{
		{key: "max_height", low: 0, high: 150, usual: 30, doubt: 1, spread: 0.3},
		{key: "height_slope", high: 100, usual: 1.2, doubt: 1, spread: 0.25},
	}
	crownParameters = []parameter{
		{key: "crown_factor", high: 100, usual: 0.3, doubt: 1, spread: 0.25},
		{key: "crown_exponent", high: 3, usual: 0.67, doubt: 0.5, spread: 0.1},
	}
)

// fitHeights takes the table of heights if there is one, and else any in the censuses.
func (f *fitting) fitHeights(ctx context.Context) error {
	tables := f.tables()
	if f.Heights != nil {
		tables = []*files.StemMap{f.Heights}
	}
	counts, err := f.fitCurve(ctx, heightParameters, tables, func(m *files.StemMap) []float64 { return m.Height }, (*rules).Height)
	if counts == nil {
		f.Notes = append(f.Notes, "heights are not fitted, for lack of measurements: --heights names a table of them")
	}
	for s, count := range counts {
		t := &f.config.Species[s].Traits
		f.Species[s].Heights, t.BaseHeight = count, min(t.BaseHeight, t.MaxHeight)
	}
	return err
}

func (f *fitting) fitCrowns(ctx context.Context) error {
	_, err := f.fitCurve(ctx, crownParameters, f.tables(), func(m *files.StemMap) []float64 { return m.CrownRadius }, (*rules).CrownRadius)
	return err
}

func (f *fitting) tables() (tables []*files.StemMap) {
	for _, c := range f.censuses() {
		tables = append(tables, c.StemMap)
	}
	return tables
}

// fitCurve fits a size to the diameter, with errors in proportion. It counts each species' measurements, or returns nil if there are too few.
func (f *fitting) fitCurve(ctx context.Context, parameters []parameter, tables []*files.StemMap, column func(*files.StemMap) []float64, curve func(*rules, float32) float32) (counts []int, err error) {
	const fewest, usualVariance, leastVariance = 10, 0.04, 1e-4
	var diameters []float32
	m := f.newModel(normal, parameters, func(r *rules) func(int) float64 {
		return func(i int) float64 { return math.Log(float64(curve(r, diameters[i]))) }
	})
	indices := map[string]int{}
	for _, table := range tables {
		for row, size := range column(table) {
			if !(size > 0 && table.DBH[row] > 0 && table.Standing(row)) {
				continue
			}
			code := table.SpeciesOf(row)
			if _, known := indices[code]; !known {
				indices[code] = f.speciesOf(code)
			}
			m.data[indices[code]] = append(m.data[indices[code]], datum{subject: len(diameters), observed: math.Log(size), variance: usualVariance, quadrat: row})
			diameters = append(diameters, float32(table.DBH[row]))
		}
	}
	if len(diameters) < fewest {
		return nil, nil
	}
	e, squares := newEstimate(m), 0.
	if err := e.optimise(ctx); err != nil {
		return nil, err
	}
	e.eachDatum(func(_ int, d *datum, predicted float64) {
		squares += (d.observed - predicted) * (d.observed - predicted)
	})
	e.eachDatum(func(_ int, d *datum, _ float64) { d.variance = max(squares/float64(len(diameters)), leastVariance) })
	if err := e.settle(ctx); err != nil {
		return nil, err
	}
	f.adopt(e)
	for _, data := range m.data {
		counts = append(counts, len(data))
	}
	return counts, nil
}
