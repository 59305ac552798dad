package testrules

import "github.com/weald-sim/weald/kernels"

// Feed swaps a row's size for its owner's and adds to the owner. Rows of kind 0 end without an owner.
//
//weald:link
//weald:owner row.Owner
//weald:replace owner.Outcome
func Feed(row, owner *Plant, found bool) (alive bool) {
	owner.Sum += row.Lean.X
	owner.Kinds += row.Kind
	owner.Lowest = min(owner.Lowest, row.Size)
	owner.Most = max(owner.Most, -row.Kind)
	row.Size, row.East, row.Marked = owner.Size, owner.Sum, found
	return found || row.Kind != 0
}

// Clash changes a column both in the row and in its owner, so they must be of different tables.
//
//weald:link
//weald:owner row.Owner
func Clash(row, owner *Plant) {
	row.Count = 1
	owner.Count += row.Most
}

// Visit reads a field under a row's owner.
//
//weald:link
//weald:owner row.Owner
func Visit(row *Plant, owner Plant, f kernels.Field) { row.North = f.At(owner.Pos) }

// Drink reads the cell under a row, and adds the row's size to it.
//
//weald:link
//weald:replace cell.Value
func Drink(row *Plant, cell *kernels.Cell) {
	row.Sum, row.Most, row.Least = cell.Value, cell.Column, cell.Row
	cell.Value += row.Size
}

// Seed is a second type of row.
type Seed struct {
	kernels.Row
	Parent     kernels.ID
	Rank       int32
	Size, Luck float32
	Unset      int32
}

// Scatter gives a plant as many seeds as its kind, times a factor, and drops every third.
//
//weald:spawn
func Scatter(parent Plant, brood *kernels.Brood[Seed], factor int32) {
	for seed, birth := range brood.Add(parent.Kind * factor) {
		if birth.Rank%3 == 2 {
			birth.Drop()
			continue
		}
		seed.Parent, seed.Rank, seed.Size, seed.Luck = parent.ID, birth.Rank, parent.Size, birth.Float()
	}
}

// Split gives marked plants as many children as their kind, where they lean to, and ends those of kind 3.
//
//weald:spawn
func Split(parent *Plant, brood *kernels.Brood[Plant], space kernels.Space) (alive bool) {
	parent.Size /= 2
	if parent.Marked {
		for child, birth := range brood.Add(parent.Kind) {
			child.Owner, child.Kind, child.Size, child.Marked = parent.ID, birth.Rank, parent.Size, true
			child.Reach = parent.Reach
			if child.Pos = space.Move(child.Pos, parent.Lean); !space.Contains(child.Pos) {
				birth.Drop()
			}
		}
	}
	parent.Size++
	return parent.Kind != 3
}
