package woodland

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels/fmath"
	"github.com/weald-sim/weald/models"
)

// Evolving makes a trait of every species heritable. A plant's gene for it is the natural logarithm
// of the factor by which it differs from its species; or for temperature, the degrees by which its tolerance is shifted.
type Evolving struct {
	Name         string  `toml:"trait" naming:"true"`
	Variation    float32 `toml:"variation" range:"0 10" comment:"Standard deviation of the gene among the first plants"`
	Mutation     float32 `toml:"mutation" range:"0 10" comment:"Standard deviation of what a seed adds to its parent's gene"`
	Heritability float32 `toml:"heritability" range:"0 1" comment:"Slope of a seed's gene on its parent's. With 0, seeds vary as the first plants did"`
	Cost         float32 `toml:"cost" range:"0 100" comment:"Percent by which paid_by gets worse for each percent by which the trait gets better"`
	PaidBy       string  `toml:"paid_by,omitempty"`
}

const temperatureTrait = "temperature"

// limit bounds the gene on either side of 0.
func (e Evolving) limit() float32 {
	const widestShift = 30 // degrees
	if e.Name == temperatureTrait {
		return widestShift
	}
	return widestFactor
}

// heritable says of each trait that can evolve whether more of it is better (1) or worse (-1), and where its effect is kept.
var heritable = map[string]struct {
	benefit float32
	effect  func(*heredity) *effect
}{
	"growth":           {1, func(h *heredity) *effect { return &h.Growth }},
	"min_light":        {-1, func(h *heredity) *effect { return &h.MinLight }},
	"light_response":   {1, func(h *heredity) *effect { return &h.LightResponse }},
	"sensitivity":      {-1, func(h *heredity) *effect { return &h.Sensitivity }},
	"lifespan":         {1, func(h *heredity) *effect { return &h.Lifespan }},
	"stress_mortality": {-1, func(h *heredity) *effect { return &h.StressMortality }},
	"mature_dbh":       {-1, func(h *heredity) *effect { return &h.MatureDBH }},
	"fecundity":        {1, func(h *heredity) *effect { return &h.Fecundity }},
	"dispersal":        {1, func(h *heredity) *effect { return &h.Dispersal }},
	"germination":      {1, func(h *heredity) *effect { return &h.Germination }},
	"seed_survival":    {1, func(h *heredity) *effect { return &h.SeedSurvival }},
	temperatureTrait:   {1, func(h *heredity) *effect { return &h.Temperature }},
}

func checkEvolution(traits []Evolving) error {
	if len(traits) > len(Genes{}) {
		return models.Refuse("evolution", "has %d traits, but at most %d can evolve at once", len(traits), len(Genes{}))
	}
	names := slices.Sorted(maps.Keys(heritable))
	payers := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == temperatureTrait })
	for i, e := range traits {
		key := "evolution." + e.Name + "."
		switch err := models.CheckRanges(key, e); {
		case !slices.Contains(names, e.Name):
			return models.Refuse(key+"trait", "is %q, but must be one of %s", e.Name, strings.Join(names, ", "))
		case slices.ContainsFunc(traits[:i], func(earlier Evolving) bool { return earlier.Name == e.Name }):
			return models.Refuse(key+"trait", "is given twice")
		case err != nil:
			return err
		case (e.Cost > 0 || e.PaidBy != "") && (e.PaidBy == e.Name || !slices.Contains(payers, e.PaidBy)):
			return models.Refuse(key+"paid_by", "is %q, but must be another of %s", e.PaidBy, strings.Join(payers, ", "))
		}
	}
	return nil
}

func (c Config) heredity() heredity {
	h := heredity{Evolving: len(c.Evolution) > 0}
	for gene, e := range c.Evolution {
		trait := heritable[e.Name]
		trait.effect(&h)[gene] = 1
		if payer, paid := heritable[e.PaidBy]; paid {
			payer.effect(&h)[gene] = -e.Cost * trait.benefit * payer.benefit
		}
		// What is not inherited is drawn afresh, so that without mutation or selection the variation stays as it was.
		fresh := float32(float32(1-float32(e.Heritability*e.Heritability)) * float32(e.Variation*e.Variation))
		h.Genes[gene] = inheritance{
			Key: c.keyFor("gene", e.Name), Variation: e.Variation, Heritability: e.Heritability, Limit: e.limit(),
			Noise: fmath.Sqrt(fresh + float32(e.Mutation*e.Mutation)),
		}
	}
	return h
}

// unknownGenes returns those of a plant without a parent, until they are drawn.
func (c Config) unknownGenes() (genes Genes) {
	for i := range c.Evolution {
		genes[i] = unknownGene
	}
	return genes
}

// geneOrder returns where the genes were kept while some traits evolved.
func (c Config) geneOrder(before []Evolving) *geneOrder {
	order := &geneOrder{From: [...]int32{-1, -1, -1, -1}}
	for i, e := range c.Evolution {
		order.From[i] = int32(slices.IndexFunc(before, func(earlier Evolving) bool { return earlier.Name == e.Name }))
	}
	return order
}

// varyNewcomers returns the pass that gives genes to plants without a parent, if they need any.
func (w *Woodland) varyNewcomers() []engine.Pass {
	if !w.heredity.Evolving {
		return nil
	}
	return []engine.Pass{varyPlantsPass(w.Plants, &w.heredity, w.config.geneOrder(w.config.Evolution))}
}

// geneMeasures describes the genes of the plants of a species, or with -1 of all.
func (w *Woodland) geneMeasures(summary []models.Measure, species int) []models.Measure {
	name, from, to := "", 0, len(w.species)
	if species >= 0 {
		name, from, to = w.config.Species[species].Name, species, species+1
	}
	for gene, e := range w.config.Evolution {
		var plants, sum, squares float64
		for i := from; i < to; i++ {
			plants, sum, squares = plants+float64(w.plantsOf(i)), sum+float64(w.pools[i].Sum[gene]), squares+float64(w.pools[i].Squares[gene])
		}
		mean := sum / plants
		summary = append(summary,
			models.Measure{Name: "gene_" + e.Name, Species: name, Value: mean},
			models.Measure{Name: "gene_sd_" + e.Name, Species: name, Value: math.Sqrt(max(0, squares/plants-float64(mean*mean)))})
	}
	return summary
}
