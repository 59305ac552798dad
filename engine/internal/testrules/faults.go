package testrules

import "github.com/weald-sim/weald/kernels"

// Fault names a way for Fail to fail.
type Fault int32

// The faults. Each is met by the rows whose Reach is 0 and Kind is 0.
const (
	NoFault Fault = iota
	NotANumber
	Infinite
	ZeroDivisor
	ArrayIndex
	SliceIndex
	Outside
	// Guarded does all of the above, but only in the rows where it is safe.
	Guarded
	// Ended stores NaN in rows that end.
	Ended
)

// Fail fails in the way that it is told to.
//
//weald:each
func Fail(p *Plant, fault Fault, list []int32, space kernels.Space) (alive bool) {
	guarded, few := fault == Guarded && p.Kind != 0, [3]int32{1, 2, 3}
	if fault == NotANumber || fault == Ended || guarded {
		p.Sum = p.Reach / p.Reach
	}
	if fault == Infinite || guarded {
		p.East = 1 / p.Reach
	}
	if fault == ZeroDivisor || guarded {
		p.Count = 7 / p.Kind
	}
	if fault == ArrayIndex || guarded {
		p.Most = few[p.Kind-1]
	}
	if fault == SliceIndex || guarded {
		p.Least = list[p.Kind-1]
	}
	if fault == Outside || guarded {
		p.Pos = space.Move(p.Pos, kernels.Offset{X: 0 / p.Reach})
	}
	return fault != Ended || p.Kind != 0
}

// FailNear fails for rows with a neighbour whose Reach or Kind is 0, or whose neighbours' Most overflows.
//
//weald:near
//weald:reach 1
func FailNear(self *Plant, other Plant) {
	self.Sum += 1 / other.Reach
	self.Count += other.Most / other.Kind
}

// FailScore fails for rows with a neighbour whose Reach is 0.
//
//weald:near
//weald:reach 1
func FailScore(self *Plant, other Plant) (score float32) {
	self.Owner = other.ID
	return 1 / other.Reach
}

// FailBid fails for rows whose Reach is 0, if they cover a point.
//
//weald:cover
//weald:reach p.Size
//weald:taken p.Count
func FailBid(p Plant) (bid float32) { return 1 / p.Reach }

// FailChild fails for the children of rows whose Reach is 0, unless it drops them.
//
//weald:spawn
func FailChild(parent Plant, brood *kernels.Brood[Seed], drop bool) {
	for seed, birth := range brood.Add(1) {
		if seed.Size = 1 / parent.Reach; drop && parent.Reach == 0 {
			birth.Drop()
		}
	}
}

// FailTotal fails for rows whose Reach is 0 or whose Count is no key, and for keys whose rows' Most overflows.
//
//weald:total
func FailTotal(p Plant, s *Summary) (key int32) {
	s.Sum += 1 / p.Reach
	s.Count += p.Most
	return p.Count
}

// FailCell fails for cells that hold 0.
//
//weald:each
func FailCell(c *kernels.Cell) { c.Value = 1 / c.Value }

// Sort leaves a table sorted by place.
//
//weald:near
//weald:reach 1
func Sort(self *Plant, _ Plant) { self.Least++ }
