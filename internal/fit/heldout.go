package fit

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/weald-sim/weald/internal/census"
)

// The plot is cut into so many blocks along each side, and has so many folds of them.
const folds = 4

// foldAt takes a place as parts of the plot's sides. A fold has a block in each row and column, and none shares a side with another.
func foldAt(x, y float64) int {
	block := func(part float64) int { return min(max(int(part*folds), 0), folds-1) }
	return (block(x) + [folds]int{0, 2, 1, 3}[block(y)]) % folds
}

// HeldOut has the errors in growth of stems whose blocks had no part in the values that predict them.
type HeldOut struct {
	Group string        `json:"group"`
	Stems int           `json:"stems"`
	Bias  census.Figure `json:"growth_bias_mm_year"`
	RMSE  census.Figure `json:"growth_rmse_mm_year"`
	// Null is the RMSE of a curve of size alone for each species, which is fitted to this group and held out in the same way.
	Null census.Figure `json:"null_rmse_mm_year"`
	// Tenths has the mean growth in each tenth of the stems, from the slowest prediction to the fastest.
	Tenths []census.Pair `json:"growth_by_tenths_mm_year"`
}

// Verdict says in a sentence how the fit compares with the null.
func (h HeldOut) Verdict() string {
	gain, way := float64(100*(1-h.RMSE/h.Null)), "under"
	if gain < 0 {
		gain, way = -gain, "over"
	}
	return fmt.Sprintf("For stems of %s, growth on held-out blocks has an RMSE of %v mm a year, which is %.1f%% %s the %v of size alone.",
		h.Group, h.RMSE, gain, way, h.Null)
}

// holdOut fits growth without each fold, and predicts that fold by a run from the first census.
func (f *fitting) holdOut(ctx context.Context) error {
	predicted := make([]float64, len(f.stems))
	for fold := range folds {
		rest := f.growth.without(func(i int) bool { return f.stems[i].fold == fold })
		if err := cmp.Or(rest.optimise(ctx), f.first.err, f.last.err); err != nil {
			return err
		}
		forecasts, err := f.forecast(ctx, rest.applyTo(f.config))
		if err != nil {
			return err
		}
		for j, p := range f.plots {
			for i := p.first; i < p.end; i++ {
				if f.stems[i].fold == fold {
					predicted[i] = forecasts[j].Growth[f.stems[i].became.Row]
				}
			}
		}
	}
	isMain := func(i int) bool { return f.stems[i].DBH >= f.scope.MinDBH }
	return cmp.Or(
		f.scoreGroup(ctx, f.scope.Main(), isMain, predicted),
		f.scoreGroup(ctx, fmt.Sprintf("under %g cm", f.scope.MinDBH), func(i int) bool { return !isMain(i) }, predicted),
	)
}

func (f *fitting) scoreGroup(ctx context.Context, name string, belongs func(stem int) bool, predicted []float64) error {
	const mm, tenths = 10, 10
	var members []int
	for i, s := range f.stems {
		if s.grown && belongs(i) && !math.IsNaN(predicted[i]) {
			members = append(members, i)
		}
	}
	if len(members) < tenths {
		return nil
	}
	bySize, err := f.predictBySize(ctx, belongs)
	if err != nil {
		return err
	}
	slices.SortStableFunc(members, func(a, b int) int { return cmp.Compare(predicted[a], predicted[b]) })
	h, n := HeldOut{Group: name, Stems: len(members), Tenths: make([]census.Pair, tenths)}, float64(len(members))
	var squares, nullSquares float64
	for tenth := range tenths {
		part := members[tenth*len(members)/tenths : (tenth+1)*len(members)/tenths]
		for _, i := range part {
			observed, own, null := mm*f.stems[i].became.Growth, mm*predicted[i], mm*bySize[i]
			squares, nullSquares = squares+(own-observed)*(own-observed), nullSquares+(null-observed)*(null-observed)
			h.Bias += census.Figure((own - observed) / n)
			h.Tenths[tenth].Observed += census.Figure(observed / float64(len(part)))
			h.Tenths[tenth].Predicted += census.Figure(own / float64(len(part)))
		}
	}
	h.RMSE, h.Null = census.Figure(math.Sqrt(squares/n)), census.Figure(math.Sqrt(nullSquares/n))
	f.HeldOut = append(f.HeldOut, h)
	return nil
}

// predictBySize returns the null's held-out growth for a group of stems.
func (f *fitting) predictBySize(ctx context.Context, belongs func(stem int) bool) ([]float64, error) {
	null := newEstimate(f.growthModel(sizeParameters, func(r *rules) func(int) float64 {
		return func(i int) float64 { return float64(r.Potential(float32(f.stems[i].DBH))) }
	})).without(func(i int) bool { return !belongs(i) })
	if err := cmp.Or(null.optimise(ctx), f.fitScatter(ctx, null), null.refine(ctx)); err != nil {
		return nil, err
	}
	predicted := make([]float64, len(f.stems))
	for fold := range folds {
		rest := null.without(func(i int) bool { return f.stems[i].fold == fold })
		if err := rest.optimise(ctx); err != nil {
			return nil, err
		}
		rest.data = null.without(func(i int) bool { return f.stems[i].fold != fold }).data
		rest.eachDatum(func(_ int, d *datum, growth float64) { predicted[d.subject] = growth })
	}
	return predicted, nil
}
