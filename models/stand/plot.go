package stand

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/engine/bulk"
	"github.com/weald-sim/weald/kernels"
)

const (
	// longestSide is the widest world whose positions keep their millimetres.
	longestSide = 1e6
	// hair is more than float64 rounds a map coordinate by, and less than anyone measures.
	hair = 1e-7
)

// Plot says where a stand ends, and what to measure it on. Errors name each
// option, here and elsewhere, by its flag in the weald command.
type Plot struct {
	// Extent is by default the bounds of the standing stems.
	Extent engine.Extent
	// Outline takes its place for a plot that is not a rectangle.
	Outline Outline
	// Torus joins the extent's opposite edges.
	Torus    bool
	Hardware engine.Hardware
}

// Edges returns the outline or the extent, or nil if neither is given.
func (p Plot) Edges() Outline {
	if p.Outline == nil && p.Extent != (engine.Extent{}) {
		return rectangle(boxOf(p.Extent))
	}
	return p.Outline
}

// box is a rectangle by its edges.
type box struct{ left, bottom, right, top float64 }

var noBox = box{math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)}

func boxOf(e engine.Extent) box { return box{e.Left, e.Bottom, e.Left + e.Width, e.Bottom + e.Height} }

func around(x, y, radius float64) box { return box{x - radius, y - radius, x + radius, y + radius} }

func (b box) width() float64  { return b.right - b.left }
func (b box) height() float64 { return b.top - b.bottom }
func (b box) area() float64   { return float64(b.width() * b.height()) }

func (b box) extent() engine.Extent {
	return engine.Extent{Left: b.left, Bottom: b.bottom, Width: b.width(), Height: b.height()}
}

func (b box) grown(by float64) box { return box{b.left - by, b.bottom - by, b.right + by, b.top + by} }

func (b box) with(other box) box {
	return box{min(b.left, other.left), min(b.bottom, other.bottom), max(b.right, other.right), max(b.top, other.top)}
}

// within returns the part that lies in another box.
func (b box) within(other box) box {
	return box{max(b.left, other.left), max(b.bottom, other.bottom), min(b.right, other.right), min(b.top, other.top)}
}

func (b box) holds(other box) bool {
	return other.left >= b.left-hair && other.bottom >= b.bottom-hair && other.right <= b.right+hair && other.top <= b.top+hair
}

func (b box) contains(x, y float64) bool {
	return x >= b.left && x <= b.right && y >= b.bottom && y <= b.top
}

// site is a stem map on its plot.
type site struct {
	*Stems
	Plot
	// standing lists the stems that are alive and mapped.
	standing []int32
	// outline is the plot's, or else the stems' bounds. The boxes are those around it and around the stems.
	outline      Outline
	edges, stems box
	world        *engine.World
	notes        []string
}

// survey finds the standing stems and their bounds.
func survey(stems *Stems, plot Plot) *site {
	s := &site{Stems: stems, Plot: plot, stems: noBox, standing: make([]int32, 0, stems.Len())}
	for i := range stems.Len() {
		if stems.Standing(i) {
			s.standing, s.stems = append(s.standing, int32(i)), s.stems.with(around(s.X[i], s.Y[i], 0))
		}
	}
	return s
}

func newSite(stems *Stems, plot Plot) (*site, error) {
	if err := stems.check(); err != nil {
		return nil, err
	}
	s := survey(stems, plot)
	if len(s.standing) == 0 {
		s.stems = box{plot.Extent.Left, plot.Extent.Bottom, plot.Extent.Left, plot.Extent.Bottom}
	}
	s.outline = cmp.Or(plot.Edges(), Outline(rectangle(s.stems)))
	s.edges = s.outline.bounds()
	switch {
	case plot.Outline != nil && (plot.Torus || plot.Extent != engine.Extent{}):
		return nil, errors.New("a plot with a circle or an outline can have neither --extent nor --torus")
	case s.hasExtent() && !(min(s.edges.width(), s.edges.height()) > 0 && max(s.edges.width(), s.edges.height()) <= longestSide):
		return nil, fmt.Errorf("--extent is %g m by %g m, but each side must be above 0 and at most %.0f m", s.edges.width(), s.edges.height(), longestSide)
	case !(max(s.stems.width(), s.stems.height()) <= longestSide-2):
		return nil, cmp.Or(s.farStem(), fmt.Errorf("the stems span from (%.0f, %.0f) to (%.0f, %.0f), over the limit of %g km: if a number such as 0 or -999 stands for no position, pass it to --missing",
			s.stems.left, s.stems.bottom, s.stems.right, s.stems.top, longestSide/1000))
	case plot.Torus && s.edges.area() == 0:
		return nil, errors.New("the stems' bounds have no area, so --torus needs --extent")
	case plot.Torus && !s.hasExtent():
		s.note("the torus is the stems' bounds, so the outermost stems meet: give the plot's edges with --extent")
	}
	return s, s.checkInside()
}

