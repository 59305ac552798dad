// Package chores has the CPU back end's own inner loops, which no rule changes.
package chores

import (
	"unsafe"

	"github.com/weald-sim/weald/kernels/contract"
)

//go:generate go run ../assemble

// routines are one instruction set's assembly. They are nil for portable Go.
var routines [contract.ISAs]assembly

type assembly struct{ compress, gather, extremes, zeros func(*contract.Chore) }

// LaneNumbers is the vector that counts from 0.
var LaneNumbers = [contract.MostLanes]uint32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}

// Picks has contract.Call.Picks for each instruction set. AVX2 picks words and NEON bytes, and the others need no table.
var Picks = [contract.ISAs][]uint32{
	contract.AVX2: picks(contract.AVX2, func(lane uint32) uint32 { return lane }),
	contract.NEON: picks(contract.NEON, func(lane uint32) uint32 { return lane*0x04040404 + 0x03020100 }),
}

func picks(isa contract.ISA, pick func(lane uint32) uint32) []uint32 {
	lanes := isa.Lanes()
	table := Aligned(2 * lanes << lanes)
	for set := range 1 << lanes {
		packs, spreads, place := table[set*lanes:], table[(1<<lanes+set)*lanes:], 0
		for lane := range lanes {
			packs[lane], spreads[lane] = pick(0), pick(uint32(place))
			if set>>lane&1 != 0 {
				packs[place], place = pick(uint32(lane)), place+1
			}
		}
	}
	return table
}

// Aligned returns zeros that start on a cache line.
func Aligned(words int) []uint32 {
	const line = 64
	all := make([]uint32, words+line/4)
	return all[-uintptr(unsafe.Pointer(&all[0]))%line/4:][:words]
}

// Doer runs chores on one goroutine.
type Doer struct {
	assembly
	chore contract.Chore
}

// NewDoer returns one for an instruction set.
func NewDoer(isa contract.ISA) Doer {
	return Doer{assembly: routines[isa], chore: contract.Chore{Lanes: &LaneNumbers[0], Picks: unsafe.SliceData(Picks[isa])}}
}

func (d *Doer) run(routine func(*contract.Chore), to, first, second []uint32, count int) {
	d.chore.To, d.chore.From[0], d.chore.From[1], d.chore.Count = &to[0], &first[0], &second[0], uint32(count)
	routine(&d.chore)
}

// Compress fills to with the words whose marks are zero, of which there are as many as it holds.
func (d *Doer) Compress(to, from, marks []uint32) {
	// Assembly writes whole vectors, which must not reach what lies after.
	for d.compress != nil && len(to) >= contract.Padding {
		count := len(to) &^ (contract.Padding - 1)
		d.run(d.compress, to, from, marks, count)
		to, from, marks = to[d.chore.Result:], from[count:], marks[count:]
	}
	for i := 0; len(to) > 0; i++ {
		if to[0] = from[i]; marks[i] == 0 {
			to = to[1:]
		}
	}
}

// Gather fills to with the words at the first of some rows. Those after them are only fetched early, so they may be anything.
func (d *Doer) Gather(to, from, rows []uint32) {
	if count := min(len(to), len(rows)-contract.GatherAhead) &^ (contract.Padding - 1); d.gather != nil && count > 0 {
		d.run(d.gather, to, from, rows, count)
		to, rows = to[count:], rows[count:]
	}
	for i, row := range rows[:len(to)] {
		to[i] = from[row]
	}
}

// Extremes returns, as int32s, the lowest and highest word of each of three columns in some rows.
// Those are whole vectors, or part of one with contract.Padding after it.
func (d *Doer) Extremes(columns *[3][]uint32, from, to int) *[6]uint32 {
	c := &d.chore
	if d.extremes != nil && to-from > 1 {
		c.From[0], c.From[1], c.From[2], c.Count = &columns[0][from], &columns[1][from], &columns[2][from], uint32(to-from)
		d.extremes(c)
		return &c.Words
	}
	for i, column := range columns {
		lowest, highest := int32(column[from]), int32(column[from])
		for _, word := range column[from+1 : to] {
			lowest, highest = min(lowest, int32(word)), max(highest, int32(word))
		}
		c.Words[2*i], c.Words[2*i+1] = uint32(lowest), uint32(highest)
	}
	return &c.Words
}

// Bounds returns the lowest and the highest of one or more words, as int32s.
func (d *Doer) Bounds(words []uint32) (low, high int32) {
	low, high = int32(words[0]), int32(words[0])
	if count := len(words) &^ (contract.Padding - 1); d.extremes != nil && count > 0 {
		extremes := d.Extremes(&[3][]uint32{words, words, words}, 0, count)
		low, high, words = int32(extremes[0]), int32(extremes[1]), words[count:]
	}
	for _, word := range words {
		low, high = min(low, int32(word)), max(high, int32(word))
	}
	return low, high
}

// Zeros counts those among some words. It writes how many each whole vector has, which must have room.
func (d *Doer) Zeros(byVector, words []uint32) (total int) {
	if count := len(words) &^ (contract.Padding - 1); d.zeros != nil && count > 0 {
		d.run(d.zeros, byVector, words, words, count)
		total, words = int(d.chore.Result), words[count:]
	}
	for _, word := range words {
		if word == 0 {
			total++
		}
	}
	return total
}
