package compete

import (
	"math"

	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
)

// Rival is a row for Canham's neighbourhood competition index, the sum of λ·dbh^α / distance^β.
//
// The exponents spread the terms over more powers of two than a sum holds, so
// [StrongestRival] runs first, and [NCI] then adds each term as a part of the strongest.
// [NCIInUnits] is faster, where a term of the right size is known beforehand.
type Rival struct {
	kernels.Row
	Tree, Species int32
	// LogDBH is the natural logarithm of the dbh.
	LogDBH float32
	// Alpha and Beta are the exponents that this stem gives its neighbours.
	Alpha, Beta float32

	Strongest float32
	Parts     float32 `weald:"quantum=-42"`
	// OnSpot is as in [Stem].
	OnSpot int32
	// Units is the result of [NCIInUnits].
	Units float32 `weald:"quantum=-18"`
}

// Index returns the index, once both passes have run.
func (r Rival) Index() float32 { return r.Parts * r.Strongest }

// Rivalry holds the parameters of both passes. Their λ has a row of Species
// values for each target species, with the effect on it of each neighbouring species.
type Rivalry struct {
	Circle
	Species int32
}

// Term returns dbh^α / distance^β, given the natural logarithm of the dbh and the square of the distance, which must be positive.
func Term(logDBH, squaredDistance, alpha, beta float32) float32 {
	return fmath.Exp2(float32(alpha*math.Log2E*logDBH) - float32(beta/2*fmath.Log2(squaredDistance)))
}

func (p Rivalry) term(self, other Rival, d kernels.Offset, lambda []float32) (term float32, defined bool) {
	distance, apart := p.distance(d)
	power := Term(other.LogDBH, max(distance*distance, oneSpot*oneSpot), self.Alpha, self.Beta)
	return lambda[self.Species*p.Species+other.Species] * power, apart || self.Beta == 0
}

// StrongestRival finds the largest term.
//
//weald:near
//weald:reach p.Radius
func StrongestRival(self *Rival, other Rival, d kernels.Offset, p Rivalry, lambda []float32) {
	switch term, defined := p.term(self.traits(), other, d, lambda); {
	case other.Tree == self.Tree:
	case defined:
		self.Strongest = max(self.Strongest, fmath.Abs(term))
	default:
		self.OnSpot++
	}
}

// NCI sums the terms.
//
//weald:near
//weald:reach p.Radius
func NCI(self *Rival, other Rival, d kernels.Offset, p Rivalry, lambda []float32) {
	if term, defined := p.term(self.traits(), other, d, lambda); defined && other.Tree != self.Tree && term != 0 {
		self.Parts += term / self.Strongest
	}
}

// traits leaves out the results, which a rule cannot read while it gathers them.
func (r *Rival) traits() Rival { return Rival{Species: r.Species, Alpha: r.Alpha, Beta: r.Beta} }
