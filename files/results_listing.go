package files

import (
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/weald-sim/weald/models"
)

// TableFormat is a kind of file for a table, and its extension.
type TableFormat string

// The formats that listings are written in.
const (
	CSV     TableFormat = "csv"
	Parquet TableFormat = "parquet"
)

// WriteListing writes a table whose first columns are id, x and y.
func WriteListing(w io.Writer, format TableFormat, listing models.Listing) error {
	if format == Parquet {
		return writeParquetListing(w, listing)
	}
	if _, err := w.Write(listingHeader(listing)); err != nil {
		return err
	}
	return inPieces(listing.Len, rowsPerPiece, func(text []byte, from, to int) []byte { return appendListing(text, &listing, from, to) }, w.Write)
}

func listingHeader(listing models.Listing) []byte {
	header := []byte("id,x,y")
	for _, column := range listing.Columns {
		header = AppendText(append(header, ','), column.Name)
	}
	return append(header, '\n')
}

const rowsPerPiece = 1 << 13

func appendListing(text []byte, listing *models.Listing, from, to int) []byte {
	cells, onMap, decimals := make([]models.Cell, len(listing.Columns)), listing.Mapper(), int(listing.World.Space().Decimals())
	for i := from; i < to; i++ {
		row := listing.Row(i, cells)
		x, y := onMap(row.Pos)
		text = appendWhole(append(text, models.IDPrefix...), row.ID.Uint64())
		text = appendCoordinate(append(text, ','), x, decimals)
		text = appendCoordinate(append(text, ','), y, decimals)
		for j := range cells {
			switch text = append(text, ','); listing.Columns[j].Type {
			case models.Float:
				text = appendFloat32(text, cells[j].Float)
			case models.Int:
				text = appendInt(text, int64(cells[j].Int))
			case models.Text:
				text = AppendText(text, cells[j].Text)
			}
		}
		text = append(text, '\n')
	}
	return text
}

func writeParquetListing(w io.Writer, listing models.Listing) error {
	const rowsPerGroup = 1 << 18 // a group is held in memory
	file := parquet.NewWriter(w, schemaOf(listing), parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(rowsPerGroup))
	add := func(rows []parquet.Row, from, to int) []parquet.Row {
		cells, onMap := make([]models.Cell, len(listing.Columns)), listing.Mapper()
		rows = slices.Grow(rows, to-from)[:to-from] // they keep their room from the piece before
		for i := range rows {
			row := listing.Row(from+i, cells)
			x, y := onMap(row.Pos)
			values := append(rows[i][:0], parquet.ByteArrayValue(models.AppendID(nil, row.ID)), parquet.DoubleValue(x), parquet.DoubleValue(y))
			for j, cell := range cells {
				values = append(values, parquetValue(cell, listing.Columns[j].Type))
			}
			for column, value := range values {
				values[column] = value.Level(0, 0, column)
			}
			rows[i] = values
		}
		return rows
	}
	if err := inPieces(listing.Len, rowsPerPiece, add, file.WriteRows); err != nil {
		return err
	}
	return file.Close()
}

func parquetValue(cell models.Cell, kind models.CellType) parquet.Value {
	switch kind {
	case models.Int:
		return parquet.Int32Value(cell.Int)
	case models.Text:
		return parquet.ValueOf(cell.Text)
	}
	return parquet.FloatValue(cell.Float)
}

// orderedColumns keeps columns in their order, where a parquet.Group would sort them by name.
type orderedColumns struct {
	parquet.Group
	fields []parquet.Field
}

func (c orderedColumns) Fields() []parquet.Field { return c.fields }

func schemaOf(listing models.Listing) *parquet.Schema {
	var columns orderedColumns
	add := func(name string, node parquet.Node) {
		columns.fields = append(columns.fields, parquet.Group{name: node}.Fields()...)
	}
	add("id", parquet.String())
	add("x", parquet.Leaf(parquet.DoubleType))
	add("y", parquet.Leaf(parquet.DoubleType))
	for _, column := range listing.Columns {
		switch column.Type {
		case models.Float:
			add(column.Name, parquet.Leaf(parquet.FloatType))
		case models.Int:
			add(column.Name, parquet.Int(32))
		case models.Text:
			add(column.Name, parquet.Encoded(parquet.String(), &parquet.RLEDictionary))
		}
	}
	return parquet.NewSchema(listing.Name, columns)
}
