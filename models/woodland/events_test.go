package woodland

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
)

// undergo returns a woodland's plants before an event, and those that are there after it.
func undergo(t *testing.T, c Config, e Event) (w *Woodland, before []Plant, after map[kernels.ID]Plant) {
	t.Helper()
	e.Year, after = 1, map[kernels.ID]Plant{}
	c.Events = []Event{e}
	w = start(t, c, onCPU)
	before = must(w.Plants.Rows())
	if err := w.undergoEvents(t.Context(), 1); err != nil {
		t.Fatal(err)
	}
	for _, p := range must(w.Plants.Rows()) {
		after[p.ID] = p
	}
	return w, before, after
}

func mappedWorld(torus bool) Config {
	c := sized(20_000)
	c.World = World{Left: 500_000, Bottom: 6_000_000, Width: 250, Height: 160, Torus: torus}
	return c
}

func TestClearingTakesJustWhatItNames(t *testing.T) {
	for _, torus := range []bool{false, true} {
		for name, c := range map[string]struct {
			Event
			takes func(p Plant, x, y float64) bool
		}{
			"everything": {Event{}, func(Plant, float64, float64) bool { return true }},
			"sizes": {
				Event{Species: "Oak", MinDBH: number(10), MaxDBH: number(30)},
				func(p Plant, _, _ float64) bool { return p.Species == 2 && p.DBH >= 10 && p.DBH <= 30 },
			},
			"no size": {Event{MaxDBH: number(0)}, func(Plant, float64, float64) bool { return false }},
			"a rectangle": {
				Event{Place: Place{Left: 499_000, Bottom: 6_000_020, Width: 1200, Height: 30}},
				func(_ Plant, x, y float64) bool { return x <= 200 && y >= 20 && y <= 50 },
			},
			"a circle": {
				Event{Place: Place{X: 500_010, Y: 6_000_080, Radius: 40}},
				func(_ Plant, x, y float64) bool {
					return math.Hypot(x-10, y-80) <= 40 || torus && math.Hypot(x-260, y-80) <= 40
				},
			},
		} {
			c.Kind = Clear
			w, before, after := undergo(t, mappedWorld(torus), c.Event)
			for _, p := range before {
				x, y := w.World.XY(p.Pos)
				if _, left := after[p.ID]; left == c.takes(p, x-500_000, y-6_000_000) {
					t.Fatalf("%s, torus %t: left is %t for %+v", name, torus, left, p)
				}
			}
		}
	}
}

func TestThinningTakesItsFraction(t *testing.T) {
	_, before, after := undergo(t, mappedWorld(true), Event{Kind: Thin, Fraction: number(0.3), MinDBH: number(0)})
	if left := float64(len(after)) / float64(len(before)); math.Abs(left-0.7) > 0.01 {
		t.Errorf("%.3f are left", left)
	}
}

func TestThinningAndStormsSpareTheUndergrowthUnlessTheyNameIt(t *testing.T) {
	for _, e := range []Event{{Kind: Thin, Fraction: number(1)}, {Kind: Storm, Gaps: number(20), GapRadius: 5}} {
		for species, takes := range map[string]func(Plant) bool{
			"":       func(p Plant) bool { return p.DBH >= 10 },
			"oak":    func(p Plant) bool { return p.DBH >= 10 && p.Species == 2 },
			"sorrel": func(p Plant) bool { return p.Species == 8 },
		} {
			e.Species = species
			_, before, after := undergo(t, mappedWorld(true), e)
			for _, p := range before {
				if _, left := after[p.ID]; !left && !takes(p) || left && takes(p) && e.Kind == Thin {
					t.Fatalf("%s of %q: left is %t for %+v", e.Kind, species, left, p)
				}
			}
			if len(after) == len(before) {
				t.Errorf("%s of %q takes nothing", e.Kind, species)
			}
		}
	}
}

