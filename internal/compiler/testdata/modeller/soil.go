// Package modeller has rules as a modeller writes them. They are generated when the test runs, so that none of their code is committed.
package modeller

import "github.com/weald-sim/weald/kernels"

//go:generate go tool wealdgen

type Plant struct {
	kernels.Row
	Owner                   kernels.ID
	Uptake, Store, Top, Low float32
	Kind, N                 int32
}

//weald:link
func drink(p *Plant, soil *kernels.Cell) { soil.Value -= p.Uptake }

//weald:link
//weald:keep soil.Value
func drain(p *Plant, soil *kernels.Cell) { soil.Value -= p.Uptake }

//weald:link
//weald:replace soil.Value
//weald:quantum -40
func tally(p *Plant, soil *kernels.Cell) { soil.Value += p.Uptake }

//weald:each
func rain(soil *kernels.Cell) { soil.Value += 2 }

//weald:each
func dry(soil *kernels.Cell) { soil.Value = 0 }

//weald:each
func diffuse(c *kernels.Cell, f kernels.Field) {
	c.Value = c.Value/2 + (f.At(f.Centre(c.Column-1, c.Row))+f.At(f.Centre(c.Column+1, c.Row))+
		f.At(f.Centre(c.Column, c.Row-1))+f.At(f.Centre(c.Column, c.Row+1)))/8
}

// probe asks about a cell, a tile and a position that may lie far beyond the edges.
//
//weald:each
func probe(p *Plant, f kernels.Field, space kernels.Space, tiling kernels.Tiling) {
	far := space.Move(f.Centre(p.Kind, -p.Kind), kernels.Offset{X: p.Uptake})
	p.Store, p.Top, p.Low = f.At(far), f.Smooth(far), space.Between(far, f.Centre(-p.Kind, 0)).X
	p.N = tiling.Board().Steps(tiling.At(far), kernels.Tile{Column: p.Kind, Row: 1})
}

//weald:link
//weald:owner leaf.Owner
func feed(leaf, tree *Plant) { tree.Store += leaf.Uptake }

//weald:link
//weald:owner leaf.Owner
func outgrow(leaf, tree *Plant) { tree.Top = max(tree.Top, leaf.Uptake) }

//weald:link
//weald:owner leaf.Owner
//weald:keep tree.Store
//weald:keep tree.Top
//weald:keep tree.Low
//weald:keep tree.N
func hoard(leaf, tree *Plant) { gather(tree, *leaf) }

//weald:near
//weald:reach 1
//weald:keep self.Store
//weald:keep self.Top
//weald:keep self.Low
//weald:keep self.N
func hoardNear(self *Plant, other Plant) { gather(self, other) }

func gather(into *Plant, from Plant) {
	into.Store += from.Uptake
	into.Top = max(into.Top, from.Uptake)
	into.Low = min(into.Low, from.Uptake)
	into.N += from.Kind
}

//weald:near
//weald:reach 1
//weald:quantum -40
func trace(self *Plant, other Plant) { self.Store += other.Uptake }

//weald:near
//weald:reach 1
//weald:keep self.N
func meet(self *Plant, other Plant) (score float32) {
	self.N += other.Kind
	self.Top = other.Uptake
	return other.Uptake
}

//weald:each
func spend(p *Plant) { p.Low, p.Store = p.Low+p.Store, 0 }

//weald:spawn
func sow(parent Plant, brood *kernels.Brood[Plant], dowry bool) {
	for child := range brood.Add(1) {
		if child.Kind = parent.Kind; dowry {
			child.Store = 1
		}
	}
}

//weald:cover
//weald:reach 1
//weald:sharing 1
//weald:taken p.Store
func bask(p Plant) (bid float32) { return 1 / p.Uptake }

//weald:cover
//weald:reach 40
func taste(p *Plant, soil kernels.Cell) { p.Store += soil.Value }
