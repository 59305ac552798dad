package cpu

import (
	"math"
	"slices"

	"github.com/weald-sim/weald/kernels/contract"
)

// index finds the rows of a sorted table. Its blocks are those of a
// contract.Layout, and each is divided along x into segments.
type index struct {
	area    contract.Area
	layout  contract.Layout
	classes []class
	// classOf is indexed by the sign and exponent of a reach.
	classOf [512]uint8
	// thinning is how many bits to drop from a count of rows to get one of segments.
	thinning uint
	// blockStarts and segmentStarts are prefix sums of rows. The last block holds the rows that are left out.
	blockStarts, segmentStarts []uint32
	blocks                     int
	// order lists the row that each sorted row was before.
	order []uint32
}

// pointBits is the number of bits after the point in the scale from positions to blocks.
const pointBits = 44

type class struct {
	contract.Class
	scaleX, scaleY uint64
	stripHeight    float64
	// largest is the greatest reach of its rows.
	largest float32
	empty   bool
	// takesPart says that some of its rows are not contract.LeftOut.
	takesPart bool
}

func (ix *index) lay(area contract.Area, census *contract.Census, leftOut uint32, layout contract.Layout) {
	ix.area, ix.classes, ix.blocks, ix.thinning = area, ix.classes[:0], layout.Blocks+1, 31
	if ix.layout = layout; layout.Subdivided {
		ix.thinning = 1
	}
	for _, c := range layout.Classes {
		scaleY := uint64(c.Strips) << pointBits / uint64(area.Size.Y+1)
		ix.classes = append(ix.classes, class{
			Class: c, scaleX: uint64(c.BlocksPerStrip) << pointBits / uint64(area.Size.X+1), scaleY: scaleY,
			stripHeight: math.Ldexp(1/float64(scaleY), pointBits), empty: true,
		})
	}
	negative := layout.ClassOf[0]
	if area.Discs {
		negative = uint8(len(ix.classes))
	}
	for octave, entry := range census {
		ix.classOf[octave], ix.classOf[256+octave] = layout.ClassOf[octave], negative
		if c := &ix.classes[layout.ClassOf[octave]]; entry.Rows > 0 {
			c.largest, c.empty = max(c.largest, entry.Largest), false
			c.takesPart = c.takesPart || octave > 0 || entry.Rows > leftOut
		}
	}
	ix.classes = append(ix.classes, class{Class: contract.Class{FirstBlock: layout.Blocks, Strips: 1, BlocksPerStrip: 1}, empty: true})
}

// Blocks implements contract.Backend.
func (b *Backend) Blocks(of *contract.Index) (contract.Layout, []uint32, error) {
	ix := contract.StateIn[index](&of.State)
	return ix.layout, slices.Clone(ix.blockStarts[:ix.blocks]), nil
}

func (c *class) strip(y uint32) int { return int(uint64(y) * c.scaleY >> pointBits) }

// along returns the block of a strip that x falls in, and how far across it, in 32 bits.
func (c *class) along(x uint32) (block int, across uint32) {
	scaled := uint64(x) * c.scaleX
	return int(scaled >> pointBits), uint32(scaled >> (pointBits - 32))
}

func (c *class) block(x, y uint32) uint32 {
	block, _ := c.along(x)
	return uint32(c.FirstBlock + c.strip(y)*c.BlocksPerStrip + block)
}

func (ix *index) classAt(block int) *class {
	c := 0
	for c+1 < len(ix.classes) && ix.classes[c+1].FirstBlock <= block {
		c++
	}
	return &ix.classes[c]
}

// segments returns the number of a block's first segment, and how many it has.
func (ix *index) segments(block int) (first, count uint32) {
	starts, thinning := (*[2]uint32)(ix.blockStarts[block:]), ix.thinning&31
	first = starts[0] >> thinning
	return first + uint32(block), starts[1]>>thinning - first + 1
}

func segmentAt(across, count uint32) uint32 { return uint32(uint64(across) * uint64(count) >> 32) }

// run returns the rows of the segments that hold a stretch of a strip.
func (ix *index) run(c *class, strip int, left, right int64) (first, end uint32) {
	block := c.FirstBlock + strip*c.BlocksPerStrip
	leftBlock, leftAcross := c.along(uint32(left))
	rightBlock, rightAcross := c.along(uint32(right))
	leftFirst, leftCount := ix.segments(block + leftBlock)
	rightFirst, rightCount := ix.segments(block + rightBlock)
	return ix.segmentStarts[leftFirst+segmentAt(leftAcross, leftCount)], ix.segmentStarts[rightFirst+segmentAt(rightAcross, rightCount)+1]
}

// box is a rectangle that includes its edges.
type box struct{ left, right, bottom, top int64 }

func (b box) shifted(x, y int64) box { return box{b.left + x, b.right + x, b.bottom + y, b.top + y} }

// search appends the runs that hold all of a class's rows within a distance of a box, in all images.
func (ix *index) search(runs []contract.Run, c *class, around box, distance int64) []contract.Run {
	width, height := int64(ix.area.Size.X), int64(ix.area.Size.Y)
	if around.left >= distance && around.right+distance < width && around.bottom >= distance && around.top+distance < height || !ix.area.Torus {
		return ix.searchImage(runs, c, around, distance, 0, 0)
	}
	for shiftY := floorTo(around.bottom-distance, height); shiftY <= around.top+distance; shiftY += height {
		for shiftX := floorTo(around.left-distance, width); shiftX <= around.right+distance; shiftX += width {
			runs = ix.searchImage(runs, c, around.shifted(-shiftX, -shiftY), distance, int32(shiftX), int32(shiftY))
		}
	}
	return runs
}

func floorTo(value, multiple int64) int64 { return value - (value%multiple+multiple)%multiple }

func (ix *index) searchImage(runs []contract.Run, c *class, around box, distance int64, shiftX, shiftY int32) []contract.Run {
	width, height := int64(ix.area.Size.X), int64(ix.area.Size.Y)
	if around.top+distance < 0 || around.bottom-distance > height {
		return runs
	}
	lowest, highest := c.strip(uint32(max(around.bottom-distance, 0))), c.strip(uint32(min(around.top+distance, height)))
	for strip := lowest; strip <= highest; strip++ {
		// A strip that is further above or below needs less of its width.
		sideways := distance
		if highest-lowest > 2 {
			bottom := float64(strip) * c.stripHeight
			if gap := max(bottom-float64(around.top), float64(around.bottom)-bottom-c.stripHeight) - 1; gap > 0 {
				sideways = int64(math.Sqrt(max(0, float64(distance)*float64(distance)-gap*gap))) + 1
			}
		}
		left, right := max(around.left-sideways, 0), min(around.right+sideways, width)
		if left > right {
			continue
		}
		if first, end := ix.run(c, strip, left, right); first < end {
			runs = append(runs, contract.Run{First: first, End: end, ShiftX: shiftX, ShiftY: shiftY})
		}
	}
	return runs
}
