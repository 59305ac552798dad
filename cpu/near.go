package cpu

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/scalar"
)

// searcher turns neighbouring rows into jobs for a Near kernel. The rows of a job sit in the lanes of a vector.
type searcher struct {
	*contract.Search
	launch      *prepared
	self, other *index
	own, others contract.Places
	// bounded are the searching rows' x, y and reach, or x again if they have none.
	bounded [3][]uint32
	isa     contract.ISA
	lanes   int
	// counts says that the pairs are counted for a profile.
	counts bool
}

const rowsPerTask = 512

func (b *Backend) places(x, y, reach *contract.Buffer) contract.Places {
	return contract.Places{X: as[int32](b.words(x)), Y: as[int32](b.words(y)), Reach: as[float32](b.words(reach))}
}

// Near implements contract.Backend.
func (b *Backend) Near(search contract.Search) {
	b.do(func() {
		s := &searcher{
			Search: &search, launch: b.prepare(search.Launch, 0), isa: b.isa, lanes: b.isa.Lanes(), counts: b.account != nil,
			self: contract.StateIn[index](&search.Self.State), other: contract.StateIn[index](&search.Other.State),
			own: b.places(search.X, search.Y, search.Own), others: b.places(search.OtherX, search.OtherY, search.Others),
			bounded: [3][]uint32{b.words(search.X), b.words(search.Y), b.words(cmp.Or(search.Own, search.X))},
		}
		b.hastily(search.Kernel, func() { b.split(search.Rows.Count, rowsPerTask, s.task) })
		for _, w := range b.workers {
			if b.account != nil {
				b.account.Tested += int64(w.call.Tested)
				b.account.Found += int64(w.call.Found)
			}
			w.call.Tested, w.call.Found = 0, 0
		}
		if b.failed() {
			b.err = search.Blame(b.faults[:search.Rows.Count])
			b.pardon()
		}
	})
}

// task searches for some rows.
func (s *searcher) task(w *worker, from, to int) {
	const candidatesPerCall = 8192
	call, code := w.bind(s.launch), w.contest(s.Kernel, s.isa, s.Rows.Count)
	call.Own, call.Others, call.Reach, call.Scale = s.own, s.others, s.Shared, s.other.area.Scale*contract.SpanMargin
	call.Counting = scalar.Mask(s.counts)
	if to-from == rowsPerTask && s.Own != nil {
		if _, _, allLeftOut := s.bounds(w, from, to); allLeftOut {
			s.passOver(w, from, to)
			return
		}
	}
	for stripEnd := from; from < to; {
		if from == stripEnd {
			stripEnd = s.self.stripEnd(from)
		}
		end := min(from+s.lanes, stripEnd, to)
		s.plan(w, from, end)
		if from = end; from == to || w.listed > candidatesPerCall {
			call.Jobs = w.jobs
			code.run(call, w.listed+len(w.jobs))
			w.jobs, w.listed = w.jobs[:0], 0
		}
	}
}

// passOver gives whole vectors of rows the results of having no neighbours.
func (s *searcher) passOver(w *worker, from, to int) {
	jobs := w.jobs
	for ; from < to; from += s.lanes {
		job := [contract.BlockJobWords]int32{contract.BlockBase: int32(from), contract.BlockFirst: int32(from), contract.BlockEnd: int32(from + s.lanes)}
		jobs = append(jobs, job[:]...)
	}
	w.call.Jobs, w.jobs = jobs, jobs[:0]
	s.launch.Code[s.isa](&w.call)
}

// stripEnd returns the end of the rows that share a strip with the given one.
func (ix *index) stripEnd(row int) int {
	block := sort.Search(ix.blocks, func(block int) bool { return int(ix.blockStarts[block+1]) > row })
	c := ix.classAt(block)
	return int(ix.blockStarts[block+c.BlocksPerStrip-(block-c.FirstBlock)%c.BlocksPerStrip])
}

func (s *searcher) bounds(w *worker, from, to int) (around box, own float32, allLeftOut bool) {
	extremes := w.Extremes(&s.bounded, from, to)
	if s.Own != nil { // positive floats order as their bits do
		own, allLeftOut = math.Float32frombits(uint32(max(int32(extremes[5]), 0))), extremes[4] == contract.LeftOut && extremes[5] == contract.LeftOut
	}
	return box{int64(extremes[0]), int64(extremes[1]), int64(extremes[2]), int64(extremes[3])}, own, allLeftOut
}

