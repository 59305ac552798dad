package stand

import (
	"math"
	"math/rand/v2"

	"github.com/weald-sim/weald/kernels/sunlight"
)

// marcher works light out by another road: it knows only whether a point is in a crown, and
// what leaves absorb there. Its light is that of a sun, or of the overcast sky if that is nil.
type marcher struct {
	*Stems
	sun *Sun
	rng *rand.Rand
}

type vector struct{ x, y, z float64 }

const marcherSamples, shadeOfLeaves = 6000, 0.5

func (m marcher) holds(i int, p vector) bool {
	up := (p.z - m.CrownBase[i]) / (m.Height[i] - m.CrownBase[i])
	widest := [...]float64{sunlight.Spheroid: 4 * up * (1 - up), sunlight.Paraboloid: 1 - up, sunlight.Cone: (1 - up) * (1 - up)}[m.CrownShape[i]]
	x, y := p.x-m.X[i], p.y-m.Y[i]
	return up >= 0 && up <= 1 && x*x+y*y <= widest*m.CrownRadius[i]*m.CrownRadius[i]
}

// depth steps through the sphere around a crown.
func (m marcher) depth(i int, from, along vector) (depth float64) {
	const steps = 40
	half := (m.Height[i] - m.CrownBase[i]) / 2
	to := vector{m.X[i] - from.x, m.Y[i] - from.y, m.Height[i] - half - from.z}
	nearest := to.x*along.x + to.y*along.y + to.z*along.z
	squared := half*half + m.CrownRadius[i]*m.CrownRadius[i] + nearest*nearest - to.x*to.x - to.y*to.y - to.z*to.z
	if squared <= 0 {
		return 0
	}
	start, end := max(nearest-math.Sqrt(squared), 0), nearest+math.Sqrt(squared)
	step := (end - start) / steps
	for at := start + step*m.rng.Float64(); at < end && step > 0; at += step {
		if m.holds(i, vector{from.x + at*along.x, from.y + at*along.y, from.z + at*along.z}) {
			depth += shadeOfLeaves * m.CrownLAD[i] * step
		}
	}
	return depth
}

func (m marcher) passing(from, along vector) float64 {
	var depth float64
	for i := range m.X {
		depth += m.depth(i, from, along)
	}
	return math.Exp(-depth)
}

// direction returns the way to the light for a sample, and its strength across the beam where level ground gets 1.
func (m marcher) direction(sample int) (along vector, strength float64) {
	up, azimuth := (float64(sample)+0.5)/marcherSamples, float64(sample)*math.Phi*2*math.Pi
	if strength = (1 + 2*up) * 6 / 7; m.sun != nil {
		up, azimuth = math.Sin(m.sun.Elevation*degree), m.sun.Azimuth*degree
		strength = 1 / up
	}
	out := math.Sqrt(1 - up*up)
	return vector{out * math.Sin(azimuth), out * math.Cos(azimuth), up}, strength
}

func (m marcher) sensor(s Sensor) (light float64) {
	for sample := range marcherSamples {
		along, strength := m.direction(sample)
		light += strength * along.z * m.passing(vector{s.X, s.Y, s.Height}, along) / marcherSamples
	}
	return light
}

// crown returns the m² of open ground that a crown's leaves absorb, in the stand and alone.
func (m marcher) crown(i int) (caught, alone float64) {
	radius, length := m.CrownRadius[i], m.Height[i]-m.CrownBase[i]
	volume := math.Pi * radius * radius * length * [...]float64{sunlight.Spheroid: 2. / 3, sunlight.Paraboloid: 1. / 2, sunlight.Cone: 1. / 3}[m.CrownShape[i]]
	for sample := 0; sample < marcherSamples; {
		p := vector{m.X[i] + radius*(2*m.rng.Float64()-1), m.Y[i] + radius*(2*m.rng.Float64()-1), m.CrownBase[i] + length*m.rng.Float64()}
		if !m.holds(i, p) {
			continue
		}
		along, strength := m.direction(sample)
		absorbed := strength * shadeOfLeaves * m.CrownLAD[i] * volume / marcherSamples
		caught, alone, sample = caught+absorbed*m.passing(p, along), alone+absorbed*math.Exp(-m.depth(i, p, along)), sample+1
	}
	return caught, alone
}
