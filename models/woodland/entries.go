package woodland

import (
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
)

// fate is how a stem came or went.
type fate int32

const (
	introduced fate = iota
	recruited
	diedAnyway
	diedSmall
	diedOld
	diedOfStress
	diedOfSite
	diedOfGrazing
	blownDown
	thinned
	cleared
	fateCount
)

// entry is a stem that came or went this year, where it stood.
type entry struct {
	kernels.Row
	Stem record
	Fate fate
}

// record is what is kept of a stem.
type record struct {
	ID           kernels.ID
	Species, Age int32
	DBH, Height  float32
}

func recordOf(p Plant, species []Traits) record {
	return record{ID: p.ID, Species: p.Species, Age: p.Age, DBH: p.DBH, Height: p.Height(species[p.Species])}
}

// counting says which plants are stems.
type counting struct {
	MinDBH float32
	// Seedlings says that some are stems from the moment that they germinate, and Morsels that grazers can eat some.
	Seedlings, Morsels bool
}

// entries is 1 if something has happened to a plant that is a stem, and otherwise 0.
func (c *counting) entries(p Plant, happened bool) int32 {
	if happened && p.DBH >= c.MinDBH {
		return 1
	}
	return 0
}

// enterArrival enters the stems that have just been set out, or have just germinated.
//
//weald:spawn
func enterArrival(p Plant, entries *kernels.Brood[entry], species []Traits, stems *counting, how fate) {
	for e := range entries.Add(stems.entries(p, p.arrived != 0)) {
		e.Stem, e.Fate = recordOf(p, species), how
	}
}

//weald:spawn
func enterBite(b Bite, entries *kernels.Brood[entry], stems *counting) {
	for e := range entries.Add(stems.entries(Plant{DBH: b.plant.DBH}, !b.IsSeed)) {
		e.Stem, e.Fate = b.plant, diedOfGrazing
	}
}

// The bits of a plant's news. A Spawn works its rule out twice, so growth and death only leave these for bury.
const hasBecomeStem, hasDied = 1, 2

// bury takes the dead away, and enters them and the year's recruits. A stem can be both.
//
//weald:spawn
func bury(p Plant, entries *kernels.Brood[entry], species []Traits, c *Competition, h *heredity, stems *counting) (alive bool) {
	recruits, alive := p.news&hasBecomeStem, p.news&hasDied == 0
	for e, birth := range entries.Add(recruits + stems.entries(p, !alive)) {
		e.Stem, e.Fate = recordOf(p, species), recruited
		if birth.Rank == recruits {
			e.Fate = h.express(species[p.Species], &p.Genes).Risks(p, c).cause(birth.Float())
		}
	}
	return alive
}

// cause draws what killed a plant, given that it has died. Each risk gets its share of the deaths.
func (r Risks) cause(draw float32) fate {
	rates := r.Background + r.Size + r.Age
	spared := fmath.Exp(-rates)
	at := draw * (1 - float32(spared*(1-r.Stress)))
	switch rate := rates * at / max(1-spared, 1e-30); {
	case at >= 1-spared:
		return diedOfStress
	case rate >= r.Background+r.Size && r.Age > 0:
		return diedOld
	case rate >= r.Background && r.Size > 0:
		return diedSmall
	}
	return diedAnyway
}

// amount sums some plants, in m² and m³.
type amount struct {
	Count     int32
	BasalArea float32 `weald:"quantum=-32"`
	Volume    float32 `weald:"quantum=-29"`
}

//weald:total
func sumEntries(e entry, a *amount) (key int32) {
	a.Count++
	a.BasalArea += basalArea(e.Stem.DBH)
	a.Volume += volume(e.Stem.DBH, e.Stem.Height)
	return e.Stem.Species*int32(fateCount) + int32(e.Fate)
}
