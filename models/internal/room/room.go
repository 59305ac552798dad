// Package room refuses a model that would not fit in memory, before it is filled.
package room

import (
	"fmt"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/kernels/contract"
)

// Check returns [engine.ErrNoRoom] if some things, named in the plural, need more bytes than the world may take on all its ranks.
func Check(world *engine.World, needed float64, things string) error {
	team, holder := world.Ranks(), world.Choice().Device+" has"
	_, limit := world.Memory()
	if team.Size() > 1 { // bands follow the rows, and not the memory
		limit = int64(team.Size()) * ranks.Merged(team, limit, func(a, b int64) int64 { return min(a, b) })
		holder = fmt.Sprintf("the %d ranks have", team.Size())
	}
	if needed > float64(limit) {
		return fmt.Errorf("%w: %s need about %s, but %s %s", engine.ErrNoRoom, things, contract.Bytes(min(needed, 1<<62)), holder, contract.Bytes(limit))
	}
	return nil
}
