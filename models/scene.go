package models

import (
	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/kernels"
)

// Scene is a copy of what can be seen at one step. It stays valid while the model goes on.
type Scene struct {
	// Plants and Animals are in no particular order, which differs between back ends.
	Plants  []Plant
	Animals []Animal
	// Headings, unless it is empty, has one for each of Plants. One that is not zero has a length of 1, and makes that an animal.
	Headings []kernels.Offset
	// Columns has a value for each of Plants, or NaN, under each of [About].Columns.
	Columns [][]float32
	// Body, if not nil, appends the wood and leaves of Plants[i]. Several goroutines may call it at once.
	// Without it, a plant is a crown on a stem, or if it has no height, a disc on the ground.
	Body func(i int, parts []Part) []Part
	// Slant is how far east and north this step's photons drift while they fall one unit.
	Slant kernels.Offset
	// Ranks, if not nil, says that the scene has only this rank's plants and animals, and that the others of the team have the rest.
	Ranks *ranks.Team
}

// Over is like [Listing.Over].
func (s Scene) Over(team *ranks.Team) Scene {
	if s.Ranks == nil && !team.Leads() {
		s = Scene{Columns: make([][]float32, len(s.Columns)), Body: s.Body, Slant: s.Slant}
	}
	s.Ranks = team
	return s
}

// Plant is a plant as pictures see it. Lengths are in the world's unit.
type Plant struct {
	ID kernels.ID
	// X and Y are measured from the world's lower left corner.
	X, Y float32
	// Species indexes [About].Species. Age is in steps.
	Species, Age int32
	// Height is that of its top. Radius is how far its crown reaches from its stem, and Stem is the stem's diameter.
	Height, Radius, Stem float32
	Mass                 float32
	// Light is the fraction that it gets of what it would get alone.
	Light float32
}

// Animal is an animal as pictures see it.
type Animal struct {
	ID   kernels.ID
	X, Y float32
	// Heading has a length of 1.
	Heading kernels.Offset
}

// Part is a piece of a plant: a cylinder of wood, or a leaf, which is a sphere at To.
// Points are east, north and up from the plant's foot.
type Part struct {
	From, To [3]float32
	Radius   float32
	Leaf     bool
}

// Sunlit is a flat [Model] whose photons the viewer can draw.
type Sunlit interface {
	PhotonRow() PhotonRow
}

// PhotonRow is where the coming step's photons would land, from the world's left edge, if nothing caught them.
type PhotonRow struct {
	First, Spacing float64
	Count          int
}
