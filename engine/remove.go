package engine

import (
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/contract"
)

// Remove takes out the rows with the given IDs, all or none. The others keep theirs.
// Each call goes over the whole table, so remove many rows at once.
func (t *Table[T]) Remove(ids ...kernels.ID) error {
	c := t.Own().Columns()
	if c.err != nil || len(ids) == 0 {
		return c.err
	}
	places, err := c.find(ids)
	if err != nil {
		return err
	}
	marks := make([]uint32, c.Len())
	for _, place := range places {
		if place != elsewhere {
			marks[place] = 1
		}
	}
	dead := t.borrow()
	if len(marks) > 0 {
		t.world.backend.Write(dead, 0, marks)
	}
	t.remove(dead)
	t.spares = append(t.spares, dead)
	return t.world.finish()
}

func (t *table) remove(dead *contract.Buffer) {
	t.noteDeaths(dead)
	t.world.backend.Remove(dead, t.writtenColumns())
	t.sorted = nil
}
