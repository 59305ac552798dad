// Package testrules holds the rules that the engine's tests run. They are
// compiled ahead, so that the test binary needs nothing but a device.
package testrules

import "github.com/weald-sim/weald/kernels"

//go:generate go tool wealdgen

// Plant is the row of most tests.
type Plant struct {
	kernels.Row
	Reach, Size float32
	Lean        kernels.Offset
	Kind        int32
	Owner       kernels.ID
	Outcome
}

// Outcome holds what rules find out.
type Outcome struct {
	Sum, East, North, Highest, Lowest float32
	Count, Kinds, Most, Least         int32
	Marked                            bool
}

// Drift moves a plant by its lean, and ends it if it leaves the world or is of kind 0.
//
//weald:each
func Drift(p *Plant, space kernels.Space, growth float32) (alive bool) {
	p.Pos = space.Move(p.Pos, p.Lean)
	p.Size += growth
	p.Marked = !p.Marked
	return p.Kind != 0 && space.Contains(p.Pos)
}

// Sample reads a field under a plant and where it leans to, which may be outside the world.
//
//weald:each
func Sample(p *Plant, f kernels.Field, space kernels.Space) {
	p.Sum, p.East = f.At(p.Pos), f.Smooth(p.Pos)
	p.North = f.At(space.Move(p.Pos, p.Lean))
}

// Probe reads a field where a plant leans to, which must be within a reach.
//
//weald:each
//weald:reach reach
func Probe(p *Plant, f kernels.Field, space kernels.Space, reach float32) {
	p.North = f.At(space.Move(p.Pos, p.Lean))
}

// Slide gives each cell its number, plus the old value of the cell to its west.
//
//weald:each
func Slide(c *kernels.Cell, f kernels.Field, space kernels.Space) {
	c.Value = float32(c.Row*f.Columns+c.Column) + f.At(space.Move(c.Pos, kernels.Offset{X: -f.CellSize.X}))
}

// Draw keeps a random number.
//
//weald:each
func Draw(p *Plant, rng *kernels.Rand) { p.Most, p.Least = int32(rng.Uint32()), p.Most }

// Idle does nothing.
//
//weald:each
func Idle(*Plant) {}

// Summary is what Summarise finds for each key.
type Summary struct {
	Sum, Highest, Lowest      float32
	Coarse                    float32 `weald:"quantum=3"`
	Count, Kinds, Most, Least int32
	Histogram                 [4]int32
}

// Summarise totals the plants by their Count, modulo a number of keys.
//
//weald:total
func Summarise(p Plant, s *Summary, keys int32) (key int32) {
	s.Sum += p.Lean.X
	s.Coarse += p.Size * 0x1p30
	s.Highest = max(s.Highest, p.Lean.X)
	s.Lowest = min(s.Lowest, p.Size)
	s.Count++
	s.Kinds -= p.Kind
	if p.Marked {
		s.Most = max(s.Most, -p.Kind)
		s.Least = min(s.Least, p.Kind)
	}
	s.Histogram[p.Kind&3]++
	return p.Count % keys
}

// SummariseCells totals a field.
//
//weald:total
func SummariseCells(c kernels.Cell, s *Summary) {
	s.Sum += c.Value
	s.Count++
	s.Most = max(s.Most, c.Column)
	s.Kinds += c.Row
}
