package cpu

import "github.com/weald-sim/weald/kernels/contract"

// storedSlots lists the buffers that a Cover of cells writes.
func storedSlots(k *contract.Kernel) (slots []int) {
	for slot, binding := range k.Buffers {
		if binding.From == contract.FromFresh || binding.From == contract.FromFault {
			slots = append(slots, slot)
		}
	}
	return slots
}

// endCells finishes the results of a tile's cells. They go by way of windows, since a
// vector that ran over the end of a line would write to the cells of another goroutine.
func (c *coverer) endCells(w *worker) {
	call, launch := w.bind(c.launches[0]), c.launches[0]
	buffers := w.ownBuffers()
	for i, slot := range c.stored {
		buffers[slot] = w.window(i, tileSide*tileSide)
	}
	call.Stage = contract.Ending
	launch.Code[c.isa](call)
	for _, slot := range c.stored {
		for line := range call.Top - call.Bottom {
			copy(launch.buffers[slot][(call.Bottom+line)*call.Columns+call.Left:][:call.Right-call.Left], buffers[slot][line*tileSide:])
		}
	}
}
