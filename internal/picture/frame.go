package picture

import (
	"cmp"
	"math"

	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/internal/chart"
)

// framing is a place, and the room that it and its plants take when seen from some direction.
type framing struct {
	place           Rect
	elevation, turn float64
	depth, below    float64
	// room is measured on a canvas that has the middle of the place at 0, in the world's unit. Its Bottom is the upper edge.
	room Rect
}

func (r Rect) with(other Rect) Rect {
	return Rect{min(r.Left, other.Left), min(r.Bottom, other.Bottom), max(r.Right, other.Right), max(r.Top, other.Top)}
}

func (b box) flattened() Rect {
	return Rect{b.centre.x - b.half.x, b.centre.y - b.half.y, b.centre.x + b.half.x, b.centre.y + b.half.y}
}

func soilDepth(r Rect) float64 { return max(r.Right-r.Left, r.Top-r.Bottom) / 110 }

func (s *Stage) frame(place Rect, shot Shot) framing {
	f := framing{place: place, elevation: shot.Elevation, turn: shot.Turn, depth: shot.Depth, below: shot.Below}
	soil := boxOver(place, -soilDepth(place), 0)
	c := newCamera(vector{soil.centre.x, soil.centre.y, 0}, f.turn, f.elevation, 1)
	if f.room = c.bounds(soil).flattened(); f.elevation == Above {
		return f
	}
	if f.elevation == Side && !s.site.Flat {
		f.depth = cmp.Or(f.depth, chart.RoundDown(max(s.tallest/2.5, s.widest, soilDepth(place))))
	}
	roomFor := func(n *node) Rect {
		b := c.bounds(boxOver(Rect{float64(n.left), float64(n.bottom), float64(n.right), float64(n.top)}, 0, float64(n.height)))
		b.half = b.half.plus(vector{1, max(c.sin, 0.2), 0}.times(float64(n.radius) * bodyMargin))
		return b.flattened()
	}
	// A painter without a camera has everything on its canvas.
	view := View{X: soil.centre.x, Y: soil.centre.y, Turn: f.turn, Scale: 1e-30, Plot: place, Depth: f.depth, Below: f.below}
	everything := painter{cast: s.cast(view), canvas: &canvas{}, cut: true}
	everything.visit(
		func(n *node) bool { return f.room.with(roomFor(n)) != f.room },
		func(plant *sprite, _ vector) { f.room = f.room.with(roomFor(new(nodeOf(plant)))) })
	f.room = ranks.Merged(s.team(), f.room, Rect.with)
	return f
}

// view returns the one of a given size that just holds the room.
func (f framing) view(width, height int) View {
	const margin = 1.02
	middle, room := boxOver(f.place, 0, 0).centre, boxOver(f.room, 0, 0)
	v := View{
		Width: width, Height: height, Elevation: f.elevation, Turn: f.turn, Depth: f.depth, Below: f.below, Samples: 2,
		Scale: 2 * max(room.half.x/float64(width), room.half.y/float64(height)),
	}
	if c := newCamera(middle, f.turn, f.elevation, 1); f.elevation != Above {
		middle = middle.plus(c.right.times(room.centre.x))
		middle.z, v.Scale = -room.centre.y/c.cos, v.Scale*margin
	}
	v.X, v.Y, v.Z = middle.x, middle.y, middle.z
	return v
}

// cutOut returns a view of the place alone, which fills a figure of some width and is no higher than it is wide.
func (f framing) cutOut(figureWidth int) View {
	const least = 8
	most, shape := pictureWidth(figureWidth), (f.room.Top-f.room.Bottom)/(f.room.Right-f.room.Left)
	side := func(ratio float64) int { return int(clamp(math.Ceil(float64(most)*ratio), least, float64(most))) }
	v := f.view(side(1/shape), side(shape))
	v.Plot = f.place
	return v
}

// Fit returns a view of the given size that just holds a rectangle of the ground and its plants, in smooth detail.
// From the side it keeps a belt through the rectangle's middle, unless the world is flat.
func (s *Stage) Fit(place Rect, elevation, turn float64, width, height int) View {
	return s.frame(place, Shot{Elevation: elevation, Turn: turn}).view(width, height)
}
