package tutorial

import "github.com/weald-sim/weald/kernels"

type stem struct {
	kernels.Row
	Tree, Neighbours int32
}

// count does the work of compete.Count.
//
//weald:near
//weald:reach radius
func count(self *stem, other stem, radius float32) {
	if other.Tree != self.Tree {
		self.Neighbours++
	}
}
