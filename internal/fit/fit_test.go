package fit

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/internal/census"
	"github.com/weald-sim/weald/models"
	"github.com/weald-sim/weald/models/woodland"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// truth has three common species and a rare one, whose values lie well away from those that a fit starts from.
func truth(side float64, seed uint64) woodland.Config {
	c := woodland.Default()
	c.Seed, c.Plants, c.Species, c.World = seed, int(0.12*side*side), nil, woodland.World{Width: side, Height: side, Torus: true}
	c.Light.SmallestShade = 0.03
	n := &c.Competition
	n.Radius, n.Alpha, n.Beta, n.Gamma, n.OtherSpecies, n.StressVigour = 12, 1.9, 0.7, -0.5, 0.5, 0.15
	for i, share := range []float32{30, 30, 30, 0.3} {
		s, k := woodland.Species{Name: string(rune('a' + i))}, float32(i%3)
		suppose(&s, 50)
		s.Share, s.StartDBH, s.SeedlingDBH, s.MaxDBH = share, 12, 1, 150
		s.Growth, s.GrowthDBH, s.GrowthBreadth = 0.5+0.4*k, 30-8*k, 1.6
		s.MinLight, s.LightResponse, s.Sensitivity = 0.01*k, 6-2*k, 0.1+0.03*k
		s.Mortality, s.SmallMortality, s.SmallDBH, s.StressMortality = 0.01+0.005*k, 0.05, 4, 0.15
		s.Fecundity, s.Dispersal = 3+2*k, 5+10*k
		c.Species = append(c.Species, s)
	}
	return c
}

// simulate takes censuses five years apart, with an error of a millimetre in each diameter.
func simulate(t *testing.T, c woodland.Config, count int) []*census.Interval {
	t.Helper()
	w, tape := must(woodland.New(t.Context(), c, engine.Hardware{})), rand.New(rand.NewPCG(c.Seed, 0))
	defer w.Close()
	var censuses []*files.Census
	for len(censuses) < count {
		for range 5 {
			if err := w.Step(t.Context()); err != nil {
				t.Fatal(err)
			}
		}
		var text strings.Builder
		text.WriteString("stemID,sp,x,y,dbh_cm,year\n")
		for _, p := range must(w.Plants.Rows()) {
			x, y := w.World.XY(p.Pos)
			fmt.Fprintf(&text, "%s,%s,%.2f,%.2f,%.2f,%d\n", models.FormatID(p.ID), c.Species[p.Species].Name, x, y, max(float64(p.DBH)+0.1*tape.NormFloat64(), 1), 2000+w.World.Steps())
		}
		stems := must(files.ReadStemMap(strings.NewReader(text.String()), "simulated", files.StemOptions{Want: files.StandRoles}))
		censuses = append(censuses, must(stems.Census(files.CensusOptions{})))
	}
	return must(census.Follow(censuses, census.Options{}))
}

// fitTo tells the fit the world and each species' form, but none of the values that it is to find.
func fitTo(t *testing.T, c woodland.Config, intervals []*census.Interval, hardware engine.Hardware) *Result {
	t.Helper()
	scenario := must(files.LoadScenario(files.DefaultScenario, "plants=0"))
	base := scenario.Settings.(*woodland.Config)
	base.World, base.Species, base.Competition.Radius = c.World, nil, 5
	for _, s := range c.Species {
		blank := woodland.Species{Name: s.Name}
		suppose(&blank, 50)
		blank.SeedlingDBH, blank.MaxDBH = s.SeedlingDBH, s.MaxDBH
		base.Species = append(base.Species, blank)
	}
	return must(Fit(t.Context(), Options{Intervals: intervals, Scenario: scenario, Held: []string{"light.memory"}, Hardware: hardware}))
}

func TestKnownValuesAreRecovered(t *testing.T) {
	c := truth(250, 1)
	result := fitTo(t, c, simulate(t, c, 2), engine.Hardware{})
	var values, covered int
	check := func(species int, v Value) {
		want := reflect.ValueOf(*rulesOf(&c, species)).FieldByIndex(fieldsOfRules[strings.TrimPrefix(v.Key, sharedPrefix)]).Float()
		if values++; v.Low <= want && want <= v.High {
			covered++
		} else {
			t.Logf("%s has %v, which misses %.3g", c.Species[species].Name, v, want)
		}
		isClear := strings.Contains("max_growth competition.alpha", v.Key) && c.Species[species].Share > 1
		if isClear && (math.Abs(v.Estimate/want-1) > 0.2 || v.High > 2*v.Low) {
			t.Errorf("%s has %v, want %.3g", c.Species[species].Name, v, want)
		}
	}
	for _, v := range result.Competition {
		check(0, v)
	}
	for _, s := range result.Species[:len(c.Species)] {
		for _, v := range s.Values {
			check(c.SpeciesIndex(s.Name), v)
		}
	}
	if t.Logf("%d of %d intervals cover the truth", covered, values); 100*covered < 90*values {
		t.Error("that is too few")
	}
	if radius := result.Scenario.Settings.(*woodland.Config).Competition.Radius; radius != c.Competition.Radius {
		t.Errorf("the radius is %v", radius)
	}
	if h := result.HeldOut[0]; h.RMSE > 0.8*h.Null {
		t.Error(h.Verdict())
	}
}

func TestHardwareChangesNoFit(t *testing.T) {
	c := truth(50, 2)
	intervals := simulate(t, c, 3)
	var first strings.Builder
	if err := fitTo(t, c, intervals, engine.Hardware{Threads: 3}).writeJSON(&first); err != nil {
		t.Fatal(err)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var second strings.Builder
	if err := fitTo(t, c, intervals, engine.Hardware{Threads: 1}).writeJSON(&second); err != nil || first.String() != second.String() {
		t.Errorf("the fits differ, or %v", err)
	}
}