// plan appends the jobs for at most a vector of rows.
func (s *searcher) plan(w *worker, from, to int) {
	around, own, allLeftOut := s.bounds(w, from, to)
	area, furthest := &s.other.area, int64(0)
	shortest := int64(min(area.Size.X, area.Size.Y))
	w.runs = w.runs[:0]
	for i := range s.other.classes {
		c := &s.other.classes[i]
		if c.empty || allLeftOut || s.Others != nil && !c.takesPart {
			continue
		}
		distance := s.distance(own, c)
		furthest = max(furthest, distance)
		if area.Torus && 2*distance >= shortest {
			s.planNearestImages(w, from, to)
			return
		}
		w.runs = s.other.search(w.runs, c, around, distance)
	}

	// Rows that are far apart share few candidates, so all between them would be tested in vain.
	const manyCandidates = 256
	if around.right-around.left > 8*furthest && area.Segments == 0 && countRows(w.runs) > manyCandidates {
		s.plan(w, from, (from+to)/2)
		s.plan(w, (from+to)/2, to)
		return
	}
	s.addJob(w, from, to, around, own)
}

// distance returns how many steps away the rows of a class may be in reach.
func (s *searcher) distance(own float32, c *class) int64 {
	reach := s.Shared + own
	if s.Others != nil {
		reach += c.largest
	}
	return int64(min(reach*s.other.area.Scale*contract.SpanMargin, 1<<31)) + 1
}

// planNearestImages serves a reach of half the torus or more, within which a
// row may appear twice. Each row is given the others at their nearest image alone.
func (s *searcher) planNearestImages(w *worker, from, to int) {
	size := s.other.area.Size
	for row := from; row < to; row++ {
		at, own, _ := s.bounds(w, row, row+1)
		w.runs = w.runs[:0]
		for _, shiftY := range [...]int32{0, nearerLap(s.own.Y[row], size.Y)} {
			for _, shiftX := range [...]int32{0, nearerLap(s.own.X[row], size.X)} {
				s.searchNearest(w, row, at, own, shiftX, shiftY)
			}
		}
		s.addJob(w, row, row+1, at, own)
	}
}

// nearerLap returns the shift of the image beyond a position's nearer edge.
func nearerLap(at, size int32) int32 {
	if at < size>>1 {
		return -size
	}
	return size
}

// searchNearest appends the runs of those candidates of a row for which one image is the nearest.
func (s *searcher) searchNearest(w *worker, row int, at box, own float32, shiftX, shiftY int32) {
	image, size, kept := at.shifted(-int64(shiftX), -int64(shiftY)), s.other.area.Size, len(w.runs)
	for i := range s.other.classes {
		if c := &s.other.classes[i]; !c.empty {
			w.runs = s.other.searchImage(w.runs, c, image, s.distance(own, c), shiftX, shiftY)
		}
	}
	found := len(w.runs)
	for _, r := range w.runs[kept:found] {
		for other := r.First; other < r.End; other++ {
			if nearestShift(s.others.X[other]-s.own.X[row], size.X) != shiftX || nearestShift(s.others.Y[other]-s.own.Y[row], size.Y) != shiftY {
				continue
			}
			if last := len(w.runs) - 1; last >= found && w.runs[last].End == other {
				w.runs[last].End++
			} else {
				w.runs = append(w.runs, contract.Run{First: other, End: other + 1, ShiftX: shiftX, ShiftY: shiftY})
			}
		}
	}
	w.runs = slices.Delete(w.runs, kept, found)
}

// nearestShift agrees with kernels.Space.Between.
func nearestShift(difference, size int32) int32 {
	switch {
	case difference < -(size >> 1):
		return size
	case difference >= size-size>>1:
		return -size
	}
	return 0
}

// addJob appends the job of some rows, with the worker's runs cut into batches.
func (s *searcher) addJob(w *worker, from, to int, around box, own float32) {
	// A kernel may write back the lanes that are not its own, so they must not be another task's.
	base := min(from, (from/rowsPerTask+1)*rowsPerTask-s.lanes)
	x, y := (around.left+around.right)>>1, (around.bottom+around.top)>>1
	steps := func(length float32) int32 { return bitsOf(min(length, 1<<33) + 1) }
	header := len(w.jobs)
	jobs := append(w.jobs, int32(base), int32(from), int32(to), int32(x), int32(y),
		steps(float32(around.right-x)*contract.SpanMargin), steps(float32(around.top-y)*contract.SpanMargin), steps((s.Shared+own)*w.call.Scale), 0)

	batch, room := 0, 0
	for _, r := range w.runs {
		for first := int(r.First); first < int(r.End); {
			if room == 0 {
				jobs[header+contract.BlockBatches]++
				batch, room, jobs = len(jobs), contract.BatchRows, append(jobs, 0)
			}
			rows := min(int(r.End)-first, room)
			jobs = append(jobs, int32(first), int32(first+rows), r.ShiftX, r.ShiftY)
			jobs[batch]++
			first, room, w.listed = first+rows, (room-rows)&-s.lanes, w.listed+rows
		}
	}
	w.jobs = jobs
}

func countRows(runs []contract.Run) (rows int) {
	for _, r := range runs {
		rows += int(r.End - r.First)
	}
	return rows
}
