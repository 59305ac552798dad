package files_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/models/woodland"
)

func scenarioText(t testing.TB, name string) (*files.Scenario, string) {
	scenario, err := files.LoadScenario(name)
	if err != nil {
		t.Fatal(err)
	}
	text, err := scenario.TOML()
	if err != nil {
		t.Fatal(err)
	}
	return scenario, string(text)
}

func TestScenariosSurviveBeingSaved(t *testing.T) {
	for _, name := range files.ScenarioNames() {
		want, text := scenarioText(t, name)
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		for how, saved := range map[string]string{"plain": text, "Notepad": "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), "UTF-16": wide} {
			path := filepath.Join(t.TempDir(), "saved.toml")
			if err := os.WriteFile(path, []byte(saved), 0o666); err != nil {
				t.Fatal(err)
			}
			if got, err := files.LoadScenario(path); err != nil || !sameSettings(got, want) {
				t.Errorf("%s, %s: got %+v, %v", name, how, got, err)
			}
		}
	}
}

func TestAScenarioChangesOnlyWhatItNames(t *testing.T) {
	want, _ := scenarioText(t, files.DefaultScenario)
	c := want.Settings.(*woodland.Config)
	c.Plants, c.Light.Memory, c.World, c.Start = 1_000_000, 2, woodland.World{}, "bare"
	c.Species[c.SpeciesIndex("oak")].Growth, c.SpeciesMap["Q. robur"] = 0.5, "oak"
	got, err := files.ParseScenario("s", []byte("plants = -1\n[light]\nmemory = 2"),
		"plants=1e6", "world.torus = false", "start='bare'", "species.Oak.max_growth=0.5", "species_map.Q. robur=oak")
	if err != nil || !sameSettings(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestASettingWithoutAValueRemovesItsKey(t *testing.T) {
	want, _ := scenarioText(t, files.DefaultScenario)
	got, err := files.ParseScenario("s", []byte("species_map.A = 'oak'\ngrazers.palatability.oak = 0\nenvironment.temperature = {value = 8, trend = 1}"),
		"species_map.A=", "grazers.palatability.oak=", "environment.temperature.value=", "environment.temperature.trend=")
	if err != nil || !sameSettings(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestBadScenariosNameTheCauseAndTheLine(t *testing.T) {
	_, whole := scenarioText(t, files.DefaultScenario)
	oak := "[[species]]\n" + whole[strings.Index(whole, "name = 'oak'"):strings.Index(whole, "[[species]]\nname = 'maple'")]
	var manyKeys strings.Builder
	for i := range 50_000 {
		fmt.Fprintf(&manyKeys, "species_map.%d = 'oak'\n", i)
	}
	for text, want := range map[string]string{
		"\n\nplnts = 3":                                      `line 3: unknown key "plnts"; the keys here are model,`,
		"[world]\nwidht = 3":                                 `line 2: unknown key "widht"; the keys here are width,`,
		"[world]\n\nwidth = -5":                              "line 3: world.width is -5",
		"[world]\nwidth = 50":                                "line 1: world.height is 0",
		"seed = 1\nworld = {left = inf}":                     "line 2: world.left is +Inf",
		"light.memory = nan":                                 "line 1: light.memory is NaN",
		"plants = 'many'":                                    "line 1: plants must be a whole number",
		"density = 0,5":                                      `in "density = 0,5"`,
		"steps = 1\nsteps = 2":                               "line 2: steps is given twice",
		"steps = 1\nSteps = 2":                               "line 2: steps is given twice",
		"model = 'meadow'":                                   `line 1: model is "meadow"`,
		"[output]\nformat = 'xls'":                           `line 2: output.format is "xls"`,
		"[species_map]\nA = 'elm'":                           `line 2: species_map.A is "elm"`,
		"plants = 20_000\nworld = {width = 10, height = 10}": "more than the limit of 100 a square metre",
		"plants = 2_000_000\ndensity = 1e-6":                 "line 2: density is 1e-06, at which 2000000 plants need a side of 1414214 m",
		" \n":                                                "it is empty",
		manyKeys.String():                                    "at most 40000 keys",
		oak + "opacity = 0.5":                                "species.oak.opacity is another way to give crown_lad",
		"species = []":                                       "line 1: species has 0 entries",
		oak + oak:                                            "line 39: species.oak.name is given to two species",
		oak + "[[species]]\nname = 'elm'":                    `line 38: species "elm" lacks share, start_dbh`,
		strings.Replace(oak, "crown_ratio = 0.55", "crown_ratio = 7", 1): "line 15: species.oak.crown_ratio is 7, but must be from 0 to 1",
	} {
		if _, err := files.ParseScenario("s.toml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestBadSettingsNameTheCause(t *testing.T) {
	for setting, want := range map[string]string{
		"plants":            "write key=value",
		"plants=1.5":        "plants must be a whole number",
		"plants=-1":         "plants is -1",
		"seed=-1":           "seed must be a whole number from 0",
		"min_dbh=1e99":      "min_dbh is +Inf",
		"world.torus=maybe": "must be true or false",
		"world=1":           "must be a table",
		"plants.many=1":     `unknown key "many"`,
		"evolution=[{trait='growth', variation=0.1, mutation=0.1}]": `evolution "growth" lacks heritability, cost`,
		"min_dbh=":                "must be a number",
		"species.oak.crown_lad=0": "a crown needs some leaves",
		"species.oak=1":           "name one of the species and its key",
		"species.elm.growth=1":    `"elm" is none of the scenario's species`,
	} {
		// The file's line is not to blame.
		if _, err := files.ParseScenario("s.toml", []byte("plants = 5"), setting); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "line 1") {
			t.Errorf("%s: got %v, want %q", setting, err, want)
		}
	}
}

func FuzzScenario(f *testing.F) {
	_, text := scenarioText(f, "five-trees")
	f.Add(text, "species.oak.name=x")
	f.Add("world = {width = -1}\n[[species]]\nname = 'x'", "plants=1")
	f.Add("[species_map]\n'*' = 'oak'", "species_map.a=oak")
	f.Fuzz(func(t *testing.T, text, setting string) {
		want, err := files.ParseScenario("s", []byte(text), setting)
		if err != nil {
			return
		}
		saved, _ := want.TOML()
		if got, err := files.ParseScenario("saved", saved); err != nil || !sameSettings(got, want) {
			t.Errorf("saving changed it: %v\n%s", err, saved)
		}
	})
}

// sameSettings leaves out how two scenarios came by theirs.
func sameSettings(a, b *files.Scenario) bool {
	return reflect.DeepEqual([]any{a.Model, a.Steps, a.Settings, a.Output}, []any{b.Model, b.Steps, b.Settings, b.Output})
}
