// Package dispatch describes what the GPU back end gives to the shaders of rules. The GLSL that reads
// these structs is generated from them: a field such as SliceLength becomes the macro SLICE_LENGTH.
package dispatch

import (
	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/fixed"
)

// Address is where a word is on the device. Zero stands for no buffer.
type Address uint64

// Plus returns the address of a later word.
func (a Address) Plus(words int) Address { return a + 4*Address(words) }

// What a shader does with an address.
type (
	// Input is words that nothing writes during the dispatch, so a driver may load them whenever it likes.
	Input Address
	// Word is an Input of one word.
	Word Address
	// Output is words that the shader may write, and read too.
	Output Address
)

// The words of the control block. After these, each table in use has a count and a first new row.
const (
	HaltedAt = iota
	Needed
	Zero
	// ScanTotal gets the total of a scan.
	ScanTotal
	// Greatest starts each batch as zero, and gets the largest of some values.
	Greatest
	FirstTable
)

// What a shader can need, besides an amount of something.
const (
	// Wide is needed by a Near whose reach may be half the torus, and by a Cover with more discs on a tile than it can list.
	Wide = 1
	// ShorterLoops is needed when the driver has ended a loop early.
	ShorterLoops = 0xffffffff
)

// The head of an index holds each class's largest reach, the number of rows that can be
// found, a census of rows and largest reach by octave, and where each block starts.
const (
	Largest     = 0
	Searchable  = contract.MostClasses
	Census      = 16
	BlockStarts = Census + 2*len(contract.Census{})
)

const (
	// Group is the number of invocations in every workgroup.
	Group = 256
	// TileSide is the side of the square of points that a Cover's workgroup has.
	TileSide = 16
	// SumWords is the size of a sum in progress.
	SumWords = 3
	// RecordWords is how many words of a visited row one load can fetch.
	RecordWords = 4
	// PairCounters is how many counters share the counting of a Near's pairs.
	PairCounters = 1024
)

// Constants are those that shaders know.
var Constants = map[string]int{
	"HaltedAt": HaltedAt, "Needed": Needed, "Wide": Wide, "ShorterLoops": ShorterLoops,
	"Largest": Largest, "Census": Census, "MostClasses": contract.MostClasses,
	"Group": Group, "TileSide": TileSide, "SumWords": SumWords, "LimbBits": fixed.LimbBits, "PairCounters": PairCounters,
}

// Header comes before the arguments of every shader.
type Header struct {
	Control Output
	// Serial numbers the dispatch. One that is run in parts has the same number in each, and another FirstGroup.
	Serial, FirstGroup int
}

// Map is for a kernel of contract.MapShape. The kernel's own buffers and uniforms follow, as they do after Near and Cover.
type Map struct {
	Faults   Output
	From, To Word
}

// IndexShape tells a shader how an index is divided.
type IndexShape struct {
	// Blocks has the first row of each.
	Blocks            Input
	Width, Height     int
	Torus, Subdivided bool
	ClassCount        int
	Classes           [contract.MostClasses]Class
}

// Class is a contract.Class, with the blocks and strips in one unit of length.
type Class struct {
	FirstBlock, Strips, BlocksPerStrip int
	ScaleX, ScaleY                     float32
}

// Search is what Near and Cover have in common.
type Search struct {
	Faults Output
	// State keeps the variables of StateStride invocations from one slice of their candidates to the next.
	State                                   Output
	StateStride, Slice, Slices, SliceLength int

	Head, SegmentStarts Input
	IndexShape
	// OtherX, OtherY and OtherReach belong to the sorted rows. Scale is the length of one unit of reach.
	OtherX, OtherY, OtherReach Input
	Scale                      float32
	// SiftX, SiftY and SiftReach have the same as floats, all in one unit.
	SiftX, SiftY, SiftReach Input
}

// Near is for a kernel of contract.NearShape.
type Near struct {
	Search
	Count                Word
	OwnX, OwnY, OwnReach Input
	SharedReach          float32
	// Records has RecordWords for each sorted row: those of the buffers that contract.Demands.Record lists.
	Records Input
	// Pairs, if given, has counters of the pairs tested, and then of those found.
	Pairs Output
}

// Cover is for a kernel of contract.CoverShape.
type Cover struct {
	Search
	// Order has the row of each sorted disc.
	Order Input
	// Tallies has a sum for each of TallyStride rows, for one result after another.
	Taken, Tallies, Left                               Output
	TallyStride, Pool, FirstTile, EndTile, Walk, Walks int
	// The points from FirstLine up to EndLine are visited, and tiles count from there.
	FirstLine, EndLine int
}
