package host

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/models"
)

var library Library

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, errs ...error) {
	if t.Helper(); errors.Join(errs...) != nil {
		t.Fatal(errors.Join(errs...))
	}
}

func refused(t *testing.T, err error, cause string) {
	if t.Helper(); err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want an error with %q", err, cause)
	}
}

// session is for a test that is the handle's only user.
func session(t *testing.T, handle Handle) (s *Session) {
	t.Cleanup(func() { _ = library.Close(handle) })
	check(t, library.Use(handle, func(found *Session) error { s = found; return nil }))
	return s
}

func open(t *testing.T, scenario string, options ...string) *Session {
	return session(t, must(library.Open(t.Context(), scenario, strings.Join(options, "\n"), nil)))
}

func read[V any](s *Session, table, column string, kind Type) []V {
	values := make([]V, must(s.Describe(table)).Rows)
	return must(values, s.Read(table, len(values), Column{Name: column, Type: kind, Values: values}))
}

func idsOf(ids ...uint64) Table {
	return Table{Rows: len(ids), Columns: []Column{{Name: "id", Type: Uint64, Values: ids}}}
}

// csvOf spells a table as the commands do.
func csvOf(s *Session, name string) (lines []string) {
	table := must(s.Describe(name))
	lines = make([]string, table.Rows)
	for _, c := range table.Columns {
		switch c.Type {
		case Uint64:
			c.Values = read[uint64](s, name, c.Name, c.Type)
		case Double:
			c.Values = read[float64](s, name, c.Name, c.Type)
		case Float:
			c.Values = read[float32](s, name, c.Name, c.Type)
		default:
			c.Values = read[int32](s, name, c.Name, c.Type)
		}
		for row := range lines {
			lines[row] += "," + string(c.appendCell(nil, row))
		}
	}
	return lines
}

var smallScenarios = map[string]string{"grazing": "plants=400", "evolution": "plants=400", "zoi": "plants=50", "lsystem": "plants=20"}

func TestEveryModelIsAsInGoWhateverTheHostLooksAt(t *testing.T) {
	for name, setting := range smallScenarios {
		model := must(must(files.LoadScenario(name, setting)).Open(t.Context(), engine.Hardware{Threads: 1}))
		defer model.Close()
		s := open(t, name, setting, "--threads=3")
		check(t, s.Watch("plants"))
		for range 3 {
			check(t, model.Step(t.Context()), s.Step(t.Context(), 1))
			for _, table := range s.tableNames() {
				csvOf(s, table)
				for _, field := range s.fieldNames() {
					must(s.Raster(field))
				}
			}
		}
		if got, want := must(s.About("digest")), must(model.Engine().Digest()); got != want {
			t.Errorf("%s: the digest is %s, and in Go %s", name, got, want)
		}
		for _, listing := range must(model.Listings()) {
			cells := make([]models.Cell, len(listing.Columns))
			xs, last := read[float64](s, listing.Name, "x", Double), read[float64](s, listing.Name, listing.Columns[len(cells)-1].Name, Double)
			for i, id := range read[uint64](s, listing.Name, "id", Uint64) {
				row, cell := listing.Row(i, cells), &cells[len(cells)-1]
				if x, _ := listing.XY(row); id != row.ID.Uint64() || xs[i] != x || last[i] != float64(cell.Float)+float64(cell.Int) {
					t.Fatalf("%s: row %d of %s has %d, %g and %g, and its listing %v %v", name, i, listing.Name, id, xs[i], last[i], row, cells)
				}
			}
		}
	}
}

// A model that a change has left out of step with itself would differ from one that was loaded afresh.
func TestAChangedModelGoesOnAsALoadedOneDoes(t *testing.T) {
	for name, setting := range smallScenarios {
		s, path := open(t, name, setting), filepath.Join(t.TempDir(), "forêt.weald")
		check(t, s.Step(t.Context(), 2))
		ids := read[uint64](s, "plants", "id", Uint64)
		check(t, s.Remove(t.Context(), "plants", idsOf(ids[3:6]...)))
		if size := map[string]string{"grazing": "dbh_cm", "evolution": "dbh_cm", "zoi": "mass"}[name]; size != "" {
			rows := idsOf(ids[0], ids[len(ids)-1])
			rows.Columns = append(rows.Columns, Column{Name: size, Type: Double, Values: []float64{35, 2}}, Column{Name: "x", Type: Int, Values: []int32{1, 2}})
			check(t, s.Write(t.Context(), "plants", rows))
		}
		check(t, s.Save(t.Context(), path))
		loaded := session(t, must(library.Load(t.Context(), path, "")))
		for range 2 {
			if !slices.Equal(csvOf(s, "summary"), csvOf(loaded, "summary")) || must(s.About("digest")) != must(loaded.About("digest")) {
				t.Errorf("%s: %v differs from the loaded %v", name, csvOf(s, "summary"), csvOf(loaded, "summary"))
			}
			check(t, s.Step(t.Context(), 1), loaded.Step(t.Context(), 1))
		}
	}
}

