package engine

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"maps"
	"math"
	"slices"

	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/contract"
)

// Pass is a rule bound to its arguments. wealdgen writes a function that makes
// one for each rule. A pass can be run again and again, and reads what its
// pointers and slices hold each time.
type Pass = contract.Pass

// Step runs passes in order, and ends the step. Each pass reads the state as it was when that pass began.
//
// A step is never left half done, so the context is heeded only before it
// starts. If arguments are refused nothing has changed. If a rule fails, the error
// is a [*RuleError], and the world refuses all further use.
func (w *World) Step(ctx context.Context, passes ...Pass) error {
	if err := w.Run(ctx, passes...); err != nil {
		return err
	}
	w.step++
	clear(w.repeats)
	return nil
}

// Run is like Step but does not end the step. It serves to set a world up, or to look at it.
func (w *World) Run(ctx context.Context, passes ...Pass) error {
	runs, written, err := w.begin(ctx, passes)
	if err != nil {
		return err
	}
	written.commit()
	for _, r := range runs {
		w.repeats[r.Rule.Name]++
		if w.isSpread() {
			r.executeAcrossRanks()
		} else {
			r.executeWatched()
		}
	}
	w.backend.Measure(nil)
	_ = w.wait()
	defer w.chargeExchange(betweenPasses)()
	if err := w.finish(); err != nil {
		return err
	}
	for _, r := range runs {
		r.deliverTotals()
	}
	return nil
}

// betweenPasses stands for a rule's name in the costs of exchanges that belong to no pass.
const betweenPasses = "engine.step"

// begin binds passes, unless a rank refuses them.
func (w *World) begin(ctx context.Context, passes []Pass) (runs []*run, written authors, err error) {
	if err = cmp.Or(w.err, ctx.Err()); err == nil {
		runs, written, err = w.bindAll(passes)
	}
	defer w.chargeExchange(betweenPasses)()
	if err = w.agreeOn(w.fingerprint(runs), err); err == nil && w.isSpread() && w.isLopsided() {
		w.balance()
	}
	return runs, written, err
}

// fingerprint stands for the passes, their seeds and their arguments. Ranks that differ in those would give a wrong world.
func (w *World) fingerprint(runs []*run) (hash uint64) {
	if !w.isSpread() {
		return 0
	}
	add := func(words ...uint32) {
		for _, word := range words {
			hash = mix(hash ^ uint64(word))
		}
	}
	tables := w.allTables()
	for _, r := range runs {
		add(r.env.Key.Low, r.env.Key.High, math.Float32bits(r.env.Reach))
		for _, words := range r.shared {
			add(words...)
		}
		for i, arg := range r.args {
			add(uint32(arg.length), uint32(slices.Index(tables, arg.table)))
			if kept := w.copies[argument{r.Rule, r.position, i}]; kept != nil {
				add(kept.words...)
			}
		}
	}
	return hash
}

// executeAcrossRanks brings what the pass needs of other ranks' rows and cells, and then runs it.
func (r *run) executeAcrossRanks() {
	if r.err != nil {
		return
	}
	done := r.exchanging()
	r.goHome()
	r.fetchCells(0)
	if done(); r.err == nil {
		r.executeWatched()
		r.forgetMargins()
	}
}

// Aside calls look, whose passes then shift no later draw: a rule that runs again in this step draws as if they had not run.
func (w *World) Aside(look func() error) error {
	before := maps.Clone(w.repeats)
	err := look()
	w.repeats = before
	return err
}

// Check returns the error with which Step would refuse the passes' arguments, if any. It runs nothing.
func (w *World) Check(passes ...Pass) error {
	if w.err != nil {
		return w.err
	}
	_, _, err := w.bindAll(passes)
	return err
}

func (w *World) bindAll(passes []Pass) ([]*run, authors, error) {
	runs, written, repeats := make([]*run, len(passes)), authors{}, maps.Clone(w.repeats)
	for i, pass := range passes {
		if pass.Rule == nil {
			return nil, nil, fmt.Errorf("pass %d is empty", i)
		}
		name := pass.Rule.Name
		runs[i] = &run{World: w, Pass: pass, position: i, env: contract.Env{Key: w.key(name, repeats[name])}}
		repeats[name]++
		err := runs[i].bind()
		if err == nil {
			err = written.follow(runs[i])
		}
		if err != nil {
			return nil, nil, fmt.Errorf("rule %s: %w", name, err)
		}
	}
	return runs, written, nil
}

// key seeds a pass. It depends on the rule's name and on how often the rule has
// run in this step, so adding a pass of another rule changes no draw.
func (w *World) key(rule string, repeats int) kernels.ID {
	name := fnv.New64a()
	name.Write([]byte(rule))
	when := kernels.ID{Low: uint32(w.step), High: uint32(repeats)}
	return kernels.Hash(kernels.Hash(kernels.NewID(w.config.Seed), kernels.NewID(name.Sum64())), when)
}
