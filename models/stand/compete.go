package stand

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// Index is a measure of the competition that a stem meets.
type Index string

// The indices. All but the last two are over the neighbours within a radius.
const (
	Count   Index = "count"   // their number
	Hegyi   Index = "hegyi"   // Σ size / own size / distance
	RK1     Index = "rk1"     // Σ atan(dbh / distance), both in metres
	RK2     Index = "rk2"     // Σ atan(dbh / distance) · dbh / own dbh
	BAL     Index = "bal"     // the basal area of the larger ones, in m²
	NCI     Index = "nci"     // Σ λ · dbh^α / distance^β, with dbh in cm
	Overlap Index = "overlap" // the area that the crown shares with each other crown, in m²
	Nearest Index = "nearest" // the distance to the nearest other tree
)

// Indices lists them all.
var Indices = []Index{Count, Hegyi, RK1, RK2, BAL, NCI, Overlap, Nearest}

// mostPairs bounds the work. More is taken for a mistake in the radius or its unit.
const mostPairs = 1e11

// Competition says which indices to work out.
type Competition struct {
	Plot
	Indices []Index
	// Radius is that of the neighbourhood, in metres.
	Radius float64
	// MinDistance is a floor for the distances that an index divides by.
	MinDistance float64
	// ByHeight takes a stem's height as its size, in place of its dbh.
	ByHeight bool
	// Rivalry is for NCI, and Allometry for Overlap.
	Rivalry   Rivalry
	Allometry Allometry
}

// Compete returns a result for each index. Unless the plot is a torus, it adds one called
// edge, which marks the stems that may have neighbours beyond the plot.
func Compete(ctx context.Context, stems *Stems, options Competition) (Report, error) {
	c, err := newContest(stems, options)
	if err != nil {
		return Report{}, err
	}
	// A disc can be no wider than the world.
	if err := c.open(around(c.stems.left, c.stems.bottom, c.crowns.widest), len(options.Indices)); err != nil {
		return Report{}, err
	}
	defer c.world.Close()

	var results []Result
	for _, index := range options.Indices {
		result := c.blank(string(index))
		result.Count = index == Count
		if err := c.measure(ctx, index, result.Values); err != nil {
			return Report{}, err
		}
		results = append(results, result)
	}
	if !c.Torus {
		results = append(results, c.edge(results))
	}
	return Report{Results: results, Notes: c.notes}, nil
}

// Check refuses options that no stem map could be measured with.
func (o Competition) Check() error {
	switch {
	case len(o.Indices) == 0:
		return errors.New("--index names no index")
	case !(o.Radius >= 0 && o.Radius <= longestSide):
		return fmt.Errorf("--radius is %g, but must be above 0 and at most %.0f m", o.Radius, longestSide)
	case !(o.MinDistance >= 0 && o.MinDistance <= longestSide):
		return fmt.Errorf("--min-distance is %g, but must be from 0 to %.0f m", o.MinDistance, longestSide)
	}
	for i, index := range o.Indices {
		switch {
		case !slices.Contains(Indices, index):
			return fmt.Errorf("--index: %q is not one of %s", index, Indices)
		case slices.Contains(o.Indices[:i], index):
			return fmt.Errorf("--index names %s twice", index)
		case o.Radius == 0 && index != Overlap && index != Nearest:
			return fmt.Errorf("%s needs a --radius above 0, in metres", index)
		case index.needsCentimetres() && o.ByHeight:
			return fmt.Errorf("%s is defined by dbh, so it cannot go with --size height", index)
		}
	}
	return o.Rivalry.check()
}

func (i Index) needsCentimetres() bool { return i == RK1 || i == RK2 || i == BAL || i == NCI }

func (o Competition) checkSizes(stems *Stems) error {
	switch {
	case o.ByHeight && stems.Height == nil:
		return ErrNoHeight
	case slices.ContainsFunc(o.Indices, Index.needsCentimetres):
		return stems.needCentimetres()
	case slices.Contains(o.Indices, Hegyi) && !o.ByHeight && stems.DBH == nil:
		return ErrNoDBH
	}
	return nil
}
