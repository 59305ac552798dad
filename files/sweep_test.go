package files

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func loadSweep(t *testing.T, text string) (*Sweep, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "study.toml")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return LoadSweep(path)
}

func TestSweepKeepsTheFilesOrderHoweverKeysAreSpelt(t *testing.T) {
	got, err := loadSweep(t, "\ufeff"+strings.ReplaceAll(`Scenario = "woodland"
[set]
steps = 1e2
species_map = { FASY = 'beech', fasy = 'oak' }
[grid]
'world.torus' = [true, false]
density = [0.5, 1.0]
[grid.light]
list = [[1, 2], [{ a = 'x' }]]
[hypercube]
samples = 4
log.light.memory = [1, 1e1]
[control]
World.Torus = true
start = 'bare'
`, "\n", "\r\n"))
	want := &Sweep{
		Scenario: "woodland", Replicates: 1,
		Set:       []Setting{{"steps", "100"}, {"species_map.FASY", "beech"}, {"species_map.fasy", "oak"}},
		Grid:      []Factor{{"world.torus", []string{"true", "false"}}, {"density", []string{"0.5", "1"}}, {"light.list", []string{"[1, 2]", "[{a = 'x'}]"}}},
		Hypercube: Hypercube{Samples: 4, Seed: 1, Ranges: []Range{{"light.memory", 1, 10, true}}},
		Control:   []Setting{{"World.Torus", "true"}, {"start", "bare"}},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, %v\nwant %+v", got, err, want)
	}
	if keys := strings.Join(got.Varied(), " "); keys != "world.torus density light.list light.memory start" {
		t.Errorf("the varied keys are %s", keys)
	}
}

func TestSweepRefusals(t *testing.T) {
	if _, err := loadSweep(t, ""); err == nil || !strings.Contains(err.Error(), "scenario is missing") {
		t.Errorf("an empty file: %v", err)
	}
	if _, err := loadSweep(t, "set = {"+strings.Repeat("a = 1, ", mostKeys)+"}"); err == nil || !strings.Contains(err.Error(), "at most") {
		t.Errorf("an inline table with too many keys: %v", err)
	}
	for text, want := range map[string]string{
		"steps = 10":                     "line 2: unknown key \"steps\"",
		"replicates = 0":                 "line 2: replicates is 0",
		"replicates = 'ten'":             "line 2: replicates must be a whole number",
		"replicates = 2\nReplicates = 3": "line 3: replicates is given twice",
		"[grid]\nplants = 5":             "line 3: grid.plants must be a list",
		"[grid]\nplants = []":            "line 3: grid.plants must be a list",
		"[grid]\ndensity = [1, 1.0]":     "line 3: grid.density has 1 twice",
		"[grid]\ndensity = [0,1, 0,2]":   "a decimal mark is a point",
		"[grid]\nseed = [1, 2]":          "line 3: grid.seed cannot vary",
		"[grid]\n'a=b' = [1]":            "is no key",
		"[grid]\nplants = [1, 2":         "line 3",
		"[stem_map]\ndbh_unit = 'cm'":    "line 2: stem_map needs a file",
		"[hypercube]\nsamples = 5":       "line 2: hypercube has nothing to sample",

		"[set]\nplants = 1\n[grid]\nPlants = [2]":               "line 5: grid.Plants is also given under [set]",
		"[hypercube.uniform]\ndensity = [1, 2]":                 "hypercube.samples is 0",
		"[hypercube.uniform]\ndensity = [2, 1]":                 "line 3: hypercube.uniform.density must be a lower and a higher",
		"[hypercube.uniform]\ndensity = [1, 2, 3]":              "must be a lower and a higher",
		"[hypercube.uniform]\ndensity = [1, inf]":               "must be a lower and a higher",
		"[hypercube.log]\ndensity = [0, 1]":                     "since its logarithm is sampled",
		"[stem_map]\nfile = 'a.csv'\n[grid]\nplants = [1, 2]":   "plants cannot vary",
		"[stem_map]\nfile = 'a.csv'\n[control]\nstart = 'bare'": "start cannot vary",
	} {
		if _, err := loadSweep(t, "scenario = 'woodland'\n"+text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestScenarioValue(t *testing.T) {
	s, err := LoadScenario("woodland", "species.oak.max_growth=0.7", "density=2", "species_map.FASY=beech", "plants=9",
		"evolution=[{trait='growth', variation=0, mutation=0, heritability=0.3, cost=0}]")
	if err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]any{
		"species.OAK.max_growth": 0.7, "density": 2.0, "Plants": int64(9), "world.torus": true, "species_map.FASY": "beech",
		"species.elm.growth": nil, "plants.tall": nil, "species_map.QURO": nil, "environment.soil.value": nil,
		"evolution.growth.heritability": 0.3, "environment.soil.trend": 0.0,
	} {
		if got := s.Value(key); got != want {
			t.Errorf("%s is %#v, want %#v", key, got, want)
		}
	}
}
