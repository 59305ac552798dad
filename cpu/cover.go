package cpu

import (
	"math"
	"math/bits"
	"slices"

	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/fmath"
)

const (
	tileSide = contract.TileSide
	// longestStretch is a number of tiles: one for each bit of a word.
	longestStretch = 64
	// talliedLines is the height of the jobs that a disc is cut into if it has too many points to tally.
	talliedLines = contract.TalliedPoints / tileSide
)

// coverer works through a lattice tile by tile. A tile's points stay in the cache of the goroutine that owns it.
type coverer struct {
	*contract.Walk
	isa         contract.ISA
	index       *index
	launches    []*prepared
	column, row []int32
	x, y        []float32
	// halfWidth, halfHeight, slope and halfChord are as in a contract.Sweep. The last two are nil for plain discs.
	halfWidth, halfHeight, slope, halfChord []float32
	taken                                   []uint32
	left                                    []float32
	// results has a reducer for each tally.
	results []reducer
	// stored lists the slots of the cells' own results.
	stored      []int
	patchHeight int
}

// Cover implements contract.Backend.
func (b *Backend) Cover(walk contract.Walk) {
	b.do(func() {
		count, first := walk.Launches[0].Rows.Count, walk.Launches[0].Kernel
		floats := func(word int) []float32 { return as[float32](b.words(walk.Disc[word])) }
		c := &coverer{
			Walk: &walk, isa: b.isa, index: contract.StateIn[index](&walk.Index.State),
			column: as[int32](b.words(walk.Disc[contract.DiscColumn])), row: as[int32](b.words(walk.Disc[contract.DiscRow])),
			x: floats(contract.DiscX), y: floats(contract.DiscY), halfWidth: floats(contract.DiscSpan), halfHeight: floats(contract.DiscSpan),
			taken: b.words(walk.Taken), left: as[float32](b.words(walk.Left)), stored: storedSlots(first),
		}
		if len(walk.Disc) == contract.SweptDiscWords {
			c.halfWidth, c.halfHeight = floats(contract.SweepHalfWidth), floats(contract.SweepHalfHeight)
			c.slope, c.halfChord = floats(contract.SweepSlope), floats(contract.SweepHalfChord)
		}
		_, c.patchHeight = b.isa.Patch(first.OnCells)
		for i, launch := range walk.Launches {
			c.launches = append(c.launches, b.prepare(launch, i))
		}
		b.hastily(first, func() { b.coverTiles(c, count) })

		if b.failed() {
			codes := make([]uint32, count)
			for sorted, row := range c.index.order[:c.index.searchable()] {
				codes[row] = b.faults[sorted]
			}
			b.err = walk.Launches[0].Blame(codes)
		}
		for i := 0; i < len(c.results) && b.err == nil; i++ {
			b.deliver(c.results[i], walk.Into[i], walk.Merge, walk.Launches[0].Blame)
		}
	})
}

func (b *Backend) coverTiles(c *coverer, rows int) {
	c.results = b.newReducers(c.Results, contract.Span{End: rows})
	erase(b, c.taken[:min(rows, len(c.taken))])

	// Where most tiles are empty, one search serves a stretch of them.
	size, stretch := c.index.area.Size, tileSide
	lines := c.Lines.Or(int(size.Y))
	if len(c.stored) == 0 && pieces(int(size.X), tileSide)*pieces(lines.Len(), tileSide) > max(c.index.searchable(), longestStretch) {
		stretch *= longestStretch
	}
	across := pieces(int(size.X), stretch)
	b.each(across*pieces(lines.Len(), tileSide), func(w *worker, task int) {
		left, bottom := int32(task%across*stretch), int32(lines.First+task/across*tileSide)
		w.call.Left, w.call.Bottom, w.call.Right, w.call.Top = left, bottom, min(left+int32(stretch), size.X), min(bottom+tileSide, int32(lines.End))
		w.call.Columns = size.X
		if stretch == tileSide {
			c.tile(w)
		} else {
			c.stretch(w)
		}
	})
}

// stretch works on those of a row of tiles that a disc reaches.
func (c *coverer) stretch(w *worker) {
	call, reached := &w.call, uint64(0)
	c.listDiscs(w)
	for job := range slices.Chunk(w.jobs, contract.DiscJobWords) {
		first, last := job[contract.DiscJobLeft]/tileSide, (job[contract.DiscJobRight]-1)/tileSide
		reached |= uint64(2)<<last - uint64(1)<<first
	}
	if w.jobs = w.jobs[:0]; c.left != nil {
		c.leaveAll(call)
	}
	for left, right := call.Left, call.Right; reached != 0; reached &= reached - 1 {
		call.Left = left + int32(bits.TrailingZeros64(reached))*tileSide
		call.Right = min(call.Left+tileSide, right)
		c.tile(w)
	}
}

