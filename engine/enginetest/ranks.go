package enginetest

import (
	"fmt"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/ranks"
)

// OnRanks runs a test once for each rank of a team, all at the same time, without MPI.
// The worlds that they make with the hardware are one world, which is spread over them.
func OnRanks(t *testing.T, size int, test func(t *testing.T, hardware engine.Hardware)) {
	t.Helper()
	err := ranks.InProcess(size, func(team *ranks.Team) error {
		t.Run(fmt.Sprintf("rank %d of %d", team.Rank(), size), func(t *testing.T) {
			test(t, engine.Hardware{Backend: engine.CPU, Threads: 1, Ranks: team})
		})
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}
