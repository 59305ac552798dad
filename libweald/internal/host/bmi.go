package host

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/weald-sim/weald/engine"
)

// exchange is what the Basic Model Interface adds to a session.
type exchange struct {
	// variables and rasters are nil until the host first asks. The first raster stands for the grid of scalars.
	variables []Variable
	rasters   []engine.Raster
	// clock is the time that the host has asked for, which may lie between two steps.
	clock   float64
	mirrors []*mirror
	pinned  runtime.Pinner
}

// Variable is a field, or on grid 0 a measure of the summary.
type Variable struct {
	Name, Units string
	Grid, Size  int
	input       bool
}

// Nodes is a grid of the interface, with a node at the centre of each cell. Its pairs have y first.
type Nodes struct {
	Rank, Size      int
	Shape           [2]int
	Spacing, Origin [2]float64
}

// Clock counts in the model's steps.
type Clock struct {
	Now, End float64
	Units    string
}

// Clock tells the time.
func (s *Session) Clock() (Clock, error) {
	if s.run == nil {
		return Clock{}, errResults
	}
	units := cmp.Or(map[string]string{"year": "year", "day": "d", "hour": "h"}[s.run.Model.About().Step], "1")
	return Clock{Now: max(s.clock, float64(s.run.Model.Engine().Steps())), End: float64(s.run.Scenario.Steps), Units: units}, nil
}

// UpdateUntil takes the steps that have ended by a time. Time goes on after a model has come to an end of its own.
func (s *Session) UpdateUntil(ctx context.Context, time float64) error {
	const slack, latest = 1e-9, 1e9 // the slack is for a host that adds up fractions
	clock, err := s.Clock()
	if err != nil {
		return err
	}
	if !(time >= clock.Now-slack && time <= latest) {
		return fmt.Errorf("cannot go from time %g to %g", clock.Now, time)
	}
	if due := int(time+slack) - s.run.Model.Engine().Steps(); due > 0 {
		if err := s.Step(ctx, due); err != nil {
			return err
		}
	}
	s.clock = time
	return nil
}

func (s *Session) describeVariables() error {
	if s.run == nil {
		return errResults
	}
	if s.variables != nil {
		return nil
	}
	variables, rasters := []Variable{}, []engine.Raster{{Columns: 1, Rows: 1}}
	for _, field := range s.allFields() {
		raster, err := s.Raster(field.Name)
		if err != nil {
			return err
		}
		if !slices.Contains(rasters, raster) {
			rasters = append(rasters, raster)
		}
		variables = append(variables, Variable{field.Name, standardUnits(field.Unit), slices.Index(rasters, raster), raster.Columns * raster.Rows, field.Set != nil})
	}
	for _, m := range s.run.Model.Summary() {
		if !slices.Contains(s.fieldNames(), m.Heading()) {
			variables = append(variables, Variable{Name: m.Heading(), Units: unitsIn(m.Name), Size: 1})
		}
	}
	s.variables, s.rasters = variables, rasters
	return nil
}

var (
	plainSigns = strings.NewReplacer("°C", "degC", "²", "2", "³", "3", "⁻", "-", "¹", "1", "·", " ")
	divisor    = regexp.MustCompile(` ?/ ?(\pL+)(\d*)`)
)

// standardUnits spells a unit as the standard asks, so that g/m² becomes g m-2.
func standardUnits(unit string) string {
	unit = divisor.ReplaceAllStringFunc(plainSigns.Replace(unit), func(text string) string {
		parts := divisor.FindStringSubmatch(text)
		return " " + parts[1] + "-" + cmp.Or(parts[2], "1")
	})
	return cmp.Or(strings.TrimSpace(strings.TrimPrefix(unit, "1 ")), "1")
}

// unitsIn spells the units with which a measure's name ends, as in basal_area_m2_ha, in the manner of UDUNITS.
func unitsIn(name string) string {
	name, perHectare := strings.CutSuffix(name, "_ha")
	var units []string
	if last := name[strings.LastIndex(name, "_")+1:]; slices.Contains([]string{"mm", "cm", "m", "m2", "m3", "g", "kg", "t"}, last) {
		units = append(units, last)
	}
	if perHectare {
		units = append(units, "ha-1")
	}
	return cmp.Or(strings.Join(units, " "), "1")
}

// VariableNames lists the outputs, which are all, or the inputs.
func (s *Session) VariableNames(onlyInputs bool) (names []string, err error) {
	err = s.describeVariables()
	for _, v := range s.variables {
		if v.input || !onlyInputs {
			names = append(names, v.Name)
		}
	}
	return names, err
}

// Variable describes one.
func (s *Session) Variable(name string) (Variable, error) {
	names, err := s.VariableNames(false)
	if at := slices.Index(names, name); at >= 0 {
		return s.variables[at], nil
	}
	return Variable{}, cmp.Or(err, errNone("variable", name, names))
}

// Nodes describes a grid.
func (s *Session) Nodes(number int) (Nodes, error) {
	switch err := s.describeVariables(); {
	case err != nil:
		return Nodes{}, err
	case number < 0 || number >= len(s.rasters):
		return Nodes{}, fmt.Errorf("there is no grid %d: they run from 0 to %d", number, len(s.rasters)-1)
	case number == 0:
		return Nodes{Size: 1}, nil
	}
	r := s.rasters[number]
	dy, dx := r.Height/float64(r.Rows), r.Width/float64(r.Columns)
	return Nodes{
		Rank: 2, Size: r.Rows * r.Columns, Shape: [2]int{r.Rows, r.Columns},
		Spacing: [2]float64{dy, dx}, Origin: [2]float64{r.Bottom + dy/2, r.Left + dx/2},
	}, nil
}

func (s *Session) copyVariable(v Variable, to []float64) error {
	if v.Grid == 0 {
		return s.Read(summaryTable, 1, Column{Name: v.Name, Type: Double, Values: to})
	}
	return s.copyField(v.Name, to)
}

// present returns a copy of a variable, once it is sure that the indices lie in it.
func (s *Session) present(name string, indices []int32) (Variable, []float64, error) {
	v, err := s.Variable(name)
	if err := cmp.Or(err, s.takeFromMirrors()); err != nil {
		return v, nil, err
	}
	for _, index := range indices {
		if index < 0 || int(index) >= v.Size {
			return v, nil, fmt.Errorf("%s has no index %d: they run from 0 to %d", name, index, v.Size-1)
		}
	}
	values := make([]float64, v.Size)
	return v, values, s.copyVariable(v, values)
}

// GetValue copies the values at some indices, or with nil all.
func (s *Session) GetValue(name string, indices []int32, to []float64) error {
	_, values, err := s.present(name, indices)
	if err != nil {
		return err
	}
	if indices == nil {
		copy(to, values)
	}
	for i, index := range indices {
		to[i] = values[index]
	}
	return nil
}

// SetValue replaces the values at some indices, or with nil all.
func (s *Session) SetValue(name string, indices []int32, from []float64) error {
	v, values, err := s.present(name, indices)
	if err != nil {
		return err
	}
	if !v.input {
		return errReadOnly(name)
	}
	if indices == nil {
		copy(values, from)
	}
	for i, index := range indices {
		values[index] = from[i]
	}
	return s.WriteField(name, s.rasters[v.Grid], values)
}
