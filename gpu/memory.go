package gpu

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/weald-sim/weald/gpu/internal/own"
	"github.com/weald-sim/weald/gpu/internal/vk"
	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/contract/dispatch"
)

// memory is a buffer that is replaced when it has to grow.
type memory struct{ buffer *vk.Buffer }

func (m *memory) words() int {
	if m.buffer == nil {
		return 0
	}
	return m.buffer.Words
}

func (m *memory) address() dispatch.Address {
	if m.buffer == nil {
		return 0
	}
	return dispatch.Address(m.buffer.Address)
}

type allocator struct {
	live map[*vk.Buffer]bool
	// retired buffers are freed when the commands that use them have run.
	retired          []*vk.Buffer
	allocated, limit int64
}

// Memory implements contract.Backend.
func (a *allocator) Memory() (used, limit int64) { return a.allocated, a.limit }

func (b *Backend) discard(m *memory) {
	if m.buffer != nil {
		b.retired, m.buffer = append(b.retired, m.buffer), nil
	}
}

func (b *Backend) freeRetired() {
	for _, buffer := range b.retired {
		b.allocated -= 4 * int64(buffer.Words)
		delete(b.live, buffer)
		b.device.Free(buffer)
	}
	b.retired = nil
}

func (b *Backend) replace(m *memory, words int, use vk.Use) {
	if b.err != nil {
		return
	}
	buffer, err := b.device.NewBuffer(words, use)
	if errors.Is(err, vk.ErrOutOfMemory) {
		err = fmt.Errorf("%w: %s refused %s more, with %s in use (%w)", contract.ErrNoRoom, b.device.Name, contract.Bytes(4*words), contract.Bytes(b.allocated), err)
	}
	if b.err = err; err == nil {
		b.discard(m)
		m.buffer, b.live[buffer] = buffer, true
		b.allocated += 4 * int64(words)
	}
}

// enlarge makes room, with some to spare, in memory whose contents are not needed.
func (b *Backend) enlarge(m *memory, words int, use vk.Use) dispatch.Address {
	if m.words() <= words {
		b.replace(m, max(words+1, min(words+words/8+1024, b.largestWords())), use)
	}
	return m.address()
}

func (b *Backend) largestWords() int { return int(b.device.LargestBuffer / 4) }

// scratch returns memory on the device whose contents are undefined.
func (b *Backend) scratch(m *memory, words int) dispatch.Address {
	return b.enlarge(m, words, vk.OnDevice)
}

// grow makes room for more than the given words, and keeps the contents.
func (b *Backend) grow(m *memory, words int) dispatch.Address {
	if old := m.buffer; m.words() <= words {
		if b.replace(m, words+contract.Padding, vk.OnDevice); old != nil && b.err == nil {
			b.commands = append(b.commands, vk.Command{From: old, To: m.buffer, Words: old.Words})
		}
	}
	return m.address()
}

type rowsState struct {
	capacity, buffers int
	// packed counts the words of scratch that a search of the table takes for each row.
	packed int
	// spares take the place of columns that are rearranged.
	spares []*memory
	// lastFirstNew is where the rows of the last Expand begin.
	lastFirstNew uint32

	// control is the address of the count in the batch that last used the table.
	control dispatch.Address
	// most and mostNew bound the count, and the rows of the last Expand, at this point of the plan.
	most, mostNew int
}

func (r *rowsState) count() dispatch.Word    { return dispatch.Word(r.control) }
func (r *rowsState) firstNew() dispatch.Word { return dispatch.Word(r.control.Plus(1)) }

// rows returns a table's state, and gives it a place in the batch's control block.
func (b *Backend) rows(rows *contract.Rows) *rowsState {
	state := contract.StateIn[rowsState](&rows.State)
	if !slices.Contains(b.used, rows) {
		word := dispatch.FirstTable + 2*len(b.used)
		if word+2 > controlWords {
			b.fail(fmt.Errorf("a step on a GPU can use at most %d tables, fields, arrays and totals", len(b.used)))
		}
		state.control, state.most, state.mostNew = b.controlWord(word), rows.Count, rows.Count
		b.used = append(b.used, rows)
	}
	return state
}

// memoryOf returns a buffer's memory, with room for all that its table has room for.
func (b *Backend) memoryOf(buffer *contract.Buffer) *memory {
	m, rows := contract.StateIn[memory](&buffer.State), contract.StateIn[rowsState](&buffer.Rows.State)
	if m.buffer == nil {
		rows.buffers++
	}
	b.grow(m, rows.capacity)
	return m
}

