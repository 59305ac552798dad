package woodland

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/models"
)

// standsOf divides the world of mappedWorld into columns, with the given numbers.
func standsOf(numbers ...float32) Raster {
	return Raster{Grid: &models.Grid{Raster: engine.Raster{Extent: mappedWorld(false).extent(), Columns: len(numbers), Rows: 1}, Cells: numbers}}
}

// eventful has every way for a stem to come and to go.
func eventful(minDBH float32) Config {
	c := mappedWorld(false)
	c.Plants, c.MinDBH, c.Accounts.DeadStems, c.Grazers.Density, c.GrowthVariation = 6000, minDBH, true, 20, 0.3
	c.Environment.Stands, c.Environment.Soil.Value = standsOf(1, 2, 0), new(float32(0.3))
	c.Environment.Barrier.Places = []Place{{Left: 500_000, Bottom: 6_000_000, Width: 30, Height: 160}}
	c.Events = []Event{
		{Kind: Introduce, Year: 2, Every: 3, Species: "oak", Plants: 60, DBH: 12},
		{Kind: Thin, Year: 2, Every: 3, BasalArea: new(float32(8)), Stands: []int{2}, From: FromAbove},
		{Kind: Introduce, Year: 2, Species: "birch", Plants: 100},
		{Kind: Storm, Year: 2, Every: 2, Gaps: new(float32(2)), GapRadius: 8},
		{Kind: Thin, Year: 4, Fraction: new(float32(0.2)), Species: "oak, beech"},
		{Kind: Clear, Year: 6, Species: "maple", Stands: []int{1}},
	}
	return c
}

// tree is a stem, measured apart from the model's own rules.
type tree struct{ basalArea, volume, carbon float64 }

func treeOf(dbh, height, density float32) tree {
	area := math.Pi * math.Pow(float64(dbh)/200, 2)
	return tree{area, area * float64(height) / 2, area * float64(height) / 2 * float64(density) * 0.47 / 1000}
}

func stemsOf(w *Woodland) (trees map[kernels.ID]tree) {
	trees = map[kernels.ID]tree{}
	for _, p := range must(w.Plants.Rows()) {
		if t := w.species[p.Species]; p.DBH >= w.config.MinDBH {
			trees[p.ID] = treeOf(p.DBH, p.Height(t), t.WoodDensity)
		}
	}
	return trees
}

func deadOf(w *Woodland) (trees map[kernels.ID]tree, causes map[kernels.ID]string) {
	listing := must(w.Dead())
	trees, causes = map[kernels.ID]tree{}, map[kernels.ID]string{}
	for i, cells := 0, make([]models.Cell, len(listing.Columns)); i < listing.Len; i++ {
		id := listing.Row(i, cells).ID
		trees[id], causes[id] = treeOf(cells[3].Float, cells[4].Float, w.species[w.config.SpeciesIndex(cells[0].Text)].WoodDensity), cells[1].Text
	}
	return trees, causes
}

