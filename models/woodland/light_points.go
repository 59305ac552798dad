package woodland

import (
	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
	"github.com/weald-sim/weald/kernels/sunlight"
)

// Ground is how the light on the ground is worked out. Each way measures the same light, through the same crowns.
type Ground string

// The ways of working it out.
const (
	// GroundRaster counts the photons that reach each cell, which takes memory by the area.
	GroundRaster Ground = "raster"
	// GroundPoints follows rays to each seed and small plant, which takes time by the crowns around them.
	GroundPoints Ground = "points"
	// GroundAuto takes points for a world that is both wide and thinly planted.
	GroundAuto Ground = "auto"
)

func (c Config) lightsPoints() bool {
	const plainlyAffordable, cellsPerPlant = 1 << 24, 4
	return c.Light.Ground == GroundPoints ||
		c.Light.Ground == GroundAuto && c.squares(c.Light.GroundCell) > max(plainlyAffordable, cellsPerPlant*float64(c.Plants))
}

const raysAYear = 16

// ray comes to the ground beside each row, so that a year's rays cover the footprint of the raster's light.
type ray struct {
	sunlight.Beam
	Beside kernels.Offset
	// Plain and Running are its weights in the mean of this year's rays alone, and in that of recent years.
	Plain, Running float32
}

func (w *Woodland) rays(year int, s *sky) (rays [raysAYear]*ray) {
	const across, turn = 4, 7 // so that rays which follow each other land apart
	// Interpolation between the raster's cells widens its footprint by √3.
	const side = footprint * 1.73
	for i := range rays {
		spot := (turn*i + year&0xffff) % raysAYear
		beside := kernels.Offset{X: (float32(spot%across)+0.5)/across - 0.5, Y: (float32(spot/across)+0.5)/across - 0.5}
		rays[i] = &ray{Beam: w.direction(year, turn*i%raysAYear, raysAYear), Beside: beside.Times(side), Plain: 1 / float32(i+1)}
		// The weights give each ray the same part, and all of them together the year's.
		rays[i].Running = s.Weight / (float32(raysAYear*(1-s.Weight)) + float32(s.Weight*float32(i+1)))
	}
	return rays
}

//weald:each
func castShadow(c *crown, r *ray) {
	c.reach = c.shadowCentre(r.Beam).Length() + c.solid().ShadowReach(r.Beam) + r.Beside.Length()
}

// depth is what a crown puts in the way of a ray to a row, from which d leads to the crown.
func (r *ray) depth(c crown, d kernels.Offset) float32 {
	centre := c.shadowCentre(r.Beam)
	return c.solid().Depth(kernels.Offset{X: r.Beside.X - d.X - centre.X, Y: r.Beside.Y - d.Y - centre.Y}, r.Beam, 0)
}

//weald:near
//weald:reach c.reach
func shadePlants(p *Plant, c crown, d kernels.Offset, r *ray) { p.Shade += r.depth(c, d) }

//weald:near
//weald:reach c.reach
func shadeSeeds(s *Seed, c crown, d kernels.Offset, r *ray) { s.shade += r.depth(c, d) }

//weald:each
func lightSmallPlants(p *Plant, r *ray, s *sky) {
	weight := r.Running
	if p.Age <= 0 {
		weight = r.Plain
	}
	if !s.isShadedBy(*p) {
		p.Light += weight * (fmath.Exp(-p.Shade) - p.Light)
	}
}

//weald:each
func lightSeeds(seed *Seed, r *ray) { seed.Light += r.Plain * (fmath.Exp(-seed.shade) - seed.Light) }

func (w *Woodland) shineOnGroundLayer(year int, s *sky) (passes []engine.Pass) {
	if !w.sky.AtPoints {
		return []engine.Pass{lightGroundLayerPass(w.Plants, w.GroundLight, s)}
	}
	for _, r := range w.rays(year, s) {
		passes = append(passes, castShadowPass(w.crowns, r), shadePlantsPass(w.Plants, w.crowns, r), lightSmallPlantsPass(w.Plants, r, s))
	}
	return passes
}

func (w *Woodland) shineOnSeeds(year int) (passes []engine.Pass) {
	if !w.sky.AtPoints {
		return nil
	}
	for _, r := range w.rays(year, &w.sky) {
		passes = append(passes, castShadowPass(w.crowns, r), shadeSeedsPass(w.Seeds, w.crowns, r), lightSeedsPass(w.Seeds, r))
	}
	return passes
}
