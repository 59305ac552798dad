package woodland

import (
	"fmt"
	"hash/fnv"

	"github.com/weald-sim/weald/kernels"
)

// keyFor returns the key of the random numbers or IDs that serve one purpose. The engine's own keys go by how often
// a rule has run in a step, and its IDs by how many rows came before, so with those one process could shift another's draws.
func (c Config) keyFor(purpose ...any) kernels.ID {
	name := fnv.New64a()
	fmt.Fprintln(name, purpose...)
	return kernels.Hash(kernels.NewID(c.Seed), kernels.NewID(name.Sum64()))
}
