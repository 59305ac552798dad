package bench

import (
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
)

//go:generate go tool wealdgen

// The cases' rules are written as any user's would be. Like the peers, they skip pairs on one spot.

type stem struct {
	kernels.Row
	// Size is a diameter or a crown's radius.
	Size, Result float32
}

type sphere struct {
	kernels.Row
	Height, Radius float32
	Hits           int32
}

//weald:near
//weald:reach radius
func hegyi(self *stem, other stem, d kernels.Offset, radius float32) {
	if d.Squared() > 0 {
		self.Result += other.Size * (1 / self.Size) / d.Length()
	}
}

//weald:near
//weald:reach self.Size + other.Size
func overlap(self *stem, other stem, d kernels.Offset) {
	if d.Squared() > 0 {
		self.Result += max(self.Size+other.Size-d.Length(), 0)
	}
}

//weald:cover
//weald:reach self.Radius
//weald:taken self.Hits
func sunlight(self sphere, d kernels.Offset) (entry float32) {
	return self.Height + fmath.Sqrt(max(self.Radius*self.Radius-d.Squared(), 0))
}
