package contract

import (
	"errors"
	"fmt"
	"math"
)

// MostRows is the most rows that a table, or cells that a field, can hold.
const MostRows = 1 << 29

// ErrNoRoom is wrapped by the errors for more rows than memory or a device holds.
var ErrNoRoom = errors.New("not enough memory")

// Enlarge returns a new capacity for a table that needs room for count rows.
// It leaves room to grow, where the free bytes allow.
func Enlarge(capacity, count, bytesPerRow int, free int64) (int, error) {
	if count > MostRows {
		bytes := Bytes(min(int64(count), math.MaxInt64/int64(bytesPerRow)) * int64(bytesPerRow))
		return 0, fmt.Errorf("%w: a table holds at most %d rows, and %d would need %s", ErrNoRoom, MostRows, count, bytes)
	}
	affordable := min(int64(capacity)+free/int64(bytesPerRow), MostRows)
	if int64(count) > affordable {
		return 0, fmt.Errorf("%w: %d rows need %s more, but there is only %s left", ErrNoRoom,
			count, Bytes(int64(count-capacity)*int64(bytesPerRow)), Bytes(max(free, 0)))
	}
	return int(min(int64(max(count+count/16, capacity+capacity/4)), affordable)), nil
}

// Bytes is a size that prints with its unit.
type Bytes int64

func (b Bytes) String() string {
	size, units := float64(b), []string{"B", "kB", "MB", "GB", "TB", "PB", "EB"}
	for size >= 999.5 {
		size, units = size/1000, units[1:]
	}
	return fmt.Sprintf("%.3g %s", size, units[0])
}

// Room returns how many bytes the rows of all sharers can take, if each has some free.
func (r *Rows) Room(free int64) int64 {
	sharers := int64(max(r.Sharers, 1))
	return min(free, math.MaxInt64/sharers) * sharers
}
