package woodland

import (
	"bytes"
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
	"github.com/weald-sim/weald/kernels"
)

func openPlot() (c Config, oak int) {
	c = sized(0)
	c.World = World{Width: 100, Height: 100}
	return c, slices.Index(c.SpeciesNames(), "oak")
}

// A map that has all the plants from the start is the oracle.
func TestAddedPlantsAreLikeMappedOnes(t *testing.T) {
	c, oak := openPlot()
	var stems []Stem
	for i := range 49 {
		stems = append(stems, Stem{X: 20 + float64(i%7)*4, Y: 20 + float64(i/7)*4, DBH: 70, Species: oak})
	}
	added := []Stem{{X: 32, Y: 33, DBH: 25, Species: oak}, {X: 85, Y: 85, DBH: 50, Species: oak}, {X: 31, Y: 31, DBH: 0.5, Species: oak}, {X: 70, Y: 95, DBH: 0.5, Species: oak}}
	mapped := must(FromStems(t.Context(), c, slices.Concat(stems, added), onCPU))
	defer mapped.Close()
	want, digests := must(mapped.Plants.Rows())[len(stems):], map[string]bool{}

	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		w := must(FromStems(t.Context(), c, stems, hardware))
		defer w.Close()
		before, ids := must(w.Plants.Rows()), must(w.AddPlants(t.Context(), added...))
		after := must(w.Plants.Rows())
		for i, p := range before {
			if p.Photons = after[i].Photons; p != after[i] {
				t.Fatalf("a bystander changed from %+v to %+v", p, after[i])
			}
		}
		for i, p := range after[len(stems):] {
			if p.ID != ids[i] || p.Row != want[i].Row || p.Crown != want[i].Crown || p.Age != want[i].Age || math.Abs(float64(p.Light-want[i].Light)) > 0.1 {
				t.Errorf("got %+v, want %+v", p, want[i])
			}
		}
		got, _ := w.Census()
		if all, _ := mapped.Census(); got != all {
			t.Errorf("the census is %+v, want %+v", got, all)
		}
		digests[must(runTo(t, w, 1).World.Digest())] = true
	})
	if len(digests) != 1 || want[0].Light > 0.5 || want[1].Light < 0.9 {
		t.Errorf("digests %v; light %g in shade and %g in the open", digests, want[0].Light, want[1].Light)
	}
}

func TestATreeThatCameAndWentLeavesNoTrace(t *testing.T) {
	control, w := start(t, sized(500), onCPU), start(t, sized(500), onCPU)
	ids := must(w.AddPlants(t.Context(), Stem{X: 5, Y: 5, DBH: 60}))
	must(0, w.RemovePlants(t.Context(), ids...))
	if !slices.Equal(w.Summary(), control.Summary()) {
		t.Errorf("the summary is %v, want %v", w.Summary(), control.Summary())
	}
	if must(runTo(t, w, 3).World.Digest()) != must(runTo(t, control, 3).World.Digest()) {
		t.Error("the wood has gone another way")
	}
}

func TestRefusedChangesChangeNothing(t *testing.T) {
	w, other := start(t, sized(500), onCPU), start(t, sized(500), onCPU)
	digest, good := must(w.World.Digest()), Stem{X: 1, Y: 1, DBH: 1}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	add := func(ctx context.Context, stem Stem) error { _, err := w.AddPlants(ctx, good, stem); return err }
	for name, err := range map[string]error{
		"no species":        add(t.Context(), Stem{DBH: 1, Species: 99}),
		"no diameter":       add(t.Context(), Stem{}),
		"outside":           add(t.Context(), Stem{X: 1e4, DBH: 1}),
		"cancelled adding":  add(cancelled, good),
		"cancelled removal": w.RemovePlants(cancelled, kernels.NewID(1)),
		"no such moment":    w.SetPasses(momentCount),
		"a foreign table":   w.SetPasses(AfterDeath, growPass(other.Plants, w.species, &variation{}, &w.heredity, &w.stems)),
	} {
		if err == nil {
			t.Error(name, "was not refused")
		}
	}
	if err := w.RemovePlants(t.Context(), kernels.NewID(1), kernels.NewID(9999)); !errors.Is(err, engine.ErrNoSuchRow) || must(w.World.Digest()) != digest {
		t.Errorf("the wood has changed, or removing a stranger gave %v", err)
	}
	runTo(t, w, 1)
}

