package picture

import (
	"cmp"
	"math"
)

// vector is east, north and up in the world; on a canvas it is right, down and towards the eye.
type vector struct{ x, y, z float64 }

func (a vector) plus(b vector) vector   { return vector{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vector) minus(b vector) vector  { return vector{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a vector) times(k float64) vector { return vector{a.x * k, a.y * k, a.z * k} }
func (a vector) dot(b vector) float64   { return a.x*b.x + a.y*b.y + a.z*b.z }
func (a vector) unit() vector           { return a.times(1 / math.Sqrt(a.dot(a)+1e-30)) }

func clamp[T cmp.Ordered](x, low, high T) T {
	if x < low {
		return low
	}
	if x > high {
		return high
	}
	return x
}

// camera is a parallel projection from the world to a canvas.
type camera struct {
	// target appears at middle.
	target, middle vector
	// right, down and back are the canvas's axes, with a length of 1. ahead is level.
	right, down, back, ahead vector
	// zoom is samples to a unit of length.
	zoom float64
	// sin and cos are of the elevation.
	sin, cos float64
}

func newCamera(target vector, turnDegrees, elevationDegrees, zoom float64) camera {
	east, north := math.Sincos(turnDegrees * math.Pi / 180)
	sin, cos := math.Sincos(elevationDegrees * math.Pi / 180)
	if elevationDegrees == Above {
		cos = 0
	}
	return camera{
		target: target, zoom: zoom, sin: sin, cos: cos, ahead: vector{east, north, 0},
		right: vector{north, -east, 0}, down: vector{-east * sin, -north * sin, -cos}, back: vector{-east * cos, -north * cos, sin},
	}
}

// turn takes a direction from the world's axes to the canvas's, and unturn takes it back.
func (c *camera) turn(d vector) vector { return vector{d.dot(c.right), d.dot(c.down), d.dot(c.back)} }

func (c *camera) unturn(d vector) vector {
	return c.right.times(d.x).plus(c.down.times(d.y)).plus(c.back.times(d.z))
}

func (c *camera) project(p vector) vector {
	return c.turn(p.minus(c.target)).times(c.zoom).plus(c.middle)
}

func (c *camera) unproject(p vector) vector {
	return c.unturn(p.minus(c.middle)).times(1 / c.zoom).plus(c.target)
}

// box is a block whose sides lie along the axes.
type box struct{ centre, half vector }

func boxOver(r Rect, bottom, top float64) box {
	return box{vector{r.Left + r.Right, r.Bottom + r.Top, bottom + top}.times(0.5), vector{r.Right - r.Left, r.Top - r.Bottom, top - bottom}.times(0.5)}
}

// reach returns how far the box extends from its centre along a direction.
func (b box) reach(d vector) float64 {
	return math.Abs(d.x)*b.half.x + math.Abs(d.y)*b.half.y + math.Abs(d.z)*b.half.z
}

// bounds returns the box on the canvas that holds one in the world.
func (c *camera) bounds(b box) box {
	return box{c.project(b.centre), vector{b.reach(c.right), b.reach(c.down), b.reach(c.back)}.times(c.zoom)}
}

// scramble mixes the bits of a number, for variety that is the same in every picture.
func scramble(x uint32) uint32 {
	x = (x ^ x>>16) * 0x7feb352d
	x = (x ^ x>>15) * 0x846ca68b
	return x ^ x>>16
}

// fraction turns scrambled bits into a number between 0 and 1.
func fraction(bits uint32) float64 { return (float64(bits) + 0.5) / (1 << 32) }
