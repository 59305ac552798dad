package models

import (
	"math"
	"runtime"

	"github.com/weald-sim/weald/engine/bulk"
	"github.com/weald-sim/weald/kernels"
)

// List copies tables into listings. Of a [TableOf], each rank lists its own rows.
func List(tables []Table) ([]Listing, error) {
	listings := make([]Listing, len(tables))
	for i, table := range tables {
		var err error
		if listings[i], err = list(table); err != nil {
			return nil, err
		}
	}
	return listings, nil
}

// list keeps each row's words together, and the rows as they were stored. Reading them by ID then misses the cache once a row, and not once a word.
func list(table Table) (Listing, error) {
	name, columns := table.Heading()
	present := table.Present
	divisible, isDivisible := table.(interface{ own() (*Rows, error) })
	if isDivisible {
		present = divisible.own
	}
	rows, err := present()
	if err != nil {
		return Listing{}, err
	}
	stored, places := rows.asStored()
	copied, err := copyRows(stored, columns)
	if err != nil {
		return Listing{}, err
	}
	listing := Listing{Name: name, World: rows.World, Len: rows.Len}
	if isDivisible {
		listing.Ranks = rows.World.Ranks()
	}
	for _, column := range columns {
		listing.Columns = append(listing.Columns, column.Column)
	}
	listing.Row = func(row int, cells []Cell) kernels.Row {
		const together = 32
		if row%together == 0 {
			copied.touch(places[row:min(row+together, len(places))])
		}
		words := copied.row(int(places[row]))
		for i, word := range words[commonWords:] {
			switch columns[i].Type {
			case Float:
				cells[i].Float = math.Float32frombits(word)
			case Int:
				cells[i].Int = int32(word)
			case Text:
				cells[i].Text = columns[i].label(word)
			}
		}
		return kernels.Row{ID: kernels.ID{Low: words[0], High: words[1]}, Pos: kernels.Pos{X: int32(words[2]), Y: int32(words[3])}}
	}
	return listing, nil
}

// label is empty for a number that a rule has taken out of range.
func (c *TableColumn) label(index uint32) string {
	if index >= uint32(len(c.Labels)) {
		return ""
	}
	return c.Labels[index]
}

// copiedRows has width words for each row: those of its ID and its position, and then one for each column.
type copiedRows struct {
	words []uint32
	width int
}

const commonWords = 4

func (c copiedRows) row(i int) []uint32 { return c.words[i*c.width:][:c.width] }

// touch brings rows into the cache together. Callers mostly read them in turn, and would otherwise wait for each.
func (c copiedRows) touch(places []uint32) {
	var sum uint32
	for _, place := range places {
		first := int(place) * c.width
		sum += c.words[first] + c.words[first+c.width-1]
	}
	runtime.KeepAlive(sum)
}

func copyRows(rows *Rows, columns []TableColumn) (c copiedRows, err error) {
	readers := make([]func(from int, to []float64), len(columns))
	for i := range columns {
		if readers[i], err = rows.Column(i); err != nil {
			return c, err
		}
	}
	c.width = commonWords + len(columns)
	c.words = bulk.Make[uint32](rows.Len * c.width)
	const stretch = 256 // rows that stay in the fastest cache
	rows.World.Threads().SplitAmong(rows.Len, 64*stretch, func() func(from, to int) {
		common, values := make([]kernels.Row, stretch), make([]float64, stretch)
		return func(from, to int) {
			for ; from < to; from += stretch {
				count := min(stretch, to-from)
				rows.Places(from, common[:count])
				c.setCommon(from, common[:count])
				for column, read := range readers {
					read(from, values[:count])
					c.setColumn(from, column, columns[column].Type, values[:count])
				}
			}
		}
	})
	return c, nil
}

func (c copiedRows) setCommon(from int, rows []kernels.Row) {
	for i, row := range rows {
		words := c.row(from + i)
		words[0], words[1], words[2], words[3] = row.ID.Low, row.ID.High, uint32(row.Pos.X), uint32(row.Pos.Y)
	}
}

func (c copiedRows) setColumn(from, column int, of CellType, values []float64) {
	words := c.words[from*c.width+commonWords+column:]
	for i, value := range values {
		if of == Float {
			words[i*c.width] = math.Float32bits(float32(value))
		} else {
			words[i*c.width] = uint32(int32(value))
		}
	}
}