func (s *site) hasExtent() bool { return s.Edges() != nil }

func (s *site) inside(stem int32) bool { return s.outline.Holds(s.X[stem], s.Y[stem], 0) }

func (s *site) checkInside() error {
	if s.Outline == nil && s.edges.holds(s.stems) {
		return nil
	}
	outside := keep(s.standing, func(i int32) bool { return !s.inside(i) })
	switch {
	case len(outside) == 0:
	case s.Torus:
		return &StemError{Stem: int(outside[0]), Reason: "the stem is outside --extent, and so not on the torus"}
	case s.Outline == nil:
		s.note("%s outside --extent", stemCount(len(outside)))
	case len(outside) == len(s.standing):
		return fmt.Errorf("no stem is inside the outline, which lies between (%.10g, %.10g) and (%.10g, %.10g), while they lie between (%.10g, %.10g) and (%.10g, %.10g)",
			s.edges.left, s.edges.bottom, s.edges.right, s.edges.top, s.stems.left, s.stems.bottom, s.stems.right, s.stems.top)
	default:
		s.note("%s outside the outline", stemCount(len(outside)))
	}
	return nil
}

// open makes a world that holds the stems and another box. The caller closes it.
func (s *site) open(also box, passes int) (err error) {
	b := s.edges
	if !s.Torus {
		// From a round origin, a position given to the millimetre is a whole number of steps.
		b = s.stems.with(also)
		b = box{math.Floor(b.left), math.Floor(b.bottom), math.Floor(b.right) + 1, math.Floor(b.top) + 1}
	}
	if max(b.width(), b.height()) > longestSide {
		return fmt.Errorf("the stems and --extent together span more than the limit of %g km", longestSide/1000)
	}
	hardware := s.Hardware
	hardware.Work = engine.Work{Rows: len(s.standing), Steps: passes}
	s.world, err = engine.NewWorld(engine.Config{
		OriginX: b.left, OriginY: b.bottom, Width: b.width(), Height: b.height(), Torus: s.Torus, Hardware: hardware,
	})
	return err
}

func (s *site) note(format string, args ...any) {
	s.notes = append(s.notes, fmt.Sprintf(format, args...))
}

// sized returns the standing stems whose size is above zero, or all of them if there are no sizes.
func (s *site) sized(sizes []float64) []int32 {
	return keep(s.standing, func(i int32) bool { return sizes == nil || sizes[i] > 0 })
}

func keep(stems []int32, wanted func(int32) bool) []int32 {
	return slices.DeleteFunc(slices.Clone(stems), func(i int32) bool { return !wanted(i) })
}

// blank returns a result with no values yet.
func (s *site) blank(name string) Result {
	return Result{Name: name, Values: slices.Repeat([]float32{nan}, s.Len())}
}

var nan = float32(math.NaN())

// place puts stems into a new table, in their order.
func place[T any](s *site, stems []int32, row func(stem int32, at kernels.Row) T) (*engine.Table[T], error) {
	table := engine.NewTable[T](s.world)
	// Making room first saves copying every column as the table grows.
	if err := cmp.Or(table.AddBlank(len(stems)), table.Clear()); err != nil {
		return nil, err
	}
	var rows []T
	for chunk := range slices.Chunk(stems, 1<<17) {
		rows = slices.Grow(rows[:0], len(chunk))
		for _, i := range chunk {
			rows = append(rows, row(i, s.world.At(s.X[i], s.Y[i])))
		}
		if err := table.Add(rows...); err != nil {
			return nil, err
		}
	}
	return table, nil
}

// gather visits the rows of a table that place made, on several goroutines.
func gather[T any](table *engine.Table[T], stems []int32, visit func(stem int32, row T)) error {
	view, err := table.View()
	if err != nil {
		return err
	}
	const rowsPerTask = 1 << 12
	bulk.AllCores.Split(len(stems), rowsPerTask, func(from, to int) {
		for i := from; i < to; i++ {
			visit(stems[i], view.At(i))
		}
	})
	return nil
}

func stemCount(count int) string {
	if count == 1 {
		return "1 stem"
	}
	return fmt.Sprint(count, " stems")
}
