// Package compete holds ready rules for the usual competition indices.
//
// Each rule F has a function FPass that binds it to tables. The stems of one
// tree never compete with each other. Package stand runs these rules on a stem map.
package compete

import (
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
)

//go:generate go tool wealdgen

// Stem is a row for the indices that need one size.
type Stem struct {
	kernels.Row
	Tree int32
	// Size is the dbh in centimetres. Hegyi takes any size, scaled to at most 1.
	Size float32

	// Neighbours is the result of Count, and Index that of the last other pass.
	Neighbours int32
	Index      Sum
	// OnSpot counts the neighbours at no distance. An index that divides by distance has no value if there are any.
	OnSpot int32
}

// Circle is a neighbourhood, in metres.
type Circle struct {
	Radius float32
	// MinDistance is a floor for the distances that an index divides by.
	MinDistance float32
}

// oneSpot is the distance below which two stems share a position.
const oneSpot = 5e-7

// distance returns how far away a neighbour counts as, and whether one can divide by that.
func (c Circle) distance(d kernels.Offset) (metres float32, apart bool) {
	metres = max(d.Length(), c.MinDistance)
	return metres, metres >= oneSpot
}

// addByDistance adds a neighbour's term, unless it is of the same tree or the term has no value.
func (s *Stem) addByDistance(other Stem, apart bool, term float32) {
	switch {
	case other.Tree == s.Tree:
	case apart:
		s.Index.add(term)
	default:
		s.OnSpot++
	}
}

// Count counts the neighbours.
//
//weald:near
//weald:reach c.Radius
func Count(self *Stem, other Stem, c Circle) {
	if other.Tree != self.Tree {
		self.Neighbours++
	}
}

// Hegyi sums the neighbours' sizes over their distances. Divided by the stem's own size, that is Hegyi's index.
//
//weald:near
//weald:reach c.Radius
func Hegyi(self *Stem, other Stem, d kernels.Offset, c Circle) {
	distance, apart := c.distance(d)
	self.addByDistance(other, apart, other.Size/distance)
}

// angle returns the radians that a stem spans from a distance.
func angle(s Stem, distance float32) float32 { return fmath.Atan2(s.Size*0.01, distance) }

// RK1 sums the angles that the neighbours span: Rouvinen and Kuuluvainen's first index.
//
//weald:near
//weald:reach c.Radius
func RK1(self *Stem, other Stem, d kernels.Offset, c Circle) {
	distance, apart := c.distance(d)
	self.addByDistance(other, apart, angle(other, distance))
}

// RK2 weights each angle by the neighbour's dbh. Divided by the stem's own, that is their second index.
//
//weald:near
//weald:reach c.Radius
func RK2(self *Stem, other Stem, d kernels.Offset, c Circle) {
	distance, apart := c.distance(d)
	self.addByDistance(other, apart, other.Size*angle(other, distance))
}

// BAL sums the squared dbh of the larger neighbours. Times π/40,000, that is their basal area in m².
//
//weald:near
//weald:reach c.Radius
func BAL(self *Stem, other Stem, c Circle) {
	if other.Tree != self.Tree && other.Size > self.Size {
		self.Index.add(other.Size * other.Size)
	}
}
