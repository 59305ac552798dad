package stand

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/weald-sim/weald/kernels/compete"
)

// Structure sums up the stems inside a plot that are alive, mapped and, if the
// map has diameters, have one above zero. What the map cannot tell is NaN.
type Structure struct {
	Stems, Trees int
	Hectares     float64
	// Density is in stems a hectare, and BasalArea in m² a hectare.
	Density, BasalArea float64
	// MeanDBH and QuadraticMeanDBH are in centimetres.
	MeanDBH, QuadraticMeanDBH float64
	// VariationDBH is the sample standard deviation over the mean.
	VariationDBH float64
	// The Gini coefficients run from 0, for equal sizes, towards 1.
	GiniDBH, GiniBasalArea float64
	// MeanNearest is the mean distance from a tree to the nearest other.
	MeanNearest float64
	// ClarkEvans is that over its expectation for a random stand: below 1 if
	// clumped, above if regular. Donnelly is the same, corrected for a closed plot's edges.
	ClarkEvans, Donnelly float64

	// Notes tell the user what was assumed.
	Notes []string
}

// Describe returns the structure of a stand.
func Describe(ctx context.Context, stems *Stems, plot Plot) (Structure, error) {
	if stems.DBHUnitless {
		return Structure{}, ErrNoDBHUnit
	}
	s, err := newSite(stems, plot)
	if err != nil {
		return Structure{}, err
	}
	area, perimeter, err := s.measureGround()
	if err != nil {
		return Structure{}, err
	}
	if err := s.open(noBox, 1); err != nil {
		return Structure{}, err
	}
	defer s.world.Close()

	members, none := keep(s.sized(s.DBH), s.inside), math.NaN()
	d := Structure{
		Stems: len(members), Hectares: area / 1e4, Notes: s.notes, BasalArea: none, MeanDBH: none,
		QuadraticMeanDBH: none, VariationDBH: none, GiniDBH: none, GiniBasalArea: none, Donnelly: none,
	}
	d.Density = float64(d.Stems) / d.Hectares
	if s.DBH != nil {
		if err := d.measureSizes(ctx, s, members); err != nil {
			return Structure{}, err
		}
	}
	err = d.measureSpacing(ctx, s, members, area, perimeter)
	return d, err
}

// measureGround returns the plot's square metres and the length of its edge, which it estimates if they are not given.
func (s *site) measureGround() (area, perimeter float64, err error) {
	switch e := s.estimateOutline(); {
	case s.edges.area() == 0:
		s.note("the stems' bounds have no area, so there are no figures per hectare: %s", giveEdges)
		return math.NaN(), math.NaN(), nil
	case e != nil && e.area == 0:
		return 0, 0, cmp.Or(s.farStem(), errors.New("the stems do not fill their bounds, and are too few or too far apart to estimate an area from, "+
			"so there are no figures per hectare: "+giveEdges))
	case e != nil:
		s.note("the stems do not fill their bounds of %.4g ha, so the area is estimated from an outline around them: %s", s.stems.area()/1e4, giveEdges)
		return e.area, e.outline.perimeter(), nil
	case !s.hasExtent() && !s.Torus:
		s.note("the area is that of the stems' bounds, which overstates the density of a rectangular plot: %s", giveEdges)
	}
	return s.outline.Area(), s.outline.perimeter(), nil
}

func (d *Structure) measureSizes(ctx context.Context, s *site, stems []int32) error {
	table, err := s.placeSized(stems, s.DBH, 1)
	if err != nil {
		return err
	}
	// The first pass finds the mean that the second measures deviations from.
	var moments compete.Moments
	count, mean := float64(len(stems)), float32(0)
	for range 2 {
		if err := s.world.Run(ctx, compete.SumSizesPass(table, &moments, mean)); err != nil {
			return err
		}
		mean = float32(float64(moments.Sizes.Value()) / max(count, 1))
	}
	squares := float64(moments.Squares.Value())
	d.BasalArea = squares * basalAreaOfUnitStem / d.Hectares
	d.MeanDBH, d.QuadraticMeanDBH = float64(moments.Sizes.Value())/count, math.Sqrt(squares/count)
	d.VariationDBH = math.Sqrt(float64(moments.Deviations.Value())/(count-1)) / d.MeanDBH

	sizes := make([]float64, len(stems))
	for rank, i := range stems {
		sizes[rank] = s.DBH[i]
	}
	slices.Sort(sizes)
	d.GiniDBH = gini(sizes)
	for rank, size := range sizes {
		sizes[rank] = size * size
	}
	d.GiniBasalArea = gini(sizes)
	return nil
}

// gini returns the mean difference between two of the sorted values, over twice their mean.
func gini(sorted []float64) float64 {
	var differences, total float64
	for rank, value := range sorted {
		differences += float64(float64(2*rank+1-len(sorted)) * (value - sorted[0]))
		total += value
	}
	return differences / (float64(len(sorted)) * total)
}

// measureSpacing puts each tree where its first stem is.
func (d *Structure) measureSpacing(ctx context.Context, s *site, stems []int32, area, perimeter float64) error {
	trees := stems
	if s.Tree != nil {
		seen := map[int32]bool{}
		trees = keep(stems, func(i int32) bool {
			first := !seen[s.Tree[i]]
			seen[s.Tree[i]] = true
			return first
		})
	}
	distances := s.blank("").Values
	if err := s.nearest(ctx, trees, distances); err != nil {
		return err
	}
	var sum float64
	for _, i := range trees {
		sum += float64(distances[i])
	}
	count := float64(len(trees))
	expected := math.Sqrt(area/count) / 2
	d.Trees, d.MeanNearest, d.ClarkEvans = len(trees), sum/count, sum/count/expected
	if !s.Torus {
		d.Donnelly = d.MeanNearest / (expected + (0.0514+0.0412/math.Sqrt(count))*perimeter/count)
	}
	return nil
}
