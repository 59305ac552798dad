package woodland

import (
	"context"
	"math"
	"slices"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
	"github.com/weald-sim/weald/kernels/sunlight"
)

// beamsAYear is how many directions a year's photons come from. Each stands for an equal part of the light.
const beamsAYear = 2

// lighting is what a woodland needs to light its plants.
type lighting struct {
	heavens *sunlight.Sky
	// usualPath is the mean of pathOf over the years.
	usualPath float32
	sky       sky
	beams     [beamsAYear]beam
	photons   [beamsAYear]*engine.Lattice
	crowns    *engine.Table[crown]
}

// sky is what all of a year's beams have in common.
type sky struct {
	// Weight is this year's part in the running mean of light.
	// CrownWeight is its part in a crown's, which is greater in a year of low beams, as a crown's shadow then is.
	Weight, CrownWeight float32
	// SmallestCrown is the radius in metres below which a plant is of the ground layer.
	SmallestCrown float32
	// SmallestLit is that below which a crown catches too few photons to tell its light from the ground's.
	SmallestLit float32
	// AtPoints says that the ground layer and the seeds are lit by rays of their own.
	AtPoints bool
}

func (s *sky) isShadedBy(p Plant) bool { return p.Crown >= s.SmallestCrown }

// beam is a direction, and where its photons fall.
type beam struct {
	sunlight.Beam
	// PhotonArea is the square metres that a photon stands for.
	PhotonArea float32
	// LongestReach cuts off a shadow that would go round a small torus more often than a Cover allows.
	LongestReach float32
	// Photons fall between these corners, which are measured from the world's.
	Low, High kernels.Offset
}

// sweep draws a crown's disc out along the beam, until it holds all of the shadow.
func (b *beam) sweep(c sunlight.Crown) kernels.Offset {
	const upright = 1e-12
	return b.Slant.Times(max(min(c.ShadowReach(b.Beam), b.LongestReach)-c.Radius, 0) * (1 / max(b.Slant.Length(), upright)))
}

func (b *beam) lights(c sunlight.Crown, stem kernels.Offset) bool {
	tip := b.Slant.Times(-c.Centre - c.HalfLength)
	x, y := stem.X+tip.X, stem.Y+tip.Y
	return min(x, stem.X)-c.Radius >= b.Low.X && max(x, stem.X)+c.Radius <= b.High.X && min(y, stem.Y)-c.Radius >= b.Low.Y && max(y, stem.Y)+c.Radius <= b.High.Y
}

// direction returns the nth of a year's beams, from the lowest up. Those of any few years in a row spread evenly over the sky's light.
func (l *lighting) direction(year, nth int) sunlight.Beam {
	const lowest = 10 // degrees, which bounds the length of shadows
	up, round := evenPair(year)
	if nth == 1 {
		// A year with one beam higher than usual has the other lower, and from the other side, so that years are alike in brightness.
		up, round = 1-up, round+0.5-fmath.Floor(round+0.5)
	}
	elevation, azimuth := l.heavens.Direction((float32(nth)+up)/beamsAYear, round)
	beam := sunlight.Sun(max(elevation, lowest), azimuth)
	beam.Weight = 1. / beamsAYear
	return beam
}

// evenPair returns the nth point of the R2 sequence, of which any few in a row spread evenly over the unit square.
func evenPair(n int) (x, y float32) {
	return float32(uint32(n)*0x91e10da5>>8) / (1 << 24), float32(uint32(n)*0xc13fa9a9>>8) / (1 << 24)
}

// pathOf returns the metres that a year's photons travel for each that they fall.
func (l *lighting) pathOf(year int) (mean float32) {
	for nth := range beamsAYear {
		mean += fmath.Sqrt(1+l.direction(year, nth).Slant.Squared()) / beamsAYear
	}
	return mean
}

// aim turns the beams to a year's directions.
func (w *Woodland) aim(year int) error {
	w.sky.CrownWeight = min(w.sky.Weight*w.pathOf(year)/w.usualPath, 1)
	for i := range w.beams {
		w.beams[i].Beam = w.direction(year, i)
		if !w.config.World.Torus {
			if err := w.photons[i].Lay(w.latticeFor(i)); err != nil {
				return err
			}
		}
		world, lit := w.config.extent(), w.photons[i].Raster()
		low := kernels.Offset{X: float32(lit.Left - world.Left), Y: float32(lit.Bottom - world.Bottom)}
		w.beams[i].Low, w.beams[i].High = low, kernels.Offset{X: low.X + float32(lit.Width), Y: low.Y + float32(lit.Height)}
		w.beams[i].PhotonArea = float32(w.photons[i].PointArea())
	}
	return nil
}

