// Package fit finds the woodland's values that make a plot's censuses likeliest. It has no equations of its own: light
// and crowding come from woodlands that start from the censuses, and growth and death from the methods that their rules call.
package fit

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/internal/census"
	"github.com/weald-sim/weald/internal/chart"
	"github.com/weald-sim/weald/models/stand"
	"github.com/weald-sim/weald/models/woodland"
)

// Options says what to fit.
type Options struct {
	Intervals []*census.Interval
	// Scenario has the values that are not fitted. Held lists those of its competition's keys that are to stay too.
	Scenario *files.Scenario
	Held     []string
	// Outline and Heights may be nil.
	Outline  stand.Outline
	Heights  *files.StemMap
	Hardware engine.Hardware
}

// Result is a fit, and how well it does.
type Result struct {
	Scenario    *files.Scenario `json:"-"`
	Censuses    []string        `json:"censuses"`
	Competition []Value         `json:"competition"`
	Species     []Species       `json:"species"`
	// HeldOut has the main stems, and then any thinner ones.
	HeldOut []HeldOut `json:"held_out"`
	// Run scores the fitted scenario on the censuses that it was fitted to.
	Run      census.Comparison `json:"run"`
	SetAside []census.Omission `json:"set_aside"`
	Notes    []string          `json:"notes"`
}

// Species has the fitted values of one, and counts the observations behind them.
type Species struct {
	Name     string  `json:"name"`
	Stems    int     `json:"stems"`
	Grown    int     `json:"stems_with_growth"`
	Deaths   int     `json:"deaths"`
	Recruits int     `json:"recruits"`
	Heights  int     `json:"heights"`
	Values   []Value `json:"values"`
}

// fitting is a fit under way. Its config has the values that have been found so far.
type fitting struct {
	Options
	Result
	config woodland.Config
	sizes  []float64
	scope  census.Scope
	plots  []plot
	stems  []stem
	growth *estimate
	// first and last are the stands at the two ends of the intervals. All their woods must be closed.
	first, last *stands
	woods       []*woodland.Woodland
}

// Fit takes the processes in turn, since each depends only on those before it.
func Fit(ctx context.Context, o Options) (*Result, error) {
	base, ok := o.Scenario.Settings.(*woodland.Config)
	if !ok {
		return nil, errors.New("only a woodland can be fitted, and this scenario's model is " + o.Scenario.Model)
	}
	f := &fitting{Options: o, config: *base}
	defer f.closeStands()
	f.SetAside = census.SetAside(o.Intervals...)
	for _, c := range f.censuses() {
		f.Censuses = append(f.Censuses, c.Name)
	}
	f.chooseSettings()
	f.chooseSpecies()
	if err := f.layPlots(); err != nil {
		return nil, err
	}
	for _, step := range []func(context.Context) error{f.fitHeights, f.fitCrowns, f.fitGrowth, f.fitDeath, f.fitDispersal, f.fitFecundity, f.score, f.holdOut} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	f.noteSurges()
	return &f.Result, f.writeScenario()
}

// chooseSettings changes the defaults that suit a census of trees badly. A run's own plants are known to have grown by them.
func (f *fitting) chooseSettings() {
	c, usual := &f.config, woodland.Default()
	isOpen := func(key string) bool { return !f.Intervals[0].From.IsFromRun() && !slices.Contains(f.Held, key) }
	if isOpen("light.smallest_shade") && c.Light.SmallestShade == usual.Light.SmallestShade {
		c.Light.SmallestShade = 0.03 // saplings are crowded by trees, as a ground layer is not
	}
	if isOpen("light.memory") && c.Light.Memory == usual.Light.Memory {
		c.Light.Memory = 8 // which keeps a run's light nearer to the mean that the fit goes by
	}
	if isOpen("competition.radius") && c.Competition.Radius == usual.Competition.Radius {
		c.Competition.Radius = 12
	}
}

func (f *fitting) censuses() []*files.Census {
	censuses := []*files.Census{f.Intervals[0].From}
	for _, v := range f.Intervals {
		censuses = append(censuses, v.To)
	}
	return censuses
}

// newModel returns one without data, which predicts by the rules as its parameters change them.
func (f *fitting) newModel(family family, parameters []parameter, predictor func(r *rules) func(subject int) float64) model {
	parameters = slices.DeleteFunc(slices.Clone(parameters), func(p parameter) bool { return slices.Contains(f.Held, p.key) })
	return model{
		parameters: parameters, family: family, sizes: f.sizes, data: make([][]datum, len(f.config.Species)),
		predictor: func(species int, values []float64) func(int) float64 {
			return predictor(rulesOf(&f.config, species).with(parameters, values))
		},
	}
}

// fitAndAdopt fits a model, and gives its values to the config and the result.
func (f *fitting) fitAndAdopt(ctx context.Context, m model) error {
	e := newEstimate(m)
	if err := e.settle(ctx); err != nil {
		return err
	}
	f.adopt(e)
	return nil
}

func (f *fitting) adopt(e *estimate) {
	f.config = e.applyTo(f.config)
	for s := range f.Species {
		for _, value := range e.intervalsOf(s) {
			switch {
			case !strings.HasPrefix(value.Key, sharedPrefix):
				f.Species[s].Values = append(f.Species[s].Values, value)
			case s == 0:
				f.Competition = append(f.Competition, value)
			}
		}
	}
}

// writeScenario leaves the world for a run to lay around its own stem map, unless the plot's edges were given.
func (f *fitting) writeScenario() error {
	scenario, c := *f.Options.Scenario, f.config
	if f.Outline != nil {
		c.World = f.plots[0].world
	}
	c.Plants, c.Note = 0, "The species are fitted to "+chart.List(f.Censuses)+"."
	for _, s := range c.Species {
		c.Plants += int(s.Share)
	}
	if c.World.Width == 0 {
		c.Density = rounded(float64(c.Plants) / f.scope.Edges.Area())
	}
	scenario.Settings, f.Result.Scenario = &c, &scenario
	return scenario.Check()
}
