// Package kernels holds the types that rules are written with.
//
// A rule is an ordinary Go function with a //weald: directive above it.
// wealdgen compiles it for every back end; docs/rules.md describes the subset
// of Go that it may use. Everything here also works as plain Go, so a rule can
// be called from a unit test.
package kernels

import "github.com/weald-sim/weald/kernels/fmath"

// Row is what every entity has. A table's row type embeds it as its first field.
type Row struct {
	ID  ID
	Pos Pos
}

// ID names a row for as long as it lives. The zero ID names none.
type ID struct{ Low, High uint32 }

// NewID returns the ID with the given 64 bits.
func NewID(bits uint64) ID { return ID{Low: uint32(bits), High: uint32(bits >> 32)} }

// Uint64 returns the ID as one number. Rules cannot call it.
func (id ID) Uint64() uint64 { return uint64(id.High)<<32 | uint64(id.Low) }

// Less orders IDs as numbers. The lower ID wins a tie.
func (id ID) Less(other ID) bool {
	return id.High < other.High || id.High == other.High && id.Low < other.Low
}

// Pos is a position in whole steps from the world's lower left corner, so that
// differences are exact. [Space] converts it to metres and moves it.
type Pos struct{ X, Y int32 }

// Offset is a displacement in metres, east and north.
type Offset struct{ X, Y float32 }

// Squared returns the square of the length, which is cheaper than the length.
func (d Offset) Squared() float32 { return float32(d.X*d.X) + float32(d.Y*d.Y) }

// Length returns the distance in metres.
func (d Offset) Length() float32 { return fmath.Sqrt(d.Squared()) }

// Times returns the offset scaled by a factor.
func (d Offset) Times(factor float32) Offset {
	return Offset{X: float32(d.X * factor), Y: float32(d.Y * factor)}
}
