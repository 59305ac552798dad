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

var (
	targetKeys    = []string{"target", "target_species", "focal", "focal_species"}
	neighbourKeys = []string{"neighbour", "neighbor", "competitor"}
	alphaKeys     = []string{"alpha", "α"}
	betaKeys      = []string{"beta", "β"}
)

// LoadTargets reads a species-by-species table of λ for the map's stems. One column names each row's
// target species, and there is a column for each neighbouring species. Columns called alpha and beta
// replace the given exponents, row by row. All other rows and columns are ignored.
func (m *StemMap) LoadTargets(path string, exponents stand.Exponents) (map[string]stand.Target, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	table := lambdaTable{speciesIn: speciesLookup(m.SpeciesNames), numbers: numberReader{stated: m.numbers.stated}}
	targets, err := table.read(file, exponents)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return targets, nil
}

type lambdaTable struct {
	*sheet.Sheet
	// speciesIn returns the stem map's species that a cell names.
	speciesIn func(cell string) []string
	numbers   numberReader
}

// speciesLookup ignores case and the marks between words, unless a cell is spelt just as a species is.
func speciesLookup(names []string) func(cell string) []string {
	alike := map[string][]string{}
	for _, name := range names {
		alike[keyOfHeading(name)] = append(alike[keyOfHeading(name)], name)
	}
	return func(cell string) []string {
		name := plainText(cell)
		found := alike[keyOfHeading(name)]
		if slices.Contains(found, name) {
			return []string{name}
		}
		return found
	}
}

func (t *lambdaTable) read(file *os.File, exponents stand.Exponents) (targets map[string]stand.Target, err error) {
	if t.Sheet, err = sheet.Read(file, sheet.Options{Score: t.rateHeader}); err != nil {
		return nil, err
	}
	names, err := t.targetColumn()
	if err != nil {
		return nil, err
	}
	targets = map[string]stand.Target{}
	err = t.Each(func(line int, cells []string) error {
		for _, name := range t.speciesIn(cells[names]) {
			if _, twice := targets[name]; twice {
				return fmt.Errorf("%s: %q has a row already", t.Place(line), name)
			}
			target := stand.Target{Exponents: exponents, Lambda: map[string]float64{}}
			if err := t.fill(&target, cells, names, line); err != nil {
				return fmt.Errorf("%s: %w", t.Place(line), err)
			}
			targets[name] = target
		}
		return nil
	})
	if err == nil {
		_, err = t.numbers.settle(t.Separator, t.Place, passDecimal)
	}
	return targets, err
}

// rateHeader counts the different species and keys in a line.
func (t *lambdaTable) rateHeader(cells []string) int {
	keys, known := slices.Concat(targetKeys, alphaKeys, betaKeys), map[string]bool{}
	for _, cell := range cells {
		if t.speciesIn(cell) != nil || slices.Contains(keys, keyOfHeading(cell)) {
			known[cell] = true
		}
	}
	return len(known)
}

// targetColumn returns the column that is called target, or else the one that names the most species.
func (t *lambdaTable) targetColumn() (int, error) {
	if i := slices.IndexFunc(t.Header, func(heading string) bool { return slices.Contains(targetKeys, keyOfHeading(heading)) }); i >= 0 {
		return i, nil
	}
	named := make([]map[string]bool, len(t.Header))
	for i := range named {
		named[i] = map[string]bool{}
	}
	err := t.Each(func(_ int, cells []string) error {
		for i, cell := range cells {
			if t.speciesIn(cell) != nil {
				named[i][cell] = true
			}
		}
		return nil
	})
	best := 0
	for i := range named {
		if len(named[i]) > len(named[best]) {
			best = i
		}
	}
	switch {
	case err != nil:
		return 0, err
	case len(named[best]) == 0:
		return 0, errors.New("none of its rows names a species of the stem map")
	case slices.Contains(neighbourKeys, strings.TrimSuffix(keyOfHeading(t.Header[best]), "s")):
		return 0, fmt.Errorf("the heading %q says that its rows are the neighbours, but they must be the targets: swap rows and columns", t.Header[best])
	}
	return best, nil
}

func (t *lambdaTable) fill(target *stand.Target, cells []string, names, line int) error {
	for i, heading := range t.Header {
		key, neighbours := keyOfHeading(heading), t.speciesIn(heading)
		alpha, beta := slices.Contains(alphaKeys, key), slices.Contains(betaKeys, key)
		if i == names || !alpha && !beta && neighbours == nil {
			continue
		}
		switch value, err := t.numbers.read(cells[i], line); {
		case err != nil:
			return fmt.Errorf("%.40q in column %q is not a number", cells[i], heading)
		case math.IsNaN(value):
		case alpha:
			target.Alpha = value
		case beta:
			target.Beta = value
		default:
			for _, neighbour := range neighbours {
				if _, twice := target.Lambda[neighbour]; twice {
					return fmt.Errorf("%q has two columns", neighbour)
				}
				target.Lambda[neighbour] = value
			}
		}
	}
	return nil
}
