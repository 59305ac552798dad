package woodland

import (
	"math"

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
	const plainlyAffordable, cellsPerPlant = 1 << 25, 16
	return c.Light.Ground == GroundPoints ||
		c.Light.Ground == GroundAuto && c.squares(c.Light.GroundCell) > max(plainlyAffordable, cellsPerPlant*float64(c.Plants))
}

// landing is the side in metres of the square in which a row's rays land. Interpolation between the raster's cells widens its footprint by √3.
const landing = footprint * 1.73

// ray is a beam that comes to the ground beside each row.
type ray struct {
	sunlight.Beam
	Beside kernels.Offset
	// Part is its weight against the rays before it, and the light that the row had.
	Part float32
}

// rays returns those that take the place of a part of a row's light. They come from where the raster's photons do,
// and land all over its footprint, so that both ways agree in how light varies as well as in its mean.
// For the whole of the light, they are those of the years that the raster would remember.
func (w *Woodland) rays(year int, part float32) (rays []*ray) {
	const fewest, mostYears = 16, 8 // with fewer for each beam, chance would kill the plants of deep shade
	years := 1
	if part == 1 {
		years = min(int(2*w.config.Light.Memory-1), mostYears)
	}
	var total float32
	for ago, weight := 0, float32(1); ago < years; ago, weight = ago+1, weight*(1-w.sky.Weight) {
		for nth := range beamsAYear {
			for range (fewest + years - 1) / years {
				x, y := evenPair(year*beamsAYear*fewest + len(rays))
				rays = append(rays, &ray{Beam: w.direction(year-ago, nth), Beside: kernels.Offset{X: x - 0.5, Y: y - 0.5}.Times(landing), Part: weight})
				total += weight
			}
		}
	}
	sum := 1 - part
	for _, r := range rays {
		own := float32(r.Part * (part / total))
		sum += own
		r.Part = own / sum
	}
	return rays
}

// castShadow moves a crown's row to its shadow, where fewer rows are in its reach than around its stem.
//
//weald:each
func castShadow(c *crown, r *ray, space kernels.Space) {
	stem := c.solid().ShadowCentre(r.Beam).Times(-1)
	c.moveBy(c.Pos, c.shadowCentre(r.Beam), space)
	c.reach = c.Aside.Length() + c.solid().ShadowReach(r.Beam) + landing/math.Sqrt2
	c.Aside = kernels.Offset{X: c.Aside.X + stem.X, Y: c.Aside.Y + stem.Y}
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
func lightSmallPlants(p *Plant, r *ray, groundLight kernels.Field, s *sky) {
	if s.isShadedBy(*p) {
		return
	}
	if p.isNew() {
		p.Light = groundLight.Smooth(p.Pos)
	}
	p.Light += r.Part * (fmath.Exp(-p.Shade) - p.Light)
}

//weald:each
func lightSeeds(seed *Seed, r *ray) { seed.Light += r.Part * (fmath.Exp(-seed.shade) - seed.Light) }

func (w *Woodland) shineOnGroundLayer(year int, s *sky) []engine.Pass {
	if !w.sky.AtPoints {
		return []engine.Pass{lightGroundLayerPass(w.Plants, w.GroundLight, s)}
	}
	return w.follow(w.rays(year, s.Weight), func(r *ray) (shade, light engine.Pass) {
		return shadePlantsPass(w.Plants, w.crowns, r), lightSmallPlantsPass(w.Plants, r, w.GroundLight, s)
	})
}

func (w *Woodland) shineOnSeeds(year int) []engine.Pass {
	if !w.sky.AtPoints {
		return nil
	}
	return w.follow(w.rays(year, 1), func(r *ray) (shade, light engine.Pass) {
		return shadeSeedsPass(w.Seeds, w.crowns, r), lightSeedsPass(w.Seeds, r)
	})
}

// follow returns the passes of each ray, after casting the shadows of its beam.
func (w *Woodland) follow(rays []*ray, passesOf func(*ray) (shade, light engine.Pass)) (passes []engine.Pass) {
	for i, r := range rays {
		if i == 0 || r.Beam != rays[i-1].Beam {
			passes = append(passes, castShadowPass(w.crowns, r))
		}
		shade, light := passesOf(r)
		passes = append(passes, shade, light)
	}
	return passes
}