func TestOwnPassesRunAtTheirMoments(t *testing.T) {
	w := start(t, sized(500), engine.Hardware{Profile: true})
	for at, next := range [...]string{AfterGermination: "raiseCrown", BeforeGrowth: "grow", AfterGrowth: "scatter", AfterSeeding: "die", AfterDeath: "count"} {
		must(0, w.SetPasses(Moment(at), setOutPass(w.Plants, w.species, w.GroundLight, &idRange{})))
		var rules []string
		for _, cost := range runTo(t, w, at+1).World.TakeCosts() {
			if cost.Stage == "rule" {
				rules = append(rules, cost.Rule)
			}
		}
		if own := slices.Index(rules, "woodland.setOut"); own < 0 || rules[own+1] != "woodland."+next {
			t.Errorf("moment %d: %v", at, rules)
		}
		must(0, w.SetPasses(Moment(at)))
	}
	if must(w.World.Digest()) != must(runTo(t, start(t, sized(500), onCPU), int(momentCount)).World.Digest()) {
		t.Error("passes that change no plant have changed the wood")
	}
}

func TestACheckpointHoldsAHostsOwnField(t *testing.T) {
	host := func() (*Woodland, *engine.Field) {
		w := start(t, sized(500), onCPU)
		return w, must(w.World.NewField(engine.Raster{Columns: 1, Rows: 1}))
	}
	unbroken, field := host()
	var saved bytes.Buffer
	must(0, errors.Join(field.Set([]float32{7}), runTo(t, unbroken, 2).World.Save(t.Context(), &saved, nil)))
	resumed, _ := host()
	must(0, resumed.World.Load(t.Context(), must(engine.ReadCheckpoint(t.Context(), bytes.NewReader(saved.Bytes()), int64(saved.Len())))))
	must(0, resumed.Recount(t.Context()))
	if !slices.Equal(resumed.Summary(), unbroken.Summary()) || must(runTo(t, resumed, 4).World.Digest()) != must(runTo(t, unbroken, 4).World.Digest()) {
		t.Error("the resumed wood differs")
	}
}

func TestAYearWithARefusedPassDoesNotBegin(t *testing.T) {
	c := sized(500)
	c.Events = []Event{{Kind: Thin, Year: 1, Fraction: new(float32(0.5))}}
	w, reach := start(t, c, onCPU), float32(1)
	own := crowdPass(w.Plants, w.Plants, &c.Competition, &w.sky)
	own.Reach = func() float32 { return reach }
	must(0, w.SetPasses(AfterDeath, own))
	before := must(w.World.Digest())
	if reach = -1; w.Step(t.Context()) == nil || must(w.World.Digest()) != before {
		t.Error("the pass was not refused, or the wood was thinned all the same")
	}
}

func TestAWoodlandKeepsItsOwnSettings(t *testing.T) {
	digest := func(meddle bool) string {
		c := sized(500)
		c.Events = []Event{{Kind: Thin, Year: 1, Fraction: new(float32(0.5))}}
		w, later := start(t, c, onCPU), Event{Kind: Thin, Year: 2, Fraction: new(float32(0.5))}
		if must(0, w.Schedule(later)); meddle {
			*c.Events[0].Fraction, *later.Fraction = 0.1, 0.1
		}
		return must(runTo(t, w, 2).World.Digest())
	}
	if digest(true) != digest(false) {
		t.Error("changing the caller's settings has changed a running woodland")
	}
}
