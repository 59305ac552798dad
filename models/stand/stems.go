// Package stand measures a mapped stand: the competition that each stem meets,
// the light that each crown gets, and the structure of the whole.
//
// files.ReadStemMap fills in [Stems] from a spreadsheet. docs/stem-maps.md defines the results.
package stand

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/weald-sim/weald/kernels/sunlight"
)

// Stems is a stem map, as columns of equal length. Only X and Y are needed: a
// column that the map lacks is nil. A missing number is NaN.
type Stems struct {
	// X and Y are in metres, east and north.
	X, Y []float64
	// DBH is the diameter at breast height in centimetres, unless DBHUnitless
	// says that only the ratios of diameters are known.
	DBH         []float64
	DBHUnitless bool
	// Height, CrownRadius and CrownBase, the height at which the crown starts, are in metres.
	Height, CrownRadius, CrownBase []float64
	// CrownLAD is the leaf area density in m² a m³. A crown with 0 is leafless, and casts no shade.
	CrownLAD []float64
	// CrownShape is NoShape where none is recorded.
	CrownShape []sunlight.Shape
	// Tree is the same for the stems of one tree. If it is nil, each stem is a tree.
	Tree []int32
	// Species indexes SpeciesNames, or is NoSpecies.
	Species      []int32
	SpeciesNames []string
	// Absent marks the stems that are dead, gone or not yet there. They affect nobody.
	Absent []bool
}

// NoSpecies is the species of a stem that has none recorded.
const NoSpecies = -1

// NoShape is the shape of a crown that has none recorded.
const NoShape sunlight.Shape = -1

// Len returns the number of stems.
func (s *Stems) Len() int { return len(s.X) }

// Standing reports whether a stem is alive and has a position.
func (s *Stems) Standing(i int) bool {
	return !math.IsNaN(s.X[i]) && !math.IsNaN(s.Y[i]) && (s.Absent == nil || !s.Absent[i])
}

func (s *Stems) tree(i int32) int32 {
	if s.Tree == nil {
		return i
	}
	return s.Tree[i]
}

// The largest sizes that are believed, all well beyond any tree's.
const (
	largestDBH    = 3000 // cm
	largestHeight = 200  // m
	largestCrown  = 100  // m
	largestLAD    = 100  // m² a m³
)

func (s *Stems) check() error {
	for _, length := range []int{len(s.DBH), len(s.Height), len(s.CrownRadius), len(s.CrownBase), len(s.CrownLAD), len(s.CrownShape), len(s.Tree), len(s.Species), len(s.Absent)} {
		if length != 0 && length != s.Len() || len(s.Y) != s.Len() {
			return errors.New("the stems' columns differ in length")
		}
	}
	for _, column := range []struct {
		name, unit string
		values     []float64
		largest    float64
	}{{"dbh", "cm", s.DBH, largestDBH}, {"height", "m", s.Height, largestHeight}, {"crown radius", "m", s.CrownRadius, largestCrown}} {
		for i, value := range column.values {
			if value > column.largest && s.Standing(i) && (column.name != "dbh" || !s.DBHUnitless) {
				return &StemError{Stem: i, Reason: fmt.Sprintf("a %s of %.6g %s is over the limit of %g %[3]s: is its unit right? If not, give it with --%[5]s-unit",
					column.name, value, column.unit, column.largest, strings.ReplaceAll(column.name, " ", "-"))}
			}
		}
	}
	if i := slices.IndexFunc(s.Species, func(species int32) bool { return species < NoSpecies || int(species) >= len(s.SpeciesNames) }); i >= 0 {
		return &StemError{Stem: i, Reason: "its species has no name"}
	}
	if i := slices.IndexFunc(s.CrownLAD, func(lad float64) bool { return lad < 0 || lad > largestLAD }); i >= 0 {
		return &StemError{Stem: i, Reason: fmt.Sprintf("its leaf area density is %g, but must be from 0 to %d m² a m³: correct it, or ignore them all with --crown-lad none", s.CrownLAD[i], largestLAD)}
	}
	if i := slices.IndexFunc(s.CrownShape, func(shape sunlight.Shape) bool { return shape < NoShape || int(shape) >= len(sunlight.ShapeNames) }); i >= 0 {
		return &StemError{Stem: i, Reason: "its crown has no known shape"}
	}
	return nil
}

// Errors for a map that lacks what a result depends on.
var (
	ErrNoDBH     = errors.New("the result needs diameters")
	ErrNoDBHUnit = errors.New("the result needs diameters in a known unit")
	ErrNoHeight  = errors.New("the result needs heights")
	ErrNoSpecies = errors.New("the result needs species")
)

func (s *Stems) needCentimetres() error {
	switch {
	case s.DBH == nil:
		return ErrNoDBH
	case s.DBHUnitless:
		return ErrNoDBHUnit
	}
	return nil
}

// StemError is about one stem, counted from 0.
type StemError struct {
	Stem   int
	Reason string
}

func (e *StemError) Error() string { return fmt.Sprintf("stem %d: %s", e.Stem, e.Reason) }

// Report holds results for each stem.
type Report struct {
	Results []Result
	// Notes tell the user what was assumed, and what was left empty.
	Notes []string
}

// Result is a value for each stem, or NaN where a stem has none.
type Result struct {
	Name   string
	Values []float32
	// Boolean says that 1 and 0 stand for true and false.
	Boolean bool
	// Count says that the values are whole numbers.
	Count bool
}
