package stand

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/weald-sim/weald/kernels/fmath"
)

// Outline is the edge of a plot, as [Circle] or [Polygon] makes it.
type Outline interface {
	// Area is in square metres.
	Area() float64
	// Holds reports whether a circle lies wholly inside. It may touch the edge.
	Holds(x, y, radius float64) bool
	// Rings returns the corners of each part and hole, as [Polygon] takes them. A circle has 256.
	Rings() [][][2]float64

	// encloses is exact, and so the same on every machine.
	encloses(x, y float64) bool
	perimeter() float64
	bounds() box
}

// rectangle is the outline of an extent, or of the stems' bounds.
type rectangle box

func (r rectangle) Area() float64                   { return box(r).area() }
func (r rectangle) Holds(x, y, radius float64) bool { return box(r).holds(around(x, y, radius)) }
func (r rectangle) perimeter() float64              { return 2 * (box(r).width() + box(r).height()) }
func (r rectangle) bounds() box                     { return box(r) }

func (r rectangle) encloses(x, y float64) bool {
	return x >= r.left && x < r.right && y >= r.bottom && y < r.top
}

func (r rectangle) Rings() [][][2]float64 {
	return [][]point{{{r.left, r.bottom}, {r.right, r.bottom}, {r.right, r.top}, {r.left, r.top}}}
}

type circle struct{ x, y, radius float64 }

// Circle returns the outline of a round plot.
func Circle(x, y, radius float64) (Outline, error) {
	if !(radius > 0 && radius <= longestSide/2) || math.IsNaN(x+y) || math.IsInf(x+y, 0) {
		return nil, fmt.Errorf("--circle is %g,%g,%g, but needs a centre, and a radius above 0 and at most %.0f m", x, y, radius, longestSide/2)
	}
	return circle{x, y, radius}, nil
}

func (c circle) Area() float64      { return math.Pi * c.radius * c.radius }
func (c circle) perimeter() float64 { return 2 * math.Pi * c.radius }
func (c circle) bounds() box        { return around(c.x, c.y, c.radius) }

// Holds allows for a stem that was placed on the very edge by its bearing, in float32.
func (c circle) Holds(x, y, radius float64) bool {
	return math.Hypot(x-c.x, y-c.y)+radius <= c.radius*(1+2e-7)+hair
}

func (c circle) encloses(x, y float64) bool {
	return float64((x-c.x)*(x-c.x))+float64((y-c.y)*(y-c.y)) < c.radius*c.radius
}

func (c circle) Rings() [][][2]float64 {
	const corners = 256
	ring := make([]point, corners)
	for i := range ring {
		sin, cos := fmath.Sincos(float32(float32(i) * (2 * math.Pi / corners)))
		ring[i] = point{c.x + float64(c.radius*float64(cos)), c.y + float64(c.radius*float64(sin))}
	}
	return [][]point{ring}
}

// point is x and y.
type point = [2]float64

// turn is twice the area of a triangle, and above 0 if its corners run anticlockwise.
func turn(a, b, c point) float64 {
	return float64((b[0]-a[0])*(c[1]-a[1])) - float64((b[1]-a[1])*(c[0]-a[0]))
}

// side is a straight part of an outline.
type side struct {
	from, to point
	ring     int
}

// length does without math.Hypot, whose last bit varies between machines.
func (s side) length() float64 {
	x, y := s.to[0]-s.from[0], s.to[1]-s.from[1]
	return math.Sqrt(float64(x*x) + float64(y*y))
}

func (s side) bounds() box { return around(s.from[0], s.from[1], 0).with(around(s.to[0], s.to[1], 0)) }

func (s side) distance(x, y float64) float64 {
	alongX, alongY, x, y := s.to[0]-s.from[0], s.to[1]-s.from[1], x-s.from[0], y-s.from[1]
	part := max(0, min(1, (x*alongX+y*alongY)/(alongX*alongX+alongY*alongY)))
	return math.Hypot(x-part*alongX, y-part*alongY)
}

// passes reports whether the side meets a ray that runs east from a point.
func (s side) passes(x, y float64) bool {
	return (s.from[1] > y) != (s.to[1] > y) && (turn(s.from, s.to, point{x, y}) > 0) == (s.to[1] > s.from[1])
}

// crosses is false for sides that only touch.
func (s side) crosses(other side) bool {
	parts := func(s, other side) bool {
		a, b := turn(s.from, s.to, other.from), turn(s.from, s.to, other.to)
		return min(a, b) < -hair*s.length() && max(a, b) > hair*s.length()
	}
	return parts(s, other) && parts(other, s)
}

type polygon struct {
	rings        [][]point
	box          box
	area, length float64
	// bands lists the sides that reach into each of some level strips, from the bottom up and each from west to east.
	bands [][]side
}

const mostCorners = 100_000

