package engine

import (
	"errors"
	"fmt"
	"math/bits"

	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/kernels"
)

// ErrNoSuchRow is wrapped by the error for an ID that no row of a table has, or that several have.
var ErrNoSuchRow = errors.New("there is no such row")

// elsewhere is the place of a row that another rank holds.
const elsewhere = -1

// find returns where among this rank's rows the one with each ID is stored.
func (c *Columns[T]) find(ids []kernels.ID) ([]int, error) {
	wanted := newIDSet(ids)
	found := make([]struct{ after, count uint32 }, len(wanted)) // after is the place plus 1
	for i := range c.Len() {
		if slot := wanted.slot(c.ID(i)); wanted[slot] != (kernels.ID{}) {
			found[slot].after = uint32(i + 1)
			found[slot].count++
		}
	}
	places, counts := make([]int, len(ids)), make([]uint32, len(ids))
	for i, id := range ids {
		slot := wanted.slot(id)
		places[i], counts[i] = int(found[slot].after)+elsewhere, found[slot].count
	}
	w := c.table.world
	combine(w, counts, ranks.Sum)
	for i := 0; i < len(ids) && w.err == nil; i++ {
		switch {
		case counts[i] == 0:
			return nil, fmt.Errorf("%s with id %d: %w", c.table.name, ids[i].Uint64(), ErrNoSuchRow)
		case counts[i] > 1:
			return nil, fmt.Errorf("%s with id %d: %w, since %d have that id", c.table.name, ids[i].Uint64(), ErrNoSuchRow, counts[i])
		}
	}
	return places, w.err
}

// idSet is a hash table with open addressing, which is several times as fast as a map for IDs that it lacks.
type idSet []kernels.ID

func emptyIDSet(room int) idSet { return make(idSet, 2<<bits.Len(uint(room)|1024)) }

func newIDSet(ids []kernels.ID) idSet {
	set := emptyIDSet(len(ids))
	for _, id := range ids {
		set.add(id)
	}
	return set
}

func (s idSet) add(id kernels.ID) { s[s.slot(id)] = id }

// slot returns where an ID is, or else an empty slot.
func (s idSet) slot(id kernels.ID) int {
	slot := int(mix(id.Uint64()) & uint64(len(s)-1))
	for s[slot] != id && s[slot] != (kernels.ID{}) {
		slot = (slot + 1) & (len(s) - 1)
	}
	return slot
}

func (s idSet) has(id kernels.ID) bool { return s[s.slot(id)] == id }

// keeperOf returns the rank that keeps track of an ID, wherever its row may be.
func keeperOf(id kernels.ID, size int) int { return int(mix(id.Uint64()) >> 32 * uint64(size) >> 32) }

func (w *World) byKeeper(ids []kernels.ID) [][]kernels.ID {
	if !w.isSpread() {
		return [][]kernels.ID{ids}
	}
	lists := forEachRank[kernels.ID](w)
	for _, id := range ids {
		keeper := keeperOf(id, len(lists))
		lists[keeper] = append(lists[keeper], id)
	}
	return lists
}
