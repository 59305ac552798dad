package cpu

import (
	"math"
	"unsafe"

	"github.com/KimMachineGun/automemlimit/memlimit"
	system "github.com/pbnjay/memory"
	"github.com/weald-sim/weald/kernels/contract"
)

// MemoryLimit returns the bytes of memory that the machine, or the process's control group or ulimit, allows.
func MemoryLimit() int64 {
	limit := system.TotalMemory()
	if group, err := memlimit.FromCgroup(); err == nil {
		limit = min(limit, group)
	}
	if limit == 0 { // the system does not say
		return math.MaxInt64
	}
	return int64(min(limit, ulimit()))
}

type memory struct {
	used, limit int64
	allocations int
	// frees has what frees each slice that is outside Go's heap, by its address.
	frees map[unsafe.Pointer]func()
	// inHeap leaves all memory to the collector.
	inHeap bool
}

// Memory implements contract.Backend.
func (m *memory) Memory() (used, limit int64) { return m.used, m.limit }

func (m *memory) free(first unsafe.Pointer) {
	if free := m.frees[first]; free != nil {
		delete(m.frees, first)
		free()
	}
}

func (m *memory) pages(bytes int) (pages []byte, free func()) {
	if m.inHeap {
		return nil, nil
	}
	return mapPages(bytes)
}

// grow makes a slice long enough for count elements and the padding, and keeps
// what it holds. If it has to move, other copies of the slice become invalid.
func grow[T uint32 | int32 | int64](m *memory, slice *[]T, count int) []T {
	if count += contract.Padding; len(*slice) < count {
		// Columns that all began on a page would fight over the same cache sets.
		stagger := 0
		if count > 1<<14 {
			stagger = m.allocations * 5 % 64 * 16
		}
		size := int(unsafe.Sizeof((*slice)[0]))
		var larger []T
		if pages, free := m.pages((stagger + count) * size); pages != nil {
			larger = unsafe.Slice((*T)(unsafe.Pointer(&pages[stagger*size])), count)
			m.frees[unsafe.Pointer(&larger[0])] = free
		} else {
			larger = make([]T, stagger+count)[stagger:]
		}
		m.used += int64((count - copy(larger, *slice)) * size)
		m.free(unsafe.Pointer(unsafe.SliceData(*slice)))
		m.allocations++
		*slice = larger
	}
	return *slice
}

// reserve is grow for words of which one sharer in several is ever touched. The system gives memory only to the
// pages that are, so the slice starts again from zeros where a copy would touch them all.
func (m *memory) reserve(words *[]uint32, count, sharers int) []uint32 {
	if len(*words) < count+contract.Padding {
		m.letGo(words, sharers)
		size := 4 * int64(len(grow(m, words, count)))
		m.used -= size - size/int64(sharers)
	}
	return *words
}

// letGo undoes reserve.
func (m *memory) letGo(words *[]uint32, sharers int) {
	m.used -= 4 * int64(len(*words)) / int64(sharers)
	m.free(unsafe.Pointer(unsafe.SliceData(*words)))
	*words = nil
}

// codes returns room for the faults of some rows. They are zero, and so take no memory, until one fails.
func (b *Backend) codes(rows *contract.Rows) []uint32 {
	const rarely = 1 << 10
	return b.reserve(&b.faults, max(stateOf(rows).capacity, rows.Count), rarely)
}

type rowsState struct {
	capacity int
	// firstNew is where the rows of the last Expand begin.
	firstNew int
	// buffers counts the buffers that have memory.
	buffers int
	// spare takes the place of a column that is rearranged.
	spare []uint32
}

func stateOf(rows *contract.Rows) *rowsState { return contract.StateIn[rowsState](&rows.State) }

// words returns a buffer's memory, with room for all that its table has room for.
func (b *Backend) words(buffer *contract.Buffer) []uint32 {
	if buffer == nil {
		return nil
	}
	rows, words := stateOf(buffer.Rows), contract.StateIn[[]uint32](&buffer.State)
	if *words == nil {
		rows.buffers++
	}
	if sharers := buffer.Rows.Sharers; sharers > 0 {
		return b.reserve(words, rows.capacity, sharers)
	}
	return grow(&b.memory, words, rows.capacity)
}

func (b *Backend) allWords(buffers []*contract.Buffer) [][]uint32 {
	all := make([][]uint32, len(buffers))
	for i, buffer := range buffers {
		all[i] = b.words(buffer)
	}
	return all
}

// Resize implements contract.Backend.
func (b *Backend) Resize(rows *contract.Rows, count int) {
	const scratchWords = 8
	if state := stateOf(rows); count > state.capacity {
		capacity, err := contract.Enlarge(state.capacity, count, 4*(state.buffers+scratchWords), rows.Room(b.limit-b.used))
		if err != nil {
			b.err = err
			return
		}
		state.capacity = capacity
	}
	rows.Count = count
}

// Write implements contract.Backend.
func (b *Backend) Write(to *contract.Buffer, at int, words []uint32) {
	b.do(func() { copy(b.words(to)[at:], words) })
}

// Read implements contract.Backend. It copies nothing.
func (b *Backend) Read(from *contract.Buffer) ([]uint32, error) {
	return b.words(from)[:from.Rows.Count], nil
}

// Fetch implements contract.Backend.
func (b *Backend) Fetch(from *contract.Buffer, at int, to []uint32) {
	b.do(func() { copy(to, b.words(from)[at:]) })
}

// Clear implements contract.Backend.
func (b *Backend) Clear(buffer *contract.Buffer) {
	b.do(func() {
		if words := contract.StateIn[[]uint32](&buffer.State); buffer.Rows.Sharers > 0 {
			b.letGo(words, buffer.Rows.Sharers)
		} else {
			erase(b, b.words(buffer)[:buffer.Rows.Count])
		}
	})
}

func erase[T any](b *Backend, values []T) {
	b.split(len(values), 8*copyRows, func(_ *worker, from, to int) { clear(values[from:to]) })
}

// as reinterprets words.
func as[T int32 | float32](words []uint32) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(words))), len(words))
}
