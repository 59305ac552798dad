package woodland

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
)

// occurrence is an event in one of its years.
type occurrence struct {
	Event
	// index is its place in the list.
	index int
	key   kernels.ID
}

// occurrences returns the events that set out or remove plants in a year. An event's key follows from what it
// is, and neither from its strength nor from its place in the list, so no other event changes its draws.
func (c Config) occurrences(year int) (due []occurrence) {
	alike := map[kernels.ID]int{}
	for i, e := range c.Events {
		if e.timesBy(year) == e.timesBy(year-1) || !e.touchesPlants() {
			continue
		}
		thinnest, thickest := e.Sizes(c)
		what := c.keyFor(e.Kind, e.Year, e.Every, e.Place, strings.ToLower(e.Species), thinnest, thickest)
		if e.Stands != nil {
			what = c.keyFor(what, e.Stands)
		}
		due = append(due, occurrence{e, i, kernels.Hash(what, kernels.ID{Low: uint32(year), High: uint32(alike[what])})})
		alike[what]++
	}
	return due
}

func (e Event) touchesPlants() bool {
	return e.Kind == Clear || e.Plants > 0 || e.BasalArea != nil || *cmp.Or(e.Fraction, e.Gaps, new(float32)) > 0
}

// undergoEvents has the effect of a year's events in the order in which they are listed.
// A thinning to a basal area must see what those before it have left, so it divides them.
func (w *Woodland) undergoEvents(ctx context.Context, year int) (err error) {
	for due := w.config.occurrences(year); len(due) > 0 && err == nil; {
		toBasalArea, alike := due[0].BasalArea != nil, 1
		for alike < len(due) && (due[alike].BasalArea != nil) == toBasalArea {
			alike++
		}
		err = w.World.Aside(func() error {
			if toBasalArea {
				return w.thinToBasalArea(ctx, due[:alike])
			}
			return w.undergoTogether(ctx, year, due[:alike])
		})
		due = due[alike:]
	}
	return err
}

// undergoTogether lets events share their passes, however many they are.
func (w *Woodland) undergoTogether(ctx context.Context, year int, events []occurrence) error {
	var arrivals []arrival
	var fellings, storms []cut
	numbers := []float32{0} // of stands; a rule's slice cannot be empty
	for _, e := range events {
		switch e.Kind {
		case Introduce:
			arrivals = append(arrivals, w.arrivalOf(e))
			blank := Plant{Age: unknownAge, Genes: w.config.unknownGenes(), arrived: int32(len(arrivals))}
			if err := w.Plants.AddKeyed(e.key, e.Plants, blank); err != nil {
				return fmt.Errorf("%s in year %d: %w", numbered("events", e.index), year, err)
			}
		case Storm:
			storms = append(storms, w.cutsBySpecies(e, len(arrivals), len(numbers))...)
		default:
			fellings = append(fellings, w.cutsBySpecies(e, len(arrivals), len(numbers))...)
		}
		for _, stand := range e.Stands {
			numbers = append(numbers, float32(stand))
		}
	}
	var passes []engine.Pass
	if fellings != nil {
		passes = append(passes, markPass(w.Plants, w.fellings, cmp.Or(w.Stands, w.zero), numbers))
	}
	if storms != nil {
		passes = append(passes, blowDownPass(w.Plants, w.storms, cmp.Or(w.Stands, w.zero), numbers))
	}
	if passes != nil {
		passes = append(passes, w.fell())
	}
	if arrivals != nil {
		arrive := append(w.varyNewcomers(), arrivePass(w.Plants, w.species, arrivals), lightArrivalPass(w.Plants, w.GroundLight),
			enterArrivalPass(w.Plants, w.entries, w.species, &w.stems, introduced))
		passes = slices.Concat(arrive, passes, []engine.Pass{forgetArrivalPass(w.Plants)})
	}
	if err := cmp.Or(w.fellings.Clear(), w.fellings.Add(fellings...), w.storms.Clear(), w.storms.Add(storms...)); err != nil {
		return fmt.Errorf("the events of year %d: %w", year, err)
	}
	return w.World.Run(ctx, passes...)
}

func (w *Woodland) arrivalOf(e occurrence) arrival {
	species := w.config.SpeciesIndex(e.Species)
	return arrival{Area: w.areaOf(e.Place), Species: int32(species), DBH: cmp.Or(e.DBH, w.species[species].SeedlingDBH)}
}

// cutsBySpecies takes each species that an event lists as if it had named that alone. Its stands are numbered from a place in the year's list.
func (w *Woodland) cutsBySpecies(e occurrence, arrivals, firstStand int) (cuts []cut) {
	for _, e.Species = range e.speciesNames(w.config) {
		cuts = append(cuts, w.cutsOf(e, arrivals)...)
	}
	blow := fate(mostEvents-e.index)*fateCount + map[EventKind]fate{Clear: cleared, Thin: thinned, Storm: blownDown}[e.Kind]
	for i := range cuts {
		cuts[i].Stands, cuts[i].Blow = listed{int32(firstStand), int32(len(e.Stands))}, int32(blow)
	}
	return cuts
}

// cutsOf returns rows whose reaches cover an event's place. A strip or a wide place takes several, since one circle around it would hold far more than it does.
func (w *Woodland) cutsOf(e occurrence, arrivals int) (pieces []cut) {
	const mostPieces, slack = 64, 1.01
	world := w.config.extent()
	c := cut{Arrivals: int32(arrivals), Key: e.key, Area: w.areaOf(e.Place), Species: int32(w.config.SpeciesIndex(e.Species)), Fraction: *cmp.Or(e.Fraction, new(float32(1)))}
	c.MinDBH, c.MaxDBH = e.Sizes(w.config)
	if e.Kind == Storm {
		c.Storm = stormOf(e.Event, world)
	}
	if e.Radius > 0 {
		c.Pos, c.Reach = c.Area.Centre, slack*c.Area.Half.X
		return []cut{c}
	}
	bounds, step := e.within(world), math.Pow10(-int(w.World.Space().Decimals()))
	side := min(bounds.Width, bounds.Height, min(world.Width, world.Height)/4)
	columns, rows := math.Round(min(bounds.Width/side, mostPieces)), math.Round(min(bounds.Height/side, mostPieces))
	width, height := bounds.Width/columns, bounds.Height/rows
	c.Reach = float32(float64(slack*math.Hypot(width, height))/2 + 4*step)
	for column := 0.5; column < columns; column++ {
		for row := 0.5; row < rows; row++ {
			c.Row = w.World.At(bounds.Left+float64(column*width), bounds.Bottom+float64(row*height))
			pieces = append(pieces, c)
		}
	}
	return pieces
}
