package stand

import (
	"fmt"
	"math"
	"slices"
)

// Fewer stems than these are taken for trees in the open, not for a sample of a forest.
const fewestWithEdges, fewestWithoutEdges = 4, 12

// MappedGround returns the ground on which all stems were mapped, and beyond which the forest is taken to go on, with a note
// that says so. It is the plot's edges, unless those are nil or many stems stand beyond them: then it is drawn around the stems.
// It is nil for a few trees or a single row, which stand on open ground.
func MappedGround(stems *Stems, edges Outline) (ground Outline, note string) {
	s := survey(stems, Plot{})
	if edges != nil {
		inside := len(keep(s.standing, func(i int32) bool { return edges.Holds(s.X[i], s.Y[i], 0) }))
		outside := len(s.standing) - inside
		if outside >= fewestWithoutEdges && 10*outside > inside {
			if ground, _ := s.groundOfStems(); ground != nil && ground.Area() > edges.Area() {
				return ground, "many stems stand outside the plot, so the forest is taken to go on beyond the outermost, as copies of them all"
			}
		}
		if inside < fewestWithEdges {
			return nil, fmt.Sprintf("the plot holds %s, too few to stand for a forest, so the ground beyond it is taken as open", stemCount(inside))
		}
		return edges, "the forest is taken to go on beyond the plot's edge, as copies of its stems"
	}
	ground, limit := s.groundOfStems()
	if ground == nil {
		return nil, "the stems are too few or in a row, so the ground beyond them is taken as open"
	}
	return ground, "the forest is taken to go on beyond " + limit + ", as copies of them"
}

// groundOfStems returns nil unless the stems cover some ground.
func (s *site) groundOfStems() (ground Outline, name string) {
	if len(s.standing) < fewestWithoutEdges || s.stems.area() == 0 {
		return nil, ""
	}
	spots := s.thinnedSpots()
	ring, e := convexHull(spots), s.estimateOutline()
	// Stems in a row take up less width than they are apart.
	if length := max(s.stems.width(), s.stems.height()); signedArea(ring)/length <= length/float64(len(spots)) {
		return nil, ""
	}
	if e != nil && e.outline != nil {
		ring = e.outline.rings[0]
	}
	area := areaWithMargin(ring, len(spots))
	// Too few stems for an estimate may still be far from filling their bounds.
	if e == nil && area > 0.75*s.stems.area() {
		return rectangle(s.paddedBounds()), "the stems' bounds"
	}
	outline, err := newPolygon([][]point{widen(ring, min(area-signedArea(ring), signedArea(ring)))})
	if err != nil {
		return nil, ""
	}
	return outline, "an outline around the stems"
}

// paddedBounds gives the outermost stems their share of ground: nearly none if they stand at random, and half a spacing in a plantation.
func (s *site) paddedBounds() box {
	b := s.stems
	spacing := math.Sqrt(b.area() / float64(len(s.standing)))
	for range 2 {
		b = box{
			s.stems.left - s.padding(s.X, s.stems.left, b.height(), spacing), s.stems.bottom - s.padding(s.Y, s.stems.bottom, b.width(), spacing),
			s.stems.right + s.padding(s.X, s.stems.right, b.height(), spacing), s.stems.top + s.padding(s.Y, s.stems.top, b.width(), spacing),
		}
		spacing = math.Sqrt(b.area() / float64(len(s.standing)))
	}
	return b
}

// padding moves an edge out until the row of stems nearest to it lies half a spacing inside, on average.
func (s *site) padding(coordinates []float64, edge, length, spacing float64) float64 {
	var depths []float64
	for _, i := range s.standing {
		if depth := math.Abs(coordinates[i] - edge); depth < 4*spacing {
			depths = append(depths, depth)
		}
	}
	slices.Sort(depths)
	row, sum := depths[:max(1, min(int(length/spacing), len(depths)))], 0.0
	for _, depth := range row {
		sum += depth
	}
	return max(0, float64(spacing/2)-sum/float64(len(row)))
}

// widen moves the corners of an anticlockwise ring outward, to add about so much area.
func widen(ring []point, area float64) (wider []point) {
	var length float64
	for _, side := range sidesOf(ring, 0) {
		length += side.length()
	}
	for i, corner := range ring {
		chord := side{from: ring[modulo(i-1, len(ring))], to: ring[(i+1)%len(ring)]}
		scale := area / length / chord.length()
		wider = append(wider, point{corner[0] + float64(scale*(chord.to[1]-chord.from[1])), corner[1] - float64(scale*(chord.to[0]-chord.from[0]))})
	}
	return wider
}
