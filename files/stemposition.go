package files

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/weald-sim/weald/kernels/fmath"
)

// pair is two columns that may be a position.
type pair struct{ x, y int }

// pairs returns the columns whose names differ only as x does from y, or east from north.
// It leaves out those that are of something else than a stem's foot.
func (h header) pairs() (pairs []pair) {
	for x, heading := range h.headings {
		if y := h.partner(x); y >= 0 && !heading.mentions("crown top apex min max err sd uncert dbh diam height") {
			pairs = append(pairs, pair{x, y})
		}
	}
	return pairs
}

// partner returns the y that goes with a column by its name, or -1.
func (h header) partner(x int) int {
	own := h.headings[x]
	for _, axes := range [][2]string{{"x", "y"}, {"east", "north"}, {"utme", "utmn"}, {"rechts", "hoch"}} {
		for _, at := range []int{strings.Index(own.name, axes[0]), strings.LastIndex(own.name, axes[0])} {
			if at < 0 {
				continue
			}
			if y := slices.Index(h.headings, heading{own.name[:at] + axes[1] + own.name[at+len(axes[0]):], own.unit}); y >= 0 {
				return y
			}
		}
	}
	return -1
}

// wholePairs leaves out the pairs that are local to a quadrat, or offsets.
func (h header) wholePairs() []pair {
	return slices.DeleteFunc(h.pairs(), func(p pair) bool { return h.headings[p.x].isOneOf("lx qx dx") })
}

func (h header) flagsFor(p pair) string { return "--x " + h.typed(p.x) + " --y " + h.typed(p.y) }

// polar returns the columns of a bearing and a distance, if there are both.
func (h header) polar(choices map[Role]string) (pair, bool) {
	bearings, distances := h.candidates(RoleBearing, choices[RoleBearing]), h.candidates(RoleDistance, choices[RoleDistance])
	if bearings == nil || distances == nil {
		return pair{}, false
	}
	return pair{bearings[0], distances[0]}, true
}

func (h header) polarFlagsFor(p pair) string {
	return "--bearing " + h.typed(p.x) + " --distance " + h.typed(p.y)
}

func (h header) hasPosition(choices map[Role]string) bool {
	_, polar := h.polar(choices)
	return polar || h.candidates(RoleX, choices[RoleX]) != nil && h.candidates(RoleY, choices[RoleY]) != nil || len(h.wholePairs()) > 0
}

func (o StemOptions) names(roles ...Role) bool {
	return slices.ContainsFunc(roles, func(role Role) bool { return o.Columns[role] != "" && o.Columns[role] != NoColumn })
}

// choosePosition prefers what the user names, then a GIS file's points, the usual names, any other pair, bearings, and last degrees.
func (r *reading) choosePosition() error {
	h, pairs := r.header, r.header.wholePairs()
	xs, ys := h.candidates(RoleX, ""), h.candidates(RoleY, "")
	usual := xs != nil && ys != nil && !h.headings[xs[0]].isOneOf(degreesX)
	_, polar := h.polar(r.options.Columns)
	switch {
	case r.options.names(RoleBearing, RoleDistance):
		if r.options.names(RoleX, RoleY) {
			return cmp.Or(r.need(RoleBearing, RoleDistance), r.chooseNamedPair())
		}
		return r.need(RoleBearing, RoleDistance)
	case r.options.names(RoleX, RoleY):
		return r.chooseNamedPair()
	case r.sheet.Points != nil:
		pairs = []pair{{r.sheet.Points.X, r.sheet.Points.Y}}
	case usual && len(xs) == 1 && len(ys) == 1 && (h.partner(xs[0]) < 0 || h.partner(xs[0]) == ys[0]):
		pairs = []pair{{xs[0], ys[0]}}
	case usual:
		pairs = slices.DeleteFunc(pairs, func(p pair) bool { return !slices.Contains(xs, p.x) })
		// R calls a column of row names X, beside a file's own x and y.
		if len(pairs) == 2 && len(ys) == 1 && h.names[pairs[0].x] == "X" && h.names[pairs[1].x] == "x" && h.names[ys[0]] == "y" {
			pairs = pairs[1:]
		} else if len(pairs) < 2 || h.names[pairs[0].x] == h.names[pairs[1].x] {
			return r.need(RoleX, RoleY)
		}
	case len(pairs) == 0 && polar:
		return r.need(RoleBearing, RoleDistance)
	case len(pairs) == 0:
		return r.need(RoleX, RoleY)
	}
	if len(pairs) > 1 {
		return fmt.Errorf("both %q and %q could be the x column, so two pairs could be the position: pass %s, or %s",
			h.names[pairs[0].x], h.names[pairs[1].x], h.flagsFor(pairs[0]), h.flagsFor(pairs[1]))
	}
	r.columns[RoleX], r.columns[RoleY] = pairs[0].x, pairs[0].y
	return nil
}

func (r *reading) need(roles ...Role) error {
	for _, role := range roles {
		if err := r.take(role); err != nil {
			return err
		}
		if !r.Has(role) {
			return r.header.lacks(role)
		}
	}
	return nil
}

