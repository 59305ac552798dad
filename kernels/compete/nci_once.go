package compete

import "github.com/weald-sim/weald/kernels"

// Target is how the stems of one species feel their neighbours.
type Target struct {
	// Alpha and Beta are the exponents of a neighbour's dbh and of its distance.
	Alpha, Beta float32
	// Unit is the term that counts as 1. The least that there can be will do.
	Unit float32
}

// MostUnits is the most that one term of [NCIInUnits] counts for.
const MostUnits = 1<<26 - 16

// NCIInUnits does in one pass what [StrongestRival] and [NCI] do in two, unless a row's Units come to [MostUnits].
// The index is Units times the Unit of the row's species. Without λ, all rows are of the first species and every λ is 1.
//
//weald:near
//weald:reach p.Radius
func NCIInUnits(self *Rival, other Rival, d kernels.Offset, p Circle, targets []Target, lambda []float32) {
	var species int32
	if len(lambda) > 0 {
		species = self.Species
	}
	t, nearest := targets[species], max(p.MinDistance, oneSpot)
	term := Term(other.LogDBH, max(d.Squared(), nearest*nearest), t.Alpha, t.Beta)
	if len(lambda) > 0 {
		term *= lambda[species*int32(len(targets))+other.Species]
	}
	var tooNear float32
	if t.Beta > 0 && p.MinDistance < oneSpot {
		tooNear = oneSpot * oneSpot
	}
	switch {
	case other.Tree == self.Tree:
	case d.Squared() >= tooNear:
		self.Units += min(term*(1/t.Unit), MostUnits)
	default:
		self.OnSpot++
	}
}

// TakeExponents gives a row those of its species, for the two passes.
//
//weald:each
func TakeExponents(r *Rival, targets []Target) {
	r.Alpha, r.Beta = targets[r.Species].Alpha, targets[r.Species].Beta
}
