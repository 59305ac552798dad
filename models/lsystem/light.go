package lsystem

import (
	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
	"github.com/weald-sim/weald/kernels/sunlight"
)

// beam is parallel photons, or flakes of snow, or gusts.
type beam struct {
	// Slant leads towards the source, for each unit of height.
	Slant kernels.Offset
	// Jitter is how far today's photons land from the points of the lattice.
	Jitter kernels.Offset
	// PhotonArea is the ground that a photon stands for, which in a flat world is a length.
	PhotonArea float32
	// Aside is 0, except in a flat world, whose one row of photons may lie this far from the plants' line.
	Aside float32
}

func (l Leaf) sphere() sunlight.Crown {
	return sunlight.Crown{Radius: l.Radius, HalfLength: l.Radius, Centre: l.At.Z * l.Radius}
}

func (b *beam) shadowCentre(l Leaf) kernels.Offset { //nolint:unused // directives call it
	return kernels.Offset{X: (l.At.X-l.At.Z*b.Slant.X)*l.Radius - b.Jitter.X, Y: (l.At.Y-l.At.Z*b.Slant.Y)*l.Radius - b.Jitter.Y}
}

func (b *beam) shadowReach(l Leaf) float32 { //nolint:unused // a directive calls it
	return l.sphere().ShadowReach(sunlight.Beam{Slant: b.Slant}) + b.Aside
}

// catch gives each photon to the first leaf that it meets.
//
//weald:cover
//weald:centre b.shadowCentre(leaf)
//weald:reach b.shadowReach(leaf)
//weald:taken leaf.Photons
func catch(leaf Leaf, d kernels.Offset, b *beam) (height float32, hits bool) {
	if b.Aside > 0 {
		d.Y = 0
	}
	return sunlight.Intercept(leaf.sphere(), d, sunlight.Beam{Slant: b.Slant})
}

// catchFromAbove is a faster [catch] for photons that fall straight down.
//
//weald:cover
//weald:centre b.shadowCentre(leaf)
//weald:reach leaf.Radius
//weald:taken leaf.Photons
func catchFromAbove(leaf Leaf, d kernels.Offset, b *beam) (height float32) {
	return leaf.At.Z*leaf.Radius + fmath.Sqrt(max(leaf.Radius*leaf.Radius-d.Squared(), 0))
}

//weald:link
//weald:owner leaf.Plant
//weald:replace p.Photons
func absorb(leaf *Leaf, p *Plant) { p.Photons += leaf.Photons }

//weald:each
func compareLight(p *Plant, l *laws, sun *beam) {
	p.Light = float32(p.Photons) * sun.PhotonArea / (p.Lone * l.scale(p.Size))
}

//weald:each
func lightGround(ground *kernels.Cell, uncaught kernels.Field) {
	ground.Value = uncaught.Smooth(ground.Pos)
}

func (f *Forest) catching(b *beam) engine.Pass {
	if b.Slant == (kernels.Offset{}) && !f.config.Flat {
		return catchFromAbovePass(f.Leaves, b, f.photons)
	}
	return catchPass(f.Leaves, b, f.photons)
}

func (f *Forest) shine(sun *beam) []engine.Pass {
	return []engine.Pass{
		f.catching(sun),
		absorbPass(f.Leaves, f.Plants),
		compareLightPass(f.Plants, &f.laws, sun),
		lightGroundPass(f.GroundLight, f.photons.Left()),
	}
}

// slant leads towards a source of light. In a flat world that is due east or west.
func (c *Config) slant(elevation, azimuth float32) kernels.Offset {
	if !c.Flat {
		return sunlight.Sun(elevation, azimuth).Slant
	}
	run := sunlight.Sun(elevation, 0).Slant.Y
	if azimuth >= 180 {
		run = -run
	}
	return kernels.Offset{X: run}
}

// beam returns today's photons as they come from a direction.
func (f *Forest) beam(p Photons, elevation, azimuth float32) *beam {
	b := &beam{Slant: f.config.slant(elevation, azimuth), Jitter: p.Jitter, PhotonArea: float32(f.photons.PointArea())}
	if f.config.Flat {
		b.PhotonArea, b.Aside = float32(p.Width/float64(p.Columns)), float32(p.Height)
	}
	return b
}
