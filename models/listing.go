package models

import (
	"math"
	"strconv"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/kernels"
)

// Listing is a table of entities in the order of their IDs, as files show it. It is a copy, and stays valid while the model goes on.
type Listing struct {
	// Name is the stem of its file, such as plants.
	Name  string
	World *engine.World
	// Columns are those that follow id, x and y.
	Columns []Column
	Len     int
	// Row fills in a cell for each column. Several goroutines may call it at once.
	Row func(i int, cells []Cell) kernels.Row
	// Ranks, if not nil, says that the listing has only this rank's rows, and that the others of the team have the rest.
	Ranks *ranks.Team
}

// Over returns a listing that is spread over the team of its world. Of a whole one, only the leader keeps the rows.
func (l Listing) Over(team *ranks.Team) Listing {
	if l.Ranks == nil && !team.Leads() {
		l.Len = 0
	}
	l.Ranks = team
	return l
}

// Column is a column of a [Listing].
type Column struct {
	Name string
	Type CellType
}

// CellType says which field of a [Cell] a column uses.
type CellType int

// The types of a column.
const (
	Float CellType = iota
	Int
	Text
)

// Cell is a value in a [Listing].
type Cell struct {
	Float float32
	Int   int32
	Text  string
}

// IDPrefix makes an ID text, since R and spreadsheets round a number of 64 bits, and polars refuses it.
const IDPrefix = "id"

// AppendID appends an ID as results show it, such as id17.
func AppendID(text []byte, id kernels.ID) []byte {
	return strconv.AppendUint(append(text, IDPrefix...), id.Uint64(), 10)
}

// FormatID is like [AppendID], for a string.
func FormatID(id kernels.ID) string { return string(AppendID(nil, id)) }

// XY returns a row's map coordinates.
func (l Listing) XY(row kernels.Row) (x, y float64) { return l.Mapper()(row.Pos) }

// Mapper returns what does the work of XY, and is faster for many rows.
func (l Listing) Mapper() func(kernels.Pos) (x, y float64) {
	left, bottom, stepsPerMetre := l.World.Config().OriginX, l.World.Config().OriginY, stepsPerMetre(l.World)
	return func(p kernels.Pos) (x, y float64) {
		return onMap(left, float64(p.X), stepsPerMetre), onMap(bottom, float64(p.Y), stepsPerMetre)
	}
}

func stepsPerMetre(world *engine.World) float64 { return math.Pow10(int(world.Space().Decimals())) }

// onMap leaves none of the stray digits that adding the origin would.
func onMap(origin, steps, stepsPerMetre float64) float64 {
	return math.Round((origin+steps/stepsPerMetre)*stepsPerMetre) / stepsPerMetre
}