func (b *Backend) addressOf(buffer *contract.Buffer) dispatch.Address {
	if buffer == nil {
		return 0
	}
	return b.memoryOf(buffer).address()
}

func (b *Backend) reserve(rows *contract.Rows, count int) {
	const scratchWords = 8
	if state := contract.StateIn[rowsState](&rows.State); count > state.capacity && b.err == nil {
		words := state.buffers + len(state.spares) + state.packed + scratchWords
		var capacity int
		if capacity, b.err = contract.Enlarge(state.capacity, count, 4*words, b.limit-b.allocated); b.err == nil {
			state.capacity = max(count, min(capacity, b.largestWords()-contract.Padding)) // room to spare is no reason to be refused
		}
	}
}

// newBuffer returns one that belongs to no table.
func (b *Backend) newBuffer(words int) *contract.Buffer {
	buffer := &contract.Buffer{Rows: &contract.Rows{}}
	b.Resize(buffer.Rows, words)
	return buffer
}

// Resize implements contract.Backend.
func (b *Backend) Resize(rows *contract.Rows, count int) {
	clear(b.copies)
	if b.reserve(rows, count); b.err == nil {
		rows.Count = count
	}
}

// transferWords bounds what is staged at once.
const transferWords = 1 << 22

// inPieces yields as many words at a time as may be staged, with the place of the first.
func inPieces(words []uint32) iter.Seq2[int, []uint32] {
	return func(yield func(int, []uint32) bool) {
		for first := 0; first < len(words); first += transferWords {
			if !yield(first, words[first:min(first+transferWords, len(words))]) {
				return
			}
		}
	}
}

// stage queues a transfer of some words, and runs the queue once enough are waiting.
func (b *Backend) stage(words int, transfer func(*operation)) {
	b.queue(transfer)
	if b.staged += words; b.staged >= transferWords {
		b.flush()
	}
}

// Write implements contract.Backend.
func (b *Backend) Write(to *contract.Buffer, at int, words []uint32) {
	for first, piece := range inPieces(words) {
		piece := slices.Clone(piece)
		b.stage(len(piece), func(*operation) {
			target := b.memoryOf(to).buffer
			b.commands = append(b.commands, b.upload(target, at+first, piece))
		})
	}
}

// Fetch implements contract.Backend.
func (b *Backend) Fetch(from *contract.Buffer, at int, to []uint32) {
	b.queue(func(op *operation) { b.fetch(op, b.memoryOf(from), at, to, nil) })
}

// Read implements contract.Backend.
func (b *Backend) Read(from *contract.Buffer) ([]uint32, error) {
	if _, known := b.copies[from]; !known {
		b.copies[from], _ = b.read(contract.StateIn[memory](&from.State), from.Rows.Count)
	}
	return b.copies[from], b.failure()
}

func (b *Backend) read(from *memory, count int) ([]uint32, error) {
	words := make([]uint32, count)
	for at, piece := range inPieces(words[:min(count, from.words())]) {
		if b.err != nil {
			break
		}
		b.attempt([]*operation{{account: b.account, plan: func(op *operation) { b.fetch(op, from, at, piece, nil) }}})
	}
	return words, b.failure()
}

// Clear implements contract.Backend.
func (b *Backend) Clear(buffer *contract.Buffer) {
	b.queue(func(*operation) { b.clear(b.spanOf(buffer)) })
}

// spanOf returns the words that a column's rows may have come to. It is empty for no column.
func (b *Backend) spanOf(column *contract.Buffer) own.Span {
	if column == nil {
		return own.Span{}
	}
	return own.Span{Target: b.output(column), Count: b.rows(column.Rows).most}
}

// clear plans one dispatch that zeroes all the spans.
func (b *Backend) clear(spans ...own.Span) {
	const wordsEach = 4
	if spans = slices.DeleteFunc(spans, func(s own.Span) bool { return s.Count == 0 }); len(spans) > 0 {
		longest := slices.MaxFunc(spans, func(a, b own.Span) int { return a.Count - b.Count })
		b.dispatchLayers(pieces(longest.Count, wordsEach), len(spans), wordsEach*wordCost, own.Clear{Spans: spans})
	}
}
