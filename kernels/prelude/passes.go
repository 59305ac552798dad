package prelude

import (
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/fmath"
)

// reachSlack outweighs the roundings, so that a neighbour exactly at the radius counts.
const reachSlack = 1 + 0x1p-20

// Pair returns the offset to an image of another row, and whether it is in reach.
func Pair(env contract.Env, self, other, shift kernels.Pos, own, others float32) (d kernels.Offset, inReach bool) {
	d = inMetres(env, toImage(self, other, shift))
	reach := wholeReach(env, own, others)
	return d, d.Squared() <= reach*reach*reachSlack
}

// TiledPair is Pair for a reach in steps between tiles. Steps are the same
// for every image of a row, so all but the nearest are turned away.
func TiledPair(env contract.Env, self, other, shift kernels.Pos, own, others float32, steps int32) (d kernels.Offset, inReach bool) {
	apart, size := toImage(self, other, shift), env.Space.Size()
	nearest := !env.Space.Torus() || uint32(apart.X+size.X>>1) < uint32(size.X) && uint32(apart.Y+size.Y>>1) < uint32(size.Y)
	return inMetres(env, apart), nearest && float32(steps) <= wholeReach(env, own, others)*reachSlack
}

// inMetres is Space.Metres. A step is never over a metre, and saying so lets the compiler drop the checks for an infinite offset.
func inMetres(env contract.Env, steps kernels.Pos) kernels.Offset {
	step := fmath.Clamp(env.Space.Metres(kernels.Pos{X: 1}).X, 0, 1)
	return kernels.Offset{X: float32(steps.X), Y: float32(steps.Y)}.Times(step)
}

func toImage(self, other, shift kernels.Pos) kernels.Pos {
	return kernels.Pos{X: other.X - (self.X - shift.X), Y: other.Y - (self.Y - shift.Y)}
}

// wholeReach counts a negative part as zero.
func wholeReach(env contract.Env, own, others float32) float32 {
	return env.Reach + max(own, 0) + max(others, 0)
}

// InReach reports whether a position is within an Each's reach of its row, along both axes. A move rounds by up to half a step.
func InReach(env contract.Env, row, at kernels.Pos) bool {
	d := env.Space.Between(row, at)
	if env.Space.Torus() && !env.Space.Contains(at) { // a field need not wrap it
		d = env.Space.Metres(kernels.Pos{X: at.X - row.X, Y: at.Y - row.Y})
	}
	return max(fmath.Abs(d.X), fmath.Abs(d.Y)) <= env.Reach*reachSlack+env.Space.Metres(kernels.Pos{X: 1}).X
}

// JointRand returns the stream that a row has for one neighbour. Each hash belongs to one row, so it is not repeated for each pair.
func JointRand(key, self, other kernels.ID) kernels.Rand {
	return kernels.NewPairRand(kernels.Hash(key, self), kernels.Hash(kernels.ID{Low: key.Low, High: ^key.High}, other))
}

// PointRand returns the stream that a row has for one lattice point.
func PointRand(key, self kernels.ID, x, y uint32) kernels.Rand {
	return kernels.NewPairRand(kernels.Hash(key, self), kernels.ID{Low: x*0xc13fa9a9 + y*0x91e10da5, High: y * 0x2545f491})
}

// ChildID returns the ID of a parent's child.
func ChildID(key, parent kernels.ID, rank uint32) kernels.ID {
	// Draws vary the key's low word, so the high word keeps IDs apart from them.
	return kernels.Hash(kernels.ID{Low: key.Low, High: key.High + 1 + rank}, parent)
}

// Unnumber returns the column and row of the cell of a grid that has the given number.
func Unnumber(grid kernels.Grid, number int32) (column, row int32) {
	quotient, remainder := DivideUnsigned(uint32(number), uint32(grid.Columns))
	return int32(remainder), int32(quotient)
}

