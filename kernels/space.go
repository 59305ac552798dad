package kernels

import (
	"math"

	"github.com/weald-sim/weald/kernels/fmath"
)

// mostSteps bounds a world's side, so that the sum of two positions fits an int32.
const mostSteps = 1e9

// furthest is how many steps from the lower left corner a move can go.
const furthest = 2.1e9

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
	// What is too far for an int32, or not a number, ends at its limit, from where no move brings it back.
	start := float32(from)
	if end := start + steps; !(fmath.Abs(start) < furthest && fmath.Abs(steps) < furthest && fmath.Abs(end) < furthest) {
		if end > 0 {
			return math.MaxInt32
		}
		return math.MinInt32
	}
	return wrap(from+int32(fmath.Round(steps)), s.lap(size))
}

// Between returns the offset from one position to another, or on a torus to
// its nearest image.
func (s Space) Between(from, to Pos) Offset {
	return Offset{X: s.apart(from.X, to.X, s.size.X), Y: s.apart(from.Y, to.Y, s.size.Y)}.Times(s.step)
}

func (s Space) apart(from, to, size int32) (steps float32) {
	if s.torus {
		return float32(wrap(wrap(to, size)-wrap(from, size)+size>>1, size) - size>>1)
	}
	if difference := to - from; (difference < 0) == (to < from) { // it has not overflowed
		return float32(difference)
	}
	return float32(to) - float32(from)
}

// lap returns what to wrap a side by.
func (s Space) lap(size int32) int32 {
	if s.torus {
		return size
	}
	return 0
}

// nearestInside returns the position in the world that stands in for one outside it.
func (s Space) nearestInside(p Pos) Pos {
	return Pos{X: clamp(wrap(p.X, s.lap(s.size.X)), s.size.X), Y: clamp(wrap(p.Y, s.lap(s.size.Y)), s.size.Y)}
}

// Anywhere returns a position drawn evenly from the whole world.
func (s Space) Anywhere(rng *Rand) Pos {
	return Pos{X: rng.Below(s.size.X), Y: rng.Below(s.size.Y)}
}

// mulHigh returns the upper word of a product. It is an operation of the compiler's own.
func mulHigh(a, b uint32) uint32 { return uint32(uint64(a) * uint64(b) >> 32) }
