package stand

import (
	"cmp"
	"iter"
	"math"
	"slices"
)

// estimate is an outline through the outermost stems of a map that plainly does not fill its bounds.
type estimate struct {
	// outline is nil if the stems enclose no ground.
	outline *polygon
	// area allows for the ground beyond the outermost stems. It is 0 if they are too few, or in separate groups.
	area float64
}

const (
	// fewestToEstimate is the number of stems below which an area would be a guess.
	fewestToEstimate = 50
	// Stems fill their bounds if they take up this part.
	filled = 0.9

	giveEdges = "give the plot's edges with --outline FILE, --circle x,y,r or --extent x0,y0,x1,y1"
)

// estimateOutline returns nil if the plot's edges are known, or the stems might have come from a rectangle as large as their bounds.
func (s *site) estimateOutline() *estimate {
	if s.hasExtent() || s.Torus || s.stems.area() == 0 {
		return nil
	}
	points := s.thinnedSpots()
	hull := convexHull(points)
	count, hullArea := float64(len(points)), signedArea(hull)
	// Chance leaves so large a corner empty in about one stand of 10,000.
	corner := emptiestCorner(points, s.stems)
	bareCorner := corner > 1-filled && -(count-4)*math.Log1p(-min(corner, 0.8)) > 14
	switch {
	case len(points) < fewestToEstimate && !bareCorner:
		return nil
	case hullArea < 1e-6*s.stems.area():
		return &estimate{}
	}

	// Stems in clumps leave wider gaps, and tell as little of the plot's shape as fewer independent ones would.
	var e estimate
	var ring []point
	var gap float64
	independent := count
	for range 3 {
		gap = max(min(4, count/8)*math.Sqrt(hullArea/independent), max(s.stems.width(), s.stems.height())/12)
		ring = dig(hull, points, gap)
		if e.outline, _ = newPolygon([][]point{ring}); e.outline == nil {
			return &estimate{}
		}
		fewer := count / (float64(1.5*clumping(e.outline, points, gap/2)) - 0.5) // a square holds only part of a clump
		if fewer > independent/1.8 {
			break
		}
		independent = fewer
	}
	area := areaWithMargin(ring, len(points))
	bridged := slices.ContainsFunc(sidesOf(ring, 0), func(side side) bool { return side.length() > 2*gap })
	// Chance cuts the ground of about four stems off a rectangle's corners, and that of 13 once in 1,000 stands.
	cutCorners, bays := independent*cutOffCorners(points, s.stems) > 13, hullArea-area > 1.2*gap*gap
	switch {
	case len(points) < fewestToEstimate || bridged && (bareCorner || area < s.stems.area()/2):
	case area < filled*s.stems.area() && (independent*corner > 14 || cutCorners || bays):
		e.area = area
	default:
		return nil
	}
	return &e
}

// areaWithMargin lets each stem on a ring around some stems stand for some ground beyond it.
func areaWithMargin(ring []point, stems int) float64 {
	return signedArea(ring) * float64(stems) / max(1, float64(stems)-float64(0.8*float64(len(ring))))
}

// thinnedSpots returns the different positions of the standing stems. Of very many, it returns one in each cell of a fine grid.
func (s *site) thinnedSpots() (points []point) {
	const cells = 128
	taken := make([]bool, cells*cells)
	perX, perY := (cells-0.5)/s.stems.width(), (cells-0.5)/s.stems.height()
	for _, i := range s.standing {
		cell := int((s.X[i]-s.stems.left)*perX)*cells + int((s.Y[i]-s.stems.bottom)*perY)
		if !taken[cell] || len(points) < cells*cells/4 {
			taken[cell], points = true, append(points, point{s.X[i], s.Y[i]})
		}
	}
	slices.SortFunc(points, func(a, b point) int { return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1])) })
	return slices.Compact(points)
}

