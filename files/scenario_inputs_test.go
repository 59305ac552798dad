package files_test

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/models/woodland"
)

const (
	speciesTable = "name,share,start_dbh,seedling_dbh,max_dbh,base_height,max_height,max_crown,opacity,growth,min_light,light_response," +
		"sensitivity,lifespan,stress_mortality,mature_dbh,fecundity,dispersal,germination,seed_survival," +
		"temperature_lower,temperature_optimum,temperature_upper,moisture_lower,moisture_optimum,moisture_upper,soil_lower,soil_optimum,soil_upper,notes\n" +
		"birch,4,11,0.5,50,1.37,24,4,0.5,3.6,0.08,1.2,0.8,100,0.3,10,20,30,0.7,0.6,-3,6,15,0.1,0.5,1,0,0.4,1.3,first\n" +
		"pine,3,15,0.5,80,1.37,31,5,0.6,2.6,0.07,1.5,0.8,250,0.2,15,8,18,0.7,0.4,-2,7,16,,,,NA,NA,NA,\n"
	climate  = "Year,temperature,rain\n2000,0.5,800\n2001,-1.25,900\n2002,2,700\n"
	onInputs = "steps = 2\nplants = 100\nspecies_table = 'species.csv'\nworld = {left = 500001, bottom = -20, width = 20, height = 20}\n" +
		"[environment.elevation]\nraster = 'hill.asc'\n[environment.temperature]\nvalue = 9\nseries = 'climate.csv'\nfirst_year = 2001\n"
)

// withInputs loads a scenario from a folder that is not the present one. Pairs of old and new text change its files.
func withInputs(t *testing.T, changes []string, settings ...string) (*files.Scenario, error) {
	folder := t.TempDir()
	for name, text := range map[string]string{"s.toml": onInputs, "species.csv": speciesTable, "climate.csv": climate, "hill.asc": smallGrid} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(strings.NewReplacer(changes...).Replace(text)), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return files.LoadScenario(filepath.Join(folder, "s.toml"), settings...)
}

func TestAScenarioReadsTheFilesBesideIt(t *testing.T) {
	s, err := withInputs(t, nil, "species.pine.max_growth=2")
	if err != nil {
		t.Fatal(err)
	}
	c := s.Settings.(*woodland.Config)
	birch := woodland.Species{Name: "birch", JABOWA: new(float32(3.6)), Niche: woodland.Default().Species[0].Niche, Traits: woodland.Traits{
		Share: 4, StartDBH: 11, SeedlingDBH: 0.5, MaxDBH: 50, BaseHeight: 1.37, MaxHeight: 24, MaxCrown: 4, Opacity: 0.5, MinLight: 0.08, LightResponse: 1.2,
		Sensitivity: 0.8, Lifespan: 100, StressMortality: 0.3, MatureDBH: 10, Fecundity: 20, Dispersal: 30, Germination: 0.7, SeedSurvival: 0.6,
	}}
	birch.Complete()
	if pine := c.Species[1]; len(c.Species) != 2 || !reflect.DeepEqual(c.Species[0], birch) || pine.Growth != 2 || pine.Moisture != nil || pine.Soil != nil {
		t.Errorf("the species are %+v", c.Species)
	}
	if e := c.Environment; !slices.Equal(e.Temperature.Yearly, []float32{-1.25, 2}) || e.Elevation.Grid.Cells[0] != 4 || len(s.Inputs()) != 3 {
		t.Errorf("the environment is %+v, from %q", e, s.Inputs())
	}

	text, _ := s.TOML()
	if elsewhere, err := files.ParseScenario(filepath.Join(t.TempDir(), "saved.toml"), text); err != nil || !reflect.DeepEqual(elsewhere.Settings, s.Settings) {
		t.Errorf("saved elsewhere, it changes: %v\n%s", err, text)
	}
	if err := os.RemoveAll(filepath.Dir(s.Inputs()[0])); err != nil {
		t.Fatal(err)
	}
	if _, err := files.ParseSavedScenario(text); err != nil {
		t.Errorf("a checkpoint needs the files: %v", err)
	}
}

