package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/weald-sim/weald/kernels/contract"
)

// checkCells refuses fields whose cells a rule cannot be given together.
func (r *run) checkCells() error {
	var first *table
	changed := map[**contract.Buffer]string{}
	for i, param := range r.Rule.Params {
		if !param.Cells {
			continue
		}
		t := r.args[i].table
		if first == nil {
			first = t
		}
		if t.raster != first.raster {
			return fmt.Errorf("argument %s has the raster %+v, but the cells of one rule must all have the same, here %+v. "+
				"To read a field with another, take it as a kernels.Field", param.Name, t.raster, first.raster)
		}
		for _, word := range r.changedIn(i) {
			if r.Args[i] == any(r.zero) {
				return fmt.Errorf("argument %s: %w", param.Name, errZeroField)
			}
			if other, isTaken := changed[&t.columns[word]]; isTaken {
				return fmt.Errorf("arguments %s and %s are the same field, and it changes both", other, param.Name)
			}
			changed[&t.columns[word]] = param.Name
		}
	}
	if r.Rule.Kind == contract.Cover && first != nil && r.config.Torus && !first.grid.Wraps() {
		return errors.New("on a torus, the fields that a cover takes must be as large as the world: leave their Raster's Extent out")
	}
	return nil
}

// changedIn lists the columns of a field that the rule may change.
func (r *run) changedIn(arg int) (words []int) {
	for _, result := range r.Rule.Results {
		if result.Arg == arg {
			words = append(words, result.Column)
		}
	}
	for _, k := range r.Rule.Kernels {
		for _, binding := range k.Buffers {
			if binding.From == contract.FromFresh && binding.Arg == arg && !slices.Contains(words, binding.Word) {
				words = append(words, binding.Word)
			}
		}
	}
	return words
}
