// Package probe is a small model that stands for any, when the engine times its back ends to choose one.
package probe

import (
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
)

//go:generate go tool wealdgen

// Plant is the probe's row.
type Plant struct {
	kernels.Row
	Size, Crowding float32
}

// Scatter puts a plant anywhere.
//
//weald:each
func Scatter(p *Plant, space kernels.Space, rng *kernels.Rand) {
	p.Pos, p.Size = space.Anywhere(rng), 1+rng.Float()
}

// Crowd sums over about thirty neighbours, at one plant a square metre.
//
//weald:near
//weald:reach 3
func Crowd(self *Plant, other Plant, d kernels.Offset) {
	self.Crowding += other.Size / (self.Size + d.Length())
}

// Wander moves a plant, so that each step has to sort, and now and then ends it.
//
//weald:each
func Wander(p *Plant, space kernels.Space, rng *kernels.Rand) (alive bool) {
	p.Pos = space.Move(p.Pos, rng.Direction().Times(fmath.Exp(-0.1*p.Crowding)))
	return rng.Float() > 0.001
}