func TestTheAccountsAreThoseOfTheStemsOneByOne(t *testing.T) {
	seen := map[string]bool{}
	for _, minDBH := range []float32{10, 0.2} {
		w := start(t, eventful(minDBH), onCPU)
		for year := 1; year <= 12; year++ {
			before := stemsOf(w)
			after := stemsOf(runTo(t, w, year))
			dead, _ := deadOf(w)
			want := map[string][4]float64{}
			add := func(to map[string][4]float64, item string, sign, stems float64, s tree) {
				sum := to[item]
				to[item] = [4]float64{sum[0] + sign*stems, sum[1] + sign*s.basalArea, sum[2] + sign*s.volume, sum[3] + sign*s.carbon}
			}
			for id, s := range before {
				_, stands := after[id]
				if _, fell := dead[id]; stands == fell {
					t.Fatalf("year %d: stem %v stands: %v, and is listed as dead: %[3]v", year, id, stands)
				}
				add(want, "opening", 1, 1, s)
			}
			for item, trees := range map[string]map[kernels.ID]tree{"closing": after, "gone": dead} {
				for id, s := range trees {
					add(want, item, 1, 1, s)
					if _, old := before[id]; !old {
						add(want, "gained", 1, 1, s)
					} else {
						add(want, "gained", 1, 0, s)
						add(want, "gained", -1, 0, before[id])
					}
				}
			}

			got, balances := map[string][4]float64{}, map[string][4]float64{}
			for _, a := range w.Accounts() {
				s, sign := tree{a.BasalAreaPerHectare, a.VolumePerHectare, a.CarbonPerHectare}, 1.0
				item := map[string]string{"opening": "opening", "planted": "gained", "recruited": "gained", "growth": "gained", "died": "gone", "removed": "gone", "closing": "closing"}[a.Item]
				if item == "gone" || item == "closing" {
					sign = -1
				}
				add(got, item, w.Hectares(), a.StemsPerHectare, s)
				add(balances, a.Species, sign, float64(a.Stems), s)
				if seen[a.Item+a.Cause] = true; a.Item == "growth" && (a.Stems != 0 || a.VolumePerHectare < -1e-4) {
					t.Errorf("year %d: %+v", year, a)
				}
			}
			for item, sums := range want {
				for i := range sums {
					if math.Abs(got[item][i]-sums[i]) > 1e-6*want["opening"][i] {
						t.Errorf("year %d: %s is %v, want %v", year, item, got[item], sums)
					}
				}
			}
			for species, left := range balances {
				if slices.ContainsFunc(left[:], func(x float64) bool { return math.Abs(x) > 1e-12 }) {
					t.Errorf("year %d: the accounts of %s leave %v", year, species, left)
				}
			}
		}
	}
	for _, h := range headings {
		if !seen[h.item+h.cause] {
			t.Errorf("no stem was ever accounted for as %v", h)
		}
	}
}

func TestRecruitsAreCountedAtTheSizeTheyReach(t *testing.T) {
	w := runTo(t, start(t, sized(20_000), onCPU), 3)
	least, recruits := math.Pi*0.05*0.05, 0
	for _, a := range w.Accounts() {
		if each := a.BasalAreaPerHectare / a.StemsPerHectare; a.Item == "recruited" && (each < least || each > 1.3*least) {
			t.Errorf("%+v", a)
		} else if a.Item == "recruited" {
			recruits += a.Stems
		}
	}
	if recruits == 0 {
		t.Error("there are none")
	}
}

func TestEachRiskGetsItsShareOfTheDeaths(t *testing.T) {
	// In the oracle, each rate sets a clock, and the first to ring within the year kills.
	const plants, draws = 200_000, 1000
	risks, rng := Risks{Background: 0.1, Size: 0.3, Age: 0.2, Stress: 0.25}, rand.New(rand.NewPCG(1, 1))
	var want, got [fateCount]float64
	var deaths float64
	for range plants {
		clocks := []float64{rng.ExpFloat64() / 0.1, rng.ExpFloat64() / 0.3, rng.ExpFloat64() / 0.2}
		if first := slices.Min(clocks); first < 1 {
			want[int(diedAnyway)+slices.Index(clocks, first)]++
			deaths++
		} else if rng.Float64() < 0.25 {
			want[diedOfStress]++
			deaths++
		}
	}
	for i := range draws {
		got[risks.cause((float32(i)+0.5)/draws)]++
	}
	for f := range got {
		if math.Abs(got[f]/draws-want[f]/deaths) > 0.006 {
			t.Errorf("%v has %.3f of the deaths, want %.3f", headings[f], got[f]/draws, want[f]/deaths)
		}
	}
}

