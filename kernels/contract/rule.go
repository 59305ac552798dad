// Package contract is what generated code, the engine and the back ends agree
// on. Programs use it only through the passes that wealdgen writes for them.
package contract

import "github.com/weald-sim/weald/kernels"

//go:generate go run ../../internal/compiler/edition

// Pass is a rule bound to its tables, fields and parameters.
type Pass struct {
	Rule *Rule
	// Args has a value for each of Rule.Params.
	Args []any
	// Reach returns the part of a Near's reach that belongs to neither row, or how far an Each reads fields, if it has one.
	Reach func() float32
	// Tiling returns the grid that a Near's reach is measured on, if there is one.
	Tiling func() Tiling
	// Source is the text of the rule's package as the program was built with it.
	Source *SourceFiles
}

// Tiling spares generated code an import.
type Tiling = kernels.Tiling

// Table is an engine table whose rows are of type T.
type Table[T any] interface{ HoldsRows(T) }

// Field is an engine field.
type Field interface{ HoldsCells() }

// Layers is an engine field with layers, whose cells are of type T.
type Layers[T any] interface{ HoldsLayers(T) }

// Lattice is an engine lattice.
type Lattice interface{ HoldsPoints() }

// Kind is one of the general passes.
type Kind string

// The kinds of pass, as directives name them.
const (
	Each  Kind = "each"
	Near  Kind = "near"
	Cover Kind = "cover"
	Link  Kind = "link"
	Spawn Kind = "spawn"
	Total Kind = "total"
)

// Rule is a compiled rule.
type Rule struct {
	// Edition is that of the generator that wrote the rule.
	Edition string
	// Name is package.function. It keys the rule's random numbers.
	Name   string
	Kind   Kind
	Params []Param
	// Kernels are, for a Cover, the placing of discs, each walk over the lattice, and perhaps a Map that
	// raises the cells' faults; for a Spawn, the count, the fill and perhaps the parent's update; for a
	// Near, the search, each part of the reach that is WorkedOut, and perhaps the work that is done once
	// for each of the other rows; and for the other kinds, just one.
	Kernels []*Kernel
	// Writes lists the columns of the first argument that the rule changes.
	Writes []int
	// Results are the sums and extremes of a Link, a Total or a Cover of cells, in the order of
	// their terms; or for a Cover of a lattice, the points taken and perhaps those covered.
	Results []Result
	// Faults has the message for each fault code, from 1, and Sites the places in the source that can raise it.
	Faults []string
	Sites  [][]Site
	// Uses lists the declarations of the rule's own package that it was compiled from, its own first.
	Uses []Declaration

	// OwnReach and OtherReach are the columns in a Near's reach, or WorkedOut, or 0.
	OwnReach, OtherReach int
	// Swept says that a Cover's discs each have a Sweep.
	Swept bool
	// Owner is the first column of the ID that a Link follows.
	Owner int
	// LeftZero lists the columns that the rule can only set to zero; for a Spawn, those of the children.
	LeftZero []int
	// CellsLeftZero lists the same for the cells that an Each takes after its first.
	CellsLeftZero []Binding
	// Ends says that the rule may end rows, and Drops that it may drop children.
	Ends, Drops bool
}

// DiscWords returns how many words a Cover stores for each disc.
func (r *Rule) DiscWords() int {
	if r.Swept {
		return SweptDiscWords
	}
	return DiscWords
}

// WorkedOut stands for a part of a reach that is no column, and that a kernel stores in FromReach.
const WorkedOut = -1

// LeftOut is the bits of minus infinity, which that kernel stores for a row that takes no part in the Near.
// The search's kernel turns such a row away, so a back end may spare itself the row, or take its reach for zero.
const LeftOut = 0xff800000

// Role is what an argument is to a pass.
type Role string

// The roles of arguments.
const (
	TableRole   Role = "table"
	FieldRole   Role = "field"
	LayersRole  Role = "layers"
	LatticeRole Role = "lattice"
	// ParamsRole is a pointer to values that all rows share.
	ParamsRole Role = "params"
	// ArrayRole is a read-only slice.
	ArrayRole Role = "array"
	// TotalsRole is a slice, or a pointer to one struct, that receives a Total.
	TotalsRole Role = "totals"
)

