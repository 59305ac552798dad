package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/weald-sim/weald/kernels/contract"
)

// author is who put the values in a column: a rule, by name, or the host. It is "" for a column of zeros.
// A Link's results start from zero, so one is refused where that would wipe another's values.
type author string

const theHost author = "the host"

type columnOf struct {
	table *table
	word  int
}

// authors is who will have written the columns that some passes change.
type authors map[columnOf]signature

// signature has, for a Link's results, the table whose rows they came from too.
type signature struct {
	author
	from *table
}

func (a authors) of(t *table, word int) author {
	if by, changed := a[columnOf{t, word}]; changed {
		return by.author
	}
	return t.authors[word]
}

// follow notes what a pass writes, unless it would wipe values that are not its own.
func (a authors) follow(r *run) error {
	rule, own := r.Rule, signature{author: author("rule " + r.Rule.Name)}
	if rule.Kind == contract.Link {
		if err := a.followLink(r, signature{author: own.author, from: r.args[0].table}); err != nil {
			return err
		}
	}
	for _, word := range r.writes {
		by := own
		if rule.Kind != contract.Spawn && slices.Contains(rule.LeftZero, word) {
			by = signature{}
		}
		a[columnOf{r.args[0].table, word}] = by
	}
	if r.lattice != nil && r.lattice.left != nil {
		a[columnOf{r.lattice.left.table, 0}] = own
	}
	if rule.Kind == contract.Spawn {
		for word := range r.args[1].table.columns {
			if r.uses(contract.Binding{From: contract.FromColumn, Arg: 1, Word: word}) {
				a[columnOf{r.args[1].table, word}] = own
			}
		}
	}
	return nil
}

func (a authors) followLink(r *run, own signature) error {
	owners := r.args[1].table
	for _, result := range r.Rule.Results {
		column, who := columnOf{owners, result.Column}, a.of(owners, result.Column)
		if who == own.author && cmp.Or(a[column].from, own.from) != own.from {
			who = "its pass for another table"
		}
		if result.Start == contract.FromZero && who != "" && who != own.author {
			name := r.Rule.Params[1].Name + "." + owners.layout.words[result.Column].Name
			return fmt.Errorf("it would wipe the values that %s put in %s, since a link's results start from zero. To build on them, "+
				"give the rule the line //weald:keep %[2]s; to discard them, //weald:replace %[2]s", who, name)
		}
		a[column] = own
	}
	return nil
}

func (a authors) commit() {
	for column, by := range a {
		column.table.authors[column.word] = by.author
	}
}
