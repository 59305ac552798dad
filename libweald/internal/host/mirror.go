package host

import (
	"math"
	"slices"
)

// mirror is memory that a host holds, and that follows a variable both ways.
type mirror struct {
	Variable
	// shown is what was last put in values, so that a change by the host can be told.
	values, shown []float64
}

// Mirror returns memory that always has a variable's values, until the session is closed. What a host writes there reaches an input.
func (s *Session) Mirror(name string) ([]float64, error) {
	if at := slices.IndexFunc(s.mirrors, func(m *mirror) bool { return m.Name == name }); at >= 0 {
		return s.mirrors[at].values, nil
	}
	v, values, err := s.present(name, nil)
	if err != nil {
		return nil, err
	}
	s.pinned.Pin(&values[0])
	s.mirrors = append(s.mirrors, &mirror{v, values, slices.Clone(values)})
	return values, nil
}

func (s *Session) takeFromMirrors() error {
	same := func(a, b float64) bool { return math.Float64bits(a) == math.Float64bits(b) }
	for _, m := range s.mirrors {
		if !m.input || slices.EqualFunc(m.values, m.shown, same) {
			continue
		}
		if err := s.setField(m.Name, s.rasters[m.Grid], m.values); err != nil {
			return err
		}
		copy(m.shown, m.values)
		s.forget()
	}
	return nil
}

func (s *Session) refreshMirrors() error {
	for _, m := range s.mirrors {
		if err := s.copyVariable(m.Variable, m.shown); err != nil {
			return err
		}
		copy(m.values, m.shown)
	}
	return nil
}
