package main

import (
	"math"

	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
)

// These rules are written for a reader, with no thought of speed. Keep them so: they measure the compiler.

const sectors = 12

// skyTree gets its light in the manner of SORTIE, from sectors of sky that taller neighbours darken.
type skyTree struct {
	kernels.Row
	DBH, Height, Light float32
	Shade              [sectors]float32
}

//weald:each
func height(t *skyTree) { t.Height = 1.35 + 30*(1-fmath.Exp(-0.04*t.DBH)) }

//weald:near
//weald:reach radius
func shade(self *skyTree, other skyTree, d kernels.Offset, radius float32) {
	const opacity, crownPerHeight, sectorWidth = 0.8, 0.12, 2 * math.Pi / sectors
	rise, distance := other.Height-self.Height, d.Length()
	if rise <= 0 || distance == 0 {
		return
	}
	sector := min(int32((fmath.Atan2(d.Y, d.X)+math.Pi)/sectorWidth), sectors-1)
	width := 2 * fmath.Atan2(crownPerHeight*other.Height, distance)
	hidden := rise * rise / (rise*rise + distance*distance) // of a uniform sky, up to the crown's top
	self.Shade[sector] += opacity * hidden * width / sectorWidth
}

//weald:each
func light(t *skyTree, brightness *[sectors]float32) {
	t.Light = 0
	for sector, shade := range t.Shade {
		t.Light += brightness[sector] * fmath.Exp(-shade)
	}
}

// fieldTree has a field of neighbourhood, which falls from 1 at its stem to a tenth at the edge of its zone.
type fieldTree struct {
	kernels.Row
	// Stem and Zone are radii, in metres.
	DBH, Stem, Zone float32
	// Pressure is the mean of its neighbours' fields over its zone.
	Pressure float32
}

//weald:each
func zone(t *fieldTree) {
	t.Stem = t.DBH / 200
	t.Zone = 10 * fmath.Sqrt(t.Stem)
}

// press integrates the neighbour's field over the rings around it that cross the tree's zone.
//
//weald:near
//weald:reach self.Zone + other.Zone
func press(self *fieldTree, other fieldTree, d kernels.Offset) {
	const rings, atEdge = 8, 0.1
	distance := d.Length()
	if distance == 0 {
		return
	}
	inner, outer := max(distance-self.Zone, 0), min(distance+self.Zone, other.Zone)
	width, decay := (outer-inner)/rings, fmath.Log(atEdge)/(other.Zone-other.Stem)
	var integral float32
	for ring := range rings {
		r := inner + (float32(ring)+0.5)*width
		cosine := (distance*distance + r*r - self.Zone*self.Zone) / (2 * distance * r)
		arc := 2 * r * fmath.Acos(fmath.Clamp(cosine, -1, 1))
		integral += fmath.Exp(decay*max(r-other.Stem, 0)) * arc * width
	}
	self.Pressure += integral / (math.Pi * self.Zone * self.Zone)
}

const species = 40

type mixedTree struct {
	kernels.Row
	Species       int32
	DBH, Crowding float32
	BySpecies     [species]float32
}

//weald:near
//weald:reach radius
func crowd(self *mixedTree, other mixedTree, d kernels.Offset, radius float32) {
	self.Crowding += other.DBH / max(d.Length(), 0.1)
}

//weald:near
//weald:reach radius
func crowdBySpecies(self *mixedTree, other mixedTree, d kernels.Offset, radius float32) {
	self.BySpecies[other.Species] += other.DBH / max(d.Length(), 0.1)
}
