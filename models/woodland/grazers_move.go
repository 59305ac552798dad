package woodland

import (
	"math"

	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
)

// Sighting is what a grazer saw of one kind of thing before it last moved.
type Sighting struct {
	Count int32
	// Toward is the sum of the offsets to them, which points to their centre.
	Toward kernels.Offset
}

func (s *Sighting) add(d kernels.Offset, weight float32) {
	s.Count++
	s.Toward.X += weight * d.X
	s.Toward.Y += weight * d.Y
}

// senses is how grazers look about and choose a heading.
type senses struct {
	Sight float32
	// Periphery is the cosine of the widest angle from its heading at which a grazer sees.
	Periphery float32
	// Wander is in radians.
	Wander, Foraging, Herding float32
}

func (g Grazers) senses() senses {
	s := senses{g.Sight, fmath.Cos(g.FieldOfView * (math.Pi / 360)), g.Wander * (math.Pi / 180), g.Foraging, g.Herding}
	if g.FieldOfView == 360 {
		s.Periphery = -2 // so that no rounding hides what is straight behind
	}
	return s
}

func (s *senses) inView(heading, d kernels.Offset) bool {
	ahead := heading.X*d.X + heading.Y*d.Y
	return ahead*fmath.Abs(ahead) >= s.Periphery*fmath.Abs(s.Periphery)*d.Squared() // signed squares save a root
}

//weald:near
//weald:reach s.Sight
func seeSeedlings(g *Grazer, p Plant, d kernels.Offset, s *senses, menu []dish) {
	if food := menu[p.Species]; food.offers(p) && s.inView(g.Heading, d) {
		g.Food.add(d, food.Palatability)
	}
}

//weald:near
//weald:reach s.Sight
func seeGrazers(g *Grazer, _ Grazer, d kernels.Offset, s *senses) {
	if s.inView(g.Heading, d) {
		g.Company.add(d, 1)
	}
}

//weald:each
func steer(g *Grazer, s *senses, rng *kernels.Rand) {
	sin, cos := fmath.Sincos(s.Wander * rng.Normal())
	whim := kernels.Offset{X: cos*g.Heading.X - sin*g.Heading.Y, Y: sin*g.Heading.X + cos*g.Heading.Y}
	food := unitOr(g.Food.Toward, kernels.Offset{}).Times(s.Foraging)
	company := unitOr(g.Company.Toward, kernels.Offset{}).Times(s.Herding)
	g.Heading = unitOr(kernels.Offset{X: whim.X + food.X + company.X, Y: whim.Y + food.Y + company.Y}, whim)
}

// unitOr returns an offset's direction, or a stand-in if it is too short to have one.
func unitOr(d, otherwise kernels.Offset) kernels.Offset {
	if length := d.Length(); length > 1e-6 {
		return d.Times(1 / length)
	}
	return otherwise
}

// gait is how grazers move.
type gait struct {
	// From and To are how far along the year's path a stride starts and ends, in the steps that positions count.
	// It is shorter than the world's sides.
	From, To float32
	// Reach is the metres that no stride exceeds.
	Reach        float32
	Stops, Wraps bool
}

// walk takes one stride.
//
//weald:each
func walk(g *Grazer, how *gait, space kernels.Space) { g.Pos, g.Heading = how.next(*g, space) }

// next returns where a stride takes a grazer, and which way it then faces.
func (how *gait) next(g Grazer, space kernels.Space) (to kernels.Pos, heading kernels.Offset) {
	size, end := space.Size(), how.To
	if how.Stops {
		end = min(end, how.From+min(roomAhead(g.Pos.X, g.Heading.X, size.X), roomAhead(g.Pos.Y, g.Heading.Y, size.Y)))
	}
	to.X, heading.X = how.along(g.Pos.X, g.Heading.X, end, size.X)
	to.Y, heading.Y = how.along(g.Pos.Y, g.Heading.Y, end, size.Y)
	return to, heading
}

// roomAhead is the length of the path to the edge that one axis leads to.
func roomAhead(from int32, heading float32, size int32) float32 {
	if heading == 0 {
		return fmath.Inf()
	}
	if heading > 0 {
		from = max(size-1-from, 0)
	}
	return float32(from) / fmath.Abs(heading)
}

// along rounds both ends of a stride, so that a path ends in the same place however it is cut up.
func (how *gait) along(from int32, heading, end float32, size int32) (to int32, turned float32) {
	stride := int32(fmath.Round(fmath.Abs(heading)*end) - fmath.Round(fmath.Abs(heading)*how.From))
	if heading < 0 {
		stride = -stride
	}
	to = from + stride
	switch {
	case how.Stops:
	case how.Wraps && to < 0:
		to += size
	case how.Wraps && to >= size:
		to -= size
	case to < 0:
		to, heading = -to, -heading
	case to >= size:
		to, heading = size-(to-size), -heading
	}
	return max(0, min(to, size-1)), heading
}
