// Package sweep does the many runs of a study, on one machine or shared among several, and gathers their results.
package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/weald-sim/weald/files"
)

// Sweep is a file's study, laid out as runs.
type Sweep struct {
	*files.Sweep
	// Keys are the settings in which treatments can differ.
	Keys       []string
	Treatments []*Treatment
	// Notes tell the user what was assumed.
	Notes []string

	inputs *inputs
}

// Treatment is one combination of values.
type Treatment struct {
	// Number counts from 1.
	Number int
	// Values has one for each of the sweep's keys.
	Values []string
	// Control is the treatment that it is compared with: itself if it is a control, and nil if the sweep has none.
	Control *Treatment
	// Runs has one for each replicate.
	Runs []*Run
	// Refusal says why the scenario cannot take the values. All the treatment's runs then count as failed.
	Refusal error

	settings               []string
	fingerprint            fingerprint
	rows, firstStep, steps int
	torus                  bool
	doubts, notes          []string
}

// Run is one replicate of a treatment.
type Run struct {
	*Treatment
	// Replicate counts from 1.
	Replicate int
	Seed      uint64
}

// Subject says what the runs are of.
func (s *Sweep) Subject() string {
	if origin := s.inputs.origin; origin != nil {
		return fmt.Sprintf("%s from step %d of %s", cmp.Or(s.Scenario, origin.Name), origin.Step, origin.Path)
	}
	return s.Scenario
}

// Runs returns every run, in the order of the table: by treatment, and then by replicate.
func (s *Sweep) Runs() (runs []*Run) {
	for _, t := range s.Treatments {
		runs = append(runs, t.Runs...)
	}
	return runs
}

// Share deals the runs out, dearest first, and returns one shard's. It depends on nothing but the sweep, so tasks need not confer.
// Among equals a replicate's runs stay together, so that a sweep which is cut short has whole pairs.
func (s *Sweep) Share(shard Shard) (share []*Run) {
	runs := slices.DeleteFunc(s.Runs(), func(r *Run) bool { return r.Refusal != nil })
	slices.SortStableFunc(runs, func(a, b *Run) int { return cmp.Or(cmp.Compare(b.cost(), a.cost()), a.Replicate-b.Replicate) })
	for i := shard.Index; i < len(runs); i += shard.Count {
		share = append(share, runs[i])
	}
	return share
}

func (t *Treatment) cost() float64 { return float64(t.rows+1) * float64(t.steps-t.firstStep+1) }

// Describe returns a treatment's number and values.
func (s *Sweep) Describe(t *Treatment) string {
	name := "treatment " + strconv.Itoa(t.Number)
	if len(s.Keys) == 0 {
		return name
	}
	settings := make([]string, len(s.Keys))
	for i, key := range s.Keys {
		settings[i] = key + "=" + t.Values[i]
	}
	return fmt.Sprintf("%s (%s)", name, strings.Join(settings, ", "))
}
