package testrules

import "github.com/weald-sim/weald/kernels"

// Soil is a cell with layers.
type Soil struct {
	kernels.Site
	Water, Tallest float32
	Roots          int32
	Litter         [2]float32
}

// Root has a plant and the cells in its reach add to each other, in every way.
//
//weald:cover
//weald:reach p.Reach
//weald:centre p.Lean
//weald:keep p.Kinds
//weald:keep soil.Water
//weald:replace soil.Tallest
func Root(p *Plant, soil *Soil, shade *kernels.Cell, d kernels.Offset) {
	p.Count++
	p.Kinds += soil.Column - 2*shade.Row
	p.Sum += soil.Water - 4
	p.Lowest = min(p.Lowest, soil.Water)
	soil.Water -= p.Size
	soil.Roots += p.Kind
	soil.Tallest = max(soil.Tallest, p.Size)
	shade.Value += d.X + 2*d.Y
}

// Drag has a plant count the cells that its disc passes over, and them count it.
//
//weald:cover
//weald:reach p.Reach / 2
//weald:sweep p.Lean
func Drag(p *Plant, c *kernels.Cell) {
	p.Count++
	c.Value++
}

// Seep reads cells at fixed distances, in both ways of writing that, and at others.
//
//weald:each
func Seep(soil *Soil, shade *kernels.Cell, around kernels.Layers[Soil], f kernels.Field) {
	x, y := soil.Column, soil.Row
	soil.Water = around.Cell(x-1, y).Water + 2*around.Cell(x, y+1).Water + 4*around.Cell(x+3, y-2).Water
	soil.Roots = around.Cell(y, x).Column
	soil.Litter = [2]float32{f.Cell(x-20, y+1), shade.Value}
	shade.Value = f.At(f.Centre(x+1, y-1)) + 2*f.Cell(x, y)
}

// Shed adds to several layers and fields under a plant.
//
//weald:link
//weald:keep shade.Value
func Shed(p *Plant, soil *Soil, shade *kernels.Cell) {
	p.Sum = soil.Water
	soil.Litter[p.Kind&1] += p.Size
	shade.Value++
}

// Fade multiplies a row's size by a cell's value, and scales the product up so that a sum can hold the least of them.
//
//weald:cover
//weald:reach p.Reach
//weald:keep c.Value
func Fade(p *Plant, c *kernels.Cell) {
	p.Sum += float32(p.Size*c.Value) * 0x1p126
	c.Value++
}

// Weigh adds up another field under each cell.
//
//weald:total
func Weigh(c kernels.Cell, s *Summary, f kernels.Field) { s.Sum += f.At(c.Pos) }
