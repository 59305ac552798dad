package engine_test

import (
	"errors"
	"flag"
	"testing"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/enginetest"
	. "github.com/weald-sim/weald/engine/internal/testrules"
)

var bands = flag.Bool("bands", false, "test a lattice that a GPU takes in bands, which is slow on a software driver")

// A GPU shares out four million points at a time.
func TestCoverSharesPointsAcrossBands(t *testing.T) {
	if !*bands {
		t.Skip("it needs -bands")
	}
	const width, height = 1024, 4160
	enginetest.Agree(t, torus(width, height), func(world *engine.World) (struct{}, error) {
		plants := engine.NewTable[Plant](world)
		lattice, err := world.NewLattice(engine.LatticeConfig{Spacing: 1})
		for y := 0.0; y < height; y += 13 {
			err = errors.Join(err, plants.Add(Plant{Row: world.At(y/5, y), Size: 3, Reach: 12, Kind: 1}))
		}
		return struct{}{}, errors.Join(err, world.Step(t.Context(), SharePass(plants, &Dome{}, lattice)))
	})
}
