package contract

import (
	"math"

	"github.com/weald-sim/weald/kernels/fixed"
)

// Borders is what a back end does for a world that is spread over several ranks. Its methods concern the few
// rows near the border of a rank's band. They take effect at once, and are called only when nothing is queued.
// A failure is reported by Finish.
type Borders interface {
	// Largest returns the greatest of some float32 values, or 0 if none is positive.
	Largest(values *Buffer) float32
	// Beyond lists in order the rows that reach out of a band. It may list others too.
	// They have an int32 place, and a float32 reach unless that is nil. Band.Holds is the test.
	Beyond(band Band, places, reaches *Buffer) []uint32
	// Pick copies the words of some rows to the host, column after column.
	Pick(from []*Buffer, rows, words []uint32)
	// Put is the reverse of Pick, for rows that differ from each other.
	Put(to []*Buffer, rows, words []uint32)
	// Drop takes out some rows, which are listed in order. The others keep theirs.
	Drop(from []*Buffer, rows []uint32)
}

// Band is the places from Low to High.
type Band struct {
	Low, High int32
	// Scale is the number of places in one unit of reach.
	Scale float32
}

// Holds reports whether a row and all that it reaches lie within the band. A negative reach counts as zero.
func (b Band) Holds(place int32, reach float32) bool {
	return place >= b.Low && place <= b.High && float32(reach*b.Scale) <= float32(min(uint32(place-b.Low), uint32(b.High-place), math.MaxInt32))
}

// Span is the rows, cells or lines from First up to End.
type Span struct{ First, End int }

// Len returns how many they are.
func (s Span) Len() int { return s.End - s.First }

// Or returns the span, or for nil all of a count.
func (s *Span) Or(count int) Span {
	if s == nil {
		return Span{End: count}
	}
	return *s
}

// Merge is given one result's sums for all owners, after the last term and before they are rounded, and changes them
// in place. The Upper of an extreme is its rank. It is called for each result in turn, unless something has failed.
type Merge func(result Result, sums []fixed.Wide)
