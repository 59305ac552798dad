// Package own describes the arguments of the back end's own shaders, as package dispatch does for those of rules.
// Each struct has the name of its file in gpu/shaders, which says what it does.
package own

import (
	"reflect"
	"strings"

	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/contract/dispatch"
)

// All has a value for each shader.
var All = []any{
	Append{}, Children{}, Clear{}, Deliver{}, Find{}, Fractions{}, Gather{}, Keys{}, Largest{}, Order{},
	Pace{}, Pack{}, Probe{}, Prove{}, Reduce{}, Review{}, Scan{}, Scatter{}, Share{}, Within{},
}

// Name returns that of the shader that takes some arguments.
func Name(arguments any) string { return strings.ToLower(reflect.TypeOf(arguments).Name()) }

// The shaders that add, remove and find rows.
type (
	// Append has a table's count, and then its first new row, in Rows.
	Append struct {
		Rows     dispatch.Output
		Children dispatch.Word
		Capacity int
	}
	// Children has the parents' first children in Offsets.
	Children struct {
		FirstNew, Children, Parents dispatch.Word
		Offsets                     dispatch.Input
		Parent, Rank                dispatch.Output
	}
	// Gather sets NewCount, if it is given, to Count.
	Gather struct {
		Count       dispatch.Word
		NewCount    dispatch.Output
		Order       dispatch.Input
		ColumnCount int
		Columns     []Column
	}
	// Column is one that is copied in another order.
	Column struct {
		Source dispatch.Input
		Target dispatch.Output
	}
	// Find fills the table if it is given no Owner.
	Find struct {
		Count        dispatch.Word
		Name, ID     [2]dispatch.Input
		Slots, Owner dispatch.Output
		SlotBits     int
	}
)

// The shaders of a sort.
type (
	// Classes has four bits for each octave of reach, with the number of its class.
	Classes struct {
		dispatch.IndexShape
		Head       dispatch.Output
		ClassWords [len(contract.Census{}) / 8]uint32
	}
	// Keys takes a census if it is given Reach.
	Keys struct {
		Classes
		Count                 dispatch.Word
		X, Y, Reach           dispatch.Input
		Keys, Ranks, Counters dispatch.Output
		SecondRound, Discs    bool
	}
	// Review has a Tolerance for each class.
	Review struct {
		Classes
		Tolerances [contract.MostClasses]Tolerance
	}
	// Tolerance is what the layout of a class will serve. The reaches are the bits of float32 numbers.
	Tolerance struct{ MostRows, LeastReach, MostReach uint32 }
	// Order has in Starts the first place of each key.
	Order struct {
		Count               dispatch.Word
		Keys, Ranks, Starts dispatch.Input
		Order               dispatch.Output
		ColumnCount         int
		Columns             []Column
	}
	// Pack writes no SiftReach unless it is given Reach, and no Records unless it is given those.
	Pack struct {
		Count                            dispatch.Word
		X, Y, Reach                      dispatch.Input
		Scale                            float32
		Columns                          [dispatch.RecordWords]dispatch.Input
		SiftX, SiftY, SiftReach, Records dispatch.Output
	}
	// Scan writes one more offset than it reads values. There are Most of those, or Count if it is given.
	Scan struct {
		Values, Offsets, Shares, Total dispatch.Output
		Count                          dispatch.Word
		Most, Share                    int
		// ListsZeros counts the values that are zero, and writes their places instead of offsets.
		ListsZeros bool
	}
	// Share comes before a Scan.
	Share Scan
)

// The shaders of sums and extremes.
type (
	// Reduce has a layer of workgroups for each Result, whose Sums begin with that of FirstOwner.
	Reduce struct {
		Owners, Count dispatch.Word
		Owner         dispatch.Input
		FirstOwner    int
		Results       []Result
	}
	// Deliver comes after a Reduce or a Cover.
	Deliver struct {
		Owners  dispatch.Word
		Faults  dispatch.Output
		Results []Result
	}
	// Result is a contract.Result.
	Result struct {
		Terms                           dispatch.Input
		Sums, Column                    dispatch.Output
		IsSum, IsFloat, IsLowest, Keeps bool
		Quantum                         float32
		Overflow                        uint32
	}
	// Clear has a layer of workgroups for each Span.
	Clear struct{ Spans []Span }
	// Span is Count words in a row.
	Span struct {
		Target dispatch.Output
		Count  int
	}
	// Fractions comes after a Cover.
	Fractions struct {
		Cells    dispatch.Output
		Count    int
		PerPoint float32
	}
)

// The shaders of contract.Borders.
type (
	// Largest raises Result.
	Largest struct {
		Count  dispatch.Word
		Values dispatch.Input
		Result dispatch.Output
	}
	// Within has a contract.Band, and need not be given Reaches.
	Within struct {
		Count           dispatch.Word
		Places, Reaches dispatch.Input
		Marks           dispatch.Output
		Low, High       int
		Scale           float32
	}
	// Scatter has a layer of workgroups for each Column.
	Scatter struct {
		Count   int
		Order   dispatch.Input
		Columns []Column
	}
)

// The shaders that try a device out.
type (
	// Probe has two words in Pairs for each of Count.
	Probe struct {
		Count   int
		Pairs   dispatch.Input
		Results dispatch.Output
	}
	// Prove counts in Wrong.
	Prove struct{ Wrong dispatch.Output }
	// Pace writes Result only so that its work cannot be left out.
	Pace struct {
		Result dispatch.Output
		Turns  int
	}
)
