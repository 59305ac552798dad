package files

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/weald-sim/weald/files/internal/sheet"
	"github.com/weald-sim/weald/models/stand"
)

// LoadTargets reads a species-by-species table of λ for the map's stems. Each row
// starts with a target species, and each further column is headed by a neighbouring
// species. Columns called alpha and beta replace the given exponents, row by row.
func (m *StemMap) LoadTargets(path string, exponents stand.Exponents) (map[string]stand.Target, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	targets, err := m.readTargets(file, exponents)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return targets, nil
}

func (m *StemMap) readTargets(file *os.File, exponents stand.Exponents) (map[string]stand.Target, error) {
	known := map[string]bool{}
	for _, name := range m.SpeciesNames {
		known[name] = true
	}
	table, err := sheet.Read(file, sheet.Options{Score: func(cells []string) int {
		return len(slices.DeleteFunc(slices.Clone(cells[1:]), func(cell string) bool { return !known[plainText(cell)] }))
	}})
	if err != nil {
		return nil, err
	}
	targets, numbers := map[string]stand.Target{}, numberReader{stated: m.numbers.stated}
	err = table.Each(func(line int, cells []string) error {
		name, target := plainText(cells[0]), stand.Target{Exponents: exponents, Lambda: map[string]float64{}}
		if _, twice := targets[name]; twice {
			return fmt.Errorf("%s: %q has a row already", table.Place(line), name)
		}
		for i, heading := range table.Header[1:] {
			value, err := numbers.read(cells[i+1], line)
			switch _, twice := target.Lambda[plainText(heading)]; {
			case err != nil:
				return fmt.Errorf("%s: %.40q in column %q is not a number", table.Place(line), cells[i+1], heading)
			case math.IsNaN(value):
			case twice:
				return fmt.Errorf("%q has two columns", heading)
			case strings.EqualFold(heading, "alpha"):
				target.Alpha = value
			case strings.EqualFold(heading, "beta"):
				target.Beta = value
			default:
				target.Lambda[plainText(heading)] = value
			}
		}
		targets[name] = target
		return nil
	})
	if err == nil && len(targets) == 0 {
		err = errors.New("it has a header but no rows")
	}
	if err == nil {
		_, err = numbers.settle(table.Separator, table.Place, passDecimal)
	}
	return targets, err
}
