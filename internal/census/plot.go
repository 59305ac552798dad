package census

import (
	"fmt"
	"math"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/models/stand"
	"github.com/weald-sim/weald/models/woodland"
)

// boundsOf returns the rectangle that holds the living stems of a census, in whole metres.
func boundsOf(c *files.Census) stand.Outline {
	left, bottom, right, top := math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)
	for row := range c.Len() {
		if c.Standing(row) {
			left, bottom, right, top = min(left, c.X[row]), min(bottom, c.Y[row]), max(right, c.X[row]), max(top, c.Y[row])
		}
	}
	left, bottom = math.Floor(left), math.Floor(bottom)
	return stand.Plot{Extent: engine.Extent{Left: left, Bottom: bottom, Width: max(math.Ceil(right)-left, 1), Height: max(math.Ceil(top)-bottom, 1)}}.Edges()
}

// Scope says which stems' growth counts.
type Scope struct {
	Edges stand.Outline
	// Margin is the metres from the edge within which a stem has neighbours that nobody mapped.
	Margin float64
	// MinDBH divides the stems that the main figures are for from the thinner ones, in centimetres.
	MinDBH float64
}

// Scope returns the usual one for the world of a run. Its margin is 15 m, or as many whole metres as leave two thirds of the stems.
// Its main stems are those of 10 cm and over, unless they are few.
func (v *Interval) Scope(world woodland.World) (Scope, error) {
	const enough = 30
	plot := stand.Plot{Extent: engine.Extent{Left: world.Left, Bottom: world.Bottom, Width: world.Width, Height: world.Height}}
	s := Scope{Edges: plot.Edges(), Margin: 15, MinDBH: 10}
	if world.Outline != nil {
		var err error
		if s.Edges, err = stand.Polygon(world.Outline...); err != nil {
			return s, err
		}
	}
	all := v.count(func(row int) bool { return s.Edges.Holds(v.From.X[row], v.From.Y[row], 0) })
	for s.Margin > 0 && 3*v.count(func(row int) bool { return s.IsInner(v.From, row) }) < 2*all {
		s.Margin--
	}
	if v.count(func(row int) bool { return v.From.DBH[row] >= s.MinDBH }) < enough {
		s.MinDBH = 0
	}
	return s, nil
}

func (v *Interval) count(counts func(row int) bool) (stems int) {
	for _, stem := range v.Stems {
		if counts(stem.Row) {
			stems++
		}
	}
	return stems
}

// IsInner reports whether a stem stands at least the margin from the edge.
func (s Scope) IsInner(c *files.Census, row int) bool {
	return s.Edges.Holds(c.X[row], c.Y[row], s.Margin)
}

// Hectares returns the plot's area.
func (s Scope) Hectares() float64 { return s.Edges.Area() / 10_000 }

// Main names the main stems.
func (s Scope) Main() string { return fmt.Sprintf("%g cm and over", s.MinDBH) }