func (c *coverer) tile(w *worker) {
	call := &w.call
	c.listDiscs(w)
	if len(call.Discs) == 0 && len(c.stored) == 0 {
		if c.left != nil {
			c.leaveAll(call)
		}
		return
	}
	// Portable code finds each point in the tile, even if it has no variables.
	words := max(c.Launches[0].Kernel.Vars, 1) * contract.TileWords
	call.Tile = slices.Grow(call.Tile[:0], words)[:words] // it is left clear
	bottom, top := c.linesReached(w.jobs)

	for _, launch := range c.launches {
		c.visit(w, launch)
	}
	w.jobs = w.jobs[:0]
	if len(c.stored) > 0 {
		c.endCells(w)
	}
	if c.taken != nil {
		c.creditHolders(w, call.Tile[bottom*tileSide:top*tileSide])
	}
	if c.left != nil {
		c.poolLeft(w, bottom, top)
	}
	for variable := range slices.Chunk(call.Tile, contract.TileWords) {
		clear(variable[bottom*tileSide : top*tileSide])
	}
}

// visit runs a kernel for the tile's discs, a batch at a time.
func (c *coverer) visit(w *worker, launch *prepared) {
	const batch = contract.BatchRows
	call, code := w.bind(launch), launch.Code[c.isa]
	call.Order = c.index.order
	atLeast(&call.Tallies, batch*launch.Tallies*contract.TallyWords)
	for first := 0; first < len(call.Discs); first += batch {
		if first > 0 && len(c.stored) > 0 {
			call.Stage = contract.Settling
			code(call)
		}
		end := min(first+batch, len(call.Discs))
		call.Stage, call.Jobs = contract.Visiting, w.jobs[first*contract.DiscJobWords:end*contract.DiscJobWords]
		if code(call); launch.Tallies > 0 {
			c.creditTallies(call.Discs[first:end], call.Tallies)
		}
	}
}

// linesReached returns the lines of a tile, in whole patches, outside which its discs change nothing.
func (c *coverer) linesReached(jobs []int32) (bottom, top int) {
	const worthLooking = 8
	if len(jobs) > worthLooking*contract.DiscJobWords {
		return 0, tileSide
	}
	bottom = tileSide
	for job := range slices.Chunk(jobs, contract.DiscJobWords) {
		bottom, top = min(bottom, int(job[contract.DiscJobBottom])), max(top, int(job[contract.DiscJobTop]))
	}
	return min(bottom, top), pieces(top, c.patchHeight) * c.patchHeight
}

// listDiscs makes a job for each image of a disc that may cover a point of the tile.
func (c *coverer) listDiscs(w *worker) {
	call := &w.call
	tile := box{int64(call.Left), int64(call.Right - 1), int64(call.Bottom), int64(call.Top - 1)}
	w.runs = w.runs[:0]
	for i := range c.index.classes {
		if class := &c.index.classes[i]; !class.empty {
			// A disc's centre is up to half a spacing from its point, along both axes.
			w.runs = c.index.search(w.runs, class, tile, int64(class.largest*contract.SpanMargin+1.75))
		}
	}
	w.jobs, call.Discs = w.jobs[:0], call.Discs[:0]
	for _, r := range w.runs {
		c.listRun(w, r)
	}
}

// listRun appends the jobs of some discs. Its floats are in spacings from the tile's corner, plus one, so that truncation rounds them up.
func (c *coverer) listRun(w *worker, r contract.Run) {
	const rounding = 0x1p-8
	call, jobs, discs := &w.call, w.jobs, w.call.Discs
	width, height, lines, halfPatch := call.Right-call.Left, call.Top-call.Bottom, -int32(c.patchHeight), float32(c.patchHeight+1)/2
	columns, rows, xs, ys := c.column[:r.End], c.row[:r.End], c.x[:r.End], c.y[:r.End]
	halfWidths, halfHeights, east, north := c.halfWidth[:r.End], c.halfHeight[:r.End], r.ShiftX-call.Left+1, r.ShiftY-call.Bottom+1
	for row := int(r.First); row < len(columns); row++ {
		x, y := float32(columns[row]+east)+xs[row], float32(rows[row]+north)+ys[row]
		wide, high := halfWidths[row]*contract.SpanMargin+rounding, halfHeights[row]*contract.SpanMargin+rounding
		left, right, bottom, top := max(int32(x-wide), 0), min(int32(x+wide), width), max(int32(y-high), 0), min(int32(y+high), height)
		if min(right-left, top-bottom) <= 0 {
			continue
		}
		var start, end, slope float32
		if c.slope != nil {
			slope = c.slope[row]
			middle, half := x+slope*(halfPatch-y), c.halfChord[row]+fmath.Abs(slope)*(halfPatch-1)+rounding
			start, end = middle-half, middle+half
		}
		for bottom &= lines; bottom < top; {
			cut := top
			if len(c.results) > 0 && (right-left)*(top-bottom) > contract.TalliedPoints {
				cut = min(bottom+talliedLines, top)
			}
			jobs = append(jobs, int32(row), left, right, bottom, cut, r.ShiftX, r.ShiftY, int32(len(discs)), bitsOf(start), bitsOf(end), bitsOf(slope))
			discs, bottom = append(discs, uint32(row)), cut
		}
	}
	w.jobs, call.Discs = jobs, discs
}

func bitsOf(x float32) int32 { return int32(math.Float32bits(x)) }
