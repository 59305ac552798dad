package main

import (
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
)

// These rules are written for a reader, with no thought of speed. Keep them so: they measure the compiler.

//weald:each
func diffuse(c *kernels.Cell, f kernels.Field, rate float32) {
	around := f.Cell(c.Column-1, c.Row) + f.Cell(c.Column+1, c.Row) + f.Cell(c.Column, c.Row-1) + f.Cell(c.Column, c.Row+1)
	c.Value += rate * (around - 4*c.Value)
}

// tree's sizes are in metres.
type tree struct {
	kernels.Row
	Stem, Zone, Crown, Height float32
	Felt                      float32
}

// strength is the tree's field of neighbourhood, which falls from 1 at its stem to a tenth at the edge of its zone.
func (t tree) strength(distance float32) float32 {
	return fmath.Exp(logOfATenth * max(distance-t.Stem, 0) / (t.Zone - t.Stem))
}

const logOfATenth = -2.302585

//weald:cover
//weald:reach t.Zone
func press(t tree, field *kernels.Cell, d kernels.Offset) { field.Value += t.strength(d.Length()) }

//weald:cover
//weald:reach t.Zone
func feel(t *tree, field kernels.Cell, d kernels.Offset) {
	t.Felt += field.Value - t.strength(d.Length())
}

const (
	layers     = 16
	thickness  = 2   // m
	density    = 0.3 // m² of leaves in a cubic metre of crown
	extinction = 0.5
)

// air is a column of voxels, from the ground up.
type air struct {
	kernels.Site
	Leaves, Light [layers]float32
}

// fills reports whether a voxel's centre is in the tree's crown, an ellipsoid in the upper half of its height.
func (t tree) fills(layer int, squared float32) bool {
	up := ((float32(layer)+0.5)*thickness - 0.75*t.Height) / (0.25 * t.Height)
	return squared/(t.Crown*t.Crown)+up*up <= 1
}

//weald:cover
//weald:reach t.Crown
func foliate(t tree, column *air, d kernels.Offset) {
	for layer := range column.Leaves {
		if t.fills(layer, d.Squared()) {
			column.Leaves[layer] += density * thickness
		}
	}
}

//weald:each
func dim(column *air) {
	light := float32(1)
	for layer := layers - 1; layer >= 0; layer-- {
		column.Light[layer] = light
		light *= fmath.Exp(-extinction * column.Leaves[layer])
	}
}

//weald:cover
//weald:reach t.Crown
func absorb(t *tree, column air, d kernels.Offset) {
	for layer, light := range column.Light {
		if t.fills(layer, d.Squared()) {
			t.Felt += light
		}
	}
}