// latticeFor returns the photons of a beam. In a closed world they also fall beyond the edges, where the outermost shadows lie.
func (w *Woodland) latticeFor(nth int) engine.LatticeConfig {
	cell, pool := w.config.photonCell()
	pool /= beamsAYear - nth // a lower beam has longer shadows, and brings less to a shaded floor
	config := engine.LatticeConfig{Spacing: cell / float64(pool), Jitter: true, Pool: pool, Scratch: true}
	if w.config.World.Torus {
		return config
	}
	var tallest, widest float64
	for _, s := range w.config.Species {
		tallest, widest = max(tallest, float64(s.MaxHeight)), max(widest, float64(s.MaxCrown))
	}
	span := func(start, length float64, slant float32) (from, across float64) {
		drift := float64(tallest * float64(slant))
		before, after := math.Ceil((max(drift, 0)+widest)/cell+1), math.Ceil((length+max(-drift, 0)+widest)/cell+1)
		return start - float64(before*cell), (before + after) * cell
	}
	world, slant, e := w.config.extent(), w.beams[nth].Slant, &config.Extent
	e.Left, e.Width = span(world.Left, world.Width, slant.X)
	e.Bottom, e.Height = span(world.Bottom, world.Height, slant.Y)
	return config
}

// addLight makes the photons, and the field of the light that they bring to the ground.
func (w *Woodland) addLight() (err error) {
	light, world := w.config.Light, w.config.extent()
	w.heavens, _ = light.heavens()
	const years = 64
	for year := range years {
		w.usualPath += w.pathOf(year) / years
	}
	w.sky = sky{Weight: 1 / light.Memory, SmallestCrown: float32(light.SmallestShade), SmallestLit: float32(1.5 * light.PhotonSpacing), AtPoints: w.config.lightsPoints()}
	w.crowns = engine.NewScratchTable[crown](w.World)
	for i := range w.photons {
		w.beams[i].LongestReach = math.MaxFloat32
		if w.config.World.Torus {
			w.beams[i].LongestReach = float32(3.9 * min(world.Width, world.Height))
		}
		if w.photons[i], err = w.World.NewLattice(w.latticeFor(i)); err != nil {
			return err
		}
	}
	cell := w.config.groundCell()
	ground := engine.Raster{Columns: int(math.Ceil(world.Width / cell)), Rows: int(math.Ceil(world.Height / cell))}
	if w.config.World.Torus {
		ground = engine.Raster{Columns: max(int(math.Round(world.Width/cell)), 1), Rows: max(int(math.Round(world.Height/cell)), 1)}
	} else {
		ground.Extent = engine.Extent{Left: world.Left, Bottom: world.Bottom, Width: float64(ground.Columns) * cell, Height: float64(ground.Rows) * cell}
	}
	w.GroundLight, err = w.World.NewField(ground)
	return err
}

// lightGround takes what each of the year's beams has left.
//
//weald:each
func lightGround(ground *kernels.Cell, low, high kernels.Field, s *sky) {
	left := (low.Smooth(ground.Pos) + high.Smooth(ground.Pos)) / beamsAYear
	ground.Value += s.Weight * (left - ground.Value)
}

//weald:each
func lightGroundLayer(p *Plant, groundLight kernels.Field, s *sky) {
	if !s.isShadedBy(*p) {
		p.Light = groundLight.Smooth(p.Pos)
	}
}

// raiseCrowns returns the pass that fills the table of crowns, which must be empty.
func (w *Woodland) raiseCrowns() engine.Pass {
	return raiseCrownPass(w.Plants, w.crowns, w.species, w.GroundLight, &w.sky, &w.edge.plot, w.edge.squares, w.edge.offsets)
}

// shine sends a year's photons to the crowns.
func (w *Woodland) shine() (passes []engine.Pass) {
	for i := range w.beams {
		passes = append(passes, catchPhotonsPass(w.crowns, &w.beams[i], w.photons[i]), countPhotonsPass(w.crowns, &w.beams[i]))
	}
	return passes
}

func (w *Woodland) shineOnGround(s *sky) engine.Pass {
	return lightGroundPass(w.GroundLight, w.photons[0].Left(), w.photons[1].Left(), s)
}

// compete gives each plant its light and crowding, once the photons have fallen.
func (w *Woodland) compete(year int, s *sky) []engine.Pass {
	c := &w.config.Competition
	return append([]engine.Pass{
		averageLightPass(w.crowns, w.GroundLight, s),
		crowdPass(w.Plants, w.Plants, c, s),
		meetCrownsPass(w.Plants, w.crowns, c, s),
	}, w.shineOnGroundLayer(year, s)...)
}

// shineAndCompete returns a year's passes for light and crowding.
func (w *Woodland) shineAndCompete(year int) []engine.Pass {
	return slices.Concat([]engine.Pass{w.raiseCrowns()}, w.shine(), []engine.Pass{w.shineOnGround(&w.sky)}, w.compete(year, &w.sky))
}

// shineLong sends the photons of several years before this one to the crowns, and if it is asked to, gives the ground their plain mean.
func (w *Woodland) shineLong(ctx context.Context, years int, ground bool) error {
	if err := w.crowns.Clear(); err != nil {
		return err
	}
	passes := []engine.Pass{w.raiseCrowns()}
	for ago := range years {
		if err := w.aim(w.World.Steps() - ago); err != nil {
			return err
		}
		if passes = append(passes, w.shine()...); ground {
			passes = append(passes, w.shineOnGround(&sky{Weight: 1 / float32(ago+1)}))
		}
		if err := w.World.Run(ctx, passes...); err != nil {
			return err
		}
		passes = nil
	}
	return nil
}

// wholeMean is the sky by which a plant's light is that of the photons so far, whatever it was before.
func (w *Woodland) wholeMean() *sky {
	whole := w.sky
	whole.Weight, whole.CrownWeight = 1, 1
	return &whole
}
