package compete

import (
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
)

// Seeker is a row that looks for its nearest neighbour, however far away that is.
// Run [Seek], [Widen] and [CountSeeking] in turn until no row is seeking.
type Seeker struct {
	kernels.Row
	Tree int32
	// Reach is how far the next search goes, or 0 once Nearest is known.
	Reach   float32
	Nearest float32

	Seen          int32
	SquareOfFound float32
}

// Search is how many rows have yet to find a neighbour.
type Search struct{ Seeking int32 }

// Seek looks for another tree within the reach.
//
//weald:near
//weald:reach self.Reach
func Seek(self *Seeker, other Seeker, d kernels.Offset) {
	if other.Tree != self.Tree {
		self.Seen++
		self.SquareOfFound = min(self.SquareOfFound, d.Squared())
	}
}

// Widen ends a search that found a tree, and takes any other further.
//
//weald:each
func Widen(s *Seeker) {
	if s.Reach > 0 && s.Seen > 0 {
		s.Nearest, s.Reach = fmath.Sqrt(s.SquareOfFound), 0
	}
	s.Reach *= 3
}

// CountSeeking counts the searches that go on.
//
//weald:total
func CountSeeking(s Seeker, search *Search) {
	if s.Reach > 0 {
		search.Seeking++
	}
}
