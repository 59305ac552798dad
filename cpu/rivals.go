package cpu

import (
	"slices"
	"time"

	"github.com/weald-sim/weald/kernels/contract"
)

// contest finds the fastest of a kernel's functions, for the present rows on the present processor, by
// timing them in turn now and then. They give the same bits, so the choice changes nothing else.
type contest struct {
	rivals []func(*contract.Call)
	// paces has each one's time for a unit of work in the present round, and scores its share of that over the last few.
	paces, scores []float64
	best          int
	// calls counts those since the round began, and rest is how many follow it before the next.
	calls, rest int
	// opener is the rival that starts each round.
	opener int
}

const shortestRest, longestRest = 4, 512

// contest returns the worker's own for a kernel. A pass that is run just once has no time
// for a round, so rows decides who starts, and tests of all sizes then meet all the rivals.
func (w *worker) contest(k *contract.Kernel, isa contract.ISA, rows int) *contest {
	if w.contests[k] == nil {
		rivals := append([]func(*contract.Call){k.Code[isa]}, k.Rivals[isa]...)
		w.contests[k] = &contest{rivals: rivals, paces: make([]float64, len(rivals)), scores: make([]float64, len(rivals)), opener: rows % len(rivals)}
	}
	return w.contests[k]
}

func (c *contest) run(call *contract.Call, work int) {
	turn := c.calls
	if c.calls = (c.calls + 1) % (len(c.rivals) + c.rest + 1); turn >= len(c.rivals) || len(c.rivals) == 1 {
		c.rivals[c.best](call)
		return
	}
	rival, start := (c.opener+turn)%len(c.rivals), time.Now()
	c.rivals[rival](call)
	if c.paces[rival] = float64(time.Since(start)+1) / float64(work); turn == len(c.rivals)-1 {
		c.judge()
	}
}

// judge limits what one round can cost a rival, since it may have been interrupted.
func (c *contest) judge() {
	const memory, worstLoss = 0.75, 1.5
	for i, pace := range c.paces {
		c.scores[i] = memory*c.scores[i] + min(pace/slices.Min(c.paces), worstLoss)
	}
	if best := slices.Index(c.scores, slices.Min(c.scores)); best == c.best {
		c.rest = min(max(c.rest*3/2, shortestRest), longestRest)
	} else {
		c.best, c.rest = best, c.rest/2
	}
}