func TestTheAccountsAreTheSameOnEveryDeviceAndAfterACheckpoint(t *testing.T) {
	c := eventful(0.2)
	c.Plants = 1500
	first, saved := runTo(t, start(t, c, onCPU), 1), bytes.Buffer{}
	must(0, first.World.Save(t.Context(), &saved, nil))
	runTo(t, first, 2)
	checkpoint := must(engine.ReadCheckpoint(t.Context(), bytes.NewReader(saved.Bytes()), int64(saved.Len())))
	c.Environment.Stands = Raster{File: "gone.tif"}
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		w := must(Load(t.Context(), c, checkpoint, hardware))
		defer w.Close()
		if runTo(t, w, 2); !slices.Equal(w.Accounts(), first.Accounts()) || must(w.World.Digest()) != must(first.World.Digest()) {
			t.Error("they differ")
		}
	})
	branch := must(Branch(t.Context(), c, c, checkpoint, onCPU))
	defer branch.Close()
	if !slices.Equal(runTo(t, branch, 2).Accounts(), first.Accounts()) {
		t.Error("a branch's differ")
	}
}

func TestThinningToABasalArea(t *testing.T) {
	const left, bottom, target = 500_000, 6_000_000, 22
	everywhere := func(float64, float64) int { return 1 }
	byColumn := func(numbers ...int) func(x, y float64) int {
		return func(x, _ float64) int { return numbers[int(x/50)] }
	}
	for name, c := range map[string]struct {
		Event
		stands   Raster
		torus    bool
		outline  [][][2]float64
		standAt  func(x, y float64) int
		hectares map[int]float64
	}{
		"from below":   {standAt: everywhere, hectares: map[int]float64{1: 4}},
		"from above":   {Event: Event{From: FromAbove, MaxDBH: new(float32(60))}, standAt: everywhere, hectares: map[int]float64{1: 4}},
		"some species": {Event: Event{Species: "Beech, maple"}, standAt: everywhere, hectares: map[int]float64{1: 4}},
		"each stand":   {stands: standsOf(7, 3, 7, 0, models.NoData), standAt: byColumn(7, 3, 7, 0, 0), hectares: map[int]float64{7: 1.6, 3: 0.8}},
		"a part of one stand": {
			Event: Event{Stands: []int{3}, Place: Place{Left: left + 60, Bottom: bottom, Width: 500, Height: 160}}, stands: standsOf(7, 3, 7, 3, 1),
			standAt: func(x, y float64) int { return map[bool]int{true: byColumn(0, 3, 0, 3, 0)(x, y)}[x >= 60] }, hectares: map[int]float64{3: 1.44},
		},
		"a circle over a corner": {
			Event: Event{Place: Place{X: left, Y: bottom, Radius: 60}}, torus: true, hectares: map[int]float64{1: math.Pi * 0.36},
			standAt: func(x, y float64) int { return map[bool]int{true: 1}[math.Hypot(min(x, 250-x), min(y, 160-y)) <= 60] },
		},
		"an outline": {
			outline: [][][2]float64{{{left, bottom}, {left + 250, bottom}, {left, bottom + 160}}}, stands: standsOf(1, 0, 0, 0, 0),
			standAt: byColumn(1, 0, 0, 0, 0), hectares: map[int]float64{1: 0.72},
		},
	} {
		config := mappedWorld(c.torus)
		config.Environment.Stands, config.World.Outline, c.Kind, c.BasalArea = c.stands, c.outline, Thin, new(float32(target))
		w, before, after := undergo(t, config, c.Event)
		standing, taken, spared := map[int]float64{}, map[int][]float32{}, map[int][]float32{}
		for _, p := range before {
			x, y := w.World.XY(p.Pos)
			stand, name := c.standAt(x-left, y-bottom), config.Species[p.Species].Name
			allowed := stand > 0 && p.DBH >= 10 && (c.MaxDBH == nil || p.DBH <= *c.MaxDBH) && (c.Species == "" || strings.Contains("beech maple", name))
			_, stands := after[p.ID]
			if stands && p.DBH >= 10 {
				standing[stand] += treeOf(p.DBH, 0, 0).basalArea
			}
			switch {
			case stands && allowed:
				spared[stand] = append(spared[stand], p.DBH)
			case allowed:
				taken[stand] = append(taken[stand], p.DBH)
			case !stands:
				t.Fatalf("%s: it took %+v", name, p)
			}
		}
		for stand, hectares := range c.hectares {
			last, inOrder := slices.Max(taken[stand]), slices.Max(taken[stand]) <= slices.Min(spared[stand])
			if c.From == FromAbove {
				last, inOrder = slices.Min(taken[stand]), slices.Min(taken[stand]) >= slices.Max(spared[stand])
			}
			if short := target*hectares - standing[stand]; !inOrder || short < -0.01 || short > treeOf(last, 0, 0).basalArea+0.01 {
				t.Errorf("%s: stand %d is left with %.3f m²/ha, and the last stem taken had %g cm", name, stand, standing[stand]/hectares, last)
			}
		}
	}
}

