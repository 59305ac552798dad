package sheet

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"
)

func openParquet(data []byte) (*Sheet, error) {
	var file *parquet.File
	err := guarded(func() (err error) {
		file, err = parquet.OpenFile(bytes.NewReader(data), int64(len(data)), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
		return err
	})
	if err != nil {
		return nil, err
	}
	sheet := &Sheet{Size: int(max(0, file.NumRows()))}
	var columns []parquetColumn
	for _, path := range file.Schema().Columns() {
		leaf, _ := file.Schema().Lookup(path...)
		sheet.Header = append(sheet.Header, nameOf(path, leaf.MaxRepetitionLevel > 0))
		columns = append(columns, parquetColumn{spell: spellerFor(leaf.Node.Type().LogicalType()), list: leaf.MaxRepetitionLevel > 0})
	}
	sheet.rows = func(visit Visitor) error { return eachParquetRow(file, columns, visit) }
	return sheet, nil
}

// nameOf names a record's field as in crown.radius, and leaves out the levels that Parquet wraps a list in.
func nameOf(path []string, list bool) string {
	wrappers := []string{"list", "element", "item", "array", "bag", "key_value"}
	inner := slices.DeleteFunc(slices.Clone(path[1:]), func(name string) bool { return list && slices.Contains(wrappers, name) })
	return strings.Join(slices.Concat(path[:1], inner), ".")
}

type parquetColumn struct {
	spell speller
	list  bool
}

// cell puts a list in square brackets, so that it is never taken for one number.
func (c parquetColumn) cell(values []parquet.Value) string {
	if len(values) == 1 && values[0].IsNull() {
		return ""
	}
	if !c.list {
		return c.spell(values[0])
	}
	items := make([]string, len(values))
	for i, value := range values {
		if !value.IsNull() {
			items[i] = c.spell(value)
		}
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// guarded calls the library, which panics on some damaged files.
func guarded(call func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the Parquet file is damaged: %v", cause)
		}
	}()
	if err = call(); err != nil {
		return fmt.Errorf("the Parquet file is damaged or cut short: %w", err)
	}
	return nil
}

func eachParquetRow(file *parquet.File, columns []parquetColumn, visit Visitor) error {
	const batch = 256
	var reader *parquet.GenericReader[any]
	if err := guarded(func() error { reader = parquet.NewGenericReader[any](file); return nil }); err != nil {
		return err
	}
	width := len(columns)
	rows, cells := make([]parquet.Row, batch), make([]string, batch*width)
	for line := 0; int64(line) < file.NumRows(); {
		var count int
		err := guarded(func() (err error) {
			count, err = reader.ReadRows(rows)
			clear(cells)
			for i, row := range rows[:count] {
				for column, values := range row.Range {
					cells[i*width+column] = columns[column].cell(values)
				}
			}
			switch {
			case err != nil && !errors.Is(err, io.EOF):
				return err
			case count == 0:
				return io.ErrUnexpectedEOF
			}
			return nil
		})
		for i := 0; i < count && err == nil; i++ {
			line++
			if row := cells[i*width:][:width]; trim(row) > 0 {
				err = visit(line, row)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// speller writes a value as a CSV file would have it.
type speller func(parquet.Value) string

func spellerFor(logical *format.LogicalType) speller {
	const longestDecimal = 100
	if logical == nil {
		return spellPlain
	}
	switch t := logical.Value.(type) {
	case *format.DateType:
		return func(v parquet.Value) string {
			return time.Unix(0, 0).UTC().AddDate(0, 0, int(v.Int32())).Format(time.DateOnly)
		}
	case *format.TimestampType:
		if t.IsAdjustedToUTC {
			return timeSpeller(t.Unit, time.RFC3339Nano)
		}
		return timeSpeller(t.Unit, withoutZone)
	case *format.TimeType:
		return timeSpeller(t.Unit, "15:04:05.999999999")
	case *format.DecimalType:
		if t.Scale <= longestDecimal {
			return func(v parquet.Value) string { return spellDecimal(v, int(t.Scale)) }
		}
	case *format.IntType:
		if !t.IsSigned && t.BitWidth == 64 {
			return func(v parquet.Value) string { return strconv.FormatUint(v.Uint64(), 10) }
		} else if !t.IsSigned {
			return func(v parquet.Value) string { return strconv.FormatUint(uint64(v.Uint32()), 10) }
		}
	}
	return spellPlain
}

const withoutZone = "2006-01-02T15:04:05.999999999"

func timeSpeller(unit format.TimeUnit, layout string) speller {
	return func(v parquet.Value) string {
		tick := unit.Value.Duration()
		ticks, perSecond := wholeNumber(v), int64(time.Second/tick)
		return time.Unix(ticks/perSecond, ticks%perSecond*int64(tick)).UTC().Format(layout)
	}
}

// spellOldTimestamp reads what Spark and Hive write: the nanoseconds since midnight, and a Julian day.
func spellOldTimestamp(words deprecated.Int96) string {
	const julianDayOf1970, secondsInDay = 2440588, 86400
	return time.Unix((int64(words[2])-julianDayOf1970)*secondsInDay, int64(words[1])<<32|int64(words[0])).UTC().Format(withoutZone)
}

func spellPlain(v parquet.Value) string {
	switch v.Kind() {
	case parquet.Int32, parquet.Int64:
		return strconv.FormatInt(wholeNumber(v), 10)
	case parquet.Int96:
		return spellOldTimestamp(v.Int96())
	case parquet.Float:
		return strconv.FormatFloat(float64(v.Float()), 'f', -1, 32)
	case parquet.Double:
		return strconv.FormatFloat(v.Double(), 'f', -1, 64)
	case parquet.ByteArray, parquet.FixedLenByteArray:
		if data := v.ByteArray(); !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
			return hex.EncodeToString(data) // a geometry, say
		}
	}
	return v.String()
}

func wholeNumber(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func spellDecimal(v parquet.Value, scale int) string {
	unscaled := big.NewInt(wholeNumber(v))
	if v.Kind() == parquet.ByteArray || v.Kind() == parquet.FixedLenByteArray {
		// Big-endian two's complement.
		data := v.ByteArray()
		if unscaled.SetBytes(data); len(data) > 0 && data[0] >= 0x80 {
			unscaled.Sub(unscaled, new(big.Int).Lsh(big.NewInt(1), uint(8*len(data))))
		}
	}
	power := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return new(big.Rat).SetFrac(unscaled, power).FloatString(scale)
}
