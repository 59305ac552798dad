package contract

import "sync/atomic"

const (
	// Padding is how many words past its end a CPU kernel may read a buffer, and write back what it read.
	Padding = MostLanes
	// GatherAhead is how many rows ahead a gather asks for memory.
	GatherAhead = 256
	// TileSide is the side, in lattice points, of the tiles that CPU kernels cover.
	TileSide = 64
	// TileWords is the distance between one Var and the next in a tile.
	TileWords = TileSide*TileSide + 5*Padding
	// BatchRows is the most candidates that a Near visits before it settles its sums. Each run counts as whole vectors.
	BatchRows = 480
	// TalliedPoints is the most points in a job of a Cover that tallies. Their limbs then fit in 32 bits.
	TalliedPoints = 512
	// TallyWords is the size of a tally: the two lower limbs of a fixed.Sum, or a rank and a zero.
	TallyWords = 2
)

// Call is the argument of a CPU kernel.
type Call struct {
	Buffers [][]uint32
	// Uniforms are the words that Kernel.Share has worked out.
	Uniforms []uint32
	// Vectors has the numbers of the lanes, then a vector for each uniform, and then one for each of Kernel.Constants.
	Vectors []uint32
	// Scratch has room for Kernel.Scratch vectors.
	Scratch []uint32
	// Picks has a vector for each set of lanes, which brings those lanes to the front, and then one for each that takes them back.
	Picks []uint32
	// Faults gets the code of each row that fails, and Failed is then set.
	Faults []uint32
	Failed uint32

	// Underflowed is set by a Near or Cover on NEON that has flushed a result to zero. Unless it was told to be Careful, its results may then be wrong.
	Careful, Underflowed uint32

	// From and To are the rows of a Map, which fill Turns vectors.
	From, To, Turns int32
	// Patches has words for each buffer that is FromBeside and shifted east or west. They are zero but where the shift
	// crosses an edge, and there an exclusive or with them turns the window's word into the right one.
	Patches [][]uint32

	// Jobs of a Near are, for each block of at most one vector of rows, a BlockJob;
	// then for each of its batches the number of runs, and a Run for each.
	// Jobs of a Cover are a DiscJob for each image of a disc.
	Jobs []int32

	// Own and Others are the searching and the searched rows of a Near.
	Own, Others Places
	// Reach is the part that belongs to neither row, and Scale is the number of steps in one of its units.
	Reach, Scale float32
	// Candidates has room for Kernel.CandidateWords, and is all zero before its first use.
	Candidates []uint32
	// Tested counts the pairs that the rule ran for, and Found those in reach, if Counting is not 0.
	Tested, Found uint64
	Counting      uint32

	// Tile holds a Cover's Vars, in lines of one patch's height, column by column. A patch of cells is one line high.
	Tile []uint32
	// Discs has the sorted row of each disc that touches the tile, and Order the row that each of those was before.
	Discs, Order []uint32
	// Tallies gets those of each job.
	Tallies []uint32
	// Left and Bottom are the tile's corner. Right and Top are where it, or the lattice, ends.
	Left, Bottom, Right, Top int32
	// Columns is the width of the fields that a Cover of cells reads. Those that it writes are given as a tile's worth of scratch.
	Columns int32
	// Stage is what a Cover of cells is called for.
	Stage Stage
}

// Stage is a part of the work on a tile of cells.
type Stage uint32

// A tile's discs are visited in batches. Its sums are settled between those, and ended after the last.
const (
	Visiting Stage = iota
	Settling
	Ending
)

// Fail records a row's fault. A disc may fail in several tiles at once.
func (c *Call) Fail(row, code uint32) {
	atomic.StoreUint32(&c.Faults[row], code)
	c.Failed = 1
}

// Places are the columns that say where rows are, and how far they reach if they differ in that.
type Places struct {
	X, Y  []int32
	Reach []float32
}

// The words of a block's job.
const (
	// BlockBase is the row in the first lane. The block's own rows are those from BlockFirst to BlockEnd.
	BlockBase = iota
	BlockFirst
	BlockEnd
	// BlockX and BlockY are the middle of the box around the rows.
	BlockX
	BlockY
	// BlockHalfWidth, BlockHalfHeight and BlockReach are float32 numbers of steps.
	// BlockReach is the furthest that a row reaches, leaving out the candidate's own part.
	BlockHalfWidth
	BlockHalfHeight
	BlockReach
	BlockBatches
	BlockJobWords
)

// The words of a Run among the jobs.
const (
	RunFirst = iota
	RunEnd
	RunShiftX
	RunShiftY
	RunJobWords
)

// Run is a range of sorted rows, seen in one image of the world.
type Run struct {
	First, End     uint32
	ShiftX, ShiftY int32
}

// The words of a disc's job.
const (
	DiscJobRow = iota
	// The next four bound the disc's patches, in points from the tile's corner.
	DiscJobLeft
	DiscJobRight
	DiscJobBottom
	DiscJobTop
	DiscJobShiftX
	DiscJobShiftY
	// DiscJobNumber is the disc's index in Call.Discs, which stands for the row as a point's holder.
	DiscJobNumber
	// The last three are float32s that narrow a Sweep. The patches that are y lines up the tile lie from
	// DiscJobStart to DiscJobEnd, each with y times DiscJobSlope added and then truncated.
	DiscJobStart
	DiscJobEnd
	DiscJobSlope
	DiscJobWords
)

// Chore is the argument of the CPU back end's own vector loops.
type Chore struct {
	To     *uint32
	From   [3]*uint32
	Count  uint32
	Words  [6]uint32
	Lanes  *uint32
	Picks  *uint32
	Result uint32
}
