package engine_test

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/weald-sim/weald/engine"
	. "github.com/weald-sim/weald/engine/internal/testrules"
	"github.com/weald-sim/weald/kernels"
	"pgregory.net/rapid"
)

// pattern is a way of placing plants.
type pattern int

const (
	uniform pattern = iota
	// clumped is a few tight clumps, one of them around the corner.
	clumped
	// gridded is on twelfths of each side, which are borders of segments and cells, and the edges.
	gridded
	// stacked has only three places.
	stacked
	// huddled is within one segment of twelve by twelve.
	huddled
	patterns
)

// scene is a world with two tables of plants.
type scene struct {
	name string
	engine.Config
	plants, others int
	pattern        pattern
	// reach is that of the largest plants. If mixed, most are far smaller and some have none.
	reach float64
	mixed bool
	// spacing is that of a lattice, and pool its Pool.
	spacing float64
	pool    int
}

func torus(width, height float64) engine.Config {
	return engine.Config{Width: width, Height: height, Torus: true}
}

func closed(width, height, originX, originY float64) engine.Config {
	return engine.Config{Width: width, Height: height, OriginX: originX, OriginY: originY}
}

// awkwardScenes are those that engines of this kind tend to get wrong.
var awkwardScenes = []scene{
	{name: "no rows", Config: torus(10, 10), reach: 1, spacing: 1, pool: 2},
	{name: "one row", Config: torus(10, 10), plants: 1, others: 1, reach: 12, spacing: 0.5, pool: 1},
	{name: "17 rows and no others", Config: closed(10, 10, 0, 0), plants: 17, reach: 4, spacing: 0.1, pool: 64},
	{name: "torus under three reaches wide", Config: torus(10, 10), plants: 150, others: 17, pattern: uniform, reach: 4, spacing: 0.3, pool: 4},
	{name: "reach above half an oblong torus", Config: torus(90, 7), plants: 200, others: 90, reach: 5, spacing: 0.4, pool: 2},
	{name: "reach above the whole torus", Config: torus(5, 8), plants: 40, others: 33, reach: 11, mixed: true, spacing: 0.5, pool: 1},
	{name: "negative origin and an odd width", Config: closed(100.0/3, 47.7, -20.5, -1000), plants: 400, others: 300, reach: 9, spacing: 0.67, pool: 8},
	{name: "UTM origin and mixed sizes", Config: closed(200, 150, 625_774.5, 9_011_743.25), plants: 2500, others: 700, reach: 25, mixed: true, spacing: 1.9, pool: 16},
	{name: "borders and edges", Config: closed(12, 24, 0, 0), plants: 300, others: 100, pattern: gridded, reach: 5, spacing: 1, pool: 1},
	{name: "borders of a torus", Config: torus(8.4, 8.4), plants: 200, others: 100, pattern: gridded, reach: 2.1, spacing: 0.2, pool: 4},
	{name: "coincident points", Config: torus(20, 20), plants: 600, others: 40, pattern: stacked, reach: 1, spacing: 0.25},
	{name: "sparse and 100 km wide", Config: torus(1e5, 1e5), plants: 500, others: 300, pattern: clumped, reach: 600, mixed: true, spacing: 500, pool: 32},
	{name: "70,000 in one segment", Config: closed(120, 120, 0, 0), plants: 5, others: 70_000, pattern: huddled, reach: 9, spacing: 12, pool: 1},
}

var randomScene = rapid.Custom(func(t *rapid.T) scene {
	width := math.Pow(10, rapid.Float64Range(-1, 4).Draw(t, "width"))
	height := width * rapid.SampledFrom([]float64{1, 0.37, 2, 0.05, 9.1}).Draw(t, "shape")
	origin := rapid.SampledFrom([]float64{0, -77.7, 5_432_109.87}).Draw(t, "origin")
	s := scene{Config: closed(width, height, origin, -origin)}
	s.Torus, s.Seed = rapid.Bool().Draw(t, "torus"), rapid.Uint64().Draw(t, "seed")
	counts := rapid.SampledFrom([]int{300, 65, 700, 16, 2, 129, 31, 0})
	s.plants, s.others = counts.Draw(t, "plants"), counts.Draw(t, "others")
	s.pattern, s.mixed = pattern(rapid.IntRange(0, int(patterns)-1).Draw(t, "pattern")), rapid.Bool().Draw(t, "mixed")
	s.reach = min(width, height) * rapid.SampledFrom([]float64{0.08, 0.25, 0.02, 1. / 12, 0.5, 0.49, 1.3, 0}).Draw(t, "reach")
	s.spacing = max(s.reach/7, max(width, height)/200) * rapid.Float64Range(1, 3).Draw(t, "spacing")
	s.pool = rapid.SampledFrom([]int{1, 4, 2, 8, 0}).Draw(t, "pool")
	return s
})

