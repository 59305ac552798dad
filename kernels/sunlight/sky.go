package sunlight

import (
	"math"

	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
)

const (
	// The sky is divided into rings of a degree, and those into patches.
	rings, sectors = 90, 120

	degree = math.Pi / 180
	// transmittance is the part of the direct sun that passes a clear sky from overhead.
	transmittance = 0.7
	// UsualDiffuse is the part of a season's light that comes from an overcast sky, where nobody has said.
	UsualDiffuse = 0.5
)

// Sun returns a beam of weight 1, from degrees above the horizon and clockwise from north.
func Sun(elevation, azimuth float32) Beam {
	east, north := fmath.Sincos(float32(azimuth * degree))
	out, up := fmath.Sincos(float32((90 - elevation) * degree))
	return Beam{Slant: kernels.Offset{X: east, Y: north}.Times(out / up), Weight: 1}
}

// Sky is how much of the light on level, open ground comes from each direction. The zero Sky is dark.
type Sky struct {
	patches [rings][sectors]float32
	rings   [rings]float32
}

func (s *Sky) add(ring, sector int, weight float32) {
	s.patches[ring][sector] += weight
	s.rings[ring] += weight
}

// blend adds another sky, scaled to the given weight, and reports whether it had any light.
func (s *Sky) blend(other *Sky, weight float32) bool {
	total := sum(other.rings[:])
	if total == 0 {
		return false
	}
	for ring := range other.patches {
		for sector, light := range other.patches[ring] {
			s.add(ring, sector, float32(light*(weight/total)))
		}
	}
	return true
}

// AddOvercast adds the standard overcast sky, which is three times as bright overhead as at the horizon.
func (s *Sky) AddOvercast(weight float32) {
	var overcast Sky
	for ring := range rings {
		up, out := fmath.Sincos(float32((float32(ring) + 0.5) * degree))
		for sector := range sectors {
			overcast.add(ring, sector, float32((1+float32(2*up))*up*out))
		}
	}
	s.blend(&overcast, weight)
}

// AddSeason adds the direct sun at a latitude in degrees, from one day of the year
// to another, past New Year if need be. It reports whether the sun ever shines.
func (s *Sky) AddSeason(latitude float32, firstDay, lastDay int, weight float32) bool {
	const year, mostSamples = 365, 24 * 60
	if lastDay < firstDay {
		lastDay += year
	}
	// Many days fill each other's gaps, since each starts at another minute.
	samples := max(mostSamples/(lastDay-firstDay+1), 24*4)
	var season Sky
	sinLatitude, cosLatitude := fmath.Sincos(float32(latitude * degree))
	for day := firstDay; day <= lastDay; day++ {
		// Cooper's formula for the declination.
		sin, cos := fmath.Sincos(float32(23.45 * degree * fmath.Sin(float32(float32(284+day)*(2*math.Pi/year)))))
		for sample := range samples {
			sinHour, cosHour := fmath.Sincos(float32((float32(sample) + Golden(day)) * (2 * math.Pi / float32(samples))))
			up := float32(sinLatitude*sin) + float32(cosLatitude*cos*cosHour)
			north := float32(cosLatitude*sin) - float32(sinLatitude*cos*cosHour)
			if up > 0.01 {
				ring := min(int(fmath.Asin(min(up, 1))/degree), rings-1)
				sector := int(float32(fmath.Atan2(-cos*sinHour, north)*(sectors/(2*math.Pi)))+sectors) % sectors
				season.add(ring, sector, float32(up*fmath.Pow(transmittance, 1/up)))
			}
		}
	}
	return s.blend(&season, weight)
}

// Direction returns degrees above the horizon and clockwise from north, given two numbers from [0, 1).
// The part up of the sky's light comes from lower down, and the part round of that height's light from earlier on the compass.
// So numbers that are spread evenly give directions that each stand for as much light.
func (s *Sky) Direction(up, round float32) (elevation, azimuth float32) {
	ring, withinRing := locate(s.rings[:], up)
	sector, withinSector := locate(s.patches[ring][:], round)
	return float32(ring) + withinRing, (float32(sector) + withinSector) * (360 / sectors)
}

// Spread returns so many beams of equal weight, which cover the sky's light evenly. A dark sky has none.
func (s *Sky) Spread(count int) (beams []Beam) {
	total := sum(s.rings[:])
	for i := 0; i < count && total > 0; i++ {
		beam := Sun(s.Direction((float32(i)+0.5)/float32(count), Golden(i)))
		beam.Weight = total / float32(count)
		beams = append(beams, beam)
	}
	return beams
}

// Beams returns 96 beams, which is enough for the light of large crowns.
func (s *Sky) Beams() []Beam { return s.Spread(96) }

// Golden returns the nth of a sequence in [0, 1), of which any few in a row are spread evenly.
func Golden(n int) float32 { return float32((uint32(n)*0x9e3779b9+1<<31)>>8) / (1 << 24) }

// locate returns the weight in which a part of their sum is reached, and how far into it.
func locate(weights []float32, part float32) (index int, within float32) {
	left := float32(part * sum(weights))
	for i, weight := range weights {
		if weight == 0 {
			continue
		}
		index, within = i, min(left/weight, 1)
		if left -= weight; left < 0 {
			break
		}
	}
	return index, within
}

func sum(weights []float32) (total float32) {
	for _, weight := range weights {
		total += weight
	}
	return total
}
