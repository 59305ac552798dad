package refused

import "github.com/weald-sim/weald/kernels"

type Totals struct {
	Sum    float32
	Tagged float32 `weald:"quantum=fine"`
	Mask   uint32
}

//weald:every // want: first directive
func unknownKind(t *Tree) {}

//weald:each
func (t *Tree) method() {} // want: not a method

//weald:each
func noRow(x float32) {} // want: takes a row or a kernels.Cell

//weald:each
func noParameters() {} // want: takes a row or a kernels.Cell

//weald:each
func wrongResult(t *Tree) float32 { return 1 } // want: whether the row lives

//weald:each
func endsCell(c *kernels.Cell) bool { return true } // want: nothing for a cell

//weald:each
func intParameter(t *Tree, n int) {} // want: cannot be stored

//weald:each
func pointerInParameter(t *Tree, p struct{ X *float32 }) {} // want: cannot be stored

//weald:each
//weald:only t.Age > 0 // want: does not belong
func strayDirective(t *Tree) {}

//weald:each
func changesID(t *Tree) {
	t.ID = t.Owner // want: ID cannot be changed
}

//weald:each
func changesParameters(t *Tree, p *Totals) {
	p.Sum = 1 // want: shared by all rows
}

//weald:each
func changesSlice(t *Tree, list []float32) {
	list[0] = 1 // want: read-only
}

//weald:each
func changesField(t *Tree, f kernels.Field) {
	f.Cells[0] = 1 // want: read-only
}

//weald:each
func movesCell(c *kernels.Cell) {
	c.Row++ // want: only the Value
}

//weald:near
func noReach(self *Tree, other Tree) { self.Age++ } // want: needs a //weald:reach

//weald:near
//weald:reach 1 + max(self.Height, other.Height) // want: max(self.Height, other.Height) uses both rows
func jointReach(self *Tree, other Tree) { self.Age++ }

//weald:near
//weald:reach 1
//weald:only self.Age > 0 && other.Height > self.Height // want: other.Height > self.Height uses both rows
func jointCondition(self *Tree, other Tree) { self.Age++ }

//weald:near
//weald:reach 1
//weald:only self.Age // want: needs a bool
func numberForCondition(self *Tree, other Tree) { self.Age++ }

//weald:near
//weald:reach self.Crown // want: Crown undefined
func undefinedReach(self *Tree, other Tree) { self.Age++ }

//weald:near
//weald:reach 3 m // want: not a Go expression
func reachWithUnit(self *Tree, other Tree) { self.Age++ }

//weald:near
//weald:reach -3 // want: zero or more
func negativeReach(self *Tree, other Tree) { self.Age++ }

//weald:near
//weald:reach 1e60 // want: zero or more
func endlessReach(self *Tree, other Tree) { self.Age++ }

//weald:near
//weald:reach 3i // want: zero or more
func imaginaryReach(self *Tree, other Tree) { self.Age++ }

//weald:near
//weald:reach float32 // want: needs a float32
func typeAsReach(self *Tree, other Tree) { self.Age++ }

//weald:near
//weald:reach 1
//weald:grid kernels.Moore // want: needs a kernels.Tiling
func gridWithoutTiles(self *Tree, other Tree) { self.Age++ }

//weald:near
//weald:reach 1
func noResult(self Tree, other Tree) { self.Age++ } // want: no result

//weald:near
//weald:reach 1
func assignsResult(self *Tree, other Tree) {
	self.Height = other.Height // want: is a result
}

//weald:near
//weald:reach 1
func mixesReductions(self *Tree, other Tree) {
	self.Height += other.Height
	self.Height = max(self.Height, 1) // want: cannot be both
}

//weald:near
//weald:reach 1
func changesNeighbour(self, other *Tree) {
	other.Age++ // want: cannot change the neighbour
}

//weald:near
//weald:reach 1
func movesWhileSearching(self *Tree, other Tree) {
	self.Pos.X++ // want: cannot move its row
}

//weald:cover
//weald:reach t.Height
//weald:taken t.Height // want: must be of type int32
func takenFloat(t Tree) float32 { return 1 }

//weald:cover
//weald:reach d.X // want: differs from point to point
//weald:taken t.Age
func reachByPoint(t Tree, d kernels.Offset) float32 { return 1 }

//weald:cover
//weald:reach t.Age // want: needs a float32
//weald:taken t.Age
func wholeReach(t Tree) float32 { return 1 }

//weald:cover
//weald:reach float32 // want: needs a float32
//weald:taken t.Age
func typeAsRadius(t Tree) float32 { return 1 }

//weald:cover
//weald:reach 1
//weald:taken t.Age
//weald:covered t.Age // want: goes with //weald:sharing
func coveredAlone(t Tree) float32 { return 1 }

