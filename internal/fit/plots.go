package fit

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/weald-sim/weald/internal/census"
	"github.com/weald-sim/weald/models/woodland"
)

// plot is the first census of an interval, as a run lays it out.
type plot struct {
	*census.Interval
	world woodland.World
	// first and end bound its part of the fitting's stems.
	first, end int
}

// stem is one at the start of an interval, with what became of it.
type stem struct {
	woodland.Stem
	became census.Stem
	// plant is what a run makes of it, once growth has been fitted.
	plant woodland.Plant
	// quadrat numbers the square of 20 m in which it stands, and fold the blocks with which it is held out.
	quadrat, fold int
	// weight is its part in a likelihood. A species' saplings count for less, or their numbers would bend its curves for the trees that have its wood.
	weight float64
	// grown says that its growth is known, and its neighbours are mapped.
	grown bool
}

func (f *fitting) layPlots() error {
	for i, v := range f.Intervals {
		scenario, config := *f.Options.Scenario, f.config
		scenario.Settings = &config
		mapped, err := scenario.PlantWithin(f.Outline, v.From.StemMap)
		if err != nil {
			return err
		}
		if i == 0 {
			if f.scope, err = v.Scope(config.World); err != nil {
				return err
			}
			f.Notes = append(f.Notes, fmt.Sprintf("the plot is taken as %.3g ha, and growth within %g m of its edge is not used", f.scope.Hectares(), f.scope.Margin))
		}
		f.plots = append(f.plots, plot{v, config.World, len(f.stems), len(f.stems) + len(mapped.Stems)})
		for j, row := range mapped.Rows {
			f.addStem(v, row, mapped.Stems[j])
		}
	}
	const fewest = 30
	grown := 0
	for _, s := range f.Species {
		grown += s.Grown
	}
	if grown < fewest {
		return fmt.Errorf("the growth of only %d stems can be used, but a fit needs at least %d%s", grown, fewest, f.chiefOmission())
	}
	return nil
}

func (f *fitting) chiefOmission() string {
	if len(f.SetAside) == 0 {
		return ""
	}
	chief := slices.MaxFunc(f.SetAside, func(a, b census.Omission) int { return a.Stems - b.Stems })
	return fmt.Sprintf("; %d are %s", chief.Stems, chief.Reason)
}

func (f *fitting) addStem(v *census.Interval, row int, mapped woodland.Stem) {
	s, world := stem{Stem: mapped, became: census.Stem{Row: row, Years: v.Years, Growth: math.NaN()}}, f.plots[0].world
	if i, found := slices.BinarySearchFunc(v.Stems, row, func(s census.Stem, row int) int { return s.Row - row }); found {
		s.became = v.Stems[i]
	}
	s.quadrat, s.fold = f.quadratAt(s.X, s.Y), foldAt((s.X-world.Left)/world.Width, (s.Y-world.Bottom)/world.Height)
	s.weight = min(max(2*s.DBH/f.sizes[s.Species], 0.25), 1)
	s.grown = !math.IsNaN(s.became.Growth) && f.scope.IsInner(v.From, row)
	f.stems = append(f.stems, s)

	counts := &f.Species[s.Species]
	if counts.Stems++; s.grown {
		counts.Grown++
	}
	if s.became.Fate == census.Died {
		counts.Deaths++
	}
}

func (f *fitting) quadratAt(x, y float64) int {
	const side, inRow = 20, 1 << 16
	return int((y-f.plots[0].world.Bottom)/side)*inRow + int((x-f.plots[0].world.Left)/side)
}

// start returns a woodland with some stems on a plot.
func (f *fitting) start(ctx context.Context, config woodland.Config, p plot, stems []woodland.Stem) (*woodland.Woodland, error) {
	config.World = p.world
	hardware := f.Hardware
	hardware.Work.Rows, hardware.Work.Steps = len(stems), int(p.Years)+1
	return woodland.FromStems(ctx, config, stems, hardware)
}

// stemIndex returns the place of a plant among the stems that its woodland started from, or false for a recruit.
func stemIndex(p *woodland.Plant, stems int) (index int, mapped bool) {
	place := p.ID.Uint64() - 1
	return int(place), place < uint64(stems)
}