func TestEventsOfOneYearGoInTheirOrder(t *testing.T) {
	toTwenty, half := Event{Kind: Thin, Year: 1, BasalArea: new(float32(20))}, Event{Kind: Thin, Year: 1, Fraction: new(float32(0.2))}
	for want, events := range map[float64][]Event{20: {half, toTwenty}, 16: {toTwenty, half}} {
		c := mappedWorld(true)
		c.Events = events
		w := start(t, c, onCPU)
		must(0, w.undergoEvents(t.Context(), 1))
		must(0, w.Recount(t.Context()))
		if all, _ := w.Census(); math.Abs(all.BasalAreaPerHectare-want) > 1.5 {
			t.Errorf("%.1f m²/ha are left, want %v", all.BasalAreaPerHectare, want)
		}
	}
	c := mappedWorld(true)
	c.Accounts.DeadStems, c.Events = true, []Event{{Kind: Storm, Year: 1, Gaps: new(float32(5)), GapRadius: 10}, {Kind: Clear, Year: 1}}
	_, causes := deadOf(runTo(t, start(t, c, onCPU), 1))
	counts := map[string]int{}
	for _, cause := range causes {
		counts[cause]++
	}
	if counts["storm"] == 0 || counts["clear"] < counts["storm"] {
		t.Errorf("a storm and then a clearing took %v", counts)
	}
}

func TestClearingSomeSpeciesInSomeStands(t *testing.T) {
	c := mappedWorld(false)
	c.Environment.Stands = standsOf(1, 2, 3, 0, 2)
	w, before, after := undergo(t, c, Event{Kind: Clear, Species: "oak,fern", Stands: []int{3, 2}})
	for _, p := range before {
		x, _ := w.World.XY(p.Pos)
		name, column := c.Species[p.Species].Name, int(x-c.World.Left)/50
		if _, stands := after[p.ID]; stands == ((name == "oak" || name == "fern") && column != 0 && column != 3) {
			t.Fatalf("%s in column %d stands: %v", name, column, stands)
		}
	}
}

func TestThinningsThatMakeNoSenseAreRefused(t *testing.T) {
	twenty := new(float32(20))
	for cause, c := range map[string]struct {
		Event
		stands Raster
	}{
		"and not both":     {Event: Event{BasalArea: twenty, Fraction: new(float32(0.1))}},
		"needs basal_area": {Event: Event{Fraction: new(float32(0.1)), From: FromAbove}},
		`"top"`:            {Event: Event{BasalArea: twenty, From: "top"}},
		`"elm"`:            {Event: Event{BasalArea: twenty, Species: "oak, elm"}},
		"have a basal":     {Event: Event{BasalArea: twenty, MinDBH: new(float32(0)), MaxDBH: new(float32(5))}},
		"needs a raster":   {Event: Event{BasalArea: twenty, Stands: []int{1}}},
		"no such stand":    {Event{BasalArea: twenty, Stands: []int{3}}, standsOf(1, 2)},
		"whole numbers":    {Event{BasalArea: twenty}, standsOf(1, 1.5)},
		"has no stand":     {Event{BasalArea: twenty}, standsOf(0, 0)},
	} {
		config := mappedWorld(false)
		c.Kind, c.Year = Thin, 1
		config.Events, config.Environment.Stands = []Event{c.Event}, c.stands
		if err := config.Check(); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v", cause, err)
		}
	}
}
