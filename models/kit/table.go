package kit

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/models"
)

// NewTable adds a table that is listed, counted and drawn. Its name is a plural, such as trees. If its rows
// are of several species, their names follow. A field of the row is listed under its name in snake_case, unless it is
// a uint32, an ID or a position. These tags say more:
//
//	list:"dbh_cm"             lists it under this name, or with "-" not at all
//	labels:"egg larva adult"  lists an int32 as the word that it indexes
//	summary:"mean sum"        adds any of mean, sum, min and max to each step's summary
//	draw:"radius*0.1 colour"  draws the row by it, as any of the following
//
// radius, height and stem are lengths, and may have a factor. A row with a height is a tree, whose stem has that diameter.
// heading is an offset, or an angle in radians anticlockwise from east, and makes the row an animal. Any other row is a disc.
// species is the int32 that indexes the names. colour is what pictures colour by, unless asked for another column.
func NewTable[T any](m *Model, name string, species ...string) *engine.Table[T] {
	rows := engine.NewTable[T](m.World)
	isTaken := slices.ContainsFunc(m.tables, func(t table) bool { return t.described().name == name })
	m.checkName("table", name, isTaken || name == "summary" || name == "step")
	d, err := describe(reflect.TypeFor[T](), name, slices.Clone(species))
	if err != nil {
		m.refuse("the table %s: %w", name, err)
		return rows
	}
	t := &tableOf[T]{description: d, TableOf: models.TableOf[T]{Name: name, Rows: rows, Recount: m.Recount}}
	for _, c := range d.columns {
		t.Columns = append(t.Columns, columnOf[T](c))
	}
	m.tables = append(m.tables, t)
	return rows
}

// table is one whose type of row is not known.
type table interface {
	models.Table
	described() *description
	len() int
	// read gives this rank's rows.
	read() reader
}

type tableOf[T any] struct {
	models.TableOf[T]
	description *description
}

func (t *tableOf[T]) described() *description { return t.description }
func (t *tableOf[T]) len() int                { return t.Rows.Len() }
func (t *tableOf[T]) read() reader            { return readerOf[T]{t.Rows.Own().Columns()} }

// fieldAt returns what finds a word of a row.
func fieldAt[T, V any](w word) func(row *T) *V {
	return func(row *T) *V { return (*V)(unsafe.Add(unsafe.Pointer(row), w.offset)) }
}

func columnOf[T any](c column) models.ColumnOf[T] {
	switch {
	case c.kind == reflect.Bool:
		return models.StoredFlag(c.name, fieldAt[T, bool](c.word))
	case c.labels != nil:
		return models.Stored(c.name, fieldAt[T, int32](c.word)).Labelled(c.labels)
	case c.kind == reflect.Int32:
		return models.Stored(c.name, fieldAt[T, int32](c.word))
	}
	return models.Stored(c.name, fieldAt[T, float32](c.word))
}

// reader is an [engine.Columns] whose type of row is not known.
type reader interface {
	Len() int
	ID(i int) kernels.ID
	Pos(i int) kernels.Pos
	Err() error
	// values returns a word of each row, which a float64 holds exactly.
	values(w word) func(i int) float64
}

type readerOf[T any] struct{ *engine.Columns[T] }

func (r readerOf[T]) values(w word) func(i int) float64 {
	switch w.kind {
	case reflect.Bool:
		column := engine.Read(r.Columns, fieldAt[T, bool](w)(&r.Of))
		return func(i int) float64 {
			if column.At(i) {
				return 1
			}
			return 0
		}
	case reflect.Int32:
		column := engine.Read(r.Columns, fieldAt[T, int32](w)(&r.Of))
		return func(i int) float64 { return float64(column.At(i)) }
	default:
		column := engine.Read(r.Columns, fieldAt[T, float32](w)(&r.Of))
		return func(i int) float64 { return float64(column.At(i)) }
	}
}
