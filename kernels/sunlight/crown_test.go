package sunlight

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/weald-sim/weald/kernels"
)

// holds is the definition of each shape.
func holds(c Crown, x, y, height float64) bool {
	up, out := (height-float64(c.Centre))/float64(c.HalfLength), math.Hypot(x, y)/float64(c.Radius)
	widest := [...]float64{Spheroid: math.Sqrt(1 - up*up), Paraboloid: math.Sqrt((1 - up) / 2), Cone: (1 - up) / 2}
	return math.Abs(up) <= 1 && out <= widest[c.Shape]
}

// march returns how far a photon falls inside a crown, by small steps.
func march(c Crown, d kernels.Offset, b Beam, lowest float64) (fall float64) {
	const steps = 2000
	step := 2 * float64(c.HalfLength) / steps
	for i := range steps {
		up := (float64(i)+0.5)*step - float64(c.HalfLength)
		height := float64(c.Centre) + up
		if height > lowest && holds(c, float64(d.X)+up*float64(b.Slant.X), float64(d.Y)+up*float64(b.Slant.Y), height) {
			fall += step
		}
	}
	return fall
}

func anyCrown(rng *rand.Rand, trial int) (Crown, Beam) {
	c := Crown{Shape: Shape(trial % 3), Radius: 0.3 + 5*rng.Float32(), HalfLength: 0.3 + 9*rng.Float32(), Centre: 10, Leaves: 0.05 + rng.Float32()}
	elevation := 2 + 88*rng.Float32()
	switch trial % 7 {
	case 0:
		elevation = 90
	case 1: // along the side of a cone
		elevation = float32(math.Atan2(2*float64(c.HalfLength), float64(c.Radius)) / degree)
	}
	return c, Sun(elevation, 360*rng.Float32())
}

func TestDepthIsThatOfAMarchAlongThePath(t *testing.T) {
	rng, hits := rand.New(rand.NewPCG(1, 1)), 0
	for trial := range 5000 {
		c, b := anyCrown(rng, trial)
		up := c.HalfLength * (2*rng.Float32() - 1)
		d := kernels.Offset{X: 1.2*c.Radius*(2*rng.Float32()-1) - up*b.Slant.X, Y: 1.2*c.Radius*(2*rng.Float32()-1) - up*b.Slant.Y}
		lowest := 12 * rng.Float32()
		want := march(c, d, b, float64(lowest))
		if got := float64(c.Depth(d, b, lowest) / c.Fading(b)); !(math.Abs(got-want) <= 0.003*float64(c.HalfLength)) {
			t.Fatalf("%+v, %+v at %v above %g: the photon falls %g m inside, want %g", c, b, d, lowest, got, want)
		}
		if want > 0 {
			hits++
			if d.Length() > c.ShadowReach(b) {
				t.Fatalf("%+v, %+v: the shadow reaches %v", c, b, d)
			}
		}
	}
	if hits < 1000 {
		t.Errorf("only %d photons hit", hits)
	}
}

func TestAShadowAddsUpToItsAreaVolumeAndCatch(t *testing.T) {
	const across = 200
	rng := rand.New(rand.NewPCG(2, 2))
	for trial := range 150 {
		c, b := anyCrown(rng, trial)
		b.Slant = kernels.Offset{Y: b.Slant.Length()}
		reach := c.ShadowReach(b)
		each := float64(4 * c.Radius * reach / (across * across))
		var area, volume, caught, drawn float64
		for i := range across * across {
			d := kernels.Offset{X: c.Radius * (float32(i%across*2+1)/across - 1), Y: reach * (float32(i/across*2+1)/across - 1)}
			if bottom, top := c.Span(d, b); top > bottom {
				area, volume = area+each, volume+each*float64(top-bottom)
				caught -= each * math.Expm1(-float64(c.Depth(d, b, 0)))
			}
			if _, stops := c.Stop(d, b, Golden(i)); stops {
				drawn += each
			}
		}
		slack := [...]float64{Spheroid: 0.01, Paraboloid: 0.05, Cone: 0.06}[c.Shape]
		for name, v := range map[string][3]float64{
			"area": {float64(c.ShadowArea(b)), area, 0.01}, "volume": {float64(c.Volume()), volume, 0.01},
			"catch": {float64(c.Alone(b)), caught, slack}, "drawn catch": {drawn, caught, 0.01 + math.Sqrt(each/caught)},
		} {
			if !(math.Abs(v[0]/v[1]-1) <= v[2]) {
				t.Errorf("%+v, %+v: the %s is %g, want %g", c, b, name, v[0], v[1])
			}
		}
	}
}