func (s scene) String() string {
	return fmt.Sprintf("%g by %g m, torus %t, %d and %d plants in pattern %d, reach %g (mixed %t), spacing %g, pool %d",
		s.Width, s.Height, s.Torus, s.plants, s.others, s.pattern, s.reach, s.mixed, s.spacing, s.pool)
}

// sow returns plants whose outcomes hold rubbish, which passes must not add to.
func (s scene) sow(world *engine.World, count int, stream uint64) []Plant {
	rng, plants := rand.New(rand.NewPCG(s.Seed, stream)), make([]Plant, count)
	for i := range plants {
		x, y := s.pattern.place(rng)
		reach := s.reach
		if s.mixed {
			reach *= [...]float64{1, 0.3, 0.1, 0.1, 0.03, 0.01, 0.01, 0.01, 0, -1}[rng.IntN(10)] * (1 - rng.Float64()/2)
		}
		lean := func() float32 { return float32(s.reach * (2*rng.Float64() - 1)) }
		plants[i] = Plant{
			Row:   world.At(s.OriginX+float64(x*s.Width), s.OriginY+float64(y*s.Height)),
			Reach: float32(reach), Size: float32(1+rng.IntN(24)) / 4, Kind: rng.Int32N(5), Lean: kernels.Offset{X: lean(), Y: lean()},
			Outcome: Outcome{Sum: 9, East: 8, North: 7, Highest: 6e9, Lowest: -5e9, Count: int32(i), Kinds: 3, Most: 2, Least: 1, Marked: rng.IntN(2) == 0},
		}
	}
	return plants
}

// place returns fractions of the world's sides.
func (p pattern) place(rng *rand.Rand) (x, y float64) {
	x, y = rng.Float64(), rng.Float64()
	switch p {
	case clumped:
		centre := float64(rng.IntN(3)) * 0.31
		return math.Mod(centre+0.99+x/50, 1), math.Mod(centre+0.99+y/50, 1)
	case gridded:
		return math.Floor(x*13) / 12, math.Floor(y*13) / 12
	case stacked:
		return math.Floor(x*3) / 50, 0.5
	case huddled:
		return 0.51 + x/15, 0.26 + y/15
	}
	return x, y
}

// geometry is a world's shape in float64, for oracles.
type geometry struct {
	scene
	// step is the metres between neighbouring positions.
	step float64
	size kernels.Pos
}

func (s scene) geometry() geometry {
	space := kernels.NewSpace(s.Width, s.Height, s.Torus)
	return geometry{scene: s, step: math.Pow10(-int(space.Decimals())), size: space.Size()}
}

func (g geometry) metres(p kernels.Pos) (x, y float64) {
	return float64(p.X) * g.step, float64(p.Y) * g.step
}

// between tries every image. Of two that are equally near it takes the western or southern.
func (g geometry) between(from, to kernels.Pos) (east, north float64) {
	nearest := func(d, size float64) float64 {
		if !g.Torus {
			return d
		}
		best := d - size
		for _, image := range [...]float64{d, d + size} {
			if math.Abs(image) < math.Abs(best) {
				best = image
			}
		}
		return best
	}
	return nearest(float64(to.X-from.X), float64(g.size.X)) * g.step, nearest(float64(to.Y-from.Y), float64(g.size.Y)) * g.step
}

// moved returns where a plant leans to, how far a rule's float32 may be from that, and whether it is in the world.
func (g geometry) moved(p Plant) (x, y, slack float64, inside verdict) {
	x, y = g.metres(p.Pos)
	x, y = x+float64(p.Lean.X), y+float64(p.Lean.Y)
	slack = g.step + 4e-7*(math.Abs(float64(p.Lean.X))+math.Abs(float64(p.Lean.Y)))
	if width, height := g.metres(g.size); !g.Torus {
		return x, y, slack, judge(min(x, y, width-x, height-y), slack)
	}
	return x, y, slack, yes
}

// isAt reports whether a position is an image of a place.
func (g geometry) isAt(p kernels.Pos, x, y, slack float64) bool {
	atX, atY := g.metres(p)
	east, north := atX-x, atY-y
	if width, height := g.metres(g.size); g.Torus {
		east, north = math.Remainder(east, width), math.Remainder(north, height)
	}
	return max(math.Abs(east), math.Abs(north)) <= slack
}

// verdict is an oracle's answer, where rounding may allow either.
type verdict int

const (
	no verdict = iota
	either
	yes
)

func judge(margin, slack float64) verdict {
	switch {
	case margin > slack:
		return yes
	case margin < -slack:
		return no
	}
	return either
}

func (v verdict) allows(answer bool) bool { return v == either || answer == (v == yes) }
