package sunlight

import (
	"math"

	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
)

// The sky is divided into patches, each of which sends one beam.
const (
	rings, sectors = 6, 16

	degree = math.Pi / 180
	// lowestBeam bounds the length of a patch's shadows.
	lowestBeam = 5 * degree
	// transmittance is the part of the direct sun that passes a clear sky from overhead.
	transmittance = 0.7
)

// Sun returns a beam of weight 1, from degrees above the horizon and clockwise from north.
func Sun(elevation, azimuth float32) Beam {
	east, north := fmath.Sincos(float32(azimuth * degree))
	out, up := fmath.Sincos(float32((90 - elevation) * degree))
	return Beam{Slant: kernels.Offset{X: east, Y: north}.Times(out / up), Weight: 1}
}

// Sky gathers light from many directions into at most 96 beams. The zero Sky is dark.
type Sky struct{ patches [rings * sectors]patch }

// patch holds sums, each weighted by the light on level ground.
type patch struct{ weight, east, north, cosecant float32 }

// add takes light from the direction of a unit vector.
func (s *Sky) add(east, north, up, weight float32) {
	ring := min(int(fmath.Asin(min(up, 1))*(rings/(math.Pi/2))), rings-1)
	sector := int(fmath.Round(float32(fmath.Atan2(east, north)*(sectors/(2*math.Pi))))+sectors) % sectors
	s.patches[ring*sectors+sector].add(patch{weight: 1, east: east, north: north, cosecant: 1 / up}, weight)
}

func (p *patch) add(other patch, scale float32) {
	p.weight += float32(scale * other.weight)
	p.east += float32(scale * other.east)
	p.north += float32(scale * other.north)
	p.cosecant += float32(scale * other.cosecant)
}

// blend adds another sky, scaled to the given weight, and reports whether it had any light.
func (s *Sky) blend(other *Sky, weight float32) bool {
	var total float32
	for _, p := range other.patches {
		total += p.weight
	}
	if total == 0 {
		return false
	}
	for i, p := range other.patches {
		s.patches[i].add(p, weight/total)
	}
	return true
}

// AddOvercast adds the standard overcast sky, which is three times as bright overhead as at the horizon.
func (s *Sky) AddOvercast(weight float32) {
	var overcast Sky
	for elevation := float32(0.5); elevation < 90; elevation++ {
		up, out := fmath.Sincos(float32(elevation * degree))
		for sector := range sectors {
			east, north := fmath.Sincos(float32(float32(sector) * (2 * math.Pi / sectors)))
			overcast.add(east*out, north*out, up, (1+float32(2*up))*up*out)
		}
	}
	s.blend(&overcast, weight)
}

// AddSeason adds the direct sun at a latitude in degrees, from one day of the year
// to another, past New Year if need be. It reports whether the sun ever shines.
func (s *Sky) AddSeason(latitude float32, firstDay, lastDay int, weight float32) bool {
	const year, samples = 365, 24 * 12
	if lastDay < firstDay {
		lastDay += year
	}
	var season Sky
	sinLatitude, cosLatitude := fmath.Sincos(float32(latitude * degree))
	for day := firstDay; day <= lastDay; day++ {
		// Cooper's formula for the declination.
		sin, cos := fmath.Sincos(float32(23.45 * degree * fmath.Sin(float32(float32(284+day)*(2*math.Pi/year)))))
		for sample := range samples {
			sinHour, cosHour := fmath.Sincos(float32((float32(sample) + 0.5 - samples/2) * (2 * math.Pi / samples)))
			up := float32(sinLatitude*sin) + float32(cosLatitude*cos*cosHour)
			north := float32(cosLatitude*sin) - float32(sinLatitude*cos*cosHour)
			if up > 0.01 {
				season.add(-cos*sinHour, north, up, up*fmath.Pow(transmittance, 1/up))
			}
		}
	}
	return s.blend(&season, weight)
}

// Beams returns a beam for each patch that has light. Its elevation is that at
// which a sphere intercepts as much as from the whole patch.
func (s *Sky) Beams() (beams []Beam) {
	for _, p := range s.patches {
		if p.weight > 0 {
			elevation := max(fmath.Asin(min(p.weight/p.cosecant, 1)), lowestBeam)
			beam := Sun(elevation/degree, fmath.Atan2(p.east, p.north)/degree)
			beam.Weight = p.weight
			beams = append(beams, beam)
		}
	}
	return beams
}