// chooseNamedPair completes a pair of which the user names only one.
func (r *reading) chooseNamedPair() error {
	named, other := RoleX, RoleY
	if !r.options.names(RoleX) {
		named, other = RoleY, RoleX
	}
	if err := r.need(named); err != nil {
		return err
	}
	for x := range r.header.names {
		p := map[Role]int{RoleX: x, RoleY: r.header.partner(x)}
		if p[named] == r.columns[named] && p[other] >= 0 && !r.options.names(other) {
			r.columns[other] = p[other]
			return nil
		}
	}
	if err := r.need(other); err != nil {
		return err
	}
	x, y := r.columns[RoleX], r.columns[RoleY]
	if r.header.couldBe(y, RoleBearing) {
		x, y = y, x
	}
	switch {
	case x == y:
		return fmt.Errorf("--x and --y both name the column %q", r.header.names[x])
	case r.header.couldBe(x, RoleBearing):
		return fmt.Errorf("%q is an angle, not a coordinate: in place of --x and --y, pass %s", r.header.names[x], r.header.polarFlagsFor(pair{x, y}))
	}
	return nil
}

// CoordinateSystem returns the WKT of a GIS file's system, if its points are the position and it names one.
func (m *StemMap) CoordinateSystem() string {
	if !m.onPoints() {
		return ""
	}
	return string(m.sheet.Points.System)
}

func (m *StemMap) onPoints() bool {
	return m.sheet.Points != nil && m.Has(RoleX) && m.columns[RoleX] == m.sheet.Points.X
}

// placeByBearing moves the latest stem from its origin.
func (r *reading) placeByBearing(stem int) {
	if len(r.X) == stem {
		r.X, r.Y = append(r.X, 0), append(r.Y, 0)
	}
	bearing, distance := r.bearings[stem], r.distances[stem]
	if distance == 0 { // a stem at the origin needs no bearing
		return
	}
	if math.IsNaN(bearing) {
		r.X[stem], r.Y[stem] = bearing, bearing
		return
	}
	// Whole quarter turns are exact, and leave a small angle that float32 holds well.
	quarters := math.Round(bearing / 90)
	east, north := fmath.Sincos(float32((bearing - float64(90*quarters)) * (math.Pi / 180)))
	for range int(quarters) & 3 {
		east, north = north, -east
	}
	r.X[stem] += float64(distance * float64(east))
	r.Y[stem] += float64(distance * float64(north))
}

// checkBearings refuses angles that cannot be in the unit that they were taken in.
func (r *reading) checkBearings() error {
	const enoughToTell = 6
	if !r.Has(RoleBearing) {
		return nil
	}
	column := r.columns[RoleBearing]
	name, assumed := r.header.names[column], r.options.unit(RoleBearing) == "" && r.header.headings[column].unit == ""
	for i, degrees := range r.bearings {
		switch angle := degrees / r.scaleOf(RoleBearing); {
		case !(math.Abs(degrees) > 360.01):
		case assumed && degrees > 0 && degrees <= 400:
			return fmt.Errorf("%s: %g in column %q is more than 360 degrees: if a full turn is 400, pass --bearing-unit gon", r.lineOf(i), angle, name)
		default:
			return fmt.Errorf("%s: %.10g in column %q is more than a full turn: if it stands for no value, pass --missing=%.10[2]g", r.lineOf(i), angle, name)
		}
	}
	if assumed && r.Len() >= enoughToTell && r.count(func(i int) bool { return math.Abs(r.bearings[i]) > 6.3 }) == 0 {
		return fmt.Errorf("no angle in column %q is above 2π: pass --bearing-unit radians, or --bearing-unit deg", name)
	}
	return nil
}

// checkProjected refuses degrees: by the columns' names, or because the stems
// would stand within a metre of each other and be mapped more finely than to the millimetre.
func (r *reading) checkProjected() error {
	if !r.Has(RoleX) || r.options.XYUnit != "" {
		return nil
	}
	if r.onPoints() && r.sheet.Points.Check() != nil {
		return fmt.Errorf("%w\nIf other columns hold the position, name them with --x and --y; if these are metres, pass --xy-unit m", r.sheet.Points.Check())
	}
	x, y := r.header.headings[r.columns[RoleX]], r.header.headings[r.columns[RoleY]]
	first, small, fine := degreeSigns(r.X, r.Y)
	named := x.isOneOf(degreesX) || y.isOneOf(degreesY) || degreesIn[x.unit] > 0
	if !small || metresIn[x.unit] > 0 || !named && !fine {
		return nil
	}
	return fmt.Errorf("%s: (%g, %g) looks like degrees, not metres: the coordinates need projecting, to UTM for example; if they are metres, pass --xy-unit m",
		r.lineOf(first), r.X[first], r.Y[first])
}

// degreeSigns returns the first point, whether all are small enough to be degrees, and whether they are too close and fine to be metres.
func degreeSigns(x, y []float64) (first int, small, fine bool) {
	first, spread := -1, 0.0
	for i := range x {
		if math.IsNaN(x[i] + y[i]) {
			continue
		}
		if math.Abs(x[i]) > 360 || math.Abs(y[i]) > 180 {
			return first, false, false
		}
		if first < 0 {
			first = i
		}
		fine = fine || math.Abs(x[i]*1000-math.Round(x[i]*1000)) > 1e-3
		spread = max(spread, math.Abs(x[i]-x[first]), math.Abs(y[i]-y[first]))
	}
	return first, first >= 0, fine && spread > 0 && spread < 0.5 && max(math.Abs(x[first]), math.Abs(y[first])) > 1
}