// Place lays a disc on the lattice. It fails if the disc lies or reaches
// further than a lattice can count.
func Place(env contract.Env, stem kernels.Pos, centre kernels.Offset, radius float32) (disc contract.Disc, ok bool) {
	const slack, furthest = 1 + 0x1p-21, 1 << 22
	if radius <= 0 {
		return contract.Disc{Span: -1}, true
	}
	lattice, torus := env.Lattice, env.Space.Torus()
	column, row, across := lattice.Locate(stem)
	x := across.X - 0.5 + centre.X*(1/lattice.CellSize.X)
	y := across.Y - 0.5 + centre.Y*(1/lattice.CellSize.Y)
	disc.Column, disc.X = anchor(column, x, lattice.Columns, torus)
	disc.Row, disc.Y = anchor(row, y, lattice.Rows, torus)
	disc.Span = radius * (slack / min(lattice.CellSize.X, lattice.CellSize.Y))

	widest := float32(furthest)
	if torus || float32(lattice.Columns)*float32(lattice.Rows) >= 0x1p31 {
		widest = 1 << 14 // so that its points can be counted in an int32
	}
	if torus {
		widest = min(widest, contract.MostLaps*float32(min(lattice.Columns, lattice.Rows)))
	}
	ok = disc.Span <= widest && fmath.Abs(x) <= furthest && fmath.Abs(y) <= furthest
	if !(max(fmath.Abs(disc.X), fmath.Abs(disc.Y)) <= disc.Span*contract.SpanMargin) {
		disc.Span = -1
	}
	return disc, ok
}

// anchor returns the lattice line nearest to line+beyond, and what is then left over.
func anchor(line int32, beyond float32, lines int32, torus bool) (nearest int32, left float32) {
	whole := fmath.Round(beyond)
	line += int32(whole)
	if torus {
		laps := int32(fmath.Floor(float32(line) * (1 / float32(lines))))
		line -= laps * lines
		if line < 0 {
			line += lines
		} else if line >= lines {
			line -= lines
		}
	}
	nearest = max(0, min(line, lines-1))
	return nearest, beyond - whole + float32(line-nearest)
}

// Under returns the offset from an image of a disc's centre to a lattice point,
// and whether the disc covers the point.
func Under(env contract.Env, disc contract.Disc, shift, point kernels.Pos) (d kernels.Offset, covered bool) {
	spacing := env.Lattice.CellSize
	d.X = (float32(point.X-(disc.Column+shift.X)) - disc.X) * spacing.X
	d.Y = (float32(point.Y-(disc.Row+shift.Y)) - disc.Y) * spacing.Y
	radius := disc.Span * min(spacing.X, spacing.Y)
	return d, d.Squared() <= radius*radius
}

// SweptReach returns how far a disc reaches when it is drawn out to either side by a sweep.
func SweptReach(radius float32, sweep kernels.Offset) float32 {
	if radius <= 0 {
		return radius
	}
	return radius + sweep.Length()
}

// BoundSweep returns the lines of the lattice between which such a disc lies.
func BoundSweep(env contract.Env, radius float32, sweep kernels.Offset) contract.Sweep {
	spacing := env.Lattice.CellSize
	radius += SweptReach(radius, sweep) * (contract.SpanMargin - 1) // rounding grows with the length
	bounds := contract.Sweep{HalfWidth: (radius + fmath.Abs(sweep.X)) * (1 / spacing.X), HalfHeight: (radius + fmath.Abs(sweep.Y)) * (1 / spacing.Y)}
	slope := sweep.X / sweep.Y
	bounds.Slope, bounds.HalfChord = slope*(spacing.Y/spacing.X), radius*fmath.Sqrt(1+slope*slope)*(1/spacing.X)
	if !(fmath.Abs(bounds.Slope) <= contract.SteepestSweep) {
		bounds.Slope, bounds.HalfChord = 0, bounds.HalfWidth
	}
	return bounds
}

// WithinSweep reports whether such a disc covers the point at an offset from its centre.
func WithinSweep(d kernels.Offset, radius float32, sweep kernels.Offset) bool {
	const shortest = 0x1p-40
	length, along := sweep.Length(), kernels.Offset{X: 1}
	if length > shortest {
		along = sweep.Times(1 / length)
	}
	beyond := max(fmath.Abs(d.X*along.X+d.Y*along.Y)-length, 0)
	across := d.X*along.Y - d.Y*along.X
	return beyond*beyond+across*across <= radius*radius*reachSlack
}

// Weight returns (bid/highest)^exponent in units of 2⁻²⁴.
func Weight(bid, highest, exponent float32) uint32 {
	return uint32(min(fmath.Pow(bid/highest, exponent), 1)*0x1p24 + 0.5)
}

// AddWeight adds a weight to a 64-bit total.
func AddWeight(low, high, weight uint32) (newLow, newHigh uint32) {
	if low+weight < weight {
		high++
	}
	return low + weight, high
}

// Share returns a weight's part of a total, in quanta of a share.
func Share(weight, low, high uint32) int32 {
	total := float32(float32(high)*0x1p32) + float32(low)
	return int32(float32(weight)/total*(1<<contract.ShareBits) + 0.5)
}
