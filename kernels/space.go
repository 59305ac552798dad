package kernels

import (
	"math"

	"github.com/weald-sim/weald/kernels/fmath"
)

// mostSteps bounds a world's side, so that the sum of two positions fits an int32.
const mostSteps = 1e9

// Space is the world's shape. A rule that has a parameter of this type is
// given the space of the world that it runs in.
type Space struct {
	size          Pos
	torus         bool
	step          float32
	stepsPerMetre float32
	decimals      int32
}

// NewSpace returns the space of a world with the given sides in metres. Its
// step is the smallest power of ten, down to a nanometre, that divides the
// longer side into at most a billion steps.
func NewSpace(width, height float64, torus bool) Space {
	decimals := 9
	for max(width, height)*math.Pow10(decimals) > mostSteps {
		decimals--
	}
	scale := math.Pow10(decimals)
	return Space{
		size:          Pos{X: int32(math.Round(width * scale)), Y: int32(math.Round(height * scale))},
		torus:         torus,
		step:          float32(1 / scale),
		stepsPerMetre: float32(scale),
		decimals:      int32(decimals),
	}
}

// Size returns the world's width and height in steps.
func (s Space) Size() Pos { return s.size }

// Torus reports whether opposite edges are joined.
func (s Space) Torus() bool { return s.torus }

// Decimals returns how many decimal places of a metre a position keeps.
func (s Space) Decimals() int32 { return s.decimals }

// Metres returns the offset of a position from the lower left corner.
func (s Space) Metres(p Pos) Offset {
	return Offset{X: float32(p.X), Y: float32(p.Y)}.Times(s.step)
}

// Contains reports whether a row may stand at p. A closed world includes all
// four of its edges.
func (s Space) Contains(p Pos) bool {
	last := s.size
	if s.torus {
		last = Pos{X: last.X - 1, Y: last.Y - 1}
	}
	return uint32(p.X) <= uint32(last.X) && uint32(p.Y) <= uint32(last.Y)
}

// Move returns the position at an offset from p. It wraps on a torus. In a
// closed world it may lie outside, and storing it in a row is then an error.
func (s Space) Move(p Pos, by Offset) Pos {
	return Pos{X: s.moveAlong(p.X, by.X, s.size.X), Y: s.moveAlong(p.Y, by.Y, s.size.Y)}
}

func (s Space) moveAlong(from int32, metres float32, size int32) int32 {
	steps := float32(metres * s.stepsPerMetre)
	if s.torus {
		laps := fmath.Round(float32(steps * (1 / float32(size))))
		steps -= float32(laps * float32(size))
	}
	// What is too far for any world, or not a number, ends where no second move brings it back.
	if steps >= 1.1*mostSteps {
		return math.MaxInt32
	}
	if !(steps > -1.1*mostSteps) {
		return math.MinInt32
	}
	to := from + int32(fmath.Round(steps))
	if s.torus {
		return wrap(to, size)
	}
	return to
}

// Between returns the offset from one position to another, or on a torus to
// its nearest image.
func (s Space) Between(from, to Pos) Offset {
	d := Pos{X: to.X - from.X, Y: to.Y - from.Y}
	if s.torus {
		d.X = wrap(d.X+s.size.X>>1, s.size.X) - s.size.X>>1
		d.Y = wrap(d.Y+s.size.Y>>1, s.size.Y) - s.size.Y>>1
	}
	return s.Metres(d)
}

// Anywhere returns a position drawn evenly from the whole world.
func (s Space) Anywhere(rng *Rand) Pos {
	return Pos{X: rng.Below(s.size.X), Y: rng.Below(s.size.Y)}
}

// wrap brings a value that is less than one lap out into [0, size).
func wrap(value, size int32) int32 {
	if value < 0 {
		return value + size
	}
	if value >= size {
		return value - size
	}
	return value
}

// mulHigh returns the upper word of a product, from 32-bit operations alone.
func mulHigh(a, b uint32) uint32 {
	aLow, aHigh, bLow, bHigh := a&0xffff, a>>16, b&0xffff, b>>16
	first := aHigh*bLow + aLow*bLow>>16
	second := aLow*bHigh + first&0xffff
	return aHigh*bHigh + first>>16 + second>>16
}
