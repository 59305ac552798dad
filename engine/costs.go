package engine

import (
	"time"

	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/kernels/contract"
)

// Cost is what one stage of a pass took.
type Cost struct {
	// Rule is the rule's name, and Stage is one of sort, rule, find, reduce, expand, remove, upload and exchange.
	Rule, Stage string
	// Time is measured by the device's own timestamps on a GPU.
	Time time.Duration
	// Tested counts the candidate pairs of a Near, and Found those in reach.
	Tested, Found int64
	// Uploaded and Downloaded are the bytes that crossed to and from a GPU.
	Uploaded, Downloaded int64
	// Exchanges counts the times that all ranks met. Messages and Sent, in bytes, are what this rank sent to others.
	Exchanges, Messages, Sent int64
}

type stage struct {
	rule, name string
	contract.Account
	traffic ranks.Traffic
}

// TakeCosts returns the stages that have run since it was last called, in order, if [Hardware].Profile is set.
// They are kept until then, so call it after each step.
func (w *World) TakeCosts() []Cost {
	costs := make([]Cost, len(w.costs))
	for i, s := range w.costs {
		costs[i] = Cost{Rule: s.rule, Stage: s.name, Time: s.Time, Tested: s.Tested, Found: s.Found, Uploaded: s.Uploaded, Downloaded: s.Downloaded}
		costs[i].Exchanges, costs[i].Messages, costs[i].Sent = s.traffic.Exchanges, s.traffic.Messages, s.traffic.Bytes
	}
	w.costs = nil
	return costs
}

// stage charges the operations that follow.
func (r *run) stage(name string) {
	if r.config.Profile {
		s := &stage{rule: r.Rule.Name, name: name}
		r.costs, r.charged = append(r.costs, s), s
		r.backend.Measure(&s.Account)
	}
}

// chargeExchange charges all that happens until done is called to an exchange, the wait for other ranks included.
func (w *World) chargeExchange(rule string) (done func() time.Duration) {
	if !w.config.Profile || !w.isSpread() {
		return func() time.Duration { return 0 }
	}
	start, before := time.Now(), w.Ranks().Traffic()
	return func() time.Duration {
		s, after := &stage{rule: rule, name: "exchange"}, w.Ranks().Traffic()
		s.traffic = ranks.Traffic{Exchanges: after.Exchanges - before.Exchanges, Messages: after.Messages - before.Messages, Bytes: after.Bytes - before.Bytes}
		s.Time, w.costs = time.Since(start), append(w.costs, s)
		return s.Time
	}
}

// exchanging is chargeExchange between two operations of a pass.
func (r *run) exchanging() (done func()) {
	if !r.config.Profile || r.err != nil {
		return func() {}
	}
	r.backend.Measure(nil)
	_ = r.wait() // a GPU is still at the last stage
	charge := r.chargeExchange(r.Rule.Name)
	return func() {
		if charge(); r.charged != nil {
			r.backend.Measure(&r.charged.Account)
		}
	}
}

// merging is chargeExchange within an operation, whose time on the CPU would otherwise include it.
func (r *run) merging() (done func()) {
	charge := r.chargeExchange(r.Rule.Name)
	return func() {
		if spent := charge(); spent > 0 && r.choice.Backend == CPU {
			r.charged.Time -= spent
		}
	}
}
