package model

import (
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
	"github.com/weald-sim/weald/models/kit"
)

// After any change to a rule, or to a struct that one takes, run: go generate ./...
// That turns each rule, such as grow, into a pass, such as growPass.

//go:generate go tool wealdgen

// Tree is a row of the table. Its tags say how it is listed, summarised and drawn: see go doc kit.NewTable.
type Tree struct {
	kernels.Row
	Diameter float32 `list:"dbh_cm" summary:"mean max" draw:"radius*0.1 height*0.6 stem*0.01"`
	Crowding float32
	Age      int32
}

//weald:each
func plant(t *Tree, space kernels.Space, rng *kernels.Rand) {
	t.Pos, t.Diameter = space.Anywhere(rng), 1+rng.Float()
}

// crowd sums Hegyi's index. Crowding starts again from zero in each pass.
//
//weald:near
//weald:reach 6
func crowd(self *Tree, other Tree, d kernels.Offset) {
	self.Crowding += other.Diameter / self.Diameter / max(d.Length(), 0.1)
}

//weald:each
func grow(t *Tree, growth, mortality float32, rng *kernels.Rand) (alive bool) {
	t.Diameter += growth * fmath.Exp(-0.2*t.Crowding)
	t.Age++
	return rng.Float() >= mortality*t.Crowding
}

//weald:each
func fell(t *Tree, patch kit.Patch, space kernels.Space) (alive bool) {
	return !patch.Has(space, t.Pos)
}
