package bench

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/weald-sim/weald/engine"
)

// Sizes are the numbers of rows that a suite runs by default.
var Sizes = []int{1e3, 1e4, 1e5, 1e6, 1e7}

// Suite times cases at several sizes on several devices.
type Suite struct {
	Cases []Case
	// Sizes go up. Workload supplies the rows for each.
	Sizes    []int
	Workload func(c Case, rows int) (Workload, error)
	Hardware []engine.Hardware
	// Budget, if not 0, is about how long to take. Slow devices then skip the larger sizes.
	Budget time.Duration
}

// Run reports each result as it comes. It fails if two devices disagree on any bit of an answer.
func (s Suite) Run(ctx context.Context, report func(Result)) error {
	end := time.Now().Add(s.Budget)
	for i, c := range s.Cases {
		deadline := time.Now().Add(time.Until(end) / time.Duration(len(s.Cases)-i))
		if err := s.runCase(ctx, c, deadline, report); err != nil {
			return fmt.Errorf("case %s: %w", c.Name, err)
		}
	}
	return nil
}

func (s Suite) runCase(ctx context.Context, c Case, deadline time.Time, report func(Result)) error {
	perRow := make([]time.Duration, len(s.Hardware))
	for size, rows := range s.Sizes {
		var workload *Workload
		var first Result
		for device, hardware := range s.Hardware {
			// Before the last size, no one device may use up what the others need for it.
			allowed := time.Until(deadline)
			if size < len(s.Sizes)-1 {
				allowed /= 5
			}
			if s.Budget > 0 && perRow[device]*time.Duration(rows) > max(allowed, 0) {
				continue
			}
			if workload == nil {
				made, err := s.Workload(c, rows)
				if workload = &made; err != nil {
					return err
				}
			}
			runtime.GC() // so that the last device's memory is not collected on this one's time
			result, err := workload.Measure(ctx, hardware)
			switch {
			case errors.Is(err, engine.ErrNoRoom) && s.Budget > 0:
				continue
			case err != nil:
				return err
			case first.Digest == "":
				first = result
			case result.Digest != first.Digest:
				return fmt.Errorf("at %d rows, %s and %s gave different answers: digests %s and %s",
					result.Rows, first.Label(), result.Label(), first.Digest, result.Digest)
			}
			perRow[device] = time.Duration((1 + timedRuns) * result.WithTransfers * float64(time.Millisecond) / float64(result.Rows))
			report(result)
		}
	}
	return nil
}
