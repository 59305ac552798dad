package lsystem

import (
	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
)

const (
	// windElevation is the degrees at which gusts come down into the canopy.
	windElevation = 30
	// A crown breaks at a stress of 1, and its plant falls at fellingStress.
	fellingStress = 2
)

// The streams of random numbers that a day has.
const (
	jitterStream = iota
	snowStream
	windStream
)

func (f *Forest) today(stream uint32) kernels.Rand {
	key := kernels.Hash(kernels.NewID(f.config.Seed), kernels.ID{Low: stream, High: 1 << 31})
	return kernels.NewRand(key, kernels.NewID(uint64(f.World.Steps())))
}

// load is a storm as rules see it.
type load struct {
	Force float32
	// Sideways is true of wind, whose lever is a leaf's height. Snow's is its distance from the stem.
	Sideways bool
	// Area is the cross-section of a flake or gust.
	Area float32
}

// burden sums the moment of what the leaves caught. Like the strength of wood,
// it would grow with the cube of size, so it is that of the plant at size 1.
//
//weald:link
//weald:owner leaf.Plant
//weald:replace p.Moment
func burden(leaf *Leaf, p *Plant, storm *load, l *laws) {
	lever := leaf.At.spread()
	if storm.Sideways {
		lever = leaf.At.Z
	}
	p.Moment += float32(leaf.Photons) * storm.Area / l.scale(p.Size) * (lever * leaf.Radius / p.Size)
}

// yield breaks a crown back to the lever that it could bear, or fells the plant. Strength varies by half either way.
//
//weald:each
func yield(p *Plant, storm *load, rng *kernels.Rand) (standing bool) {
	stress := storm.Force * p.Moment / (0.5 + rng.Float())
	switch {
	case stress > 1 && storm.Sideways:
		p.Kept.Top = p.Crown.Top / stress
	case stress > 1:
		p.Kept.Spread = p.Crown.Spread / stress
	}
	return stress < fellingStress
}

// yieldToWind is yield under a name of its own, so that its draws are the same whether or not it has snowed that day.
//
//weald:each
func yieldToWind(p *Plant, storm *load, rng *kernels.Rand) (standing bool) {
	return yield(p, storm, rng)
}

//weald:link
//weald:owner leaf.Plant
func breakOff(leaf *Leaf, p *Plant, standing bool) (kept bool) {
	return standing && p.Kept.holds(leaf.At)
}

// weather returns the passes of today's storms. Snow and wind meet the leaves as photons do, so crowns shelter each other.
func (f *Forest) weather(photons Photons) (passes []engine.Pass) {
	strike := func(storm Storm, stream uint32, elevation float32) {
		rng := f.today(stream)
		if !storm.canStrike() || rng.Float() >= storm.Chance {
			return
		}
		b := f.beam(photons, elevation, float32(360*rng.Float()))
		load := &load{Force: storm.Force, Sideways: stream == windStream, Area: b.PhotonArea * rotationBy(elevation).Sin}
		yielding := yieldPass
		if load.Sideways {
			yielding = yieldToWindPass
		}
		passes = append(passes,
			f.catching(b),
			burdenPass(f.Leaves, f.Plants, load, &f.laws),
			yielding(f.Plants, load),
			breakOffPass(f.Leaves, f.Plants),
			measureCrownPass(f.Leaves, f.Plants),
		)
	}
	strike(f.config.Snow, snowStream, 90)
	strike(f.config.Wind, windStream, windElevation)
	return passes
}