func TestAStormFellsTreesInGaps(t *testing.T) {
	for _, torus := range []bool{false, true} {
		var trees, felled, pairs, felledPairs float64
		for seed := range uint64(12) {
			c := mappedWorld(torus)
			c.Seed, c.Plants = seed, 4000
			w, before, after := undergo(t, c, Event{Kind: Storm, Gaps: number(5), GapRadius: 10})
			gone := func(p Plant) bool { return after[p.ID] != p }
			for _, p := range before {
				if p.DBH >= c.MinDBH {
					trees++
				}
				if !gone(p) {
					continue
				}
				if felled++; p.DBH < c.MinDBH {
					t.Fatalf("it fells %+v", p)
				}
				for _, q := range before {
					if q != p && q.DBH >= c.MinDBH && w.World.Space().Between(p.Pos, q.Pos).Length() < 3 {
						if pairs++; gone(q) {
							felledPairs++
						}
					}
				}
			}
		}
		// Discs that fall at random cover this much.
		if want := 1 - math.Exp(-5*math.Pi*100/1e4); !near(felled/trees, want, 0.15) || felledPairs/pairs < 0.8 {
			t.Errorf("torus %t: it fells %.3f of the trees, want %.3f, and %.2f of their close neighbours", torus, felled/trees, want, felledPairs/pairs)
		}
	}
}

func TestAStormFromASizeOf0TakesEveryPlantInItsGaps(t *testing.T) {
	_, before, after := undergo(t, mappedWorld(true), Event{Kind: Storm, Gaps: number(20), GapRadius: 5, MinDBH: number(0)})
	if felled, want := 1-float64(len(after))/float64(len(before)), 1-math.Exp(-20*math.Pi*25/1e4); !near(felled, want, 0.3) {
		t.Errorf("it fells %.3f of the plants, want %.3f", felled, want)
	}
}

func TestIntroducingNoPlantsChangesNothing(t *testing.T) {
	control := sized(500)
	control.Events = []Event{{Kind: Introduce, Year: 1, Species: "oak"}}
	if must(runTo(t, start(t, control, onCPU), 3).World.Digest()) != must(runTo(t, start(t, sized(500), onCPU), 3).World.Digest()) {
		t.Error("the woodlands differ")
	}
}

func TestIntroducedPlantsFillTheirPlace(t *testing.T) {
	c := mappedWorld(false)
	c.Evolution = Evolution().Evolution
	w, before, after := undergo(t, c, Event{Kind: Introduce, Species: "oak", Plants: 2000, DBH: 12, Place: Place{X: 500_100, Y: 6_000_080, Radius: 30}})
	for _, p := range before {
		if after[p.ID] != p {
			t.Fatalf("%+v became %+v", p, after[p.ID])
		}
		delete(after, p.ID)
	}
	var inner, variance float64
	for _, p := range after {
		x, y := w.World.XY(p.Pos)
		distance := math.Hypot(x-500_100, y-6_000_080)
		if p.Species != 2 || p.DBH != 12 || p.Crown <= 0 || p.Age <= 0 || distance > 30.001 {
			t.Fatalf("it sets out %+v", p)
		}
		if variance += float64(p.Genes[0]*p.Genes[0]) / 2000; distance < 15 {
			inner++
		}
	}
	if len(after) != 2000 || !near(inner, 500, 0.15) || !near(math.Sqrt(variance), 0.1, 0.1) {
		t.Errorf("%d arrive, %g of them in the inner quarter, with genes that vary by %g", len(after), inner, math.Sqrt(variance))
	}
}

func TestAnEventRepeats(t *testing.T) {
	e, want := Event{Year: 3, Every: 4, Until: 11}, []int{0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 3}
	for year, want := range want {
		if got := e.timesBy(year); got != want {
			t.Errorf("by year %d it has happened %d times, want %d", year, got, want)
		}
	}
}

func TestAScheduledEventIsOneOfTheScenario(t *testing.T) {
	c := sized(2000)
	c.Environment.Temperature.FromOptimum = true
	live := runTo(t, start(t, c, onCPU), 3)
	if err := live.Schedule(Event{Kind: Clear, Year: 3}); err == nil {
		t.Error("an event can be scheduled for the past")
	}
	c.Events = []Event{{Kind: Warm, Year: 4, Degrees: number(3)}, {Kind: Introduce, Year: 5, Species: "birch", Plants: 9}, {Kind: Storm, Year: 5, Gaps: number(5), GapRadius: 8}}
	for _, e := range c.Events {
		if err := live.Schedule(e); err != nil {
			t.Fatal(err)
		}
	}
	digest := func(w *Woodland) string { return must(runTo(t, w, 8).World.Digest()) }
	if got, want := digest(live), digest(start(t, c, onCPU)); got != want || got == digest(start(t, sized(2000), onCPU)) {
		t.Errorf("the digest is %s, want %s, which is not that of no events", got, want)
	}
}

