// Package stand measures a mapped stand: the competition that each stem meets,
// the light that each crown gets, and the structure of the whole.
//
// files.ReadStemMap fills in [Stems] from a spreadsheet. docs/stem-maps.md defines the results.
package stand

import "math"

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

// Len returns the number of stems.
func (s *Stems) Len() int { return len(s.X) }

// Standing reports whether a stem is alive and has a position.
func (s *Stems) Standing(i int) bool {
	return !math.IsNaN(s.X[i]) && !math.IsNaN(s.Y[i]) && (s.Absent == nil || !s.Absent[i])
}

// Result is a value for each stem, or NaN where a stem has none.
type Result struct {
	Name   string
	Values []float32
	// Boolean says that 1 and 0 stand for true and false.
	Boolean bool
}
