// Package batch is what random rules work on. Its tests compare each with its meaning.
package batch

import (
	"math"

	"github.com/weald-sim/weald/kernels"
)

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
	Sums         Sums
	Reach        float32
	Taken        int32
}

// Params has arrays that are long enough to be read from memory.
type Params struct {
	Words
	Gap     float32
	Days    [40]float32
	Kinds   [3]Words
	Entries [20]Entry
}

// Entry has a word of each kind.
type Entry struct {
	F float32
	I int32
	U uint32
	B bool
}

// Sums are the results of a Near or a Total. The arrays are long enough to be banks.
type Sums struct {
	Sum, Highest, Lowest float32
	Count                int32
	Bins                 [9]float32
	Tallies              [8]int32
	Troughs              [8]int32
	Cells                [2][4]struct {
		Count int32
		Peak  float32
	}
}

// term is coarse and small, so that plain Go's sums are exact in any order.
func term(x float32) float32 {
	if -64 < x && x < 64 {
		return float32(int32(x*8)) / 8
	}
	return 1
}

// over and under give factors whose product lies just under the smallest normal number.
func over(gap uint32) float32  { return float32(int32(1<<23+gap&2047)) * 0x1p-86 }
func under(gap uint32) float32 { return float32(int32(1<<23-gap&2047)) * 0x1p-86 }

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

// seen lets a function see where its neighbour is.
func (w Words) seen(d kernels.Offset) Words {
	w.F[3], w.B[1] = d.X, d.Y > 0
	return w
}

func (w Words) bid() (bid float32, ok bool) { return tame(w.F[0]), w.hash()>>30 != 0 }

// counter is a side effect, which shows whether and in what order calls are made.
type counter struct {
	state uint32
	kernels.Rand
}

func (c *counter) next() uint32 {
	c.state = c.state*5 + 3
	return c.state
}

func (c *counter) mix(word uint32) { c.state = c.state*3 + word }
