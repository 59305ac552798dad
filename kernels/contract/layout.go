package contract

import (
	"math"
	"math/bits"
)

// MostClasses is the most size classes that an index has.
const MostClasses = 8

// Census counts rows by the octave of their reach, which is its float32 exponent.
type Census [256]struct {
	Rows    uint32
	Largest float32
}

// Layout divides an area into blocks, numbered by size class, then by strip from
// the bottom, then from the left. It decides how fast a search is, never what it finds.
type Layout struct {
	Classes []Class
	ClassOf [256]uint8
	Blocks  int
	// Subdivided says that each block has a segment for every two of its rows, so
	// that memory follows the rows and not the area. Otherwise a block is one segment.
	Subdivided bool
}

// Class is the part of a Layout for rows of similar reach.
type Class struct {
	FirstBlock, Strips, BlocksPerStrip int
}

// Habit is how a back end likes to search.
type Habit struct {
	// Lanes is how many neighbouring rows share one list of candidates.
	Lanes int
	// MostStrips and MostBlocks bound each class.
	MostStrips, MostBlocks int
	// Flat prefers blocks that need no subdivision, where the rows are dense enough.
	Flat bool
}

type sizeClass struct {
	rows    int
	largest float32
}

// NewLayout plans the index of the rows in a census.
func NewLayout(area Area, census *Census, habit Habit) Layout {
	if d := area.Segments; d > 0 {
		return Layout{Classes: []Class{{Strips: d, BlocksPerStrip: d}}, Blocks: d * d}
	}
	var layout Layout
	sizes := layout.classify(area, census)
	width, height := float64(area.Size.X), float64(area.Size.Y)

	strips, rows, flatBlocks := make([]int, len(sizes)), 0, 0.0
	sharers := max(area.Sharers, 1)
	const segmentsPerSquare, squaresPerBlock = 4, 256
	for c, size := range sizes {
		reach := float64(area.Scale) * float64(area.Shared+area.Sides*size.largest)
		spacing := math.Sqrt(width * height / float64(max(size.rows, 1)*sharers))
		if reach == 0 && size.rows > 0 { // these rows are searched from afar, if at all
			reach = spacing
		}
		// Strips as high as the reach are searched three at a time. Where that
		// is far more than the lanes span, thinner ones fit the circle better.
		slices := max(1, math.Round(reach/(spacing*math.Sqrt(float64(max(habit.Lanes, 8))))))
		if habit.Lanes > 1 && !area.Discs {
			// Where it is far less, higher ones keep the lanes' rows together. Not
			// much higher, since the rows may be denser than their mean spacing says.
			slices /= max(1, min(0.8*spacing*math.Sqrt(float64(habit.Lanes))/reach, 3))
		}
		strips[c] = within(height/(max(reach, 1)*SpanMargin+2)*slices, min(size.rows*sharers/16, size.rows, habit.MostStrips))
		strips[c] = steady(strips[c])
		rows += size.rows
		flatBlocks += float64(strips[c]) * squares(area, strips[c])
	}
	layout.Subdivided = !habit.Flat || flatBlocks > 4*float64(rows)+1024

	for c, size := range sizes {
		across := squares(area, strips[c])
		blocks := within(across/squaresPerBlock, min(size.rows/4, habit.MostBlocks)/strips[c])
		if !layout.Subdivided {
			blocks = within(across*segmentsPerSquare, max(int(across), 2*size.rows/strips[c]))
		}
		layout.Classes = append(layout.Classes, Class{FirstBlock: layout.Blocks, Strips: strips[c], BlocksPerStrip: blocks})
		layout.Blocks += strips[c] * blocks
	}
	return layout
}

// squares returns how many times a strip's height fits along it.
func squares(area Area, strips int) float64 {
	return float64(area.Size.X) * float64(strips) / float64(area.Size.Y)
}

// steady rounds a count down by less than an eighth, so that it seldom changes from one step to the next.
// Rows that have not moved then keep their order, which makes them faster to sort.
func steady(count int) int { return count &^ (1<<max(bits.Len(uint(count))-4, 0) - 1) }

// within rounds down to a count from 1 to most.
func within(count float64, most int) int { return max(1, int(min(count, float64(most)))) }

// classify groups octaves into classes, largest reach first. Smaller rows get a
// class of their own when they reach under half as far and are many enough to
// repay another search.
func (l *Layout) classify(area Area, census *Census) []sizeClass {
	remaining := 0
	for _, octave := range census {
		remaining += int(octave.Rows)
	}
	reach := func(own float32) float32 { return area.Shared + area.Sides*own }
	sizes := []sizeClass{{}}
	for octave := len(census) - 1; octave >= 0; octave-- {
		entry, last := census[octave], sizes[len(sizes)-1]
		enough := last.rows / 2
		if reach(entry.Largest) == 0 { // such rows sit a pass out, and may be the only ones in the next
			enough /= 32
		}
		if entry.Rows > 0 && last.rows > 0 && len(sizes) < MostClasses && reach(entry.Largest) < 0.45*reach(last.largest) && remaining > max(enough, 32) {
			sizes = append(sizes, sizeClass{})
		}
		size := &sizes[len(sizes)-1]
		size.rows += int(entry.Rows)
		size.largest = max(size.largest, entry.Largest)
		remaining -= int(entry.Rows)
		l.ClassOf[octave] = uint8(len(sizes) - 1)
	}
	return sizes
}
