package files

import (
	"fmt"
	"math"
	"slices"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/models/stand"
	"github.com/weald-sim/weald/models/woodland"
)

// layWorld fits a world to the stems in some rows of a map, as far as the scenario leaves that open. It returns the rows that stand on the plot.
func (s *MappedStand) layWorld(w *woodland.World, m *StemMap, rows []int) ([]int, error) {
	plot := stand.Plot{Extent: engine.Extent{Left: w.Left, Bottom: w.Bottom, Width: w.Width, Height: w.Height}}
	if w.Outline != nil {
		var err error
		if plot.Outline, err = stand.Polygon(w.Outline...); err != nil {
			return nil, err
		}
		if rows, err = s.within(plot.Outline, m, rows); err != nil {
			return nil, err
		}
	}
	switch {
	case w.Width == 0 && w.Outline == nil:
		s.guessGround(w, m, rows)
		return rows, nil
	case w.Width == 0:
		enclose(w, m, rows)
	}
	if m.header.isFromRun() {
		return rows, nil
	}
	return rows, m.CheckBasalArea(plot, MostWoodToMeasure)
}

// within keeps the stems that are inside an outline, or as near to it as a surveyor's error.
func (s *MappedStand) within(outline stand.Outline, m *StemMap, rows []int) ([]int, error) {
	const slack = 0.5 // m
	all := len(rows)
	rows = slices.DeleteFunc(rows, func(i int) bool {
		return !slices.ContainsFunc([][2]float64{{0, 0}, {slack, 0}, {-slack, 0}, {0, slack}, {0, -slack}}, func(by [2]float64) bool {
			return outline.Holds(m.X[i]+by[0], m.Y[i]+by[1], 0)
		})
	})
	if len(rows) == 0 {
		return nil, fmt.Errorf("%s has no living stem inside the plot's outline: are both in the same coordinates?", m.name)
	}
	if len(rows) < all {
		s.Notes = append(s.Notes, countOfRows(all-len(rows))+" outside the plot's outline, and left out")
	}
	return rows, nil
}

// guessGround takes the plot from where the stems stand.
func (s *MappedStand) guessGround(w *woodland.World, m *StemMap, rows []int) {
	const filled = 0.9 // of the bounds, from which an outline would only cut off their corners by chance
	if !m.header.isFromRun() {
		ground, note := stand.MappedGround(&m.Stems, nil)
		bounds := *w
		switch enclose(&bounds, m, rows); {
		case ground == nil && (w.TorusIsDefault || !w.Torus):
			w.Torus, w.TorusIsDefault, w.OpenEdges = false, false, true
			s.Notes = append(s.Notes, note)
		case ground != nil && ground.Area() < filled*bounds.Width*bounds.Height && !isRectangle(ground):
			w.Outline = ground.Rings()
			enclose(w, m, rows)
			s.Notes = append(s.Notes, fmt.Sprintf("the stems do not fill their bounds, so the plot is taken as %.3g ha around them; "+
				"figures a hectare depend on it, so give its edge with --outline, --circle or --extent", ground.Area()/1e4))
			return
		}
	}
	enclose(w, m, rows)
	s.Notes = append(s.Notes, fmt.Sprintf("the plot is taken from the stems' bounds, as --extent %.0f,%.0f,%.0f,%.0f; figures a hectare depend on it",
		w.Left, w.Bottom, w.Left+w.Width, w.Bottom+w.Height))
}

func isRectangle(o stand.Outline) bool {
	ring := o.Rings()[0]
	return len(ring) == 4 && ring[0][1] == ring[1][1] && ring[1][0] == ring[2][0] && ring[2][1] == ring[3][1] && ring[3][0] == ring[0][0]
}

// enclose makes the world the bounds of the stems and its outline, rounded outward to whole metres.
func enclose(w *woodland.World, m *StemMap, rows []int) {
	span := func(along []float64, axis int) (start, length float64) {
		low, high := math.Inf(1), math.Inf(-1)
		for _, i := range rows {
			low, high = min(low, along[i]), max(high, along[i])
		}
		for _, corner := range slices.Concat(w.Outline...) {
			low, high = min(low, corner[axis]), max(high, corner[axis])
		}
		start, end := math.Floor(low), math.Ceil(high)
		if w.Torus && end == high { // a stem on the far edge would be moved to the near one
			end++
		}
		lacking := max(0, woodland.ShortestSide-(end-start))
		return start - math.Floor(lacking/2), end - start + lacking
	}
	w.Left, w.Width = span(m.X, 0)
	w.Bottom, w.Height = span(m.Y, 1)
}
