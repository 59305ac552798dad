package engine

import (
	"cmp"
	"encoding/gob"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/contract"
)

// RuleError says that a rule gave a result that has no meaning, such as NaN.
type RuleError struct {
	Rule string
	Step int
	// Subject says what failed, such as "Tree with id" or "cell".
	Subject string
	// ID is the lowest ID of a row that failed, or the number of the first cell or key.
	ID     kernels.ID
	Reason string
	// Lines are those of the rule's package that are to blame. There are several if more than one statement changes the column that failed.
	Lines []SourceLine
	// Values are the row's columns as the rule found them, or for a Spawn's child, as it left them.
	// They leave out those that a Near, or a Cover of a lattice, only writes.
	Values []ColumnValue

	// pass and operation say when in the step it failed.
	pass, operation uint64
}

func init() { gob.Register(new(RuleError)) }

// Order implements [ranks.Ordered], so that all ranks report the error that a single process would.
func (e *RuleError) Order() []uint64 { return []uint64{e.pass, e.operation, e.ID.Uint64()} }

// SourceLine is a line of a file, with its number and text.
type SourceLine = contract.Line

// ColumnValue is a row's float32, int32, uint32 or bool in one column. X and Y are its map coordinates, as float64.
type ColumnValue struct {
	Column string
	Value  any
}

func (e *RuleError) Error() string {
	const mostValues = 40
	var text strings.Builder
	fmt.Fprintf(&text, "rule %s failed in step %d, for %s %d: %s", e.Rule, e.Step, e.Subject, e.ID.Uint64(), e.Reason)
	for _, line := range e.Lines {
		fmt.Fprintf(&text, "\n\t%s:%d: %s", line.File, line.Number, line.Text)
	}
	separator := "\n\twith "
	for _, v := range e.Values[:min(len(e.Values), mostValues)] {
		fmt.Fprintf(&text, "%s%s = %v", separator, v.Column, v.Value)
		separator = ", "
	}
	if len(e.Values) > mostValues {
		fmt.Fprintf(&text, " and %d more", len(e.Values)-mostValues)
	}
	return text.String()
}

// blame returns what makes the error when the rule fails for rows of a table.
func (r *run) blame(t *table) contract.Blame {
	// Later passes may be queued before this one fails, and they move columns about.
	s := suspects{table: t, columns: slices.Clone(t.columns), contents: slices.Clone(t.contents)}
	if t == r.args[0].table {
		s.lost = r.lost
	}
	r.blamed++
	step, operation := r.step, r.blamed
	return func(codes []uint32) error {
		row, id, err := s.first(codes)
		if err != nil {
			return err
		}
		failure := &RuleError{Rule: r.Rule.Name, Step: step, ID: id, Reason: r.Rule.Faults[codes[row]-1], Lines: r.Source.Lines(r.Rule, codes[row])}
		failure.pass, failure.operation = uint64(r.position), operation
		if failure.Subject, failure.Values, err = s.describe(row); err != nil {
			return err
		}
		return failure
	}
}

// suspects are the rows of a table as a pass finds them.
type suspects struct {
	*table
	columns  []*contract.Buffer
	contents []content
	// lost lists the columns that may no longer hold their rows' values.
	lost []int
}

func (s suspects) column(word int) ([]uint32, error) {
	if s.contents[word] != written {
		return make([]uint32, s.rows.Count), nil
	}
	return s.world.backend.Read(s.columns[word])
}

// first returns the row with the lowest ID of those that failed.
func (s suspects) first(codes []uint32) (row int, id kernels.ID, err error) {
	row = slices.IndexFunc(codes, func(code uint32) bool { return code != 0 })
	if s.grid != nil {
		return row, kernels.NewID(uint64(row)), nil
	}
	low, lowErr := s.column(contract.IDLow)
	high, highErr := s.column(contract.IDHigh)
	if err := cmp.Or(lowErr, highErr); err != nil {
		return 0, id, err
	}
	idOf := func(row int) kernels.ID { return kernels.ID{Low: low[row], High: high[row]} }
	for other, code := range codes {
		if code != 0 && idOf(other).Uint64() < idOf(row).Uint64() {
			row = other
		}
	}
	return row, idOf(row), nil
}

func (s suspects) describe(row int) (subject string, values []ColumnValue, err error) {
	if s.grid != nil && s.raster.Columns == 0 {
		return s.name, nil, nil
	}
	words := make([]uint32, len(s.columns))
	for word := range words {
		column, err := s.column(word)
		if err != nil {
			return "", nil, err
		}
		words[word] = column[row]
	}
	first := contract.RowColumns
	if s.grid == nil {
		x, y := s.world.XY(kernels.Pos{X: int32(words[contract.PosX]), Y: int32(words[contract.PosY])})
		subject, values = s.name+" with id", []ColumnValue{{"X", x}, {"Y", y}}
	} else {
		subject, values = "cell", []ColumnValue{{"Column", int32(row) % s.grid.Columns}, {"Row", int32(row) / s.grid.Columns}}
		first = min(first, len(words)-1)
	}
	for word, bits := range words {
		if described := s.layout.words[word]; word >= first && !slices.Contains(s.lost, word) {
			typed := map[contract.WordType]any{contract.Float32: math.Float32frombits(bits), contract.Int32: int32(bits), contract.Uint32: bits, contract.Bool: bits != 0}
			values = append(values, ColumnValue{described.Name, typed[described.Type]})
		}
	}
	return subject, values, nil
}
