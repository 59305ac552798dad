package cpu

import "github.com/weald-sim/weald/kernels/contract"

// window returns scratch that stands in for one of a kernel's buffers.
func (w *worker) window(number, words int) []uint32 {
	for len(w.windows) <= number {
		w.windows = append(w.windows, nil)
	}
	return atLeast(&w.windows[number], words+contract.Padding)
}

// ownBuffers lets the worker put windows in the place of its call's buffers.
func (w *worker) ownBuffers() [][]uint32 {
	w.buffers = append(w.buffers[:0], w.call.Buffers...)
	w.call.Buffers = w.buffers
	return w.buffers
}

// shifter lays out what the cells of a Map read at one shift, so that the kernel only has to load it.
type shifter struct {
	contract.Shift
	field []uint32
	// edges are the columns from which the shift leads out of the field.
	edges []edge
}

type edge struct{ column, standIn int }

func newShifters(shifts []contract.Shift, buffers [][]uint32) []shifter {
	shifters := make([]shifter, len(shifts))
	for i, shift := range shifts {
		s := shifter{Shift: shift, field: buffers[shift.Slot]}
		west := min(max(-s.East, 0), s.Columns)
		for _, columns := range [...][2]int{{0, west}, {max(int(s.Field.Columns)-s.East, west), s.Columns}} {
			for column := columns[0]; column < columns[1]; column++ {
				s.edges = append(s.edges, edge{column, int(s.Field.Number(int32(column+s.East), 0))})
			}
		}
		shifters[i] = s
	}
	return shifters
}

// mapShifted runs a kernel whose cells read those beside them.
func (w *worker) mapShifted(code func(*contract.Call), shifters []shifter) {
	call, buffers := &w.call, w.ownBuffers()
	for len(call.Patches) < len(buffers) {
		call.Patches = append(call.Patches, nil)
	}
	from, to := int(call.From), int(call.To)
	for i := range shifters {
		s := &shifters[i]
		var patch []uint32
		if s.East != 0 {
			patch = atLeast(&call.Patches[s.Slot], kernelRows+contract.Padding)
		}
		start, isRun := s.run(from, to)
		if !isRun {
			buffers[s.Slot] = s.copyLines(w.window(i, kernelRows), from, to)
			continue
		}
		buffers[s.Slot] = s.field[start:]
		for _, e := range s.edges {
			for cell := from + (e.column-from%s.Columns+s.Columns)%s.Columns; cell < to; cell += s.Columns {
				patch[cell-from] = s.field[start+cell-from] ^ s.field[cell+s.North*s.Columns+e.standIn-e.column]
				w.patched = append(w.patched, &patch[cell-from])
			}
		}
	}
	code(call)
	for _, word := range w.patched {
		*word = 0
	}
	w.patched = w.patched[:0]
}

// run returns where the words for a range of cells start, if, but for the edges, they follow each other in the field.
func (s *shifter) run(from, to int) (start int, isRun bool) {
	up, count := s.North*s.Columns, s.Columns*int(s.Field.Rows)
	return from + up + s.East, int(s.Field.Columns) == s.Columns && from+up+min(s.East, 0) >= 0 && to+up+max(s.East, 0) <= count
}

// copyLines serves the other ranges: those at the top and bottom, and all in a field of another width.
func (s *shifter) copyLines(window []uint32, from, to int) []uint32 {
	width := int(s.Field.Columns)
	for row := from / s.Columns; row*s.Columns < to; row++ {
		source, start := (row+s.North)*width, row*s.Columns-from
		if uint(row+s.North) >= uint(s.Field.Rows) {
			source = int(s.Field.Number(0, int32(row+s.North)))
		}
		if first, end := max(-start, -s.East, 0), min(to-from-start, width-s.East, s.Columns); first < end {
			copy(window[start+first:start+end], s.field[source+first+s.East:])
		}
		for _, e := range s.edges {
			if at := start + e.column; 0 <= at && at < to-from {
				window[at] = s.field[source+e.standIn]
			}
		}
	}
	return window
}
