package cpu

import (
	"math"
	"sync/atomic"
	"unsafe"

	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/fixed"
)

func (c *coverer) creditHolders(w *worker, holders []uint32) {
	words := w.counters(ways * (len(w.call.Discs) + 1))
	counts := unsafe.Slice((*[ways]int32)(unsafe.Pointer(&words[0])), len(words)/ways)
	for i := 0; i < len(holders)-3; i += ways {
		counts[holders[i]][0]++
		counts[holders[i+1]][1]++
		counts[holders[i+2]][2]++
		counts[holders[i+3]][3]++
	}
	taken, order := c.taken, c.index.order
	for i, row := range w.call.Discs {
		parts := &counts[i+1]
		if points := parts[0] + parts[1] + parts[2] + parts[3]; points > 0 {
			atomic.AddUint32(&taken[order[row]], uint32(points))
		}
	}
}

func (c *coverer) creditTallies(discs, tallies []uint32) {
	for _, row := range discs {
		for i := range c.results {
			result, tally := &c.results[i], int64(tallies[0])
			if result.isSum {
				tally = int64(int32(tallies[0])) + int64(int32(tallies[1]))<<fixed.LimbBits
			}
			result.add(c.index.order[row], tally)
			tallies = tallies[contract.TallyWords:]
		}
	}
}

// leaveAll is poolLeft for a tile that no disc reaches.
func (c *coverer) leaveAll(call *contract.Call) {
	columns := int(c.index.area.Size.X) / c.Pool
	for row := int(call.Bottom) / c.Pool; row < int(call.Top)/c.Pool; row++ {
		cells := c.left[row*columns:][int(call.Left)/c.Pool : int(call.Right)/c.Pool]
		for i := range cells {
			cells[i] = 1
		}
	}
}

// poolLeft writes the fraction of points without a holder for each of the tile's cells.
func (c *coverer) poolLeft(w *worker, bottom, top int) {
	call := &w.call
	patchWidth, patchHeight := c.isa.Patch(false)
	if c.Pool >= patchWidth && c.isa != contract.Portable {
		c.poolPatches(w)
		return
	}
	columns, width := int(c.index.area.Size.X)/c.Pool, int(call.Right-call.Left)/c.Pool
	perPoint, together := float32(math.Pow(float64(c.Pool), -2)), min(c.Pool, patchHeight)
	for y := 0; y < int(call.Top-call.Bottom); y += c.Pool {
		var held [tileSide]uint32
		for line := max(y, bottom); line < min(y+c.Pool, top); line += together {
			holders := call.Tile[line/patchHeight*patchHeight*tileSide+line%patchHeight:]
			countHeld(held[:width], holders, c.Pool, together, patchHeight)
		}
		cells := c.left[(int(call.Bottom)+y)/c.Pool*columns+int(call.Left)/c.Pool:][:width]
		for i := range cells {
			cells[i] = 1 - float32(float32(held[i])*perPoint)
		}
	}
}

// poolPatches is poolLeft for cells that are made of whole patches.
func (c *coverer) poolPatches(w *worker) {
	call, free := &w.call, atLeast(&w.unsorted, tileSide*tileSide)
	w.Zeros(free, call.Tile[:tileSide*tileSide])
	patchWidth, patchHeight := c.isa.Patch(false)
	across, up, perLine := c.Pool/patchWidth, c.Pool/patchHeight, tileSide/patchWidth
	columns, width, perPoint := int(c.index.area.Size.X)/c.Pool, int(call.Right-call.Left)/c.Pool, 1/float32(c.Pool*c.Pool)
	for row := range int(call.Top-call.Bottom) / c.Pool {
		line := free[row*up*perLine:][:perLine]
		for above := 1; above < up; above++ {
			for i, count := range free[(row*up+above)*perLine:][:perLine] {
				line[i] += count
			}
		}
		cells := c.left[(int(call.Bottom)/c.Pool+row)*columns+int(call.Left)/c.Pool:][:width]
		for i := range cells {
			var count uint32
			for _, part := range line[i*across:][:across] {
				count += part
			}
			cells[i] = float32(count) * perPoint
		}
	}
}

// countHeld adds up, for each cell of a line, the first few holders in each of its columns.
func countHeld(held, holders []uint32, columns, few, stride int) {
	if few == stride {
		columns, few, stride = 1, columns*few, columns*stride
	}
	for cell := range held {
		count := held[cell]
		for column := cell * columns; column < (cell+1)*columns; column++ {
			for _, holder := range holders[column*stride:][:few] {
				count += min(holder, 1)
			}
		}
		held[cell] = count
	}
}
