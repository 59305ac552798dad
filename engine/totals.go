package engine

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/fixed"
)

// bindTotals makes room for a Total's results: a row for each key, and for an array that the rule indexes, one for each element too.
func (r *run) bindTotals(i int) error {
	arg := &r.args[i]
	arg.table = r.copyOf(i, "key", arg.layout).table
	if err := arg.table.fit(arg.length); err != nil {
		return err
	}
	r.bins = make([]*table, len(r.Rule.Results))
	for number, result := range r.Rule.Results {
		if result.Bins == 0 {
			continue
		}
		r.bins[number] = r.copyOf(len(r.args)+number, "bin", layoutOf(reflect.TypeFor[uint32]())).table
		if err := r.bins[number].fit(arg.length * result.Bins); err != nil {
			return fmt.Errorf("%s: %w", arg.layout.words[result.Column].Name, err)
		}
	}
	return nil
}

func (t *table) fit(count int) error {
	if t.rows.Count == count {
		return nil
	}
	return t.resize(count)
}

func (r *run) total(self, keys *table) {
	var merge contract.Merge
	if r.isSpread() {
		merge = r.addUpRanks
	}
	r.reduce(self, keys, contract.Reduce{Merge: merge})
	for number, result := range r.Rule.Results {
		column := keys.columns[result.Column]
		if bins := r.bins[number]; bins != nil {
			column = bins.columns[0]
			r.backend.Reduce(contract.Reduce{
				Owner: r.buffer(contract.Binding{From: contract.FromOwner, Word: number + 1}), Results: r.Rule.Results[number:][:1],
				Terms: []*contract.Buffer{r.terms(number)}, Into: bins.columns, Blame: r.blameBins(keys, result.Bins), Merge: merge,
			})
		}
		r.totals = append(r.totals, make([]uint32, column.Rows.Count))
		r.backend.Fetch(column, 0, r.totals[number])
	}
}

// addUpRanks gives each rank the sums of all.
func (r *run) addUpRanks(result contract.Result, sums []fixed.Wide) {
	defer r.merging()()
	combine(r.World, sums, adder(result))
	// The rows of one rank cannot overflow a sum, but those of many can.
	const mostUpper = 1 << (30 + fixed.LimbBits)
	if r.err == nil && slices.ContainsFunc(sums, func(sum fixed.Wide) bool { return max(sum.Upper, -sum.Upper) >= mostUpper }) {
		r.err = fmt.Errorf("rule %s: a sum has too many large terms: give it a coarser quantum", r.Rule.Name)
	}
}

// blameBins blames the key that a failing element belongs to.
func (r *run) blameBins(keys *table, bins int) contract.Blame {
	blame := r.blame(keys)
	return func(codes []uint32) error {
		byKey := make([]uint32, len(codes)/bins)
		for i, code := range codes {
			byKey[i/bins] = max(byKey[i/bins], code)
		}
		return blame(byKey)
	}
}

// deliverTotals copies a finished Total to its caller's structs.
func (r *run) deliverTotals() {
	if r.Rule.Kind != contract.Total {
		return
	}
	arg := r.args[1]
	for number, result := range r.Rule.Results {
		bins := max(result.Bins, 1)
		for i, word := range r.totals[number] {
			arg.layout.set(arg.layout.element(arg.first, i/bins), result.Column+i%bins*result.Stride, word)
		}
	}
}
