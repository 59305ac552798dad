package files

import (
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/models"
)

// TableFormat is a kind of file for a table, and its extension.
type TableFormat string

// The formats that listings are written in.
const (
	CSV     TableFormat = "csv"
	Parquet TableFormat = "parquet"
)

// WriteListing writes a table whose first columns are id, x and y, and whose last are the labels.
// If it is spread over ranks, all call, and the leader writes. Only the leader needs the labels' texts.
func WriteListing(w io.Writer, format TableFormat, listing models.Listing, labels ...Label) error {
	if format == Parquet {
		return writeParquetListing(w, listing, labels)
	}
	err := listing.Ranks.Lead(func() error {
		_, err := w.Write(listingHeader(Labelled(listing, labels)))
		return err
	})
	if err != nil {
		return err
	}
	return writeLines(w, "", listing, labels)
}

// writeLines writes a listing's rows as CSV, each after a prefix. Ranks spell out their own, unless those need the leader's labels.
func writeLines(w io.Writer, prefix string, listing models.Listing, labels []Label) error {
	if listing.Ranks.Size() == 1 || len(labels) > 0 {
		return showLeader(listing, func(part models.Listing) error {
			part = Labelled(part, labels)
			return inPieces(part.Len, rowsPerPiece, func(text []byte, from, to int) []byte {
				appendLine := lineEncoder(prefix, part)
				for i := from; i < to; i++ {
					text, _ = appendLine(text, i)
				}
				return text
			}, w.Write)
		})
	}
	return mergeRows(listing, func() rowEncoder { return lineEncoder(prefix, listing) }, func(lines [][]byte) (err error) {
		for i := 0; i < len(lines) && err == nil; i++ {
			_, err = w.Write(lines[i])
		}
		return err
	})
}

func listingHeader(listing models.Listing) []byte {
	header := []byte("id,x,y")
	for _, column := range listing.Columns {
		header = AppendText(append(header, ','), column.Name)
	}
	return append(header, '\n')
}

const rowsPerPiece = 1 << 13

func lineEncoder(prefix string, listing models.Listing) rowEncoder {
	cells, onMap, decimals := make([]models.Cell, len(listing.Columns)), listing.Mapper(), int(listing.World.Space().Decimals())
	prefix += models.IDPrefix
	return func(text []byte, i int) ([]byte, kernels.Row) {
		row := listing.Row(i, cells)
		x, y := onMap(row.Pos)
		text = appendWhole(append(text, prefix...), row.ID.Uint64())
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
		return append(text, '\n'), row
	}
}

func writeParquetListing(w io.Writer, listing models.Listing, labels []Label) error {
	const rowsPerGroup = 1 << 18 // a group is held in memory
	file := parquet.NewWriter(w, schemaOf(Labelled(listing, labels)), parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(rowsPerGroup))
	err := showLeader(listing, func(part models.Listing) error { return addParquetRows(file, Labelled(part, labels)) })
	if err != nil || !listing.Ranks.Leads() {
		return err
	}
	return file.Close()
}

func addParquetRows(file parquet.RowWriter, listing models.Listing) error {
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
	return inPieces(listing.Len, rowsPerPiece, add, file.WriteRows)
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
