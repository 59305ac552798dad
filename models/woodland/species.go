package woodland

import (
	"math"

	"github.com/weald-sim/weald/kernels/fmath"
)

// Species is a kind of plant. Trees, shrubs, ferns and herbs differ only in their traits.
type Species struct {
	Name string `toml:"name"`
	Traits
	Niche
}

// Traits is what the rules know of a species.
type Traits struct {
	Share    float32 `toml:"share" range:"0 1e9" comment:"Its part of the first plants, relative to the other species'"`
	StartDBH float32 `toml:"start_dbh" range:"0 2000" comment:"Mean stem diameter in a mixed-age start, cm"`

	SeedlingDBH float32 `toml:"seedling_dbh" range:"0.001 100" comment:"Stem diameter at germination, cm"`
	MaxDBH      float32 `toml:"max_dbh" range:"0.001 2000" comment:"Stem diameter at which growth stops, cm"`
	BaseHeight  float32 `toml:"base_height" range:"0.001 10" comment:"Height at a diameter of zero, m: breast height for a tree"`
	MaxHeight   float32 `toml:"max_height" range:"0.001 150" comment:"Height at max_dbh, m"`
	MaxCrown    float32 `toml:"max_crown" range:"0.001 30" comment:"Crown radius at max_dbh, m"`
	Opacity     float32 `toml:"opacity" range:"0.01 1" comment:"Chance that the crown stops a photon"`

	Growth        float32 `toml:"growth" range:"0 100" comment:"G of the JABOWA growth equation, m a year"`
	MinLight      float32 `toml:"min_light" range:"0 0.99" comment:"Fraction of full light below which it cannot grow or germinate"`
	LightResponse float32 `toml:"light_response" range:"0.01 100" comment:"How soon growth saturates with light: about 1 for a pioneer, 5 or more in shade"`
	Sensitivity   float32 `toml:"sensitivity" range:"0 100" comment:"Growth falls by a factor of exp(-sensitivity x crowding)"`

	Lifespan        float32 `toml:"lifespan" range:"1 10000" comment:"Age that about 2% of unstressed plants reach, years"`
	StressMortality float32 `toml:"stress_mortality" range:"0 1" comment:"Chance of dying in a year without growth"`

	MatureDBH    float32 `toml:"mature_dbh" range:"0 2000" comment:"Stem diameter from which it bears seed, cm"`
	Fecundity    float32 `toml:"fecundity" range:"0 100000" comment:"Viable seeds a year at max_dbh and full vigour"`
	Dispersal    float32 `toml:"dispersal" range:"0 10000" comment:"Median distance that a seed travels, m"`
	MaxDispersal float32 `toml:"max_dispersal,omitempty" range:"0 1e6" comment:"Farthest that a seed travels, m. Without it there is no limit"`
	Germination  float32 `toml:"germination" range:"0 1" comment:"Chance that a seed germinates in a year of full light"`
	SeedSurvival float32 `toml:"seed_survival" range:"0 1" comment:"Chance that a dormant seed lasts another year"`
}

// Height returns the height in metres for a stem diameter in centimetres, by
// the parabola of Ker and Smith, which levels off at MaxDBH.
func (t Traits) Height(dbh float32) float32 {
	size := t.size(dbh)
	return t.BaseHeight + float32((t.MaxHeight-t.BaseHeight)*float32(size*(2-size)))
}

// DBHAt is the inverse of [Traits.Height]. It is MaxDBH for any height from MaxHeight up.
func (t Traits) DBHAt(height float32) float32 {
	switch {
	case height >= t.MaxHeight:
		return t.MaxDBH
	case height <= t.BaseHeight:
		return 0
	}
	return t.MaxDBH * (1 - fmath.Sqrt((t.MaxHeight-height)/(t.MaxHeight-t.BaseHeight)))
}

// Mass returns the dry mass above ground in kilograms: that of a paraboloid of wood, at 600 kg a cubic metre.
func (t Traits) Mass(dbh float32) float32 { return mass(dbh, t.Height(dbh)) }

func mass(dbh, height float32) float32 { return 600. / 2 * basalArea(dbh) * height }

// basalArea is in square metres.
func basalArea(dbh float32) float32 { return math.Pi / 40_000 * dbh * dbh }

// size is the diameter as a fraction of the greatest.
func (t Traits) size(dbh float32) float32 { return min(dbh/t.MaxDBH, 1) }

// crownRadius scales with the diameter to the power 2/3, as in metabolic scaling theory.
func (t Traits) crownRadius(dbh float32) float32 { return t.MaxCrown * fmath.Pow(t.size(dbh), 2./3) }

// increment is a year's growth in diameter at full vigour. It solves JABOWA's
// d(D²H)/dt = G·D²·(1 - DH / DmaxHmax) for dD/dt.
func (t Traits) increment(dbh float32) float32 {
	size, height := t.size(dbh), t.Height(dbh)
	slope := 2 * (t.MaxHeight - t.BaseHeight) * size * (1 - size) // D·dH/dD
	return t.Growth * dbh * (1 - size*height/t.MaxHeight) / (2*height + slope)
}

// lightFactor is JABOWA's saturating response, scaled to run from 0 at MinLight to 1 in the open.
func (t Traits) lightFactor(light float32) float32 {
	response := 1 - fmath.Exp(-t.LightResponse*(light-t.MinLight))
	return fmath.Clamp(response/(1-fmath.Exp(-t.LightResponse*(1-t.MinLight))), 0, 1)
}

// vigour is the fraction of its potential that a plant's light, neighbours and site leave it.
func (t Traits) vigour(p Plant) float32 {
	return t.lightFactor(p.Light) * fmath.Exp(-t.Sensitivity*p.Crowding) * (1 - p.Hardship)
}
