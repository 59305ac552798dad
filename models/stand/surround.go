package stand

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/kernels"
)

// Surround is the forest beyond a plot, made of copies of the plot's own stems. A stem in square i of
// the Raster, counted row by row from the lower left, has a copy at its place plus each of
// Offsets[First[i]:First[i+1]]. A stem outside the Raster has none.
type Surround struct {
	Raster  engine.Raster
	First   []int32
	Offsets []kernels.Offset
}

const (
	// Stems are copied in patches this wide, so that they keep their neighbours, from a window this wide at the nearest part of the plot.
	patchWidth, windowWidth = 20, 100 // m

	mostSquaresWithin, mostSquaresAround = 1 << 18, 1 << 20
)

// NewSurround fills the part of an extent that is outside an outline, at the plot's own density.
// It works in whole squares, so copies may stand up to a square beyond the extent, or half a square inside a slanting edge.
func NewSurround(outline Outline, around engine.Extent) Surround {
	s := newSquares(outline, boxOf(around))
	var copies []squareCopy
	if s.nearest != nil {
		copies = s.fill(s.covering(boxOf(around)))
	}
	surround := Surround{Raster: s.Raster, First: make([]int32, len(s.inside)+1), Offsets: make([]kernels.Offset, len(copies))}
	for _, c := range copies {
		surround.First[c.source+1]++
	}
	for i := range s.inside {
		surround.First[i+1] += surround.First[i]
	}
	next := slices.Clone(surround.First)
	for _, c := range copies {
		surround.Offsets[next[c.source]] = c.offset
		next[c.source]++
	}
	return surround
}

// At returns the offsets from a stem to its copies.
func (s Surround) At(x, y float64) []kernels.Offset {
	r := s.Raster
	if !boxOf(r.Extent).holds(around(x, y, 0)) {
		return nil
	}
	column, row := int((x-r.Left)/r.Width*float64(r.Columns)), int((y-r.Bottom)/r.Height*float64(r.Rows))
	i := min(row, r.Rows-1)*r.Columns + min(column, r.Columns-1)
	return s.Offsets[s.First[i]:s.First[i+1]]
}

// squares is a grid over a plot's bounds, which goes on beyond them.
type squares struct {
	engine.Raster
	width, height float64
	// inside says whether a square's centre is in the plot, and nearest gives the nearest such square.
	inside  []bool
	nearest []int32
}

type square struct{ column, row int }

// block is the squares from one corner up to, but without, another.
type block struct{ from, to square }

type squareCopy struct {
	source int32
	offset kernels.Offset
}

func newSquares(outline Outline, around box) *squares {
	b, side := outline.bounds(), 2.0
	// The stems of a square whose centre is outside are not copied. Small squares keep those to a hundredth.
	for _, fits := outline.(rectangle); !fits && side > 0.25 && side > 0.08*outline.Area()/outline.perimeter(); {
		side /= 2
	}
	s := &squares{Raster: engine.Raster{Extent: b.extent()}}
	for ; ; side *= 1.25 {
		columns, rows := max(1, math.Round(b.width()/side)), max(1, math.Round(b.height()/side))
		s.Columns, s.Rows, s.width, s.height = int(columns), int(rows), b.width()/columns, b.height()/rows
		if columns*rows <= mostSquaresWithin && (around.area()-outline.Area())/(s.width*s.height) <= mostSquaresAround || columns*rows == 1 {
			break
		}
	}
	s.inside = make([]bool, s.Columns*s.Rows)
	for i := range s.inside {
		at := s.square(i)
		s.inside[i] = outline.encloses(b.left+float64((float64(at.column)+0.5)*s.width), b.bottom+float64((float64(at.row)+0.5)*s.height))
	}
	s.findNearest()
	return s
}

func (s *squares) square(index int) square { return square{index % s.Columns, index / s.Columns} }
func (s *squares) index(at square) int     { return at.row*s.Columns + at.column }

func (s *squares) clamp(at square) square {
	return square{max(0, min(at.column, s.Columns-1)), max(0, min(at.row, s.Rows-1))}
}

