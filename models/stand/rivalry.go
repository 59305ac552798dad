package stand

import (
	"context"
	"fmt"
	"math"

	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/compete"
)

const (
	largestExponent = 5
	largestLambda   = 1e6
	mostRivals      = 4096
)

// Exponents are those of a neighbour's dbh and of its distance.
type Exponents struct{ Alpha, Beta float64 }

// Rivalry holds the parameters of Canham's neighbourhood competition index.
type Rivalry struct {
	// Exponents hold for all species, unless there are Targets.
	Exponents
	// Targets holds a row for each species, by name. If it is nil, every λ is 1.
	Targets map[string]Target
}

// Target is how one species feels its neighbours.
type Target struct {
	Exponents
	// Lambda weights each neighbouring species, by name.
	Lambda map[string]float64
}

func (e Exponents) check() error {
	if !(min(e.Alpha, e.Beta) >= 0 && max(e.Alpha, e.Beta) <= largestExponent) {
		return fmt.Errorf("alpha is %g and beta %g, but each must be from 0 to %d", e.Alpha, e.Beta, largestExponent)
	}
	return nil
}

// rivals is a Rivalry for the species that some stems have.
type rivals struct {
	// number gives each species of the map its place in the other two.
	number    []int32
	exponents []Exponents
	lambda    []float32
}

func (r Rivalry) among(s *Stems, stems []int32) (rivals, error) {
	table := rivals{number: make([]int32, len(s.SpeciesNames))}
	var firstStems []int
	seen := make([]bool, len(s.SpeciesNames))
	for _, i := range stems {
		if species := s.Species[i]; !seen[species] {
			seen[species], table.number[species], firstStems = true, int32(len(firstStems)), append(firstStems, int(i))
		}
	}
	if len(firstStems) > mostRivals {
		return table, fmt.Errorf("the stems have %d species, and the limit for --lambda is %d", len(firstStems), mostRivals)
	}
	for _, stem := range firstStems {
		name := s.SpeciesNames[s.Species[stem]]
		target, ok := r.Targets[name]
		if !ok {
			return table, &StemError{Stem: stem, Reason: fmt.Sprintf("the table of --lambda has no row for the species %q", name)}
		}
		if err := target.check(); err != nil {
			return table, fmt.Errorf("for %q, %w", name, err)
		}
		table.exponents = append(table.exponents, target.Exponents)
		for _, other := range firstStems {
			neighbour := s.SpeciesNames[s.Species[other]]
			lambda, ok := target.Lambda[neighbour]
			if !ok || !(math.Abs(lambda) <= largestLambda) {
				return table, &StemError{Stem: other, Reason: fmt.Sprintf("the table of --lambda needs a number within ±%g for the effect of %q on %q", largestLambda, neighbour, name)}
			}
			table.lambda = append(table.lambda, float32(lambda))
		}
	}
	return table, nil
}

func (c *contest) nci(ctx context.Context, values []float32) (err error) {
	rivalry, stems := c.options.Rivalry, c.members
	known := rivals{exponents: []Exponents{rivalry.Exponents}}
	if rivalry.Targets != nil {
		if c.Species == nil {
			return ErrNoSpecies
		}
		stems = keep(stems, func(i int32) bool { return c.Species[i] != NoSpecies })
		known, err = rivalry.among(c.Stems, stems)
	}
	if err != nil || len(stems) == 0 {
		return err
	}

	search := Rivals{Circle: c.circle, Exponents: known.exponents, Lambda: known.lambda, LeastDBH: math.MaxFloat32}
	for _, i := range stems {
		search.LeastDBH = min(search.LeastDBH, float32(c.DBH[i]))
	}
	table, err := place(c.site, stems, func(i int32, at kernels.Row) compete.Rival {
		row := compete.Rival{Row: at, Tree: c.tree(i), LogDBH: float32(math.Log(c.DBH[i]))}
		if rivalry.Targets != nil {
			row.Species = known.number[c.Species[i]]
		}
		return row
	})
	if err != nil {
		return err
	}
	index, err := search.Run(ctx, c.world, table)
	if err != nil {
		return err
	}
	err = gather(table, stems, func(i int32, row compete.Rival) {
		if row.OnSpot == 0 {
			values[i] = index(row)
		}
	})
	c.noteOneSpot(NCI, stems, values)
	return err
}
