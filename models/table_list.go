package models

import (
	"math"

	"github.com/weald-sim/weald/engine/bulk"
	"github.com/weald-sim/weald/kernels"
)

// List copies tables into listings.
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

func list(table Table) (Listing, error) {
	name, columns := table.Heading()
	rows, err := table.Present()
	if err != nil {
		return Listing{}, err
	}
	listing := Listing{Name: name, World: rows.World, Len: rows.Len}
	places, words := bulk.Make[kernels.Row](rows.Len), make([][]uint32, len(columns))
	rows.World.Threads().Split(rows.Len, 1<<14, func(from, to int) { rows.Places(from, places[from:to]) })
	for i, column := range columns {
		listing.Columns = append(listing.Columns, column.Column)
		if words[i], err = rows.words(i, column.Type); err != nil {
			return Listing{}, err
		}
	}
	listing.Row = func(row int, cells []Cell) kernels.Row {
		for i := range columns {
			switch word := words[i][row]; columns[i].Type {
			case Float:
				cells[i].Float = math.Float32frombits(word)
			case Int:
				cells[i].Int = int32(word)
			case Text:
				cells[i].Text = columns[i].label(word)
			}
		}
		return places[row]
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

// words copies a column into as little memory as it has in its table.
func (r *Rows) words(index int, of CellType) ([]uint32, error) {
	read, err := r.Column(index)
	if err != nil {
		return nil, err
	}
	words := bulk.Make[uint32](r.Len)
	bulk.InStretches(r.World.Threads(), r.Len, func(from int, values []float64) {
		read(from, values)
		for i, value := range values {
			if of == Float {
				words[from+i] = math.Float32bits(float32(value))
			} else {
				words[from+i] = uint32(int32(value))
			}
		}
	})
	return words, nil
}
