package model

import (
	"testing"

	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/models/modeltest"
)

func TestEveryMachineAndEveryResumedRunAgree(t *testing.T) { modeltest.Check(t, Model, 6) }

// A rule is plain Go, so a test can call it.
func TestATreeWithoutNeighboursGrowsFully(t *testing.T) {
	tree, rng := Tree{Diameter: 10}, kernels.NewRand(kernels.ID{}, kernels.ID{})
	if alive := grow(&tree, 0.5, 1, &rng); !alive || tree.Diameter != 10.5 {
		t.Errorf("alive: %v, %+v", alive, tree)
	}
}