func TestATableOfSpeciesMayHaveARowOfUnits(t *testing.T) {
	s, err := withInputs(t, []string{"notes\n", "notes\n,-,cm,cm,cm,m\n"})
	if err != nil || !slices.Equal(s.Settings.(*woodland.Config).SpeciesNames(), []string{"birch", "pine"}) {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestATableOfSpeciesMayLeaveTraitsOut(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("species.csv", []byte("name,max_height,fecundity\nash,35,\nholly,8,0\nelm,,\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	s, err := files.LoadScenario("woodland", "species_table=species.csv")
	if err != nil {
		t.Fatal(err)
	}
	species := s.Settings.(*woodland.Config).Species
	ash, holly, elm := species[0], species[1], species[2]
	if ash.MaxHeight != 35 || ash.Fecundity == 0 || holly.Fecundity != 0 || holly.MaxDBH > ash.MaxDBH/3 || elm.Height(30) < 18 || elm.Height(30) > 25 {
		t.Errorf("the species are %+v", species)
	}
}

func TestATableOfSpeciesCannotGiveACrownNoLeaves(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("species.csv", []byte("name,crown_lad,opacity\nash,,\nelm,0.4,0\nyew,0,\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	const want = "line 4: species.yew.crown_lad is 0, but a crown needs some leaves"
	if _, err := files.LoadScenario("woodland", "species_table=species.csv"); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v", err)
	}
}

func TestBadInputsNameTheCause(t *testing.T) {
	for want, changes := range map[string][]string{
		"line 6: environment.elevation.raster does not cover the world: it runs from (500000.5, -20) to (500030.5, 0)": {"width = 20", "width = 30"},

		"line 6: environment.elevation.raster cannot be read": {"hill.asc", "dale.asc"},
		"takes only one of value":                             {"value = 9", "value = 9\nraster = 'hill.asc'"},
		"needs both ends":                                     {"value = 9", "west = 9"},
		"series of 2 years, which does not reach year 3":      {"steps = 2", "steps = 3"},
		"runs from 2000 to 2002, but first_year is 1999":      {"first_year = 2001", "first_year = 1999"},
		"has a gap in 2002":                                   {"2002,", "2003,"},
		"line 3: temperature has no value":                    {"-1.25", "NA"},
		"say which to read":                                   {"Year,temperature", "Year,warmth"},
		`unknown column "soil_uper"`:                          {"soil_upper", "soil_uper"},
		`a number in the unknown column "source"`:             {"name,share", "name,source"},
		`line 3: growth is "fast"`:                            {"2.6", "fast"},
		"line 2: species.birch.opacity is 5":                  {"4,0.5,3.6", "4,5,3.6"},
		"line 3: it needs all of moisture_lower":              {",,,,", ",,1,,"},
		"line 2: species.birch.temperature is [-3 16 15]":     {"-3,6", "-3,16"},
		"takes the place of [[species]]":                      {"first_year = 2001", "[[species]]"},
		"has no cell of 0":                                    {"[environment.elevation]", "[environment.barrier]"},
		"line 13: events.2.year is 0":                         {"first_year = 2001", "[[events]]\nkind='clear'\nyear=1\n[[events]]\nkind='clear'"},
		`evolution "growth" lacks variation`:                  {"first_year = 2001", "[[evolution]]\ntrait='growth'"},
	} {
		if _, err := withInputs(t, changes); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSettingsReachIntoListsAndClearKeys(t *testing.T) {
	s, err := files.LoadScenario("warming", "environment.elevation.west=", "environment.elevation.east=", "environment.elevation.value=0",
		"species.oak.temperature=[1, 2, 3]", "events=[{kind='warm', year=3, degrees=1}]", "events.1.degrees=0")
	if err != nil {
		t.Fatal(err)
	}
	want := woodland.Warming()
	want.Environment.Elevation, want.Species[2].Temperature = woodland.Layer{Value: new(float32(0))}, woodland.Tolerance{1, 2, 3}
	want.Events = []woodland.Event{{Kind: woodland.Warm, Year: 3, Degrees: new(float32(0))}}
	if !reflect.DeepEqual(s.Settings, &want) {
		t.Errorf("got %+v", s.Settings)
	}
}

func TestATableOfSpeciesUndoesNoSetting(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("species.csv", []byte(speciesTable), 0o666); err != nil {
		t.Fatal(err)
	}
	s, err := files.LoadScenario("woodland", "species_table=absent.csv", "species.pine.max_growth=2", "species_table=species.csv")
	if err != nil || s.Value("species.pine.max_growth") != 2.0 || s.Value("species.oak.max_growth") != nil {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestALoaderReadsARasterOnceUntilItChanges(t *testing.T) {
	t.Chdir(t.TempDir())
	var loader files.ScenarioLoader
	cells := func() []float32 {
		s, err := loader.Load("five-trees", "environment.soil.raster=soil.asc")
		if err != nil {
			t.Fatal(err)
		}
		return s.Settings.(*woodland.Config).Environment.Soil.Grid.Cells
	}
	for text, want := range map[string]float32{"0.5": 0.5, "0.25": 0.25} {
		if err := os.WriteFile("soil.asc", []byte("ncols 1 nrows 1 xllcenter 0 yllcenter 0 cellsize 150 "+text), 0o666); err != nil {
			t.Fatal(err)
		}
		if first, second := cells(), cells(); first[0] != want || &first[0] != &second[0] {
			t.Errorf("it reads %g at %[1]p, and then %g at %[2]p, want one reading of %g", first, second, want)
		}
	}
}

func TestCodesForMissingValuesDoNotPassInSilence(t *testing.T) {
	if _, err := withInputs(t, []string{"2002,2,", "2002,-999,"}); err == nil || !strings.Contains(err.Error(), "line 4: temperature is -999, which") {
		t.Errorf("got %v", err)
	}
	s, err := withInputs(t, []string{smallGrid, "ncols 2 nrows 1 xllcorner 500001 yllcorner -20 cellsize 20 -32768 300"})
	if err != nil || !strings.Contains(strings.Join(s.Doubts(), ""), "has cells of -32768 m") {
		t.Errorf("got %+v, %v", s, err)
	}
}
