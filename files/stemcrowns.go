package files

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/weald-sim/weald/kernels/sunlight"
	"github.com/weald-sim/weald/models/stand"
)

// radiusFamilies are the names of a crown's four radii. Each side goes before or after one of the words.
var radiusFamilies = []struct{ words, sides string }{
	{"r cr kr radius crown crownradius crownrad", "n e s w"},
	{"r cr kr radius crown crownradius crownrad", "north east south west"},
	{"r kr radius kronenradius", "n o s w"},
	{"cr kr crownradius crownrad kronenradius", "1 2 3 4"},
}

// severalRadii returns the columns whose mean is the crown radius: those that the user lists, or else
// four with the usual names in a file that has no single column for it.
func (h header) severalRadii(choice string) []int {
	if h.candidates(RoleCrownRadius, choice) != nil {
		return nil
	}
	if choice != "" {
		return h.oneForEach(strings.Split(choice, ","), h.called)
	}
	for _, family := range radiusFamilies {
		for word := range strings.FieldsSeq(family.words) {
			columns := h.oneForEach(strings.Fields(family.sides), func(side string) []int {
				return h.matching(func(i int) bool { return h.headings[i].name == word+side || h.headings[i].name == side+word })
			})
			if columns != nil {
				return columns
			}
		}
	}
	return nil
}

// oneForEach returns nil unless each name finds just one column.
func (h header) oneForEach(names []string, find func(name string) []int) (columns []int) {
	for _, name := range names {
		found := find(strings.TrimSpace(name))
		if len(found) != 1 {
			return nil
		}
		columns = append(columns, found[0])
	}
	return columns
}

func (m *StemMap) radiusNames() string {
	var names []string
	for _, column := range m.radii {
		names = append(names, m.header.names[column])
	}
	return listOf(names)
}

// addRadiusReaders takes the mean of those radii that a row has. One without a unit is in that of the first.
func (r *reading) addRadiusReaders() {
	var radii []float64
	read := r.measureReader(RoleCrownRadius, &radii)
	for i, column := range r.radii {
		scale := 1.0
		if own := metresIn[r.header.headings[column].unit]; own > 0 {
			scale = own / metresIn[r.units[RoleCrownRadius]]
		}
		r.addReader(column, func(cell string, line int) error {
			if err := read(cell, line); err != nil {
				return err
			}
			radii[i] *= scale
			if len(radii) == len(r.radii) {
				r.CrownRadius, radii = append(r.CrownRadius, meanOfKnown(radii)), radii[:0]
			}
			return nil
		})
	}
}

func meanOfKnown(values []float64) float64 {
	var sum, count float64
	for _, value := range values {
		if !math.IsNaN(value) {
			sum, count = sum+value, count+1
		}
	}
	return sum / count
}

// shapeSpellings holds the words for each shape. E and P are SamsaRaLight's, which puts the number of a crown's parts before them.
var shapeSpellings = [len(sunlight.ShapeNames)]string{
	sunlight.Spheroid:   "e spheroid spheroidal ellipsoid ellipsoidal ellipse elliptic elliptical sphere spherical round oval",
	sunlight.Paraboloid: "p paraboloid paraboloidal parabola parabolic",
	sunlight.Cone:       "cone conic conical",
}

func shapeCalled(word string) sunlight.Shape {
	word = strings.ToLower(strings.TrimLeft(word, "0123456789 "))
	return sunlight.Shape(slices.IndexFunc(shapeSpellings[:], func(words string) bool { return slices.Contains(strings.Fields(words), word) }))
}

// shapeWords counts the different words in a column of shapes.
type shapeWords struct {
	known, unknown int
	firstUnknown   error
}

func (r *reading) shapeReader() func(string, int) error {
	seen := map[string]sunlight.Shape{}
	return func(cell string, line int) error {
		shape, ok := seen[cell]
		if !ok {
			shape = r.judgeShape(cell, line)
			seen[strings.Clone(cell)] = shape
		}
		r.CrownShape = append(r.CrownShape, shape)
		return nil
	}
}

func (r *reading) judgeShape(cell string, line int) sunlight.Shape {
	shape := shapeCalled(cell)
	switch {
	case r.numbers.isMissing(cell):
		return stand.NoShape
	case shape != stand.NoShape:
		r.shapes.known++
		return shape
	case r.shapes.unknown == 0:
		r.shapes.firstUnknown = fmt.Errorf("%s: %.40q in column %q is not a crown's shape: write spheroid (E), paraboloid (P) or cone, or ignore the column with --%s %s",
			r.sheet.Place(line), cell, r.header.names[r.columns[RoleCrownType]], RoleCrownType, NoColumn)
	}
	r.shapes.unknown++
	return stand.NoShape
}

// settleShapes refuses an unknown shape, unless the column was taken for its name alone and holds something else, such as crown classes.
func (r *reading) settleShapes() error {
	if r.shapes.unknown <= r.shapes.known || r.options.Columns[RoleCrownType] != "" {
		return r.shapes.firstUnknown
	}
	r.notef("the column %q is ignored, since it does not hold the shapes spheroid (E), paraboloid (P) or cone", r.header.names[r.columns[RoleCrownType]])
	r.CrownShape = nil
	delete(r.columns, RoleCrownType)
	return nil
}
