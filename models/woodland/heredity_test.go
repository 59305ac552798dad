package woodland

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/weald-sim/weald/kernels"
)

func TestAGeneChangesItsTraitAndTheOneThatPays(t *testing.T) {
	species := trees()[3].Traits
	for name, trait := range heritable {
		if name == temperatureTrait {
			continue
		}
		payer := "fecundity"
		if name == payer {
			payer = "min_light"
		}
		h := Config{Evolution: []Evolving{{Name: "temperature"}, {Name: name, Cost: 0.5, PaidBy: payer}}}.heredity()
		got := h.express(species, &Genes{9, 0.1})
		for field, value := range reflect.ValueOf(got).Fields() {
			if !value.CanFloat() {
				continue
			}
			want := reflect.ValueOf(species).FieldByIndex(field.Index).Float()
			switch key, _, _ := strings.Cut(field.Tag.Get("toml"), ","); strings.TrimPrefix(key, "max_") {
			case name:
				want *= math.Exp(0.1)
			case payer:
				want *= math.Exp(-0.05 * float64(trait.benefit*heritable[payer].benefit))
			}
			if !near(value.Float(), want, 1e-6) {
				t.Errorf("with a gene for %s, %s is %g, want %g", name, field.Name, value.Float(), want)
			}
		}
	}
}

func TestSeedsTakeAfterTheirParent(t *testing.T) {
	const n = 20_000
	h := Config{Evolution: []Evolving{{Name: "growth", Variation: 0.2, Mutation: 0.1, Heritability: 0.6}}}.heredity()
	var sum, squares float64
	for id := range uint64(n) {
		genes := h.inherit(Genes{0.5}, kernels.NewID(id))
		if sum, squares = sum+float64(genes[0]), squares+float64(genes[0]*genes[0]); genes != (Genes{genes[0]}) {
			t.Fatalf("genes that are not in use change: %v", genes)
		}
	}
	if mean, variance := sum/n, squares/n-sum*sum/n/n; !near(mean, 0.3, 0.02) || !near(variance, 0.64*0.04+0.01, 0.04) {
		t.Errorf("the seeds' genes have a mean of %g and a variance of %g", mean, variance)
	}
}

func TestTheSummaryDescribesGenesAndElevations(t *testing.T) {
	c := Warming()
	c.Plants, c.World.Height, c.Evolution = 6000, 10, Evolution().Evolution
	w := runTo(t, start(t, c, onCPU), 5)
	var n, sum, squares, elevation float64
	for _, p := range must(w.Plants.Rows()) {
		if x, _ := w.World.XY(p.Pos); c.Species[p.Species].Name == "fern" {
			gene := float64(p.Genes[1])
			n, sum, squares, elevation = n+1, sum+gene, squares+gene*gene, elevation+2*x
		}
	}
	for heading, want := range map[string]float64{
		"gene_min_light_fern": sum / n, "gene_sd_min_light_fern": math.Sqrt(squares/n - sum*sum/n/n), "mean_elevation_m_fern": elevation / n,
	} {
		if got := measure(w, heading); !near(got, want, 1e-3) {
			t.Errorf("%s is %g, want %g", heading, got, want)
		}
	}
}

func TestAShiftedOptimumCostsBeforeAnyWarming(t *testing.T) {
	c := sized(1000)
	c.Evolution = []Evolving{{Name: temperatureTrait, Variation: 2, Heritability: 1}}
	for _, p := range must(runTo(t, start(t, c, onCPU), 1).Plants.Rows()) {
		limits, shift := c.Species[p.Species].Temperature, p.Genes[0]
		departure := min(max(shift/(limits[1]-limits[0]), -shift/(limits[2]-limits[1])), 1)
		if want := float64(departure * departure); !near(float64(p.Hardship), want, 1e-4) {
			t.Fatalf("a plant shifted by %g degrees has a hardship of %g, want %g", shift, p.Hardship, want)
		}
	}
}
