package woodland

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"sort"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/models"
)

// candidate is a stem that a thinning weighs.
type candidate struct {
	kernels.Row
	species int32
	dbh     float32
	// lot settles ties. A map's IDs follow its rows, so ties in that order would strip one end of a plantation.
	lot   uint64
	taken bool
}

// orderBits is the length of a candidate's diameter and its lot together.
const orderBits = 32 + 64

// bit returns one of those, counted from the most significant.
func (c *candidate) bit(nth int) bool {
	if nth < 32 {
		return math.Float32bits(c.dbh)<<nth>>31 == 1
	}
	return c.lot<<(nth-32)>>63 == 1
}

// basalUnit is the square metres in which basal area is summed, so that the order of the stems makes no difference.
const basalUnit = 0x1p-32

// thinToBasalArea does such thinnings one after another. Each depends on all the stems that the last has left, so the host chooses.
func (w *Woodland) thinToBasalArea(ctx context.Context, thinnings []occurrence) error {
	stands, err := w.standGrid()
	if err != nil {
		return err
	}
	candidates, err := w.candidatesIn(stands)
	if err != nil {
		return err
	}
	var marks []marking
	hectares := map[Place]map[float32]float64{}
	for _, e := range thinnings {
		if hectares[e.Place] == nil {
			if hectares[e.Place], err = w.hectaresOf(stands, e.Place); err != nil {
				return err
			}
		}
		var queues []queue
		for _, stand := range slices.Sorted(maps.Keys(hectares[e.Place])) {
			if e.Stands == nil || slices.Contains(e.Stands, int(stand)) {
				queues = append(queues, w.queueOf(e.Event, candidates[stand], hectares[e.Place][stand]))
			}
		}
		taken, err := takeExcess(w.World.Ranks(), queues, e.From == FromAbove)
		if err != nil {
			return err
		}
		for _, s := range taken {
			s.taken, marks = true, append(marks, marking{Row: kernels.Row{Pos: s.Pos}, Stem: s.ID})
		}
	}
	if err := w.setMarks(marks); err != nil {
		return err
	}
	return w.World.Run(ctx, strikePass(w.marks, w.Plants), w.fell())
}

// setMarks takes this rank's. All ranks must add the same rows, so they pass them round, some at a time.
func (w *Woodland) setMarks(marks []marking) error {
	team := w.World.Ranks()
	piece, err := 1<<20/team.Size()+1, w.marks.Clear()
	for err == nil && team.Any(len(marks) > 0) {
		var all [][]marking
		if all, err = ranks.Gather(team, marks[:min(piece, len(marks))]...); err == nil {
			marks, err = marks[min(piece, len(marks)):], w.marks.Add(slices.Concat(all...)...)
		}
	}
	return err
}

// candidatesIn returns this rank's stems of each stand, from the thinnest up.
func (w *Woodland) candidatesIn(stands *models.Grid) (map[float32][]candidate, error) {
	c, byStand := w.Plants.Own().Columns(), map[float32][]candidate{}
	species, dbh := engine.Read(c, &c.Of.Species), engine.Read(c, &c.Of.DBH)
	south, north := int32(math.MaxInt32), int32(0)
	for i := range c.Len() {
		south, north = min(south, c.Pos(i).Y), max(north, c.Pos(i).Y)
	}
	_, first := stands.Cell(w.World.XY(kernels.Pos{Y: min(south, north)}))
	_, last := stands.Cell(w.World.XY(kernels.Pos{Y: north}))
	numbers, err := stands.Lines(first, last+1)
	if err != nil {
		return nil, err
	}
	key := w.config.keyFor("ties in thinning")
	for i := range c.Len() {
		if dbh.At(i) >= w.config.MinDBH {
			column, line := stands.Cell(w.World.XY(c.Pos(i)))
			stand := numbers[(line-first)*stands.Columns+column]
			byStand[stand] = append(byStand[stand], candidate{
				Row: kernels.Row{ID: c.ID(i), Pos: c.Pos(i)}, species: species.At(i), dbh: dbh.At(i), lot: kernels.Hash(key, c.ID(i)).Uint64(),
			})
		}
	}
	for _, stems := range byStand {
		slices.SortFunc(stems, func(a, b candidate) int { return cmp.Or(cmp.Compare(a.dbh, b.dbh), cmp.Compare(a.lot, b.lot)) })
	}
	return byStand, c.Err()
}

// queue has this rank's stems of a stand that a thinning may take, in their turn. Amounts are in basalUnit.
type queue struct {
	stems []*candidate
	// before sums the stems ahead of each, and at its end all of them.
	before []int64
	// standing is of all this rank's stems in the place. The target is the whole stand's.
	standing int64
	target   float64
}

func (w *Woodland) queueOf(e Event, stems []candidate, hectares float64) queue {
	place, space := w.areaOf(e.Place), w.World.Space()
	thinnest, thickest := e.Sizes(w.config)
	var species []int32
	for _, name := range e.speciesNames(w.config) {
		species = append(species, int32(w.config.SpeciesIndex(name)))
	}
	q, inTurn := queue{before: []int64{0}, target: float64(*e.BasalArea) * hectares / basalUnit}, slices.All(stems)
	if e.From == FromAbove {
		inTurn = slices.Backward(stems)
	}
	for i, s := range inTurn {
		if s.taken || !place.contains(s.Pos, space) {
			continue
		}
		area := int64(math.Ceil(float64(basalArea(s.dbh)) / basalUnit))
		q.standing += area
		if s.dbh >= thinnest && s.dbh <= thickest && (e.Species == "" || slices.Contains(species, s.species)) {
			q.stems, q.before = append(q.stems, &stems[i]), append(q.before, q.before[len(q.stems)]+area)
		}
	}
	return q
}

// takeExcess returns this rank's stems that go, if each stand's are taken in their turn until no more than its target is left.
// No rank has all of a stand, so they find the last stem to go together, by one bit of its diameter and lot after another.
func takeExcess(team *ranks.Team, queues []queue, fromAbove bool) (taken []*candidate, err error) {
	// The stems before first go, those from end on stay, and those between have all the bits so far.
	first, end, standing := make([]int, len(queues)), make([]int, len(queues)), make([]int64, len(queues))
	for i, q := range queues {
		end[i], standing[i] = len(q.stems), q.standing
	}
	if err := ranks.Combine(team, standing, ranks.Sum); err != nil {
		return nil, err
	}
	middle, ahead := make([]int, len(queues)), make([]int64, len(queues))
	for nth := range orderBits {
		for i, q := range queues {
			middle[i] = first[i] + sort.Search(end[i]-first[i], func(j int) bool { return q.stems[first[i]+j].bit(nth) != fromAbove })
			ahead[i] = q.before[middle[i]]
		}
		if err := ranks.Combine(team, ahead, ranks.Sum); err != nil {
			return nil, err
		}
		for i, q := range queues {
			if float64(standing[i]-ahead[i]) > q.target {
				first[i] = middle[i]
			} else {
				end[i] = middle[i]
			}
		}
	}
	for i, q := range queues {
		if float64(standing[i]) > q.target {
			taken = append(taken, q.stems[:end[i]]...)
		}
	}
	return taken, nil
}
