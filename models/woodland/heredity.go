package woodland

import (
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
	"github.com/weald-sim/weald/models"
)

// Genes has a value for each of [Config].Evolution.
type Genes [4]float32

// widestFactor bounds the logarithm of what genes do to a trait: about twentyfold either way.
const widestFactor = 3

// unknownGene stands for a gene that has yet to be drawn.
const unknownGene = models.NoData

// inheritance is how one gene is passed on.
type inheritance struct {
	// Key gives the gene random numbers of its own, whichever others evolve.
	Key                                   kernels.ID
	Variation, Heritability, Noise, Limit float32
}

// draw returns the gene of the plant or seed with an ID.
func (g inheritance) draw(mean, deviation float32, id kernels.ID) float32 {
	rng := kernels.NewRand(g.Key, id)
	return fmath.Clamp(mean+deviation*rng.Normal(), -g.Limit, g.Limit)
}

// effect is how much each gene weighs in a trait: 1 for its own, and its cost for one that it pays for.
type effect Genes

func (e effect) of(genes Genes) (sum float32) {
	for i, gene := range genes {
		sum += e[i] * gene
	}
	return sum
}

func (e effect) factor(genes Genes) float32 {
	return fmath.Exp(fmath.Clamp(e.of(genes), -widestFactor, widestFactor))
}

type heredity struct {
	// Evolving is false if no trait is. Rules then leave the genes alone, so that they take no memory.
	Evolving bool
	Genes    [len(Genes{})]inheritance

	Growth, MinLight, LightResponse, Sensitivity, Lifespan, StressMortality effect
	MatureDBH, Fecundity, Dispersal, Germination, SeedSurvival, Temperature effect
}

// express returns the traits that a plant or seed has, given those of its species.
func (h *heredity) express(t Traits, own *Genes) Traits {
	if !h.Evolving {
		return t
	}
	genes := *own
	t.Growth *= h.Growth.factor(genes)
	t.MinLight = min(t.MinLight*h.MinLight.factor(genes), 0.99)
	t.LightResponse = max(t.LightResponse*h.LightResponse.factor(genes), 0.01)
	t.Sensitivity *= h.Sensitivity.factor(genes)
	t.Lifespan *= h.Lifespan.factor(genes)
	t.StressMortality *= h.StressMortality.factor(genes)
	t.MatureDBH *= h.MatureDBH.factor(genes)
	t.Fecundity *= h.Fecundity.factor(genes)
	t.Dispersal *= h.Dispersal.factor(genes)
	t.Germination = min(t.Germination*h.Germination.factor(genes), 1)
	t.SeedSurvival *= h.SeedSurvival.factor(genes)
	return t
}

func (h *heredity) inherit(parent Genes, seed kernels.ID) (genes Genes) {
	for i, g := range h.Genes {
		genes[i] = g.draw(g.Heritability*parent[i], g.Noise, seed)
	}
	return genes
}

// geneOrder says where each gene has been kept so far, or -1 if its trait has not evolved before.
type geneOrder struct{ From [len(Genes{})]int32 }

// vary puts genes in their places, and draws those that are unknown.
func (h *heredity) vary(old Genes, order *geneOrder, id kernels.ID) (genes Genes) {
	for i, g := range h.Genes {
		genes[i] = g.draw(0, g.Variation, id)
		for j, gene := range old {
			if order.From[i] == int32(j) && gene != unknownGene {
				genes[i] = gene
			}
		}
	}
	return genes
}

//weald:each
func varyPlants(p *Plant, h *heredity, order *geneOrder) { p.Genes = h.vary(p.Genes, order, p.ID) }

//weald:each
func varySeeds(s *Seed, h *heredity, order *geneOrder) { s.Genes = h.vary(s.Genes, order, s.ID) }

type genePool struct{ Sum, Squares Genes }

//weald:total
func poolGenes(p Plant, pool *genePool) (key int32) {
	for i, gene := range p.Genes {
		pool.Sum[i] += gene
		pool.Squares[i] += gene * gene
	}
	return p.Species
}
