package contract

// Shape is the loop that a kernel's code sits in.
type Shape string

const (
	// MapShape runs once for each row.
	MapShape Shape = "map"
	// NearShape visits, for each row, the rows of another table that may be in reach.
	NearShape Shape = "near"
	// CoverShape visits each lattice point with each disc that may cover it.
	CoverShape Shape = "cover"
)

// Kernel is one loop of a rule, compiled for every target.
type Kernel struct {
	Name  string
	Shape Shape
	// Buffers say what to bind to each slot, and Uniforms what words to give Share.
	Buffers, Uniforms []Binding
	// Share works out, once for a pass, all that is the same for every row. Its words are those that the kernel reads.
	Share func(uniforms []uint32) []uint32
	// Needs has, for each buffer, 0 if the kernel always uses it. Otherwise it has the number,
	// from 1, of the shared word that is zero when the pass's parameters leave the buffer alone. Zeros at the end may be left out.
	Needs []int
	// Vars is how many words a row of a Near, or a point of a Cover, keeps between visits.
	Vars int
	// Tallies is how many results a Cover keeps for each disc.
	Tallies int
	// OnCells says that a Cover's points are the cells of fields.
	OnCells bool

	// Code is nil for instruction sets of other architectures.
	Code [ISAs]func(*Call)
	// Rivals do just what Code does, in ways that are faster for some rows or on some processors.
	Rivals [ISAs][]func(*Call)
	// Constants, Scratch and CandidateWords say what vector code needs in its Call.
	Constants               []uint32
	Scratch, CandidateWords int

	// SPIRV is the package's archive of shaders, in which Shader names this kernel's.
	// They are empty if the rule was generated for CPUs alone.
	SPIRV, Shader string
	Demands       Demands
}

// Uses reports whether the kernel needs one of its buffers, given its shared words.
func (k *Kernel) Uses(slot int, shared []uint32) bool {
	return slot >= len(k.Needs) || k.Needs[slot] == 0 || shared[k.Needs[slot]-1] != 0
}

// Demands is what a kernel's shader asks of a device.
type Demands struct {
	// Access has a letter for each buffer.
	Access string
	// VisitCost and RowCost bound the simple instructions of one visit, and of all else that is done for a row.
	VisitCost, RowCost int
	// Record has the slots of the buffers that a Near's visit reads together.
	Record []int
}

// The letters of Demands.Access.
const (
	// ReadOnly is a buffer that the shader takes never to change.
	ReadOnly = 'r'
	// Aliased is only read, but may be the same buffer as one that is Written.
	Aliased = 'a'
	Written = 'w'
)

// Binding names a buffer or a uniform word by where the engine finds it.
type Binding struct {
	From Source
	// Arg is the index of an argument of the pass, and Word that of a word in its type.
	Arg, Word int
	// East and North are the shift of a FromBeside, in cells.
	East, North int
}

// Bindings is a list that generated code can write briefly.
type Bindings []Binding

// Bind starts a list with some words of one argument.
func Bind(from Source, arg int, words ...int) Bindings { return Bindings(nil).And(from, arg, words...) }

// And adds more.
func (b Bindings) And(from Source, arg int, words ...int) Bindings {
	for _, word := range words {
		b = append(b, Binding{From: from, Arg: arg, Word: word})
	}
	return b
}

// Beside adds one that is FromBeside.
func (b Bindings) Beside(arg, word, east, north int) Bindings {
	return append(b, Binding{From: FromBeside, Arg: arg, Word: word, East: east, North: north})
}

// Reach names the scratch with the part of a Near's reach that belongs to its first or second argument.
func Reach(arg int) Binding { return Binding{From: FromReach, Arg: arg, Word: arg} }

// Source is a kind of thing that kernels read or write.
type Source string

// The sources of uniforms.
const (
	// FromEnv is a word of the Env.
	FromEnv Source = "env"
	// FromParams is a word of a struct of parameters, or of a field's Grid.
	FromParams Source = "params"
	// FromLength is the length of an array, or of a slice of totals.
	FromLength Source = "length"
)

// The sources of buffers. Scratch has a word for each row of the table that Arg names.
const (
	// FromColumn is a column of a table, or the cells of a field.
	FromColumn Source = "column"
	// FromBeside is a field's column, of which each cell of a Map reads only the word that a fixed shift leads to.
	// The CPU is given a window on it instead, whose first word is that for Call.From.
	FromBeside Source = "beside"
	// FromUnsorted is a column that a Cover reads in the table's own order, and not in that of the discs.
	FromUnsorted Source = "unsorted"
	// FromFresh takes the place of a column when the pass is over.
	FromFresh Source = "fresh"
	// FromArray is an array in pages of ArrayPage elements, each stored word by word.
	FromArray Source = "array"
	// FromTable is all the words of a struct of parameters, for a rule that indexes an array in it.
	FromTable Source = "table"
	// FromDead is scratch that is not zero for rows to be removed.
	FromDead Source = "dead"
	// FromCount is scratch with each parent's number of children.
	FromCount Source = "count"
	// FromParent and FromRank are scratch that says whose child a new row is.
	FromParent Source = "parent"
	FromRank   Source = "rank"
	// FromOwner is scratch with the row or key that a row adds to, or NoOwner.
	// Word is 0, or for a Result with Bins its number, from 1.
	FromOwner Source = "owner"
	// FromTerm is scratch with a row's term for the Result that Word names.
	FromTerm Source = "term"
	// FromDisc is scratch with a word of each row's Disc.
	FromDisc Source = "disc"
	// FromDerived is scratch with a value that a Near or Cover works out once for each row, and not for each visit.
	FromDerived Source = "derived"
	// FromReach is scratch with a part of a Near's reach.
	FromReach Source = "reach"
	// FromFault is scratch that is not zero for the cells whose results failed in a Cover.
	FromFault Source = "fault"
)

const (
	// ArrayPage is the number of elements that one vector permutation can choose from.
	ArrayPage = 16
	// NoOwner marks a row whose owner is gone.
	NoOwner = 0xffffffff
)
