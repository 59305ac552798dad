// Package model holds rules that are odd but allowed.
package model

import (
	"github.com/weald-sim/weald/kernels"
	. "github.com/weald-sim/weald/kernels/fmath"
)

type (
	Metres float32
	Empty  struct{}
	Tree   struct {
		kernels.Row
		Empty
		Height Metres
		Count  int32
		Flag   bool
		Owner  kernels.ID
		Rings  [2][2]float32
	}
	Alias  = Tree
	Params struct{ Crown struct{ Radius Metres } }
	Totals struct{ Count int32 }
)

//weald:each
func unnamed(*Alias, Empty, kernels.Field, []Empty, *kernels.Rand) {}

//weald:each
func alwaysEnds(Tree) bool { return false }

//weald:each
func alwaysFails(t *Tree) {
	var zero int32
	t.Count, t.Height = 1/zero, Metres(Inf())
}

//weald:each
func constants(t *Tree) {
	t.Count, t.Flag = t.Count<<2.0>>uint8(1)+'a', true
	t.Rings[t.Count][1] = Pow(2, 0.5)
}

//weald:each
func größe(t *Tree, länge []float32) { t.Count = int32(len(länge)) }

//weald:each
func reservedNames(contract *Tree, compiled, any, kernels float32) {
	contract.Height = Metres(compiled + any + kernels)
}

//weald:near
//weald:reach	contract.Crown.Radius + (self.Height + 1)
func reservedReach(self *Tree, _ Tree, contract *Params, float32 int32) { self.Count += float32 }

//weald:near
//weald:reach 0
func addsNothing(self *Tree, _ Tree) { self.Height += 0 }

//weald:near
//weald:reach 1
func neverCounts(self *Tree, _ Tree) (float32, bool) {
	self.Flag = true
	return 0, false
}

//weald:cover
//weald:reach 1
//weald:taken t.Count
func neverBids(t Tree) (float32, bool) { return 0, false }

//weald:cover
//weald:reach t.Height
//weald:sharing 0
//weald:taken t.Height
func sharesNothing(t Tree, lattice float32) float32 { return -1 }

//weald:link
//weald:owner t.ID
func onlyLooks(t, _ Tree, found bool) bool { return found }

//weald:spawn
func dropsAll(_ Tree, brood *kernels.Brood[Tree]) {
	for _, birth := range brood.Add(0) {
		birth.Drop()
	}
}

//weald:total
func totalsNothing(Tree, *Totals) int32 { return 0 }

type Aged struct {
	kernels.Row
	Rings [256]float32
	Lean  int32
}

// firstLeanYear is written out, and each of its turns lies under the conditions of all before it.
//
//weald:each
func firstLeanYear(t *Aged, least float32) {
	for year, ring := range t.Rings {
		if ring < least {
			t.Lean = int32(year)
			break
		}
	}
}