// Param describes an argument of a pass.
type Param struct {
	Name string
	Role Role
	// Layout is the Signature of the row, element or struct when the rule was compiled.
	Layout string
	// Cells says that the rule is given a field's cells one by one, and not all of it.
	Cells bool
	// Afar says that the rule may read any of a field's cells. If not, it reads them by At or Smooth at the Y of a row
	// or cell that it is given, or within an Each's reach, or FromBeside, so a rank needs only those near its band.
	Afar bool
}

// Reduction is a way of combining terms that does not depend on their order.
type Reduction string

// The reductions. A result that got no terms is zero.
const (
	FloatSum     Reduction = "float sum"
	IntSum       Reduction = "int sum"
	FloatHighest Reduction = "float highest"
	FloatLowest  Reduction = "float lowest"
	IntHighest   Reduction = "int highest"
	IntLowest    Reduction = "int lowest"
)

// IsSum reports whether the reduction adds its terms. The others keep an extreme.
func (r Reduction) IsSum() bool { return r == FloatSum || r == IntSum }

// IsFloat reports whether the result is a float32.
func (r Reduction) IsFloat() bool { return r == FloatSum || r == FloatHighest || r == FloatLowest }

// IsLowest reports whether the result is a minimum.
func (r Reduction) IsLowest() bool { return r == FloatLowest || r == IntLowest }

// Result is a column that many terms are reduced into.
type Result struct {
	Column    int
	Reduction Reduction
	// Arg is the argument that the column belongs to.
	Arg int
	// Quantum is the exponent of two of a FloatSum's quantum.
	Quantum int
	// Overflow is the fault code for a result that does not fit its type.
	Overflow uint32
	// Start says what the result starts from.
	Start Start
	// Bins, if not 0, is the length of an array that a Total indexes. Each row then adds to just
	// one of its elements, which start at Column and lie Stride columns apart.
	Bins, Stride int
}

// Start is what becomes of the value that a result's column held before the pass.
type Start int

const (
	// FromZero replaces it. A Link, or a Cover of cells, is refused if the value was not its own.
	FromZero Start = iota
	// Replacing replaces it, whoever put it there.
	Replacing
	// Keeping counts it as one more term.
	Keeping
)

// The columns that every table starts with. A field with layers has as many before its first, for its kernels.Site, which stay blank.
const (
	IDLow = iota
	IDHigh
	PosX
	PosY
	RowColumns
)

// Env is what the engine tells every kernel.
type Env struct {
	Space kernels.Space
	// Key is the seed of this pass in this step.
	Key kernels.ID
	// Reach is the value of Pass.Reach.
	Reach float32
	// Apart is 0 when a Near searches its own table, and otherwise so large that no row is taken for another.
	Apart uint32
	// Lattice has a Cover's points at the centres of its cells.
	Lattice kernels.Grid
}

// Disc is a row's footprint on a lattice.
type Disc struct {
	// Column and Row are the lattice point nearest to the centre.
	Column, Row int32
	// X and Y are the centre's offset from that point, in lattice spacings.
	X, Y float32
	// Span is the radius in lattice spacings, or negative if the disc covers no point.
	Span float32
}

// The words of a Disc.
const (
	DiscColumn = iota
	DiscRow
	DiscX
	DiscY
	DiscSpan
	DiscWords
)

// Sweep bounds a disc that is drawn out along a line, more closely than its Span does. All is in lattice spacings.
// The kernels test each point, so a back end may do without it.
type Sweep struct {
	// HalfWidth and HalfHeight are those of the box around it.
	HalfWidth, HalfHeight float32
	// At y lines above its centre it lies within HalfChord of y·Slope. Slope is at most SteepestSweep either way.
	Slope, HalfChord float32
}

// The words of a Sweep, which follow those of its Disc.
const (
	SweepHalfWidth = DiscWords + iota
	SweepHalfHeight
	SweepSlope
	SweepHalfChord
	SweptDiscWords
)

// SteepestSweep takes a sweep across a whole tile within one patch's height.
const SteepestSweep = 16

const (
	// SpanMargin widens a search so that it finds all that a kernel's own rounding accepts.
	SpanMargin = 1 + 0x1p-17
	// MostTurns is how many turns the loops of one run of a rule may take in all.
	MostTurns = 60_000
	// MostLaps is how many times around a torus a disc may reach.
	MostLaps = 4
	// ShareBits is the number of bits after the point in a row's share of one lattice point.
	ShareBits = 19
)
