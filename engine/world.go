// Package engine runs rules over tables of entities, on the CPU's vector units or on a Vulkan GPU.
//
// A [World] holds tables, fields and lattices. wealdgen turns each rule f into
// a function fPass that binds it to some of them, and [World.Step] runs those
// passes in order. One seed gives the same bits on every back end.
//
// A World is for one goroutine at a time. Any number of worlds can run at once.
//
// [Hardware].Ranks spreads one world over several processes. Each then makes the same calls with the same arguments,
// even those that only read, and gets the same results. What returns all rows or cells gives them to every rank, so for a
// large world use [Table.Own], [Field.Lines], [Field.SetLines] and [World.SaveTogether]. Len and the World's Steps need no other rank.
package engine

import (
	"errors"
	"fmt"
	"hash/fnv"
	"math"

	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/contract"
)

// The limits of a world's shape.
const (
	shortestSide = 1e-3
	longestSide  = 1e8
	mostSegments = 4096
)

// ErrNoRoom is wrapped by the errors for more rows than memory or a device holds.
var ErrNoRoom = contract.ErrNoRoom

// ErrClosed is the error for any use of a world after [World.Close].
var ErrClosed = errors.New("the world is closed")

// Config describes a world. Only Width and Height are needed.
type Config struct {
	// Width and Height are in metres.
	Width, Height float64
	// OriginX and OriginY are the map coordinates of the lower left corner.
	OriginX, OriginY float64
	// Torus joins opposite edges.
	Torus bool
	// Seed decides every random number.
	Seed uint64

	// Hardware changes how fast the world runs, and never its results.
	Hardware
}

// World is a rectangle with all that lives on it.
type World struct {
	config  Config
	space   kernels.Space
	backend contract.Backend
	choice  Choice
	// tables holds the tables and fields, in the order in which they were made.
	tables, scratchTables []*table
	zero                  *Field
	step                  int
	// repeats counts each rule's passes in the present step.
	repeats map[string]int
	// lastID is the last ID that the host's rows were given. Scratch tables count apart, so that they change no other ID.
	lastID, lastScratchID uint64
	// version changes whenever rows may have.
	version int
	copies  map[argument]*hostCopy
	costs   []*stage
	// bands are for a world that is spread over ranks. They last moved in the step balancedAt, when its work was balancedWork.
	bands                    bands
	balancedAt, balancedWork int
	// err is why the world can no longer be stepped or read.
	err error
}

// NewWorld returns an empty world, which must be closed.
func NewWorld(config Config) (*World, error) {
	if err := config.Ranks.AgreeOn(config.fingerprint(), config.check()); err != nil {
		return nil, err
	}
	backend, choice, failure := config.open()
	if err := config.Ranks.Agree(failure); err != nil {
		if failure == nil {
			backend.Close()
		}
		return nil, err
	}
	return newWorld(config, backend, choice), nil
}

func newWorld(config Config, backend contract.Backend, choice Choice) *World {
	space := kernels.NewSpace(config.Width, config.Height, config.Torus)
	return &World{
		config: config, space: space, bands: evenBands(space, config.Ranks.Size()),
		backend: backend, choice: choice, repeats: map[string]int{}, copies: map[argument]*hostCopy{},
		lastScratchID: 1 << 63,
	}
}

func (c Config) check() error {
	shorter, longer := min(c.Width, c.Height), max(c.Width, c.Height)
	switch {
	case !(shorter >= shortestSide && longer <= longestSide):
		return fmt.Errorf("the world is %g m by %g m, but each side must be from %g to %g m", c.Width, c.Height, shortestSide, longestSide)
	case longer > 1e6*shorter:
		return fmt.Errorf("the world is %g m by %g m, but one side can be at most a million times the other", c.Width, c.Height)
	case !(math.Abs(c.OriginX) <= 1e12 && math.Abs(c.OriginY) <= 1e12):
		return fmt.Errorf("the world's origin, (%g, %g), is no place on a map", c.OriginX, c.OriginY)
	case c.Segments < 0 || c.Segments > mostSegments:
		return fmt.Errorf("segments is %d, but must be from 1 to %d a side, or 0 for the engine's choice", c.Segments, mostSegments)
	}
	return nil
}

func (c Config) fingerprint() uint64 {
	hash := fnv.New64a()
	fmt.Fprint(hash, c.Width, c.Height, c.OriginX, c.OriginY, c.Torus, c.Seed)
	return hash.Sum64()
}

// Close frees the world's memory and goroutines. It may be called again.
func (w *World) Close() {
	if w.backend != nil {
		w.backend.Close()
		for _, t := range w.allTables() {
			t.blank = blankColumn{}
			t.columns, t.spares, t.zeros, t.index, t.discIndex, t.rows = nil, nil, nil, contract.Index{}, contract.Index{}, &contract.Rows{}
			t.watch, t.parts = nil, nil
		}
		w.backend, w.tables, w.scratchTables, w.copies, w.costs, w.err = nil, nil, nil, nil, nil, ErrClosed
		w.version++
	}
}

// Config returns what the world was made with.
func (w *World) Config() Config { return w.config }

// Space returns the world's shape as rules see it.
func (w *World) Space() kernels.Space { return w.space }

// Steps returns how many steps have been taken.
func (w *World) Steps() int { return w.step }

// Memory returns the bytes that this rank's back end holds, and the most that it can.
func (w *World) Memory() (used, limit int64) {
	if w.backend == nil {
		return 0, 0
	}
	return w.backend.Memory()
}

// nowhere is a position that no world contains.
var nowhere = kernels.Pos{X: math.MinInt32, Y: math.MinInt32}

// At returns a row at a place given in map coordinates, which it wraps on a
// torus. If the place is outside a closed world, or not a number, [Table.Add] refuses the row.
func (w *World) At(x, y float64) kernels.Row {
	size := w.space.Size()
	east, north := w.steps(x-w.config.OriginX, size.X), w.steps(y-w.config.OriginY, size.Y)
	if !(east >= 0 && east <= float64(size.X) && north >= 0 && north <= float64(size.Y)) {
		return kernels.Row{Pos: nowhere}
	}
	return kernels.Row{Pos: kernels.Pos{X: int32(east), Y: int32(north)}}
}

// steps rounds a distance from the origin, along a side of the given size, and wraps it on a torus.
func (w *World) steps(metres float64, size int32) float64 {
	steps := math.Round(metres * w.stepsPerMetre())
	if w.config.Torus && (steps < 0 || steps >= float64(size)) {
		return math.Mod(math.Mod(steps, float64(size))+float64(size), float64(size))
	}
	return steps
}

func (w *World) stepsPerMetre() float64 { return math.Pow10(int(w.space.Decimals())) }

// XY returns a position's map coordinates.
func (w *World) XY(p kernels.Pos) (x, y float64) {
	scale := w.stepsPerMetre()
	return w.config.OriginX + float64(p.X)/scale, w.config.OriginY + float64(p.Y)/scale
}
