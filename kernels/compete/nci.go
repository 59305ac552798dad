package compete

import (
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
)

// Rival is a row for Canham's neighbourhood competition index, the sum of λ·dbh^α / distance^β.
//
// The exponents can spread the terms over more powers of two than a sum holds, so [NCI] counts them
// in a unit. The least term that there can be will do, unless a row's Parts then come to [MostParts].
// Otherwise [StrongestRival] runs first, and gives each row a unit of its own.
type Rival struct {
	kernels.Row
	Tree, Species int32
	DBH           float32

	Strongest float32
	Parts     float32 `weald:"quantum=-18"`
	// OnSpot is as in [Stem].
	OnSpot int32
}

// MostParts is the most that one term counts for, and StrongestParts what the strongest does if it has been found.
const MostParts, StrongestParts = 1<<26 - 16, 1 << 24

// Target is how the stems of one species feel their neighbours.
type Target struct {
	// Alpha and Beta are the exponents of a neighbour's dbh and of its distance.
	Alpha, Beta float32
	// Unit is the term that counts as one part.
	Unit float32
}

// Rivalry holds the parameters of both passes. They also take a Target for each species, and λ, which has
// a row for each target with the effect on it of each neighbouring species.
type Rivalry struct {
	Circle
	// BySpecies is false if there is one Target for all, and every λ is 1.
	BySpecies bool
	// ByStrongest says that StrongestRival has run.
	ByStrongest bool
}

func (p Rivalry) target(r Rival, targets []Target) Target {
	if !p.BySpecies {
		r.Species = 0
	}
	return targets[r.Species]
}

// Unit returns the term that a row counts as one part.
func (p Rivalry) Unit(r Rival, targets []Target) float32 {
	if p.ByStrongest {
		return max(r.Strongest*(1./StrongestParts), 0x1p-126)
	}
	return p.target(r, targets).Unit
}

func (p Rivalry) term(self, other Rival, d kernels.Offset, targets []Target, lambda []float32) (term float32, defined bool) {
	t, nearest := p.target(self, targets), max(p.MinDistance, oneSpot)
	term = fmath.Exp2(float32(t.Alpha*fmath.Log2(other.DBH)) - float32(t.Beta/2*fmath.Log2(max(d.Squared(), nearest*nearest))))
	if p.BySpecies {
		term *= lambda[self.Species*int32(len(targets))+other.Species]
	}
	var tooNear float32
	if t.Beta > 0 && p.MinDistance < oneSpot {
		tooNear = oneSpot * oneSpot
	}
	return term, d.Squared() >= tooNear
}

// StrongestRival finds the largest term.
//
//weald:near
//weald:reach p.Radius
func StrongestRival(self *Rival, other Rival, d kernels.Offset, p Rivalry, targets []Target, lambda []float32) {
	if term, defined := p.term(*self, other, d, targets, lambda); defined && other.Tree != self.Tree {
		self.Strongest = max(self.Strongest, fmath.Abs(term))
	}
}

// NCI sums the terms.
//
//weald:near
//weald:reach p.Radius
func NCI(self *Rival, other Rival, d kernels.Offset, p Rivalry, targets []Target, lambda []float32) {
	perUnit := 1 / p.Unit(*self, targets)
	switch term, defined := p.term(*self, other, d, targets, lambda); {
	case other.Tree == self.Tree:
	case defined:
		self.Parts += min(term*perUnit, MostParts)
	default:
		self.OnSpot++
	}
}
