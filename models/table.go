package models

import (
	"context"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/bulk"
	"github.com/weald-sim/weald/kernels"
)

// Table is one of a model's tables, with the names that results give its columns. A host that
// does not know the type of its rows can read and change it. [TableOf] describes one.
type Table interface {
	// Heading returns the table's name, such as plants, and the columns that follow id, x and y.
	Heading() (name string, columns []TableColumn)
	// Present returns the rows, which are valid until the world changes.
	Present() (*Rows, error)

	// Update changes the rows with the IDs, Add adds rows and returns their IDs, and Remove takes rows out.
	// Each does all or nothing, and leaves the model ready for its next step.
	Update(ctx context.Context, ids []kernels.ID, values Values) error
	Add(ctx context.Context, count int, values Values) ([]kernels.ID, error)
	Remove(ctx context.Context, ids ...kernels.ID) error

	// Watch and Turnover are those of an [engine.Table].
	Watch() error
	Turnover() (born, died *Rows, err error)
}

// Tabled is a [Model] that lets hosts at its tables. Its Listings are then those of [List].
type Tabled interface {
	// Tables returns the plants, and then any animals.
	Tables() []Table
}

// TableColumn is a column of a [Table].
type TableColumn struct {
	Column
	// Labels are the texts that a column of [Text] can have. Its values index them.
	Labels []string
	// Boolean says that a column of [Int] has 1 and 0 for true and false.
	Boolean bool
}

// Values has a value for each row, under the names of some columns. Those can be x and y.
type Values map[string][]float64

// Rows reads rows in the order of their IDs, a stretch at a time. Several goroutines may read at once.
type Rows struct {
	World *engine.World
	Len   int
	// Places copies the IDs and positions of the rows from one on.
	Places func(from int, to []kernels.Row)
	// Column returns what copies the values of a column likewise. A float64 holds them all exactly.
	Column func(index int) (func(from int, to []float64), error)

	// Steps copies only the X, or the Y, of their positions. Places would miss the cache four times a row.
	Steps func(y bool, from int, to []float64)

	// order has the rows' places in storage, and at returns the rows at other places. Both may be nil.
	order []uint32
	at    func(order []uint32) *Rows
}

// asStored returns the rows in the order that is fastest to read, and the place there of each of r's.
func (r *Rows) asStored() (stored *Rows, places []uint32) {
	inTurn := bulk.Make[uint32](r.Len)
	for i := range inTurn {
		inTurn[i] = uint32(i)
	}
	if r.at == nil {
		return r, inTurn
	}
	return r.at(inTurn), r.order
}

// Coordinate returns what copies the rows' x, or their y, as a [Listing] has them.
func (r *Rows) Coordinate(y bool) func(from int, to []float64) {
	origin, stepsPerMetre := r.World.Config().OriginX, stepsPerMetre(r.World)
	if y {
		origin = r.World.Config().OriginY
	}
	return func(from int, to []float64) {
		r.Steps(y, from, to)
		for i, steps := range to {
			to[i] = onMap(origin, steps, stepsPerMetre)
		}
	}
}

// along returns one part of a position.
func along(y bool, pos kernels.Pos) float64 {
	if y {
		return float64(pos.Y)
	}
	return float64(pos.X)
}
