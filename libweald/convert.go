package libweald

// #include "call.h"
import "C"

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/weald-sim/weald/libweald/internal/host"
)

var errNoPlace = errors.New("the place for the answer is NULL")

// answer stores a value where the host asked for it, unless there was an error.
func answer[T any](place *T, value T, err error) error {
	if err == nil && place == nil {
		return errNoPlace
	}
	if err == nil {
		// The collector looks at any pointer that Go overwrites, and ends the process if a host has left a stale one there.
		clear(unsafe.Slice((*byte)(unsafe.Pointer(place)), unsafe.Sizeof(value)))
		*place = value
	}
	return err
}

// array lends Go the host's memory, for the length of a call.
func array[T any](first unsafe.Pointer, count int) ([]T, error) {
	const most = 1 << 40
	switch {
	case count < 0 || count > most:
		return nil, fmt.Errorf("%d is not a number of values", count)
	case count == 0:
		return []T{}, nil
	case first == nil:
		return nil, errors.New("the values are NULL")
	}
	return unsafe.Slice((*T)(first), count), nil
}

func valuesOf(kind C.int32_t, first unsafe.Pointer, count int) (any, error) {
	switch kind {
	case C.WEALD_FLOAT:
		return array[float32](first, count)
	case C.WEALD_DOUBLE:
		return array[float64](first, count)
	case C.WEALD_INT, C.WEALD_BOOL, C.WEALD_TEXT:
		return array[int32](first, count)
	case C.WEALD_UINT64:
		return array[uint64](first, count)
	}
	return nil, fmt.Errorf("there is no type number %d", kind)
}

// tableOf returns nil for NULL.
func tableOf(given *C.weald_table) (*host.Table, error) {
	if given == nil {
		return nil, nil
	}
	columns, err := array[C.weald_column](unsafe.Pointer(given.columns), int(given.column_count))
	if err != nil {
		return nil, fmt.Errorf("the table's columns: %w", err)
	}
	table := &host.Table{Rows: int(given.rows)}
	for i := range columns {
		c := &columns[i] // a copy would show the collector the labels of a column that has none, which may be stale
		column := host.Column{Name: C.GoString(c.name), Type: host.Type(c._type)}
		if column.Values, err = valuesOf(c._type, c.values, table.Rows); err != nil {
			return nil, fmt.Errorf("column %q: %w", column.Name, err)
		}
		for offset := 0; column.Type == host.Text && c.labels != nil && len(column.Labels) < int(c.label_count); {
			label := C.GoString((*C.char)(unsafe.Add(unsafe.Pointer(c.labels), offset)))
			column.Labels, offset = append(column.Labels, label), offset+len(label)+1
		}
		table.Columns = append(table.Columns, column)
	}
	return table, nil
}

// lent returns texts end to end, each with a zero byte after it, which last until the session lends others.
func lent(s *host.Session, texts ...string) *C.char {
	return (*C.char)(unsafe.Pointer(s.Lend(texts...)))
}
