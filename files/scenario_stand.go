package files

import "github.com/weald-sim/weald/models/woodland"

// MappedStand is the living stems of a stem map, as a woodland's first plants.
type MappedStand struct {
	Path  string
	Stems []woodland.Stem
	// Labels holds the map's own name for each stem, if it has any.
	Labels []string
}
