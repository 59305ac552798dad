package lsystem

import (
	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
)

// Leaf is a sphere that stops every photon. Its position is its plant's foot.
type Leaf struct {
	kernels.Row
	Plant kernels.ID
	// At is its centre, in its own radii, so it stays the same while the plant only scales.
	At      Point
	Radius  float32
	Photons int32
	// Count is how many of its plant's leaves the row stands for, since they lie on one spot.
	Count int32
	// Joint is how far down the plant its placing has come, or placed.
	Joint int32
}

const (
	jointsPerPass = 7
	placed        = -1
)

// descend places a leaf by going from its tip towards the foot. Each joint moves
// all that lies beyond it, so the leaf needs no turtle, only its own offset.
func (l *Leaf) descend(p Plant, k kind, joints []joint) {
	angle, at := rotationBy(p.Angle), l.At
	for range jointsPerPass {
		j := joints[l.Joint]
		if at.Z += j.Forward; j.Shrink {
			at = at.times(p.Ratio)
		}
		at.Z, at.X = j.Bend.rotation(angle).of(at.Z, at.X)
		at.X, at.Y = j.Roll.of(at.X, at.Y)
		l.Joint = j.Parent
	}
	if l.Joint == 0 {
		at.X, at.Y = rotationBy(p.Facing).of(at.X, at.Y)
		at, l.Joint = at.aboveGround().times(1/k.LeafRadius), placed
	}
	l.At = at
}

// sprout gives a bare plant the leaves and the wood of its generation.
//
//weald:spawn
func sprout(p *Plant, leaves *kernels.Brood[Leaf], kinds []kind, shapes []shape, tips []tip, joints []joint, lone []float32, l *laws) {
	k, count := kinds[p.Species], int32(0)
	s := shapes[k.shapeOf(*p)]
	if p.Bare {
		count, p.Bare, p.Kept = s.Tips, false, Bounds{unbroken, unbroken}
		p.Wood, p.Lone = k.Weight*s.woodAt(p.Ratio), k.loneLight(*p, lone)
		p.Mass = p.Wood * l.scale(p.Size)
	}
	for leaf, birth := range leaves.Add(count) {
		tip := tips[s.FirstTip+birth.Rank]
		leaf.Plant, leaf.Radius, leaf.Joint, leaf.Count = p.ID, k.LeafRadius*p.Size, tip.Joint, tip.Leaves
		leaf.descend(*p, k, joints)
	}
}

// unfold goes on placing leaves that lie many joints from the foot.
//
//weald:link
//weald:owner leaf.Plant
func unfold(leaf *Leaf, p *Plant, kinds []kind, joints []joint) {
	if leaf.Joint != placed {
		leaf.descend(*p, kinds[p.Species], joints)
	}
}

//weald:link
//weald:owner leaf.Plant
//weald:replace p.Crown
//weald:replace p.Leaves
func measureCrown(leaf *Leaf, p *Plant) {
	p.Crown.Spread = max(p.Crown.Spread, leaf.At.spread())
	p.Crown.Top = max(p.Crown.Top, leaf.At.Z)
	p.Leaves += leaf.Count
}

// follow scales a leaf with its plant. It falls when the plant dies or is due new ones.
//
//weald:link
//weald:owner leaf.Plant
func follow(leaf *Leaf, p *Plant, found bool, kinds []kind) (alive bool) {
	leaf.Radius = kinds[p.Species].LeafRadius * p.Size
	return found && !p.Bare
}

func (f *Forest) sproutLeaves() []engine.Pass {
	passes := []engine.Pass{sproutPass(f.Plants, f.Leaves, f.kinds, f.shapes, f.tips, f.joints, f.lone, &f.laws)}
	for done := jointsPerPass; done < f.depth; done += jointsPerPass {
		passes = append(passes, unfoldPass(f.Leaves, f.Plants, f.kinds, f.joints))
	}
	return append(passes, measureCrownPass(f.Leaves, f.Plants))
}