func TestAStateKeepsAHostsFieldAndCanBranch(t *testing.T) {
	s, path := open(t, "woodland", "plants=400", "steps=1", "environment.moisture.value=0.5"), filepath.Join(t.TempDir(), "state")
	raster := must(s.Raster("moisture"))
	raster.Columns = 2
	refused(t, s.WriteField("moisture", engine.Raster{Columns: 2, Rows: 1}, []float64{0, 1}), "give their extent")
	refused(t, s.WriteField("moisture", raster, []float64{0, math.Inf(1)}), "+Inf")
	refused(t, s.WriteField("leaf_area", raster, []float64{0, 1}), "only read")
	check(t, s.WriteField("moisture", raster, []float64{0.25, math.NaN()}), s.Step(t.Context(), 2), s.Save(t.Context(), path), s.Step(t.Context(), 1))
	for options, same := range map[string]bool{"": true} {
		loaded, cells := session(t, must(library.Load(t.Context(), path, options))), make([]float64, 2)
		check(t, loaded.Step(t.Context(), 1), loaded.ReadField("moisture", cells))
		if must(loaded.About("digest")) == must(s.About("digest")) != same || cells[0] != 0.25 || !math.IsNaN(cells[1]) {
			t.Errorf("%q: the moisture is %v, and the digest should be the same: %v", options, cells, same)
		}
	}
}

func TestTheHostsOwnChangesAreNeitherBirthsNorDeaths(t *testing.T) {
	s := open(t, "woodland", "plants=400")
	_, err := s.Describe("plants.died")
	refused(t, err, "watch")
	check(t, s.Watch("plants"), s.Remove(t.Context(), "plants", idsOf(1)), s.Step(t.Context(), 1))
	alive := read[uint64](s, "plants", "id", Uint64)
	check(t, s.Remove(t.Context(), "plants", idsOf(alive[0])))
	born, died := read[uint64](s, "plants.born", "id", Uint64), read[uint64](s, "plants.died", "id", Uint64)
	if len(died) == 0 || 399+len(born)-len(died) != len(alive) || slices.Contains(died, 1) || slices.Contains(died, alive[0]) {
		t.Errorf("399 plants became %d, with %d born and these dead: %v", len(alive), len(born), died)
	}
	refused(t, s.Remove(t.Context(), "plants.died", idsOf(died[0])), "only be read")
}

func TestAnInterruptedCallLeavesWholeSteps(t *testing.T) {
	s := open(t, "woodland", "plants=100")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := s.Step(ctx, 5); !errors.Is(err, context.Canceled) || must(s.About("step")) != "0" {
		t.Errorf("got %v, at step %s", err, must(s.About("step")))
	}
}

func TestAPanicEndsOnlyItsOwnSession(t *testing.T) {
	handle, other := must(library.Open(t.Context(), "zoi", "plants=5", nil)), open(t, "zoi", "plants=5")
	step := func(s *Session) error { return s.Step(t.Context(), 1) }
	refused(t, library.Use(handle, func(*Session) error { panic("in the model") }), "in the model")
	refused(t, library.Use(handle, step), "in the model")
	check(t, step(other), library.Close(handle))
	refused(t, library.Use(handle, step), "closed")
}

func TestPlantsCanBeJoinedToTheirStemMap(t *testing.T) {
	numbers := func(name string, values ...float64) Column { return Column{Name: name, Type: Double, Values: values} }
	stems := &Table{Rows: 3, Columns: []Column{
		numbers("x", 1, 5, 9), numbers("y", 1, 5, 9), numbers("dbh_cm", 20, math.NaN(), 30), numbers("id", 71, 72, 73),
		{Name: "species", Type: Text, Values: []int32{0, 0, 0}, Labels: []string{"QURO"}},
	}}
	s, path := session(t, must(library.Open(t.Context(), "", "species_map.QURO=oak", stems))), filepath.Join(t.TempDir(), "saved")
	check(t, s.Save(t.Context(), path))
	for _, s := range []*Session{s, session(t, must(library.Load(t.Context(), path, "")))} {
		names := namesOf(must(s.Describe("stem_map")).Columns, func(c Column) string { return c.Name })
		if got := fmt.Sprint(names, csvOf(s, "stem_map"), read[float32](s, "plants", "dbh_cm", Float)); got != "[id map_id map_species] [,1,71,QURO ,2,73,QURO] [20 30]" {
			t.Error(got)
		}
	}
	refused(t, s.Remove(t.Context(), "stem_map", idsOf(1)), "can only be read")
}

func TestUnitsAreSpeltAsUDUNITSHasThem(t *testing.T) {
	got := fmt.Sprintf("%q", namesOf([]string{"plants", "stems_ha", "biomass_t_ha", "mean_elevation_m", "mean_mass"}, unitsIn))
	if got != `["1" "ha-1" "t ha-1" "m" "1"]` {
		t.Error(got)
	}
	got = fmt.Sprintf("%q", namesOf([]string{"", "°C", "g/m²", "m³ / ha / year", "1/d", "kg·m⁻²"}, standardUnits))
	if got != `["1" "degC" "g m-2" "m3 ha-1 year-1" "d-1" "kg m-2"]` {
		t.Error(got)
	}
}
