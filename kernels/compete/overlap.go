package compete

import (
	"math"

	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
)

// Disc is a crown seen from above.
type Disc struct {
	kernels.Row
	Tree   int32
	Radius float32
	// Steps and Rest are the radius again, in the steps of a position: crowns
	// that barely touch need more digits than a float32 has.
	Steps int32
	Rest  float32

	// Shared is in units of [AreaUnit].
	Shared Sum
}

// AreaUnit is the square metres that [Overlap] counts in.
const AreaUnit = 1.0 / 256

// NewDisc returns a disc whose radius is at most 100 m, and at most the world's longer side.
func NewDisc(space kernels.Space, row kernels.Row, tree int32, radius float64) Disc {
	steps := float64(radius * math.Pow10(int(space.Decimals())))
	return Disc{Row: row, Tree: tree, Radius: float32(radius), Steps: int32(steps), Rest: float32(steps - math.Trunc(steps))}
}

// Overlap sums the areas that a crown shares with others.
//
//weald:near
//weald:reach self.Radius + other.Radius
func Overlap(self *Disc, other Disc, d kernels.Offset, space kernels.Space) {
	size, step := space.Size(), space.Metres(kernels.Pos{X: 1}).X
	east, north := apart(self.Pos.X, other.Pos.X, size.X, space.Torus()), apart(self.Pos.Y, other.Pos.Y, size.Y, space.Torus())
	steps, rest := uint32(self.Steps+other.Steps), self.Rest+other.Rest

	// How far the crowns reach into each other, from (r₁ + r₂)² − d², whose large part is exact.
	squares := square(steps).minus(square(east)).minus(square(north)).float() + float32(rest*(float32(2*float32(steps))+rest))
	distance := d.Length()
	depth := squares * step * step / (self.Radius + other.Radius + distance)
	if other.Tree != self.Tree && depth > 0 {
		self.Shared.add(lens(self.Radius, other.Radius, distance, depth) * (1 / AreaUnit))
	}
}

// lens returns the area common to two circles that reach a depth into each other.
func lens(r1, r2, distance, depth float32) float32 {
	// The half-angle form of the law of cosines keeps its digits in a thin triangle.
	beyond1, beyond2, perimeter := r2+r2-depth, r1+r1-depth, distance+r1+r2
	if beyond1 <= 0 || beyond2 <= 0 {
		return math.Pi * min(r1, r2) * min(r1, r2)
	}
	return segment(r1, 4*fmath.Atan2(fmath.Sqrt(depth*beyond1), fmath.Sqrt(perimeter*beyond2))) +
		segment(r2, 4*fmath.Atan2(fmath.Sqrt(depth*beyond2), fmath.Sqrt(perimeter*beyond1)))
}

// segment returns the area between an arc and its chord.
func segment(radius, angle float32) float32 {
	excess := angle - fmath.Sin(angle)
	if z := angle * angle; z < 1 {
		excess = angle * z * (1./6 - float32(z*(1./120-float32(z*(1./5040-float32(z*(1./362880)))))))
	}
	return float32(0.5 * radius * radius * excess)
}

// apart returns the steps between two coordinates, the short way round on a torus.
func apart(a, b, size int32, torus bool) uint32 {
	steps := max(a-b, b-a)
	if torus {
		steps = min(steps, size-steps)
	}
	return uint32(steps)
}

// long is a signed 64-bit number, which rules lack.
type long struct{ low, high uint32 }

// square takes a number below 2³¹.
func square(n uint32) long {
	low, high := n&0xffff, n>>16
	cross := 2*low*high + low*low>>16
	return long{low: n * n, high: high*high + cross>>16}
}

func (a long) minus(b long) long {
	if a.low < b.low {
		b.high++
	}
	return long{low: a.low - b.low, high: a.high - b.high}
}

// float takes the low word as signed, so that a small negative number keeps its digits.
func (a long) float() float32 {
	return float32(float32(int32(a.high+a.low>>31))*0x1p32) + float32(int32(a.low))
}
