package picture

import (
	"math"
	"slices"

	"github.com/weald-sim/weald/engine/ranks"
)

// Twigs and leaflets are drawn no thinner than this radius in samples, but as seldom as keeps their area.
const thinnestSamples = 0.45

func stature(radius, height float32) float64 { return float64(max(radius, height/3)) }

// affordableBody returns the stature from which a view's plants show their bodies. One costs
// about as much however small it looks, so in a crowd the smaller plants are plain crowns.
func (p *painter) affordableBody(v View) float64 {
	// The answer is from 2.5 to 20 pixels.
	const leastPixels, doublings, fewBodies = 2.5, 3, 300
	least, pixelsEach := leastPixels*p.pixel, 150
	switch {
	case p.stage.scene.Body == nil:
		return math.Inf(1)
	case v.Leafless: // a crown cannot stand in for bare wood
		return least
	case v.Samples <= 1:
		pixelsEach = 2500
	}
	var counts [doublings]int
	p.visit(func(n *node) bool { return stature(n.radius, n.height) >= least }, func(plant *sprite, foot vector) {
		if size := stature(plant.radius, plant.height); size >= least && p.touches(p.boundsOfBody(plant, foot)) {
			counts[min(math.Ilogb(size/least), doublings-1)]++
		}
	})
	_ = ranks.Combine(p.stage.team(), counts[:], ranks.Sum) // the next exchange will tell
	room := max(v.Width*v.Height/pixelsEach, fewBodies)
	for i, count := range slices.Backward(counts[:]) {
		if room -= count; room < 0 {
			return math.Ldexp(least, i+1)
		}
	}
	return least
}

func (p *painter) boundsOfBody(plant *sprite, foot vector) box {
	reach, height := float64(max(plant.radius, plant.stem))*bodyMargin, float64(plant.height)
	return p.camera.bounds(box{vector{foot.x, foot.y, height / 2}, vector{reach, reach, height/2 + reach}})
}

// paintBody draws the wood and leaves that the model gives a plant.
func (p *painter) paintBody(plant *sprite, foot vector) {
	if !p.shows(p.boundsOfBody(plant, foot)) {
		return
	}
	origin := p.camera.project(foot)
	at := func(point [3]float32) vector {
		return origin.plus(p.camera.turn(vector32{point[0], point[1], point[2]}.widen()).times(p.camera.zoom))
	}
	p.parts = p.stage.scene.Body(int(plant.index), p.parts[:0])
	heart, spray := at([3]float32{0, 0, plant.height * 0.55}), p.sprayOf(plant)
	for i := range p.parts {
		part := &p.parts[i]
		to, radius := at(part.To), float64(part.Radius)*p.camera.zoom
		seed := scramble(math.Float32bits(plant.x) + uint32(i))
		if !part.Leaf && radius >= thinnestSamples*fraction(seed) {
			p.paintWood(plant, at(part.From), to, max(radius, thinnestSamples), max(radius, thinnestSamples))
		} else if part.Leaf && !p.leafless && p.touches(box{to, vector{radius + 1, radius + 1, 0}}) {
			p.paintSpray(plant, spray, to, radius, to.minus(heart).unit().plus(vector{z: 0.4}).times(0.8), seed)
		}
	}
}

// spray says how to draw each leaf of a plant: as some leaflets, scattered through it, that have a fraction of its radius.
type spray struct {
	leaflets int
	size     float64
}

// sprayOf thins leaves that overlap many times over, which would otherwise make one smooth mass and hide the branches.
func (p *painter) sprayOf(plant *sprite) spray {
	const aboutLeaflets = 2200
	var squares, leaves float64
	for i := range p.parts {
		if part := &p.parts[i]; part.Leaf {
			squares, leaves = squares+float64(part.Radius*part.Radius), leaves+1
		}
	}
	layers := 0.6
	if p.stage.site.Flat {
		layers /= 1.5 // fewer lie behind the wood
	}
	share := layers * float64(plant.radius*max(plant.radius, plant.height/2)) / squares
	if !(share < 0.3 && leaves > 1) {
		return spray{1, 1}
	}
	leaflets := clamp(math.Round(aboutLeaflets/leaves), 1, 12)
	return spray{int(leaflets), math.Sqrt(share / leaflets)}
}

func (p *painter) paintSpray(plant *sprite, s spray, centre vector, radius float64, outward vector, seed uint32) {
	size, flatness := max(radius*s.size, thinnestSamples), 0.0
	shape, chance := outline{size, size, 0, size}, radius*s.size*radius*s.size/(size*size)
	if s.size < 1 && size > 2*thinnestSamples {
		shape, flatness = p.camera.outline(1.2*size/p.camera.zoom, 0.6*size/p.camera.zoom), 3
	}
	// Of leaflets that are drawn seldom, fewer are tried.
	tries := math.Ceil(float64(s.leaflets) * min(chance, 1))
	chance *= float64(s.leaflets) / tries
	for range int(tries) {
		if seed = scramble(seed + 1); fraction(scramble(^seed)) > chance {
			continue
		}
		direction := jostle(leafDirections[seed>>24%uint32(len(leafDirections))], seed, 0.4).unit()
		offset := direction.times(radius * (1 - s.size) * math.Sqrt(fraction(scramble(seed))))
		p.paintFoliage(plant, centre.plus(p.camera.turn(offset)), shape, flatness, outward, plant.tone()*(0.8+0.25*fraction(seed)))
	}
}
