package testrules

import (
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
)

// NearShared meets the neighbours within a radius.
//
//weald:near
//weald:reach radius
func NearShared(self *Plant, other Plant, d kernels.Offset, radius float32) { meet(self, other, d) }

// NearOwn meets those within the row's own reach.
//
//weald:near
//weald:reach self.Reach
func NearOwn(self *Plant, other Plant, d kernels.Offset) { meet(self, other, d) }

// NearOther meets those that reach the row.
//
//weald:near
//weald:reach other.Reach
func NearOther(self *Plant, other Plant, d kernels.Offset) { meet(self, other, d) }

// NearBoth meets those whose reach comes within a quarter of a metre of the row's.
//
//weald:near
//weald:reach self.Reach + other.Reach + 0.25
func NearBoth(self *Plant, other Plant, d kernels.Offset) { meet(self, other, d) }

// NearWorkedOut has a reach of which each row's part is more than a column. It leaves out the rows of one kind, and the others up to a size.
//
//weald:near
//weald:reach self.Reach/2 + min(other.Reach, far)*other.Size/6 + 0.125 + self.Lean.X/self.Size/8
//weald:only self.Kind != idle && other.Size > small
func NearWorkedOut(self *Plant, other Plant, far, small float32, idle int32) {
	self.Count++
	self.Kinds -= other.Kind
	self.Highest = max(self.Highest, min(other.Reach, far)*other.Size/6)
}

func meet(self *Plant, other Plant, d kernels.Offset) {
	self.Count++
	self.Kinds -= other.Kind
	self.Sum += other.Size / (1 + d.Length())
	self.East += d.X
	self.Highest = max(self.Highest, d.Y)
	self.Lowest = min(self.Lowest, other.Size)
	if other.Marked {
		self.Most = max(self.Most, -other.Kind)
	}
}

// Largest finds the largest neighbour that is not of kind 0.
//
//weald:near
//weald:reach radius
func Largest(self *Plant, other Plant, d kernels.Offset, radius float32) (score float32, ok bool) {
	self.Owner, self.North, self.Marked = other.ID, d.Y, true
	return other.Size - 4, other.Kind != 0
}

// Gossip replaces the column that it reads and searches by, and keeps a draw for each pair.
//
//weald:near
//weald:reach other.Reach
func Gossip(self *Plant, other Plant, rng *kernels.Rand) {
	self.Reach = min(self.Reach, other.Reach)
	self.Least += int32(rng.Uint32() >> 24)
}

// NearGround adds up a field under the neighbours.
//
//weald:near
//weald:reach other.Reach
func NearGround(self *Plant, other Plant, f kernels.Field) { self.East += f.At(other.Pos) }

// NearFade is Fade for neighbours.
//
//weald:near
//weald:reach self.Reach
func NearFade(self *Plant, other Plant) { self.East += float32(self.Size*other.Lean.X) * 0x1p126 }

// Sectors is so costly that its pairs are packed. Some return early, and the others loop for different numbers of turns.
//
//weald:near
//weald:reach self.Reach
func Sectors(self *Fan, other Plant) {
	if other.Size <= self.Size {
		return
	}
	weight, angle := other.Size, fmath.Atan2(other.Lean.Y, other.Size-self.Size-1)
	for range other.Kind & 3 {
		weight = fmath.Sqrt(weight + self.Size)
	}
	self.Sectors[int32(angle+4)] += weight
	self.Counts[int32(angle+4)]++
	self.Count++
	if other.Marked && weight > 2 {
		self.Widest = max(self.Widest, fmath.Exp(angle))
	}
}

// Fan is the row that Sectors searches for.
type Fan struct {
	kernels.Row
	Reach, Size, Widest float32
	Sectors             [8]float32
	Count               int32
	Counts              [8]int32
}
