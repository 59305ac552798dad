// Package randomrules holds rules drawn at random, which must give the same bits on every target.
//
// The committed batch is small. To try another, and then put it back:
//
//	go run ./draw -seed 7 -count 60 && go tool wealdgen && go test -vet=off .
//	go generate
package randomrules

import (
	"math"

	"github.com/weald-sim/weald/kernels"
)

//go:generate go run ./draw
//go:generate go tool wealdgen

// Words is what the random functions work on.
type Words struct {
	F [4]float32
	I [3]int32
	U [3]uint32
	B [2]bool
}

// Case is a row with a function's arguments and its result.
type Case struct {
	kernels.Row
	A, B, Result Words
	Taken        int32
}

// tame gives NaN and the infinities values that can be stored.
func tame(x float32) float32 {
	switch {
	case x > math.MaxFloat32:
		return 12345
	case x >= -math.MaxFloat32:
		return x
	case x < 0:
		return -12345
	}
	return 54321
}

func (w Words) tamed() Words {
	for i, x := range w.F {
		w.F[i] = tame(x)
	}
	return w
}

// gather folds a neighbour's result into the row's.
func (w *Words) gather(other Words) {
	w.F[0] = max(w.F[0], tame(other.F[0]))
	w.F[1] = min(w.F[1], tame(other.F[1]))
	w.I[0] += int32(other.hash() >> 12)
}

// hash covers the whole numbers and the bools.
func (w Words) hash() (hash uint32) {
	for i := range w.I {
		hash = (hash+uint32(w.I[i]))*0x9e3779b1 + w.U[i]
	}
	for _, b := range w.B {
		hash = tally(hash*0x9e3779b1, b)
	}
	return hash
}

// tally adds a bit to a hash.
func tally(hash uint32, bit bool) uint32 {
	if hash *= 3; bit {
		return ^hash
	}
	return hash
}

// at makes a function's argument differ from one lattice point to the next.
func (w Words) at(d kernels.Offset) Words {
	w.F[0], w.F[1], w.I[0], w.U[0] = d.X, d.Y, int32(d.X), uint32(int32(d.Y))
	return w
}

func (w Words) bid() (bid float32, ok bool) { return tame(w.F[0]), w.hash()>>30 != 0 }

// counter is a side effect, which shows whether and in what order calls are made.
type counter struct{ state uint32 }

func (c *counter) next() uint32 {
	c.state = c.state*5 + 3
	return c.state
}