func TestBadEventsNameTheCause(t *testing.T) {
	for want, e := range map[string]Event{
		`events.1.kind is "fire"`:                   {Kind: "fire", Year: 1},
		"events.1.year is 0":                        {Kind: Clear},
		"needs species":                             {Kind: Introduce, Year: 1, Plants: 5},
		"less than min_dbh, 10":                     {Kind: Storm, Year: 1, Gaps: number(1), GapRadius: 5, MaxDBH: number(5)},
		`events.1.species is "elm"`:                 {Kind: Clear, Year: 1, Species: "elm"},
		"fraction does not go with kind clear":      {Kind: Clear, Year: 1, Fraction: number(0.5)},
		"place does not go with kind warm":          {Kind: Warm, Year: 1, Degrees: number(1), Place: Place{X: 500_001, Y: 6_000_001, Radius: 1}},
		"needs x, y and radius":                     {Kind: Clear, Year: 1, Place: Place{X: 5, Y: 5}},
		"has its centre outside the world":          {Kind: Clear, Year: 1, Place: Place{X: 5, Y: 5, Radius: 5}},
		"lies outside the world":                    {Kind: Clear, Year: 1, Place: Place{Width: 5, Height: 5}},
		"until needs every":                         {Kind: Clear, Year: 1, Until: 5},
		"a hectare has room for only 6.25":          {Kind: Storm, Year: 1, Gaps: number(7), GapRadius: 20},
		"more than the limit of 100 a square metre": {Kind: Introduce, Year: 1, Species: "oak", Plants: 5_000_000},
	} {
		c := mappedWorld(true)
		c.Events = []Event{e}
		if err := c.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// Plants that stand in an event's way are found here by brute force.
func TestManyEventsOfAYearKeepTheirOrder(t *testing.T) {
	for _, torus := range []bool{false, true} {
		c, rng := mappedWorld(torus), rand.New(rand.NewPCG(1, 2))
		for range 100 {
			x, y := 500_005+240*rng.Float64(), 6_000_005+150*rng.Float64()
			strip := Place{Left: x - 100, Bottom: y, Width: 200, Height: 0.5}
			c.Events = append(c.Events,
				Event{Kind: Introduce, Year: 1, Species: "oak", Plants: 20, Place: Place{X: x, Y: y, Radius: 4}},
				Event{Kind: Clear, Year: 1, Place: strip},
				Event{Kind: Introduce, Year: 1, Species: "pine", Plants: 5, Place: strip})
		}
		w := start(t, c, onCPU)
		want := must(w.Plants.Rows())
		for _, e := range c.Events {
			if e.Kind == Clear {
				want = slices.DeleteFunc(want, func(p Plant) bool {
					x, y := w.World.XY(p.Pos)
					return x >= e.Left && x <= e.Left+e.Width && y >= e.Bottom && y <= e.Bottom+e.Height
				})
				continue
			}
			alone := c
			alone.Plants = 0
			_, _, planted := undergo(t, alone, e)
			want = slices.AppendSeq(want, maps.Values(planted))
		}
		must(0, w.undergoEvents(t.Context(), 1))
		slices.SortFunc(want, func(a, b Plant) int { return cmp.Compare(a.ID.Uint64(), b.ID.Uint64()) })
		if got := must(w.Plants.Rows()); !slices.EqualFunc(got, want, func(a, b Plant) bool { return a.Row == b.Row }) {
			t.Errorf("torus %t: %d plants are left, want another %d", torus, len(got), len(want))
		}
	}
}

func TestAYearsEventsShareTheirPasses(t *testing.T) {
	passes := func(events int) int {
		c := mappedWorld(true)
		for i := range events {
			spot := Place{X: 500_010 + float64(i), Y: 6_000_050, Radius: 1}
			c.Events = append(c.Events, Event{Kind: Introduce, Year: 1, Species: "oak", Plants: 1, Place: spot},
				Event{Kind: Clear, Year: 1, Place: spot}, Event{Kind: Storm, Year: 1, Gaps: number(1), GapRadius: 5, Place: spot})
		}
		w := start(t, c, engine.Hardware{Backend: engine.CPU, Profile: true})
		w.World.TakeCosts()
		return len(slices.DeleteFunc(runTo(t, w, 1).World.TakeCosts(), func(c engine.Cost) bool { return c.Stage != "rule" }))
	}
	if few, many := passes(1), passes(200); many != few {
		t.Errorf("3 events take %d passes, and 600 take %d", few, many)
	}
}
