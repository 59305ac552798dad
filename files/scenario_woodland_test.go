package files_test

import (
	"strings"
	"testing"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/models/woodland"
)

// changed loads a built-in scenario, or one with that text, with the settings that follow it after semicolons.
func changed(t *testing.T, description string) *files.Scenario {
	t.Helper()
	parts := strings.Split(description, "; ")
	s, err := files.LoadScenario(parts[0], parts[1:]...)
	if strings.Contains(parts[0], "=") {
		s, err = files.ParseScenario("s.toml", []byte(parts[0]), parts[1:]...)
	}
	if err != nil {
		t.Fatalf("%q: %v", description, err)
	}
	return s
}

func TestDensityFillsAWorldUnlessPlantsAreGiven(t *testing.T) {
	const plot = "world = {width = 60, height = 50}"
	for description, want := range map[string]int{
		plot:                           1500,
		plot + "\ndensity = 0.29":      870,
		plot + "; plants=7":            7,
		plot + "; density=2; plants=7": 7,
		"plants = 7\n" + plot:          7,
		"plants = 7\n" + plot + "; world.width=100": 7,
		"plants = 7\n" + plot + "; density=2":       6000,
		"woodland; world.width=60; world.height=50": 1500,
		"woodland; density=2":                       300_000,
		"five-trees; world.width=200":               147,
		"warming; density=0.1":                      36_000,
	} {
		if got := changed(t, description).Settings.Rows(); got != want {
			t.Errorf("%q starts with %d plants, want %d", description, got, want)
		}
	}
}

func TestAWorldWithPlacesIsClosedUnlessATorusIsAskedFor(t *testing.T) {
	const barrier, slope = "environment.barrier.places = [{x = 9, y = 9, radius = 5}]", "environment.soil = {west = 0.2, east = 0.7}"
	written := string(must(changed(t, "woodland").TOML()))
	for description, want := range map[string]bool{
		"plants = 500":                        true,
		barrier:                               false,
		slope:                                 false,
		slope + "; environment.soil.west=0.7": false,
		barrier + "; environment.barrier.places=":                      false,
		"environment.soil = {west = 0.5, east = 0.5}":                  true,
		barrier + "\nworld.torus = true":                               true,
		barrier + "\n[World]\nTorus = true":                            true,
		slope + "; world.torus=true":                                   true,
		"woodland; environment.soil.south=0; environment.soil.north=1": false,
	} {
		s := changed(t, description)
		again := must(files.ParseSavedScenario(must(s.TOML())))
		if got, saved := s.Settings.(*woodland.Config).World.Torus, again.Settings.(*woodland.Config).World.Torus; got != want || saved != want {
			t.Errorf("%q: torus is %t, and once saved %t", description, got, saved)
		}
	}
	edited := strings.Replace(written, "[environment.soil]", "[environment.soil]\nwest = 0\neast = 1", 1)
	if must(files.ParseScenario("mine.toml", []byte(edited))).Settings.(*woodland.Config).World.Torus {
		t.Error("a file that weald init wrote asks for a torus")
	}
}

func TestDoubtsNameSettingsThatDoNothing(t *testing.T) {
	doubts := map[string]string{
		"warming; density=2; plants=50":                                  "density has no effect",
		"invasion; events.2.year=2040":                                   "events.2 is for year 2040, but the run counts its years from 1 to 200",
		"invasion; events.1.plants=0":                                    "events.1 introduces no plants",
		"woodland; events=[{kind='clear', year=1, radius=5}]":            "events.1 is a circle about (0, 0)",
		"barrier; environment.barrier.places=[{radius=5}]":               "places.1 is a circle about (0, 0)",
		"woodland; grazers.palatability.oak=0.5":                         "grazers.density is 0",
		"five-trees; grazers.density=0.1":                                "which on 2.25 ha is no grazer",
		"woodland; environment.station_elevation=300":                    "no effect without an elevation",
		"woodland; environment.elevation.value=300":                      "environment.elevation limits no growth",
		"woodland; environment.moisture.value=35":                        "environment.moisture starts between 35 and 35",
		"warming; environment.temperature.value=286":                     "environment.temperature starts between 270.4 and 286,",
		"woodland; species_map.FASY=beech":                               "species_map has no effect",
		"warming; environment.temperature.yearly=[8.5]; steps=1":         "a series that starts at 8.5 °C",
		"barrier; world.torus=true":                                      "seed and animals cross the edges",
		"woodland; environment.temperature.yearly=[0.3]; steps=1":        "if those are anomalies",
		"warming; environment.elevation.west=300":                        "the lowest ground is 2.0 °C cooler",
		"woodland; environment.soil.west=0.2; environment.soil.east=0.7": "give a control world.torus=false",

		"warming; environment.temperature.yearly=[1.5]; steps=1": "",
		"warming; density=2":                          "",
		"warming; environment.temperature.value=25":   "", // the top is cool enough
		"grazing; grazers.density=0":                  "",
		"warming; environment.temperature.trend=0.04": "",
		"woodland; species_map.FASY=beech; plants=0":  "",
	}
	for _, name := range files.ScenarioNames() {
		doubts[name] = ""
	}
	for description, want := range doubts {
		got := changed(t, description).Doubts()
		if len(got) != min(len(want), 1) || !strings.Contains(strings.Join(got, ""), want) {
			t.Errorf("%q: got %q, want %q", description, got, want)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
