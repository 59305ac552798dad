package engine

import (
	"errors"
	"slices"

	"github.com/weald-sim/weald/engine/ranks"
)

// Ranks returns the team that the world is spread over. It is nil for a world that one process holds.
func (w *World) Ranks() *ranks.Team { return w.config.Ranks }

// isSpread reports whether other ranks hold parts of the world.
func (w *World) isSpread() bool { return w.config.Ranks.Size() > 1 }

// wait lets the back end catch up. What fails there leaves the state half changed, so the failure is final.
func (w *World) wait() error {
	if w.err == nil {
		w.fail(w.backend.Finish())
	}
	return w.err
}

// fail makes a failure final, if there is one. The other ranks hear of it in their next exchange.
func (w *World) fail(failure error) {
	switch {
	case w.err != nil || failure == nil:
	case w.isSpread():
		w.err = w.Ranks().Agree(finalError{failure})
	default:
		w.err = failure
	}
}

// finalError lets the other ranks tell a failure from a refusal, after which the world goes on.
type finalError struct{ error }

var errFinal = errors.New("the world cannot go on")

func (e finalError) Unwrap() []error { return []error{e.error, errFinal} }

// finish ends every change to the world. The ranks learn whether it worked, and how many rows there now are.
func (w *World) finish() error {
	w.version++
	if w.wait() != nil || !w.isSpread() {
		return w.err
	}
	var counts []int
	for _, t := range w.allTables() {
		counts = append(counts, t.rows.Own.Or(t.rows.Count).Len())
	}
	all := gather(w, counts)
	if w.err != nil {
		return w.err
	}
	for i, t := range w.allTables() {
		t.parts = t.parts[:0]
		for _, counts := range all {
			t.parts = append(t.parts, counts[i])
		}
	}
	return nil
}

func (w *World) allTables() []*table { return slices.Concat(w.tables, w.scratchTables) }

// agree gives all ranks the same refusal, if any has one.
func (w *World) agree(refusal error) error { return w.agreeOn(0, refusal) }

// agreeOn also checks that all ranks have been given the same arguments, which a number stands for, and have as many tables.
func (w *World) agreeOn(arguments uint64, refusal error) error {
	if w.err != nil {
		return w.err
	}
	err := w.Ranks().AgreeOn(mix(arguments)+uint64(len(w.tables)+len(w.scratchTables)), refusal)
	if errors.Is(err, errFinal) {
		w.err = err
	}
	return err
}

// exchange is [ranks.Exchange] for a world. Once that has failed, it brings nothing.
func exchange[T any](w *World, out [][]T) (in [][]T) {
	if w.err == nil {
		in, w.err = ranks.Exchange(w.Ranks(), out)
	}
	return in
}

// combine is [ranks.Combine] for a world.
func combine[T any](w *World, values []T, by func(a, b T) T) {
	if w.err == nil {
		w.err = ranks.Combine(w.Ranks(), values, by)
	}
}

// gather is [ranks.Gather] for a world.
func gather[T any](w *World, values []T) (all [][]T) {
	if w.err == nil {
		all, w.err = ranks.Gather(w.Ranks(), values...)
	}
	return all
}

// forEachRank returns an empty list for each.
func forEachRank[T any](w *World) [][]T { return make([][]T, w.Ranks().Size()) }

// agreeOnColumns follows a write by the host, which may have been all zeros on some ranks only.
func (t *table) agreeOnColumns() {
	const isWritten, isHosts = 1, 2
	if !t.world.isSpread() || t.world.wait() != nil {
		return
	}
	marks := make([]uint8, len(t.columns))
	for word := range marks {
		if !t.isBlank(word) {
			marks[word] |= isWritten
		}
		if t.authors[word] == theHost {
			marks[word] |= isHosts
		}
	}
	combine(t.world, marks, func(a, b uint8) uint8 { return a | b })
	for word, mark := range marks {
		if mark&isWritten != 0 {
			t.forWriting(word)
		}
		if mark&isHosts != 0 {
			t.authors[word] = theHost
		}
	}
}
