// Package pitfalls has rules that some drivers get wrong unless their shaders are written with care.
package pitfalls

import "github.com/weald-sim/weald/kernels"

//go:generate go tool wealdgen

type row struct {
	kernels.Row
	A, B, C int32
}

// rotate has Apple's Linux driver store A before it loads it, if the load is said to be read-only.
//
//weald:each
func rotate(self *row) { self.A, self.B, self.C = 0, self.A, self.B }

// addUp has rows leave a loop at different turns, with something from memory.
//
//weald:each
func addUp(self *row, terms []int32) {
	var sum int32
	for i := range self.B {
		sum += terms[i]
	}
	self.A = sum
}

// toil takes more turns over a few visits than lavapipe allows a shader, after which it silently ends all loops.
//
//weald:near
//weald:reach 1
func toil(self *row, other row, _ kernels.Offset, terms []int32) {
	var sum int32
	for i := range other.B {
		sum += terms[(i+self.C)&1]
	}
	self.A += sum
}
