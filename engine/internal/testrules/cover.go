package testrules

import "github.com/weald-sim/weald/kernels"

// Dome shapes a bid, which is a plant's size less Slope for each metre east or north.
type Dome struct{ Slope, Exponent float32 }

func (dome Dome) bid(p Plant, d kernels.Offset) float32 { return p.Size - dome.Slope*(d.X+2*d.Y) }

// Claim gives each point to the highest bid. Plants of kind 0 make none.
//
//weald:cover
//weald:reach p.Reach
//weald:centre p.Lean
//weald:taken p.Count
func Claim(p Plant, d kernels.Offset, dome Dome) (bid float32, ok bool) {
	return dome.bid(p, d), p.Kind != 0
}

// Share divides each point among the positive bids.
//
//weald:cover
//weald:reach p.Reach
//weald:sharing dome.Exponent
//weald:taken p.Sum
//weald:covered p.Kinds
func Share(p Plant, d kernels.Offset, dome *Dome) (bid float32) { return dome.bid(p, d) }

// Tower bids the height of the ground under its row.
//
//weald:cover
//weald:reach p.Reach
//weald:taken p.Count
func Tower(p Plant, ground kernels.Field) (bid float32) { return ground.Smooth(p.Pos) }

// Intercept stops a photon by chance.
//
//weald:cover
//weald:reach p.Reach
//weald:taken p.Count
func Intercept(p Plant, rng *kernels.Rand, opacity float32) (height float32, stops bool) {
	return p.Size, rng.Float() < opacity
}

// Trail gives each point to the largest plant whose disc passes over it, as that moves by its lean to either side. Plants of kind 0 take none.
//
//weald:cover
//weald:reach p.Reach / 2
//weald:sweep p.Lean
//weald:taken p.Count
func Trail(p Plant) (bid float32, ok bool) { return p.Size, p.Kind != 0 }
