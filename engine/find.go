package engine

import (
	"errors"
	"fmt"
	"math/bits"

	"github.com/weald-sim/weald/kernels"
)

// ErrNoSuchRow is wrapped by the error for an ID that no row of a table has.
var ErrNoSuchRow = errors.New("there is no such row")

// find returns where the row with each ID is stored.
func (c *Columns[T]) find(ids []kernels.ID) ([]int, error) {
	wanted := newIDSet(ids)
	after := make([]uint32, len(wanted)) // each slot's place, plus 1
	for i := range c.Len() {
		if slot := wanted.slot(c.ID(i)); wanted[slot] != (kernels.ID{}) {
			after[slot] = uint32(i + 1)
		}
	}
	places := make([]int, len(ids))
	for i, id := range ids {
		if places[i] = int(after[wanted.slot(id)]) - 1; places[i] < 0 {
			return nil, fmt.Errorf("%s with id %d: %w", c.table.name, id.Uint64(), ErrNoSuchRow)
		}
	}
	return places, nil
}

// idSet is a hash table with open addressing, which is several times as fast as a map for IDs that it lacks.
type idSet []kernels.ID

func newIDSet(ids []kernels.ID) idSet {
	set := make(idSet, 2<<bits.Len(uint(len(ids))|1024))
	for _, id := range ids {
		set[set.slot(id)] = id
	}
	return set
}

// slot returns where an ID is, or else an empty slot.
func (s idSet) slot(id kernels.ID) int {
	slot := int(mix(id.Uint64()) & uint64(len(s)-1))
	for s[slot] != id && s[slot] != (kernels.ID{}) {
		slot = (slot + 1) & (len(s) - 1)
	}
	return slot
}

func (s idSet) has(id kernels.ID) bool { return s[s.slot(id)] == id }
