package host

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/weald-sim/weald/files"
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/models"
)

// Type is that of a column's values.
type Type int32

// The types, as weald.h numbers them. Int, Bool and Text are all held in int32.
const (
	Float Type = iota
	Double
	Int
	Bool
	Text
	Uint64
)

// missingInt is R's NA too.
const missingInt = math.MinInt32

// Column is a column in a host's memory.
type Column struct {
	Name string
	Type Type
	// Values is a []float32, []float64, []int32 or []uint64. Those of Text index Labels.
	Values any
	Labels []string
}

// Table is some columns of one length.
type Table struct {
	Rows    int
	Columns []Column
}

// label is empty for a missing text.
func (c *Column) label(row int) string {
	if index := c.Values.([]int32)[row]; index >= 0 && int(index) < len(c.Labels) {
		return c.Labels[index]
	}
	return ""
}

// number is NaN for a missing value.
func (c *Column) number(row int) float64 {
	switch values := c.Values.(type) {
	case []float32:
		return float64(values[row])
	case []float64:
		return values[row]
	case []uint64:
		return float64(values[row])
	case []int32:
		if values[row] != missingInt {
			return float64(values[row])
		}
	}
	return math.NaN()
}

// appendCell spells a value as a file would, with no digit lost.
func (c *Column) appendCell(text []byte, row int) []byte {
	switch number := c.number(row); {
	case c.Type == Text:
		return append(text, c.label(row)...)
	case math.IsNaN(number):
		return text
	case c.Type == Bool:
		return strconv.AppendBool(text, number != 0)
	case c.Type == Uint64:
		return strconv.AppendUint(text, c.Values.([]uint64)[row], 10)
	case c.Type == Float:
		return strconv.AppendFloat(text, number, 'f', -1, 32)
	default:
		return strconv.AppendFloat(text, number, 'f', -1, 64)
	}
}

func (t *Table) cells() *files.Cells {
	cells := &files.Cells{Rows: t.Rows, Append: func(text []byte, row, column int) []byte { return t.Columns[column].appendCell(text, row) }}
	for _, c := range t.Columns {
		cells.Header = append(cells.Header, c.Name)
	}
	return cells
}

const idColumn = "id"

// ids reads the column of IDs, which may be whole numbers or texts such as id17.
func (t *Table) ids() ([]kernels.ID, error) {
	const exact = 1 << 53
	at := slices.IndexFunc(t.Columns, func(c Column) bool { return c.Name == idColumn })
	if at < 0 {
		return nil, fmt.Errorf("the rows need a column %s", idColumn)
	}
	c, ids := &t.Columns[at], make([]kernels.ID, t.Rows)
	if numbers, ok := c.Values.([]uint64); ok {
		for row, id := range numbers {
			ids[row] = kernels.NewID(id)
		}
		return ids, nil
	}
	for row := range ids {
		text := string(c.appendCell(nil, row))
		id, err := strconv.ParseUint(strings.TrimPrefix(text, models.IDPrefix), 10, 64)
		switch {
		case err != nil:
			return nil, fmt.Errorf("row %d: %q is not an id", row+1, text)
		case c.Type == Double && id >= exact, c.Type == Float && id >= 1<<24:
			return nil, fmt.Errorf("row %d: its id has been rounded, as floating point does to 64 bits: keep ids as they were read", row+1)
		}
		ids[row] = kernels.NewID(id)
	}
	return ids, nil
}

// values reads all but the IDs, for a model's table with the given columns.
func (t *Table) values(columns []models.TableColumn) (models.Values, error) {
	values := models.Values{}
	for _, c := range t.Columns {
		if c.Name == idColumn {
			continue
		}
		if values[c.Name] != nil {
			return nil, fmt.Errorf("two columns are called %s", c.Name)
		}
		target := models.TableColumn{Column: models.Column{Type: models.Float}}
		at := slices.IndexFunc(columns, func(own models.TableColumn) bool { return own.Name == c.Name })
		if at >= 0 {
			target = columns[at]
		}
		values[c.Name] = make([]float64, t.Rows)
		if at < 0 && c.Name != "x" && c.Name != "y" {
			continue // the table says that it has no such column
		}
		if err := c.convert(target, values[c.Name]); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// convert takes no number for a text, since languages differ in what they count from.
func (c *Column) convert(target models.TableColumn, to []float64) error {
	switch {
	case len(to) == 0:
	case target.Type == models.Text && c.Type != Text:
		return fmt.Errorf("%s must be text: one of %s", c.Name, strings.Join(target.Labels, ", "))
	case target.Type != models.Text && c.Type == Text:
		return fmt.Errorf("%s must be numbers, and not text", c.Name)
	}
	for row := range to {
		if c.Type != Text {
			to[row] = c.number(row)
			continue
		}
		label := c.label(row)
		switch index := slices.Index(target.Labels, label); {
		case label == "":
			to[row] = math.NaN()
		case index < 0:
			return fmt.Errorf("row %d: %w", row+1, errNone(c.Name, label, target.Labels))
		default:
			to[row] = float64(index)
		}
	}
	return nil
}