// Polygon returns an outline from rings of corners, each an x and a y, in order either way round. A ring inside another is a hole.
func Polygon(rings ...[][2]float64) (Outline, error) {
	corners := 0
	for _, ring := range rings {
		corners += len(ring)
	}
	if corners > mostCorners {
		return nil, fmt.Errorf("the outline has %d corners, and the limit is %d", corners, mostCorners)
	}
	p, err := newPolygon(rings)
	if err != nil {
		return nil, err
	}
	for _, band := range p.bands {
		for i, a := range band {
			for j := i + 1; j < len(band) && band[j].bounds().left < a.bounds().right; j++ {
				if a.crosses(band[j]) {
					return nil, fmt.Errorf("the outline crosses itself between (%.10g, %.10g) and (%.10g, %.10g): list its corners in order around the plot", a.from[0], a.from[1], a.to[0], a.to[1])
				}
			}
		}
	}
	return p, nil
}

func sidesOf(ring []point, number int) (sides []side) {
	for i, corner := range ring {
		if next := ring[(i+1)%len(ring)]; next != corner {
			sides = append(sides, side{corner, next, number})
		}
	}
	return sides
}

// signedArea is above 0 for a ring that runs anticlockwise.
func signedArea(ring []point) (area float64) {
	for i := 2; i < len(ring); i++ {
		area += turn(ring[0], ring[i-1], ring[i]) / 2
	}
	return area
}

func newPolygon(rings [][]point) (*polygon, error) {
	errNoGround := errors.New("the outline encloses no ground: list three or more corners, in order around the plot")
	p, climb := &polygon{rings: cloneRings(rings), box: noBox}, 0.0
	var sides []side
	for number, ring := range rings {
		if signedArea(ring) == 0 {
			return nil, errNoGround
		}
		sides = append(sides, sidesOf(ring, number)...)
	}
	for _, s := range sides {
		p.box, p.length, climb = p.box.with(s.bounds()), p.length+s.length(), climb+s.bounds().height()
	}
	if sides == nil {
		return nil, errNoGround
	}
	if !(max(p.box.width(), p.box.height()) <= longestSide) {
		return nil, fmt.Errorf("the outline is %g m by %g m, over the limit of %g km", p.box.width(), p.box.height(), longestSide/1000)
	}
	// With so many bands, a side is in three of them on average.
	p.bands = make([][]side, 1+int(2*float64(len(sides))*p.box.height()/climb))
	slices.SortFunc(sides, func(a, b side) int { return cmp.Compare(a.bounds().left, b.bounds().left) })
	for _, s := range sides {
		for band := p.band(s.bounds().bottom); band <= p.band(s.bounds().top); band++ {
			p.bands[band] = append(p.bands[band], s)
		}
	}
	for number, ring := range rings {
		if area := math.Abs(signedArea(ring)); p.isHole(ring, number) {
			p.area -= area
		} else {
			p.area += area
		}
	}
	if !(p.area > 0) {
		return nil, errNoGround
	}
	return p, nil
}

// isHole tries a point just inside a ring, since its sides may be shared with another.
func (p *polygon) isHole(ring []point, number int) (hole bool) {
	s := slices.MaxFunc(sidesOf(ring, number), func(a, b side) int { return cmp.Compare(a.length(), b.length()) })
	inward := math.Copysign(1e-4/s.length(), signedArea(ring))
	x, y := (s.from[0]+s.to[0])/2-inward*(s.to[1]-s.from[1]), (s.from[1]+s.to[1])/2+inward*(s.to[0]-s.from[0])
	for _, other := range p.bands[p.band(y)] {
		hole = hole != (other.ring != number && other.passes(x, y))
	}
	return hole
}

func (p *polygon) band(y float64) int {
	return int(max(0, min((y-p.box.bottom)/p.box.height()*float64(len(p.bands)), float64(len(p.bands)-1))))
}

func cloneRings(rings [][]point) (clones [][]point) {
	for _, ring := range rings {
		clones = append(clones, slices.Clone(ring))
	}
	return clones
}

func (p *polygon) Rings() [][][2]float64 { return cloneRings(p.rings) }
func (p *polygon) Area() float64         { return p.area }
func (p *polygon) perimeter() float64    { return p.length }
func (p *polygon) bounds() box           { return p.box }

func (p *polygon) Holds(x, y, radius float64) bool {
	reach := around(x, y, radius+hair)
	if !p.box.holds(around(x, y, radius)) {
		return false
	}
	nearest := math.Inf(1)
	for _, band := range p.bands[p.band(reach.bottom) : p.band(reach.top)+1] {
		for _, s := range band {
			if min(s.from[0], s.to[0]) <= reach.right && max(s.from[0], s.to[0]) >= reach.left {
				nearest = min(nearest, s.distance(x, y))
			}
		}
	}
	if nearest <= hair || nearest < radius-hair {
		return nearest >= radius-hair
	}
	return p.encloses(x, y)
}

func (p *polygon) encloses(x, y float64) (inside bool) {
	for _, s := range p.bands[p.band(y)] {
		inside = inside != s.passes(x, y)
	}
	return inside
}
