package picture

import "math"

// canvas is a window of samples that keeps, for each, the nearest surface. A sample's centre is at half a unit.
type canvas struct {
	left, top, right, bottom int
	// depth rises towards the eye.
	depth []float32
	// owner indexes surfaces. A shadow map keeps neither.
	owner    []int32
	surfaces []surface
}

const farAway = -math.MaxFloat32

// material is what a surface is made of.
type material uint8

const (
	foliage material = iota
	wood
	disc
	animal
	animalOutline
	// mark is an animal that has a colour of its own.
	mark
)

// surface is a shape that won some sample, as shading needs it. Its points are on the canvas.
type surface struct {
	// centre is a spheroid's, or the start of a rod, which runs along axis.
	centre, axis vector32
	// lean is added to the normal, so that a crown of many lobes is lit as a whole.
	lean vector32
	// flatness is the square of a spheroid's width over its height, less 1.
	radius, flatness float32
	// tone multiplies the colour.
	tone     float32
	material material
	plant    *sprite
}

type vector32 struct{ x, y, z float32 }

func (a vector) narrow() vector32 { return vector32{float32(a.x), float32(a.y), float32(a.z)} }
func (a vector32) widen() vector  { return vector{float64(a.x), float64(a.y), float64(a.z)} }

func newCanvas(samples int) *canvas {
	return &canvas{depth: make([]float32, samples), owner: make([]int32, samples)}
}

// open empties the canvas and moves it to a window.
func (c *canvas) open(left, top, right, bottom int) {
	c.left, c.top, c.right, c.bottom, c.surfaces = left, top, right, bottom, c.surfaces[:0]
	c.depth = c.depth[:(right-left)*(bottom-top)]
	fill(c.depth, farAway)
}

// between returns the samples, from first up to last, whose centres lie from low to high.
func between(low, high float64, first, last int) (from, to int) {
	// Measuring from the far end lets a conversion, which rounds towards zero, round up.
	from = last - int(clamp(float64(last)+0.5-low, 0, float64(last-first)))
	return from, first + int(clamp(high+0.5-float64(first), 0, float64(last-first)))
}

func (c *canvas) touches(b box) bool {
	return b.centre.y+b.half.y >= float64(c.top) && b.centre.y-b.half.y <= float64(c.bottom) &&
		b.centre.x+b.half.x >= float64(c.left) && b.centre.x-b.half.x <= float64(c.right)
}

// shows reports whether anything in a box could win a sample.
func (c *canvas) shows(b box) bool {
	top, bottom := between(b.centre.y-b.half.y, b.centre.y+b.half.y, c.top, c.bottom)
	left, right := between(b.centre.x-b.half.x, b.centre.x+b.half.x, c.left, c.right)
	front := float32(b.centre.z + b.half.z)
	for y := top; y < bottom && left < right; y++ {
		row := (y-c.top)*(c.right-c.left) - c.left
		for _, depth := range c.depth[row+left : row+right] {
			if depth < front {
				return true
			}
		}
	}
	return false
}

// outline is how a spheroid with an upright axis appears: an ellipse that slopes away, and bulges towards the eye.
type outline struct{ across, down, slope, bulge float64 }

func (c *camera) outline(radius, halfLength float64) outline {
	a, b := radius*c.zoom, halfLength*c.zoom
	down := math.Sqrt(a*a*c.sin*c.sin+b*b*c.cos*c.cos) + 1e-9
	inverse := 1 / down
	return outline{a, down, (a*a - b*b) * c.sin * c.cos * inverse * inverse, a * b * inverse}
}

func (o outline) times(k float64) outline {
	return outline{o.across * k, o.down * k, o.slope, o.bulge * k}
}

func (o outline) around(centre vector) box {
	return box{centre, vector{o.across, o.down, o.bulge + math.Abs(o.slope)*o.down}}
}

// spheroid draws one, and reports whether it won a sample. If so, the caller adds its surface.
func (c *canvas) spheroid(centre vector, o outline) (won bool) {
	top, bottom := between(centre.y-o.down, centre.y+o.down, c.top, c.bottom)
	left, right := between(centre.x-o.across, centre.x+o.across, c.left, c.right)
	if top >= bottom || left >= right {
		return false
	}
	owner, width := int32(len(c.surfaces)), c.right-c.left
	stepX, stepY, bulge := float32(1/o.across), float32(1/o.down), float32(o.bulge)
	firstX := float32(float64(left)+0.5-centre.x) * stepX
	for y := top; y < bottom; y++ {
		dy := float32(float64(y) + 0.5 - centre.y)
		room, base := 1-dy*stepY*dy*stepY, float32(centre.z)+float32(o.slope)*dy
		start := (y-c.top)*width + left - c.left
		row, front := c.depth[start:start+right-left], base+bulge
		for i, depth := range row {
			dx := firstX + float32(i)*stepX
			if inside := room - dx*dx; inside > 0 && depth < front {
				if z := base + bulge*root(inside); z > depth {
					if row[i] = z; c.owner != nil {
						c.owner[start+i], won = owner, true
					}
				}
			}
		}
	}
	return won
}

func root(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// rod draws a tapering cylinder with round ends, and reports as spheroid does.
func (c *canvas) rod(from, to vector, fromRadius, toRadius float64) (won bool) {
	axis, radius := to.minus(from), max(fromRadius, toRadius)
	top, bottom := between(min(from.y, to.y)-radius, max(from.y, to.y)+radius, c.top, c.bottom)
	inverse, front := 1/(axis.x*axis.x+axis.y*axis.y+1e-12), float32(max(from.z, to.z)+radius)
	for y := top; y < bottom; y++ {
		dy := float64(y) + 0.5 - from.y
		first, last := 0.0, axis.x
		if math.Abs(axis.y) > radius {
			first, last = axis.x*clamp((dy-radius)/axis.y, 0, 1), axis.x*clamp((dy+radius)/axis.y, 0, 1)
		}
		left, right := between(from.x+min(first, last)-radius, from.x+max(first, last)+radius, c.left, c.right)
		for x := left; x < right; x++ {
			i := (y-c.top)*(c.right-c.left) + x - c.left
			if c.depth[i] >= front {
				continue
			}
			dx := float64(x) + 0.5 - from.x
			t := clamp((dx*axis.x+dy*axis.y)*inverse, 0, 1)
			r, offX, offY := fromRadius+t*(toRadius-fromRadius), dx-t*axis.x, dy-t*axis.y
			if inside := r*r - offX*offX - offY*offY; inside > 0 {
				if z := float32(from.z + t*axis.z + math.Sqrt(inside)); z > c.depth[i] {
					c.depth[i], won = z, true
					if c.owner != nil {
						c.owner[i] = int32(len(c.surfaces))
					}
				}
			}
		}
	}
	return won && c.owner != nil
}
