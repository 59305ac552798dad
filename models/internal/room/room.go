// Package room refuses a model that would not fit in memory, before it is filled.
package room

import (
	"fmt"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels/contract"
)

// Check returns [engine.ErrNoRoom] if some things, named in the plural, need more bytes than the world may take.
func Check(world *engine.World, needed float64, things string) error {
	if _, limit := world.Memory(); needed > float64(limit) {
		return fmt.Errorf("%w: %s need about %s, but %s has %s",
			engine.ErrNoRoom, things, contract.Bytes(min(needed, 1<<62)), world.Choice().Device, contract.Bytes(limit))
	}
	return nil
}