// convexHull takes points from west to east, and runs anticlockwise. It keeps the points that lie along its sides.
func convexHull(points []point) (hull []point) {
	for _, order := range []func([]point) iter.Seq2[int, point]{slices.All[[]point], slices.Backward[[]point]} {
		start := len(hull)
		for _, p := range order(points) {
			for len(hull) >= start+2 && turn(hull[len(hull)-2], hull[len(hull)-1], p) < 0 {
				hull = hull[:len(hull)-1]
			}
			hull = append(hull, p)
		}
		hull = hull[:len(hull)-1]
	}
	return hull
}

// emptiestCorner returns the part of a box that the largest empty rectangle in one of its corners takes up. The points run from west to east.
func emptiestCorner(points []point, b box) (part float64) {
	for corner := range 4 {
		x, y, free := b.left, b.bottom, b.height()
		if corner&1 != 0 {
			x = b.right
		}
		if corner&2 != 0 {
			y = b.top
		}
		for i := range points {
			p := points[i]
			if corner&1 != 0 {
				p = points[len(points)-1-i]
			}
			part, free = max(part, math.Abs(p[0]-x)*free/b.area()), min(free, math.Abs(p[1]-y))
		}
	}
	return min(part, 1)
}

// cutOffCorners returns the part of a box that is in the empty triangles across its corners.
func cutOffCorners(points []point, b box) (part float64) {
	for _, corner := range []point{{b.left, b.bottom}, {b.right, b.bottom}, {b.left, b.top}, {b.right, b.top}} {
		depth := 1.0
		for _, p := range points {
			depth = min(depth, math.Abs(p[0]-corner[0])/b.width()+math.Abs(p[1]-corner[1])/b.height())
		}
		part += depth * depth / 2
	}
	return part
}

// dig bends each side that is longer than a gap inward to a further point, the longest first, for as long as the ring stays in one piece.
// The point is the one from which the side looks widest, so the triangle that is given up holds no other.
func dig(hull, points []point, gap float64) []point {
	ring, onRing, fixed := slices.Clone(hull), map[point]bool{}, map[point]bool{}
	for _, p := range ring {
		onRing[p] = true
	}
	for {
		at, longest := -1, gap
		for i, p := range ring {
			if length := (side{from: p, to: ring[(i+1)%len(ring)]}).length(); length > longest && !fixed[p] {
				at, longest = i, length
			}
		}
		if at < 0 {
			return ring
		}
		from, to := ring[at], ring[(at+1)%len(ring)]
		best, least := from, math.Inf(1)
		for _, p := range points {
			if height := turn(from, to, p); height > 0 {
				if cotangent := (float64((from[0]-p[0])*(to[0]-p[0])) + float64((from[1]-p[1])*(to[1]-p[1]))) / height; cotangent < least {
					best, least = p, cotangent
				}
			}
		}
		if onRing[best] {
			fixed[from] = true
		} else {
			onRing[best], ring = true, slices.Insert(ring, at+1, best)
		}
	}
}

// clumping returns the variance over the mean of the counts in the squares within an outline: 1 for random stems, and for clumps about the number in each.
func clumping(outline *polygon, points []point, width float64) float64 {
	const mostAcross, enoughToTell = 1000, 8
	b := outline.box
	width = max(min(width, b.width()/3, b.height()/3), b.width()/mostAcross, b.height()/mostAcross)
	columns, rows := int(b.width()/width)+1, int(b.height()/width)+1
	counts := make([]float64, columns*rows)
	for _, p := range points {
		counts[int((p[1]-b.bottom)/width)*columns+int((p[0]-b.left)/width)]++
	}
	var inner, sum, squares float64
	for cell, count := range counts {
		if outline.Holds(b.left+(float64(cell%columns)+0.5)*width, b.bottom+(float64(cell/columns)+0.5)*width, width/4) {
			inner, sum, squares = inner+1, sum+count, squares+count*count
		}
	}
	if min(inner, sum) < enoughToTell {
		return 1
	}
	return max(1, squares/sum-sum/inner)
}
