package stand

import (
	"cmp"
	"fmt"
	"math"

	"github.com/weald-sim/weald/kernels/fmath"
)

// PowerLaw gives metres as Factor·dbh^Exponent, with dbh in centimetres.
type PowerLaw struct{ Factor, Exponent float64 }

func (p PowerLaw) at(dbh float64) float64 {
	return p.Factor * float64(fmath.Pow(float32(dbh), float32(p.Exponent)))
}

func (p PowerLaw) inverse(metres float64) (dbh float64) {
	return float64(fmath.Pow(float32(metres/p.Factor), float32(1/p.Exponent)))
}

// Allometry supplies the sizes that a map lacks. A zero law is that of [DefaultAllometry].
type Allometry struct{ CrownRadius, Height PowerLaw }

// DefaultAllometry is round figures for a temperate forest, fitted to no data.
var DefaultAllometry = Allometry{CrownRadius: PowerLaw{0.3, 0.7}, Height: PowerLaw{2.5, 0.6}}

// crownSizes holds a radius and a height for every stem, of which only those listed have a crown.
type crownSizes struct {
	stems          []int32
	radius, height []float64
	widest         float64
}

// sizeCrowns fills in each missing size from the dbh, or else from the dbh that the other size implies.
func (s *site) sizeCrowns(a Allometry, needHeight bool) (crownSizes, error) {
	a = Allometry{CrownRadius: cmp.Or(a.CrownRadius, DefaultAllometry.CrownRadius), Height: cmp.Or(a.Height, DefaultAllometry.Height)}
	for _, law := range []PowerLaw{a.CrownRadius, a.Height} {
		if !(law.Factor >= 1e-3 && law.Factor <= 100 && law.Exponent >= 0.1 && law.Exponent <= 3) {
			return crownSizes{}, fmt.Errorf("an allometry is %g,%g, but needs a factor from 0.001 to 100 and an exponent from 0.1 to 3", law.Factor, law.Exponent)
		}
	}
	if s.DBH == nil && s.Height == nil && s.CrownRadius == nil {
		return crownSizes{}, ErrNoDBH
	}
	c := crownSizes{radius: make([]float64, s.Len()), height: make([]float64, s.Len())}
	var radii, heights int
	for _, i := range s.standing {
		dbh, radius, height := valueOf(s.DBH, i), valueOf(s.CrownRadius, i), valueOf(s.Height, i)
		lacksRadius, lacksHeight := math.IsNaN(radius), needHeight && math.IsNaN(height)
		switch {
		case radius <= 0 || height <= 0 && (needHeight || lacksRadius):
			continue
		case !lacksRadius && !lacksHeight:
		case dbh > 0 && s.DBHUnitless:
			return c, ErrNoDBHUnit
		case dbh > 0:
		case height > 0:
			dbh = a.Height.inverse(height)
		case radius > 0:
			dbh = a.CrownRadius.inverse(radius)
		default:
			continue
		}
		if lacksRadius {
			radius, radii = a.CrownRadius.at(dbh), radii+1
		}
		if lacksHeight {
			height, heights = a.Height.at(dbh), heights+1
		}
		if !(radius <= largestCrown) || height > largestHeight {
			return c, &StemError{Stem: int(i), Reason: fmt.Sprintf("the allometry makes it over %d m in crown radius or %d m high: is the unit of dbh right?", largestCrown, largestHeight)}
		}
		if s.Torus && radius > max(s.edges.width(), s.edges.height()) {
			return c, &StemError{Stem: int(i), Reason: fmt.Sprintf("its crown radius, %.3g m, is longer than the torus", radius)}
		}
		c.stems, c.radius[i], c.height[i], c.widest = append(c.stems, i), radius, height, max(c.widest, radius)
	}

	if radii > 0 {
		s.note("crown radius is taken as %g·dbh^%g m (dbh in cm) for %s; --crown-allometry changes that", a.CrownRadius.Factor, a.CrownRadius.Exponent, stemCount(radii))
	}
	if heights > 0 {
		s.note("height is taken as %g·dbh^%g m (dbh in cm) for %s; --height-allometry changes that", a.Height.Factor, a.Height.Exponent, stemCount(heights))
	}
	if without := len(s.standing) - len(c.stems); without > 0 {
		s.note("no crown, for want of a size, for %s", stemCount(without))
	}
	return c, nil
}

func valueOf(column []float64, i int32) float64 {
	if column == nil {
		return math.NaN()
	}
	return column[i]
}
