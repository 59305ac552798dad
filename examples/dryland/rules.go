package main

import (
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
)

//go:generate go tool wealdgen

// Shrub is a row of the table.
type Shrub struct {
	kernels.Row
	Crown float32 `list:"crown_m" summary:"mean" draw:"radius height*1.5"`
	Drunk float32 `list:"drunk_l" summary:"sum"`
}

// Ground is a cell of one square metre, so a millimetre of its water is a litre. Each field is a layer.
type Ground struct {
	kernels.Site
	Runoff, Water float32 // mm on the surface, and in the soil
	Roots         float32
}

// roots is their density at an offset from the shrub. They reach three times as far as its crown.
func (s Shrub) roots(d kernels.Offset) float32 {
	return max(1-d.Squared()/(s.reach()*s.reach()), 0) * s.Crown
}

func (s Shrub) reach() float32 { return 3 * s.Crown }

const seedling = 0.3 // m

//weald:each
func plant(s *Shrub, space kernels.Space, rng *kernels.Rand) {
	s.Pos, s.Crown = space.Anywhere(rng), seedling+rng.Float()
}

// root adds to the cells in a shrub's reach. Roots starts again from zero in each pass.
//
//weald:cover
//weald:reach s.reach()
func root(s Shrub, g *Ground, d kernels.Offset) { g.Roots += s.roots(d) }

// weather dries the soil, and brings the year's rain.
//
//weald:each
func weather(g *Ground, rain float32) {
	g.Water *= 0.5
	g.Runoff = rain
}

// flow spreads the runoff to the four cells around. Bare ground is crusted, so most of it soaks in among roots.
//
//weald:each
func flow(g *Ground, around kernels.Layers[Ground]) {
	x, y := g.Column, g.Row
	beside := around.Cell(x-1, y).Runoff + around.Cell(x+1, y).Runoff + around.Cell(x, y-1).Runoff + around.Cell(x, y+1).Runoff
	runoff := (g.Runoff + beside) / 5
	soaked := runoff * (0.005 + 0.3*g.Roots/(1+g.Roots))
	g.Runoff, g.Water = runoff-soaked, g.Water+soaked
}

// drink moves water from the cells to the shrubs, which share it by their roots.
//
//weald:cover
//weald:reach s.reach()
//weald:keep g.Water
func drink(s *Shrub, g *Ground, d kernels.Offset) {
	litres := g.Water * s.roots(d) / (1 + g.Roots)
	s.Drunk += litres
	g.Water -= litres
}

// grow has a shrub that got what it needs grow and seed, and a thirsty one shrink.
//
//weald:spawn
func grow(s *Shrub, brood *kernels.Brood[Shrub], need float32, space kernels.Space, rng *kernels.Rand) (alive bool) {
	plenty := fmath.Clamp(s.Drunk/(need*s.Crown*s.Crown)-1, -1, 1)
	for child, birth := range brood.Add(rng.Round(max(plenty, 0) * s.Crown)) {
		child.Pos, child.Crown = space.Move(child.Pos, birth.Direction().Times(6*birth.Float())), seedling
		if !space.Contains(child.Pos) {
			birth.Drop()
		}
	}
	s.Crown = min(s.Crown+0.1*plenty, 1.5)
	return s.Crown >= seedling && rng.Float() > 0.02
}
