package files

import (
	"fmt"
	"math"
	"slices"
)

// points is where a pair of columns puts some stems.
type points struct{ x, y []float64 }

func (p *points) add(x, y float64) { p.x, p.y = append(p.x, x), append(p.y, y) }

// spots counts the different positions, and the stems that share theirs.
func (p points) spots() (spots, sharing int) {
	counts := map[[2]float64]int{}
	for i := range p.x {
		counts[[2]float64{p.x[i], p.y[i]}]++
	}
	for _, count := range counts {
		if count > 1 {
			sharing += count
		}
	}
	return len(counts), sharing
}

// steps returns the distance from each point to one far down the list.
func (p points) steps() (steps []float64) {
	for i := range p.x {
		j := (i + len(p.x)/2) % len(p.x)
		steps = append(steps, math.Hypot(p.x[i]-p.x[j], p.y[i]-p.y[j]))
	}
	return steps
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// isMovedCopy reports whether some points are others, shifted, turned or in another unit.
func (p points) isMovedCopy(other points) bool {
	own, others := p.steps(), other.steps()
	scale, misfits := median(own)/median(others), 0
	for i := range own {
		if !(math.Abs(float64(others[i]*scale)-own[i]) <= 0.15+float64(0.005*own[i])) {
			misfits++
		}
	}
	return 10*misfits <= len(own)
}

// isOneQuantity reports whether x and y rise together, as the size_x and size_y of two joined tables do.
func (p points) isOneQuantity() bool {
	const enoughToTell = 10
	var s scatter
	for i := range p.x {
		s.add(p.x[i], p.y[i])
	}
	return s.count >= enoughToTell && s.xy > 0.9*math.Sqrt(s.xx*s.yy) && math.Abs(s.x-s.y) < math.Sqrt(s.xx/s.count)
}

// checkRivalPositions asks which pair is the position, where the cells make another as likely as the one taken.
func (r *reading) checkRivalPositions() error {
	if r.options.names(RoleX, RoleY, RoleBearing, RoleDistance) || r.Has(RoleBearing) || r.onPoints() {
		return nil
	}
	h, taken := r.header, pair{r.columns[RoleX], r.columns[RoleY]}
	sharedFault := func(rival pair, flags string) error {
		return fmt.Errorf("%q and %q are the same for most stems, while %q and %q vary, so two pairs could be the position: pass %s, or %s",
			h.names[taken.x], h.names[taken.y], h.names[rival.x], h.names[rival.y], flags, h.flagsFor(taken))
	}
	var doubt error
	for _, rival := range h.pairs() {
		if rival.x == taken.x || rival.y == taken.y {
			continue
		}
		own, other := r.pointsOf(rival)
		if _, _, degrees := degreeSigns(other.x, other.y); degrees || len(own.x) < 2 || other.isOneQuantity() {
			continue
		}
		local := h.headings[rival.x].isOneOf("lx qx dx") || h.headings[rival.x].mentions("local quad")
		switch {
		case own.sharedUnlike(other) && !local:
			return sharedFault(rival, h.flagsFor(rival))
		case own.sharedUnlike(other):
			doubt = sharedFault(rival, h.flagsFor(rival))
		case local || other.sharedUnlike(own) || median(other.steps()) <= median(own.steps())/2 || own.isMovedCopy(other):
		default:
			doubt = fmt.Errorf("%q and %q put the stems in other places than %q and %q do, so two pairs could be the position: pass %s, or %s",
				h.names[rival.x], h.names[rival.y], h.names[taken.x], h.names[taken.y], h.flagsFor(rival), h.flagsFor(taken))
		}
	}
	if polar, ok := h.polar(r.options.Columns); ok {
		if own, other := r.pointsOf(polar); own.sharedUnlike(other) {
			return sharedFault(polar, h.flagsFor(taken)+" "+h.polarFlagsFor(polar)+" to measure from those points")
		}
	}
	return doubt
}

// sharedUnlike reports whether most stems share their spot here, while other points set them apart.
func (p points) sharedUnlike(other points) bool {
	spots, sharing := p.spots()
	others, _ := other.spots()
	return 2*sharing > len(p.x) && 4*others >= 5*spots
}

// pointsOf returns where the position taken, and where another pair, put the sampled stems that have both.
func (r *reading) pointsOf(rival pair) (own, other points) {
	numbers := numberReader{stated: r.decimal, missing: r.numbers.missing}
	for _, row := range r.sample.byGround() {
		x, errX := numbers.read(row.cells[rival.x], 0)
		y, errY := numbers.read(row.cells[rival.y], 0)
		if errX == nil && errY == nil && !math.IsNaN(x+y) {
			own.add(r.X[row.stem], r.Y[row.stem])
			other.add(x, y)
		}
	}
	return own, other
}
