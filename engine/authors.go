package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/weald-sim/weald/kernels/contract"
)

// author is who put the values in a column: a rule, by name, or the host. It is "" for a column of zeros.
// The results that rows give to their owners or to cells start from zero, so a pass is refused where that would wipe another's values.
type author string

const theHost author = "the host"

// authors is who will have written the columns that some passes change. A column is known by its place in table.authors, which a layer shares.
type authors map[*author]signature

// signature has, for such results, the table whose rows they came from too.
type signature struct {
	author
	from *table
}

func (a authors) of(column *author) signature {
	if by, changed := a[column]; changed {
		return by
	}
	return signature{author: *column}
}

// follow notes what a pass writes, unless it would wipe values that are not its own.
func (a authors) follow(r *run) error {
	rule, own := r.Rule, signature{author: author("rule " + r.Rule.Name)}
	note := func(arg, word int, isZero bool) {
		if a[&r.args[arg].table.authors[word]] = own; isZero {
			a[&r.args[arg].table.authors[word]] = signature{}
		}
	}
	if rule.Kind == contract.Link || rule.Kind == contract.Cover {
		if err := a.followResults(r, signature{author: own.author, from: r.args[0].table}); err != nil {
			return err
		}
	}
	for _, word := range r.writes {
		note(0, word, rule.Kind != contract.Spawn && slices.Contains(rule.LeftZero, word))
	}
	if r.lattice != nil && r.lattice.left != nil {
		a[&r.lattice.left.authors[0]] = own
	}
	switch rule.Kind {
	case contract.Each:
		for _, binding := range rule.Kernels[0].Buffers {
			if binding.From == contract.FromFresh && binding.Arg > 0 && r.uses(binding) {
				note(binding.Arg, binding.Word, slices.Contains(rule.CellsLeftZero, binding))
			}
		}
	case contract.Spawn:
		for word := range r.args[1].table.columns {
			if r.uses(contract.Binding{From: contract.FromColumn, Arg: 1, Word: word}) {
				note(1, word, false)
			}
		}
	}
	return nil
}

func (a authors) followResults(r *run, own signature) error {
	for _, result := range r.Rule.Results {
		if result.Arg == 0 {
			continue
		}
		owners := r.args[result.Arg].table
		column := &owners.authors[result.Column]
		last := a.of(column)
		who := last.author
		if who == own.author && cmp.Or(last.from, own.from) != own.from {
			who = "its pass for another table"
		}
		if result.Start == contract.FromZero && who != "" && who != own.author {
			name := r.Rule.Params[result.Arg].Name + "." + owners.layout.words[result.Column].Name
			return fmt.Errorf("it would wipe the values that %s put in %s, since a %s's results start from zero. To build on them, "+
				"give the rule the line //weald:keep %[2]s; to discard them, //weald:replace %[2]s", who, name, r.Rule.Kind)
		}
		a[column] = own
	}
	return nil
}

func (a authors) commit() {
	for column, by := range a {
		*column = by.author
	}
}
