package stand

import (
	"fmt"
	"math"
	"slices"
)

// FarStemError is about a stem so far from the others that they cannot be measured together.
type FarStemError struct {
	StemError
	// AlongY says that its y, more than its x, sets it apart.
	AlongY bool
}

// farStem returns an error for the farthest stem, if it stands a hundred times as far from the middle of the stand as most do.
func (s *site) farStem() error {
	if len(s.standing) < 3 {
		return nil
	}
	values := make([]float64, len(s.standing))
	median := func(of func(stem int32) float64) float64 {
		for i, stem := range s.standing {
			values[i] = of(stem)
		}
		slices.Sort(values)
		return values[len(values)/2]
	}
	x, y := median(func(i int32) float64 { return s.X[i] }), median(func(i int32) float64 { return s.Y[i] })
	distance := func(i int32) float64 { return math.Hypot(s.X[i]-x, s.Y[i]-y) }
	usual := max(median(distance), 5)
	farthest := values[len(values)-1]
	if farthest < 100*usual {
		return nil
	}
	stem := s.standing[slices.IndexFunc(s.standing, func(i int32) bool { return distance(i) == farthest })]
	reason := fmt.Sprintf("the stem at (%.10g, %.10g) stands %.4g km from the others", s.X[stem], s.Y[stem], farthest/1000)
	return &FarStemError{StemError{Stem: int(stem), Reason: reason}, math.Abs(s.Y[stem]-y) > math.Abs(s.X[stem]-x)}
}
