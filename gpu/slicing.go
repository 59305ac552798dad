package gpu

import (
	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/contract/dispatch"
)

// slicing divides each invocation's candidates among dispatches, which bounds their work whatever the rows do.
type slicing struct {
	count int
	// length is the candidates in a slice, and longest the most that it may grow to.
	length, longest int
	// wide says that the search has needed dispatch.Wide.
	wide bool
}

// slicingOf returns that of a kernel's next search. Its length is what the kernel's searches have needed so far.
func (b *Backend) slicingOf(k *contract.Kernel) *slicing {
	const firstLength, loopLimit = 512, 16384 // a tile lists up to 512 discs
	if b.slicings[k] == nil {
		longest := min(max(serialCost/candidateCost(k), 1), loopLimit)
		b.slicings[k] = &slicing{length: min(firstLength, longest), longest: longest}
	}
	b.slicings[k].count = 1
	return b.slicings[k]
}

func candidateCost(k *contract.Kernel) int {
	const sifting = 2 * wordCost
	return sifting + k.Demands.VisitCost
}

// cost bounds the work of one invocation in one slice.
func (s *slicing) cost(k *contract.Kernel) int {
	return s.length*candidateCost(k) + k.Demands.RowCost + wordCost*k.Vars
}

// supply serves an invocation that has more candidates than the slices hold. One is never too many, so that number has another meaning.
func (s *slicing) supply(candidates uint32) {
	if candidates == dispatch.Wide {
		s.wide = true
		return
	}
	s.length = min(max(2*int(candidates), s.length), s.longest)
	s.count = max(s.count, pieces(int(candidates), s.length))
}

// shorten serves a rule whose own loops, with those of the search, were too long for the driver.
func (s *slicing) shorten() bool {
	if s.length == 1 {
		return false
	}
	s.longest = max(s.length/4, 1)
	s.length = s.longest
	return true
}