func (s *squares) isInside(at square) bool { return s.clamp(at) == at && s.inside[s.index(at)] }

// findNearest spreads outward from the plot. It finds nothing if the plot is too thin to hold a square's centre.
func (s *squares) findNearest() {
	nearest, queue := slices.Repeat([]int32{-1}, len(s.inside)), make([]int32, 0, len(s.inside))
	for i, inside := range s.inside {
		if inside {
			nearest[i], queue = int32(i), append(queue, int32(i))
		}
	}
	for next := 0; next < len(queue) && len(queue) < len(s.inside); next++ {
		at := s.square(int(queue[next]))
		for _, step := range []square{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
			if i := s.index(s.clamp(square{at.column + step.column, at.row + step.row})); nearest[i] < 0 {
				nearest[i], queue = nearest[queue[next]], append(queue, int32(i))
			}
		}
	}
	if len(queue) > 0 {
		s.nearest = nearest
	}
}

func (s *squares) covering(b box) block {
	return block{
		square{int(math.Floor((b.left - s.Left + hair) / s.width)), int(math.Floor((b.bottom - s.Bottom + hair) / s.height))},
		square{int(math.Ceil((b.right - s.Left - hair) / s.width)), int(math.Ceil((b.top - s.Bottom - hair) / s.height))},
	}
}

// across returns the columns and rows that span some metres, or the plot if that is smaller.
func (s *squares) across(metres float64) square {
	return square{max(1, min(int(metres/s.width), s.Columns)), max(1, min(int(metres/s.height), s.Rows))}
}

// fill works patch by patch. Patches are counted from the plot's corner, so a wider area only adds to the copies of a narrower one.
func (s *squares) fill(area block) (copies []squareCopy) {
	size := s.across(patchWidth)
	var empty []square
	for row := area.from.row - modulo(area.from.row, size.row); row < area.to.row; row += size.row {
		for column := area.from.column - modulo(area.from.column, size.column); column < area.to.column; column += size.column {
			empty = empty[:0]
			for y := max(row, area.from.row); y < min(row+size.row, area.to.row); y++ {
				for x := max(column, area.from.column); x < min(column+size.column, area.to.column); x++ {
					if !s.isInside(square{x, y}) {
						empty = append(empty, square{x, y})
					}
				}
			}
			if len(empty) > 0 {
				copies = s.fillPatch(copies, empty, square{column + size.column/2, row + size.row/2})
			}
		}
	}
	return copies
}

// fillPatch lays a window of the plot over the empty squares, shifted at random and with its opposite edges joined. Squares
// that meet no part of the plot wait for the next shift, so every square of the plot in the window is as likely to be copied.
func (s *squares) fillPatch(copies []squareCopy, empty []square, centre square) []squareCopy {
	const mostShifts = 1000
	nearest, size := s.square(int(s.nearest[s.index(s.clamp(centre))])), s.across(windowWidth)
	corner := square{max(0, min(nearest.column-size.column/2, s.Columns-size.column)), max(0, min(nearest.row-size.row/2, s.Rows-size.row))}
	draws := rand.NewPCG(uint64(centre.column), uint64(centre.row))
	for shifts := 0; len(empty) > 0; shifts++ {
		shift := square{int(draws.Uint64() >> 40), int(draws.Uint64() >> 40)}
		empty = slices.DeleteFunc(empty, func(at square) bool {
			from := square{corner.column + modulo(at.column+shift.column, size.column), corner.row + modulo(at.row+shift.row, size.row)}
			if shifts == mostShifts {
				from = nearest
			}
			if !s.inside[s.index(from)] {
				return false
			}
			offset := kernels.Offset{X: float32(float64(at.column-from.column) * s.width), Y: float32(float64(at.row-from.row) * s.height)}
			copies = append(copies, squareCopy{int32(s.index(from)), offset})
			return true
		})
	}
	return copies
}

func modulo(n, period int) int { return (n%period + period) % period }
