package woodland

import (
	"math"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
)

func TestLightAtPointsIsThatOfTheRaster(t *testing.T) {
	for _, density := range []float64{0.05, 0.5} {
		c := sized(10_000)
		c.Density = density
		for i := range c.Species { // so that both woods keep the same plants
			s := &c.Species[i]
			s.Growth, s.Fecundity, s.StressMortality = 0, 0, 0
		}
		byRaster := must(runTo(t, start(t, c, onCPU), 6).Plants.Rows())
		c.Light.Ground = GroundPoints
		var n, x, y, xx, yy, xy float64
		for i, p := range must(runTo(t, start(t, c, onCPU), 6).Plants.Rows()) {
			if a, b := float64(byRaster[i].Light), float64(p.Light); float64(p.Crown) < c.Light.SmallestShade {
				n, x, y, xx, yy, xy = n+1, x+a, y+b, xx+a*a, yy+b*b, xy+a*b
			}
		}
		correlation := (n*xy - x*y) / math.Sqrt((n*xx-x*x)*(n*yy-y*y))
		if !near(y, x, 0.05) || correlation < 0.7 {
			t.Errorf("at %g a square metre, small plants get %.3f for %.3f, with a correlation of %.2f", density, y/n, x/n, correlation)
		}
	}
}

func TestOneSeedOneForestByPoints(t *testing.T) {
	const want = "5d39273d66ce202faa9dcf3d6359af8e"
	c := sized(500)
	c.Light.Ground = GroundPoints
	enginetest.OnEachDevice(t, func(t *testing.T, hardware engine.Hardware) {
		if got := must(runTo(t, start(t, c, hardware), 5).World.Digest()); got != want {
			t.Errorf("the digest is %s, want %s", got, want)
		}
	})
}

func TestAWideThinWorldNeedsLittleMemory(t *testing.T) {
	c := sized(20_000)
	c.World.Width, c.World.Height = 100_000, 100_000
	w := runTo(t, start(t, c, engine.Hardware{Backend: engine.CPU, MemoryLimit: 400e6}), 2)
	if w.Plants.Len() <= c.Plants {
		t.Errorf("in the open, %d plants become %d", c.Plants, w.Plants.Len())
	}
}