//weald:cover
//weald:reach 1
//weald:taken t.Age
func changesDisc(t *Tree) float32 {
	t.Height++ // want: cannot change its row
	return 1
}

//weald:link
func noOwner(t, owner *Tree) {} // want: needs a //weald:owner

//weald:link
//weald:owner t.Age // want: kernels.ID
func ownerByAge(t, owner *Tree) {}

//weald:spawn
func barren(t Tree, brood *kernels.Brood[Tree]) {} // want: needs a loop

//weald:spawn
func broodOfTotals(t Tree, brood *kernels.Brood[Totals]) {} // want: a brood holds rows

//weald:spawn
func twoBroods(t Tree, brood *kernels.Brood[Tree]) {
	for range brood.Add(1) {
	}
	for range brood.Add(1) { // want: one loop
	}
}

//weald:spawn
func drawsFromParent(t Tree, brood *kernels.Brood[Tree], rng *kernels.Rand) {
	for child := range brood.Add(2) {
		child.Height = rng.Float() // want: from its Birth
	}
}

//weald:spawn
func breaksBrood(t Tree, brood *kernels.Brood[Tree]) {
	for range brood.Add(2) {
		break // want: cannot break
	}
}

//weald:spawn
func readsBrood(t *Tree, brood *kernels.Brood[Tree]) {
	for range brood.Add(2) {
	}
	t.Age = brood.Rows[0].Age // want: slices that the rule is given
}

//weald:total
func changesWhileTotalling(t *Tree, s *Totals) {
	t.Age++ // want: cannot change its rows
}

//weald:total
func unsignedTotal(t Tree, s *Totals) {
	s.Mask++ // want: float32 or an int32
}

//weald:total
func badTag(t Tree, s *Totals) { s.Tagged++ } // want: quantum=-16

//weald:near
//weald:reach 1
func countsWithAScore(self *Tree, other Tree) float32 {
	self.Age++ // want: add //weald:keep self.Age
	return other.Height
}

//weald:near
//weald:reach 1
func countsInALoopWithAScore(self *Tree, other Tree) float32 {
	for range other.Age {
		self.Age++ // want: add //weald:keep self.Age
	}
	return other.Height
}

//weald:near
//weald:reach 1
func countsFromZeroWithAScore(self *Tree, other Tree) float32 {
	self.Age = 0
	for range other.Age {
		self.Age++
	}
	return other.Height
}

//weald:near
//weald:reach 1
func raisesWithAScore(self *Tree, other Tree) float32 {
	tallest := max(self.Height, other.Height)
	self.Height = tallest // want: would build up from step to step
	return other.Height
}

//weald:link
//weald:keep t.Height // want: as in //weald:keep cell.Value
func keepsNoResult(t *Tree, cell *kernels.Cell) { cell.Value++ }

//weald:link
//weald:quantum 1e-9 // want: an exponent of two
func quantumAsNumber(t *Tree, cell *kernels.Cell) { cell.Value++ }

type Soil struct {
	kernels.Site
	Water float32
}

//weald:near
//weald:reach d.X * self.Height // want: cannot use d
func reachByPair(self *Tree, other Tree, d kernels.Offset) { self.Age++ }

//weald:near
//weald:reach 1
func nearCells(t *Tree, cell kernels.Cell) { t.Age++ } // want: write //weald:cover in place of //weald:near

//weald:each
func rowWithCell(t *Tree, soil Soil) {} // want: take a kernels.Field or kernels.Layers

//weald:each
func movesSite(soil *Soil) {
	soil.Row++ // want: only the layers
}

//weald:each
func layersOfRows(t *Tree, l kernels.Layers[Tree]) {} // want: embed kernels.Site first

//weald:each
func makesField(t *Tree) {
	t.Height = kernels.Field{}.Cell(0, 0) // want: only the fields that it is given
}

//weald:cover
//weald:reach 1
func bidsForNothing(t Tree) float32 { return 1 } // want: needs a //weald:taken

//weald:cover
//weald:reach 1
//weald:taken t.Age // want: goes with a cover rule that bids
func takesCells(t Tree, soil *Soil) { soil.Water++ }

//weald:cover
//weald:reach 1
//weald:taken t.Age
//weald:keep t.Age // want: goes with a cover rule that takes cells
func keepsPoints(t Tree) float32 { return 1 }

//weald:cover
//weald:reach 1
func bidsForCells(t Tree, soil *Soil) float32 { return 1 } // want: nothing if it takes cells

//weald:cover
//weald:reach soil.Water // want: cannot use soil
func reachByCell(t Tree, soil *Soil) { soil.Water++ }

//weald:cover
//weald:reach 1
func coversCopies(t Tree, soil Soil) { soil.Water++ } // want: take t or soil by pointer

//weald:cover
//weald:reach 1
func assignsCell(t Tree, soil *Soil) {
	soil.Water = t.Height // want: is a result
}
