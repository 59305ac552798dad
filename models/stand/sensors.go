package stand

import (
	"context"
	"fmt"
	"math"
	"slices"
)

// Sensor is a level point that faces the sky. It is in the stems' coordinates, and so many metres above the ground.
type Sensor struct{ X, Y, Height float64 }

// LightAt returns the result light for each sensor: the part that reaches it of the light above the canopy.
// That is NaN for a sensor with a NaN. Ground and Cell have no effect.
func LightAt(ctx context.Context, stems *Stems, sensors []Sensor, options Lighting) (Report, error) {
	c, err := newCanopy(stems, options)
	if err != nil {
		return Report{}, err
	}
	points, err := c.placeSensors(sensors)
	if err != nil {
		return Report{}, err
	}
	light := Result{Name: "light", Values: slices.Repeat([]float32{nan}, len(sensors))}
	report := Report{Results: []Result{light}, Notes: c.notes}
	if points == nil {
		return report, nil
	}
	t, err := c.newTracer(boundsOf(points), len(points))
	if err != nil {
		return report, err
	}
	defer t.world.Close()
	t.tolerance /= 2 // sensors are few, and are read one by one
	return report, t.trace(ctx, points, toPatches, func(sensor int32, part, _ float32) { light.Values[sensor] = part })
}

// placeSensors refuses sensors that cannot be in the stems' coordinates, and notes those whose light says little about the plot.
func (c *canopy) placeSensors(sensors []Sensor) (points []body, err error) {
	var near, outside, above int
	plot := c.bounds.with(c.edges)
	for i, s := range sensors {
		switch {
		case math.IsNaN(s.X) || math.IsNaN(s.Y) || math.IsNaN(s.Height):
			continue
		case !(s.Height >= 0 && s.Height <= largestHeight):
			return nil, fmt.Errorf("sensor %d is %g m high, but must be from 0 to %d m above the ground", i+1, s.Height, largestHeight)
		case !plot.grown(longestSide).contains(s.X, s.Y):
			return nil, fmt.Errorf("sensor %d is at (%.10g, %.10g), over %g km from the stems: is it in their coordinates?", i+1, s.X, s.Y, longestSide/1000)
		case plot.grown(farthestCopy).contains(s.X, s.Y):
			near++
		}
		if c.mapped != nil && !c.mapped.Holds(s.X, s.Y, 0) {
			outside++
		}
		if s.Height >= c.tallest {
			above++
		}
		points = append(points, patch(i, s.X, s.Y, s.Height, 0, 0))
	}
	if points != nil && (near == 0 || outside == len(points) && !slices.ContainsFunc(points, func(p body) bool { return plot.grown(c.tallest).contains(p.x, p.y) })) {
		return nil, fmt.Errorf("no sensor is near the plot, which lies between (%.10g, %.10g) and (%.10g, %.10g), while the first is at (%.10g, %.10g): are they in the stems' coordinates?",
			c.edges.left, c.edges.bottom, c.edges.right, c.edges.top, points[0].x, points[0].y)
	}
	if outside > 0 {
		c.note("%d of the %d sensors stand outside the plot, where the stems are not the real ones", outside, len(points))
	}
	if above > 0 {
		c.note("%d of the %d sensors are above the tallest crown: are their heights from the ground?", above, len(points))
	}
	return points, nil
}
