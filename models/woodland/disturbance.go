package woodland

import (
	"math"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
)

// arrival is an introduction. Those of a year are numbered from 1.
type arrival struct {
	Area    area
	Species int32
	DBH     float32
}

// arrive turns the blank rows into introduced plants. Those that miss a closed world are lost.
//
//weald:each
func arrive(p *Plant, species []Traits, arrivals []arrival, space kernels.Space, rng *kernels.Rand) (alive bool) {
	if p.arrived == 0 {
		return true
	}
	a := arrivals[p.arrived-1]
	p.Pos, p.Species, p.DBH = a.Area.anywhere(space, rng), a.Species, a.DBH
	p.inferFromDBH(species[a.Species])
	return space.Contains(p.Pos)
}

// lightArrival is apart from arrive so that it reads the field only where a row stands, which spares a rank the rest of it.
//
//weald:each
func lightArrival(p *Plant, groundLight kernels.Field) {
	if p.arrived != 0 {
		p.Light = groundLight.Smooth(p.Pos)
	}
}

//weald:each
func forgetArrival(p *Plant) { p.arrived = 0 }

// cut is an event that removes plants, within Reach of the row. A Species of -1 stands for all.
type cut struct {
	kernels.Row
	Reach float32
	// Arrivals counts the introductions that come before it in the year.
	Arrivals                 int32
	Key                      kernels.ID
	Area                     area
	Species                  int32
	MinDBH, MaxDBH, Fraction float32
	Storm                    storm
	Stands                   listed
	// Blow is its fate plus a multiple of fateCount, and is the greater the earlier it is listed.
	Blow int32
}

// chooses spares the plants that a later event of the year has set out.
func (c *cut) chooses(p Plant, stands kernels.Field, numbers []float32, space kernels.Space) bool {
	named := (c.Species < 0 || c.Species == p.Species) && p.DBH >= c.MinDBH && p.DBH <= c.MaxDBH
	return named && p.arrived <= c.Arrivals && c.Area.contains(p.Pos, space) && c.Stands.has(stands.At(p.Pos), numbers)
}

//weald:near
//weald:reach c.Reach
func mark(p *Plant, c cut, stands kernels.Field, numbers []float32, space kernels.Space) {
	rng := kernels.NewRand(c.Key, p.ID)
	if c.chooses(*p, stands, numbers, space) && rng.Float() < c.Fraction {
		p.struck = max(p.struck, c.Blow)
	}
}

//weald:near
//weald:reach c.Reach
//weald:keep p.struck
func blowDown(p *Plant, c cut, stands kernels.Field, numbers []float32, space kernels.Space) {
	if c.chooses(*p, stands, numbers, space) && c.Storm.hits(p.Pos, c.Key, space) {
		p.struck = max(p.struck, c.Blow)
	}
}

//weald:spawn
func fell(p Plant, entries *kernels.Brood[entry], species []Traits, stems *counting) (alive bool) {
	for e := range entries.Add(stems.entries(p, p.struck != 0)) {
		e.Stem, e.Fate = recordOf(p, species), fate(p.struck)%fateCount
	}
	return p.struck == 0
}

func (w *Woodland) fell() engine.Pass { return fellPass(w.Plants, w.entries, w.species, &w.stems) }

// storm divides the world into squares of at most a gap's width. A hash of each
// says whether a gap has its centre there, and where, so the gaps need no table.
type storm struct {
	Columns, Rows  int32
	Square         kernels.Offset
	Chance, Radius float32
}

func stormOf(e Event, world engine.Extent) storm {
	columns, rows := math.Ceil(world.Width/float64(2*e.GapRadius)), math.Ceil(world.Height/float64(2*e.GapRadius))
	return storm{
		Columns: int32(columns), Rows: int32(rows), Radius: e.GapRadius,
		Square: kernels.Offset{X: float32(world.Width / columns), Y: float32(world.Height / rows)},
		Chance: float32(float64(*e.Gaps) * (world.Width / columns * (world.Height / rows) / 10_000)),
	}
}

func (s *storm) hits(at kernels.Pos, key kernels.ID, space kernels.Space) bool {
	here, inGap := space.Metres(at), false
	for square := range int32(9) {
		column, row := int32(here.X/s.Square.X)+square%3-1, int32(here.Y/s.Square.Y)+square/3-1
		centre, opens := s.gapIn(column, row, key, space.Torus())
		inGap = inGap || opens && kernels.Offset{X: centre.X - here.X, Y: centre.Y - here.Y}.Length() <= s.Radius
	}
	return inGap
}

// gapIn takes a square that is at most two beyond the world's edge.
func (s *storm) gapIn(column, row int32, key kernels.ID, torus bool) (centre kernels.Offset, opens bool) {
	name := kernels.ID{Low: uint32(column), High: uint32(row)}
	if torus {
		name = kernels.ID{Low: wrapped(column, s.Columns), High: wrapped(row, s.Rows)}
	}
	bits := kernels.Hash(key, name)
	east, north := float32(bits.High&0xffff)/0x10000, float32(bits.High>>16)/0x10000
	centre = kernels.Offset{X: (float32(column) + east) * s.Square.X, Y: (float32(row) + north) * s.Square.Y}
	return centre, float32(bits.Low>>8)/(1<<24) < s.Chance
}

func wrapped(square, squares int32) uint32 {
	if square < 0 {
		square += squares
	}
	for range 2 {
		if square >= squares {
			square -= squares
		}
	}
	return uint32(square)
}
