package woodland

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/models"
)

func TestAWrittenDiameterBringsItsCrownAndTheCensusAlong(t *testing.T) {
	w := start(t, sized(500), onCPU)
	table, before := w.Tables()[0], must(w.Plants.Rows())
	ids := []kernels.ID{before[7].ID, before[2].ID}
	if err := table.Update(t.Context(), ids, models.Values{"dbh_cm": {31, 42}, "species": {0, 1}}); err != nil {
		t.Fatal(err)
	}
	for i, p := range must(w.Plants.Rows()) {
		if (p != before[i]) != (i == 2 || i == 7) {
			t.Fatalf("%+v became %+v", before[i], p)
		}
	}
	must(table.Add(t.Context(), 2, models.Values{"x": {1, 2}, "y": {1, 2}, "dbh_cm": {31, 42}, "species": {0, 1}, "age": {9, math.NaN()}}))
	after, basalArea := must(w.Plants.Rows()), 0.0
	added := after[len(before):]
	if after[7].Crown != added[0].Crown || after[2].Crown != added[1].Crown || added[0].Age != 9 || added[1].Age < 1 {
		t.Errorf("written %+v and %+v, but added %+v", after[7], after[2], added)
	}
	for _, p := range after {
		if p.DBH >= w.config.MinDBH {
			basalArea += math.Pi * math.Pow(float64(p.DBH)/200, 2) / w.Hectares()
		}
	}
	if all, _ := w.Census(); math.Abs(all.BasalAreaPerHectare/basalArea-1) > 1e-4 {
		t.Errorf("the census has %g m²/ha, and the plants %g", all.BasalAreaPerHectare, basalArea)
	}
}

func TestWrongValuesChangeNothing(t *testing.T) {
	w := start(t, sized(100), onCPU)
	table, digest := w.Tables()[0], must(w.World.Digest())
	ids := []kernels.ID{kernels.NewID(1), kernels.NewID(2)}
	for cause, values := range map[string]models.Values{
		"id 2: its dbh is -1 cm":   {"dbh_cm": {5, -1}},
		"dbh_cm is missing":        {"dbh_cm": {5, math.NaN()}},
		"whole number":             {"age": {5, 1.5}},
		"its species is 99":        {"species": {0, 99}},
		"works out height_m":       {"height_m": {5, 5}},
		"no column \"girth\"":      {"girth": {5, 5}},
		"has 1 values for 2 rows":  {"dbh_cm": {5}},
		"is outside the world":     {"x": {1, math.NaN()}},
		"but must be from -3.4028": {"dbh_cm": {5, 1e300}},
	} {
		if err := table.Update(t.Context(), ids, values); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%v gave %v, want %q", values, err, cause)
		}
	}
	if _, err := table.Add(t.Context(), 1, models.Values{"x": {1}, "y": {1}, "dbh_cm": {5}}); err == nil || !strings.Contains(err.Error(), "no column species") {
		t.Errorf("a plant without a species gave %v", err)
	}
	if must(w.World.Digest()) != digest {
		t.Error("the woodland has changed")
	}
}

func TestTheCanopyFollowsTheRasterOfAHostsMoisture(t *testing.T) {
	config := sized(500)
	config.Environment.Moisture.Value = new(float32(0.5))
	w := start(t, config, onCPU)
	field := func(name string) models.Field {
		fields := models.FieldsOf(t.Context(), w)
		return fields[slices.IndexFunc(fields, func(f models.Field) bool { return f.Name == name })]
	}
	grid := &models.Grid{Raster: engine.Raster{Extent: w.config.extent(), Columns: 3, Rows: 2}, Cells: []float32{0, 0.1, 0.2, 0.3, 0.4, 0.5}}
	if err := field("moisture").Set(grid); err != nil {
		t.Fatal(err)
	}
	if got, want := must(field("leaf_area").Values()), must(w.Canopy(t.Context(), grid.Raster)); got.Raster != grid.Raster || !slices.Equal(got.Cells, want.LeafArea) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	grid.Width /= 2
	if err := field("moisture").Set(grid); err == nil || !slices.Equal(must(w.Moisture.Cells()), grid.Cells) {
		t.Errorf("half the world's moisture gave %v", err)
	}
}
