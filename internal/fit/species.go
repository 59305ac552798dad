package fit

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/weald-sim/weald/internal/census"
	"github.com/weald-sim/weald/internal/chart"
	"github.com/weald-sim/weald/models/woodland"
)

const (
	// otherSpecies takes the stems that have no species, and those of a later census whose species is new.
	otherSpecies = "other"
	anyCode      = "*"
	// mostSpecies fit in a scenario file with room to spare.
	mostSpecies = 600
)

// sample is what the censuses show of a species. Diameters are in centimetres.
type sample struct {
	name string
	// all has the diameters of every census, and last those of the last.
	all, last, growths []float64
}

// chooseSpecies gives the config those of the censuses, commonest first, with the values that need no likelihood.
func (f *fitting) chooseSpecies() {
	base, samples := f.config, f.sampleSpecies()
	f.config.Species, f.config.SpeciesMap = nil, map[string]string{}
	var everything, known []float64
	var kept []string
	for _, s := range samples {
		everything, known = append(everything, s.all...), append(known, s.growths...)
	}
	for _, s := range samples {
		if s.all == nil {
			s.all, s.growths = everything, known
		}
		species, size := woodland.Species{Name: s.name}, census.Quantile(0.99, s.all)
		f.sizes = append(f.sizes, size)
		if i := base.SpeciesIndex(s.name); i >= 0 {
			species, kept = base.Species[i], append(kept, s.name)
		} else {
			suppose(&species, size)
		}
		s.measure(&species.Traits, f.Intervals[len(f.Intervals)-1].Threshold)
		f.config.Species, f.Species = append(f.config.Species, species), append(f.Species, Species{Name: species.Name})
	}
	for code, name := range base.SpeciesMap {
		if f.config.SpeciesIndex(name) >= 0 {
			f.config.SpeciesMap[code] = name
		}
	}
	f.config.SpeciesMap[anyCode] = cmp.Or(f.config.SpeciesMap[anyCode], otherSpecies)
	if kept != nil {
		f.Notes = append(f.Notes, fmt.Sprintf("what is not fitted of %s is as in the scenario that the fit starts from", chart.List(kept)))
	}
}

func (f *fitting) sampleSpecies() []*sample {
	byName, byCode := map[string]*sample{otherSpecies: {name: otherSpecies}}, map[string]*sample{}
	sampleOf := func(code string) *sample {
		if byCode[code] == nil {
			name := strings.TrimSpace(cmp.Or(f.config.SpeciesMap[code], code))
			if f.config.SpeciesIndex(name) < 0 {
				name = cmp.Or(f.config.SpeciesMap[anyCode], name, otherSpecies)
			}
			key := strings.ToLower(name)
			byName[key] = cmp.Or(byName[key], &sample{name: name})
			byCode[code] = byName[key]
		}
		return byCode[code]
	}
	for i, c := range f.censuses() {
		for row, dbh := range c.DBH {
			if !c.Measured(row) {
				continue
			}
			s := sampleOf(c.SpeciesOf(row))
			if s.all = append(s.all, dbh); i == len(f.Intervals) {
				s.last = append(s.last, dbh)
			}
		}
	}
	for _, v := range f.Intervals {
		for _, stem := range v.Stems {
			if s := sampleOf(v.From.SpeciesOf(stem.Row)); !math.IsNaN(stem.Growth) {
				s.growths = append(s.growths, stem.Growth)
			}
		}
	}
	samples := slices.SortedFunc(maps.Values(byName), func(a, b *sample) int { return cmp.Or(len(b.all)-len(a.all), cmp.Compare(a.name, b.name)) })
	if len(samples) > mostSpecies {
		other := byName[otherSpecies]
		samples = slices.DeleteFunc(samples, func(s *sample) bool { return s == other })
		for _, s := range samples[mostSpecies-1:] {
			other.all, other.last, other.growths = append(other.all, s.all...), append(other.last, s.last...), append(other.growths, s.growths...)
		}
		f.Notes = append(f.Notes, fmt.Sprintf("the %d rarest species are taken together as %q", len(samples)-mostSpecies+1, otherSpecies))
		samples = append(samples[:mostSpecies-1], other)
	}
	return samples
}

// suppose makes a middling broadleaved tree, whose seeds are the stems that enter a census. It dies
// of age only late, since a hazard that rose sooner would take the place of the deaths that are fitted.
func suppose(species *woodland.Species, size float64) {
	_ = species.Suppose(func(string) bool { return false }) // it refuses only what is given
	species.Complete()
	t := &species.Traits
	t.HeightSlope, t.CrownFactor, t.CrownExponent, t.MaxCrown = short(float64(t.HeightSlope)), 0.4, 0.67, 12
	t.MaxDBH, t.SeedlingDBH, t.Germination, t.SeedSurvival = 0, 0, 1, 0
	t.Lifespan, t.Ageing = 275, 7
	t.FecundityDBH = short(size)
	t.MatureDBH = t.FecundityDBH / 4
}

// measure has a species enter at the census's threshold, leaves its thickest stem room to grow, and gives a random start its basal area.
func (s *sample) measure(t *woodland.Traits, threshold float64) {
	const room, yearsOfRoom, thickest = 1.25, 50, 2000
	largest := slices.Max(s.all)
	t.SeedlingDBH = max(t.SeedlingDBH, short(min(max(cmp.Or(threshold, slices.Min(s.all)), 0.001), 100)))
	if t.MaxDBH < float32(largest) {
		t.MaxDBH = short(min(max(room*largest, largest+yearsOfRoom*census.Quantile(0.9, s.growths)), thickest))
	}
	t.MaxDBH = max(t.MaxDBH, t.SeedlingDBH)
	t.Share, t.StartDBH = float32(len(s.last)), t.SeedlingDBH
	if s.last != nil {
		least, square := float64(t.SeedlingDBH), stat.MomentAbout(2, s.last, 0, nil)
		t.StartDBH = short(max(least, (least+math.Sqrt(max(2*square-least*least, 0)))/2)) // the exponential distribution with that mean square
	}
}

func short(value float64) float32 { return float32(rounded(value)) }

// speciesOf returns the index that a run gives to a code.
func (f *fitting) speciesOf(code string) int {
	if i := f.config.SpeciesIndex(cmp.Or(f.config.SpeciesMap[code], code)); i >= 0 {
		return i
	}
	return f.config.SpeciesIndex(f.config.SpeciesMap[anyCode])
}
