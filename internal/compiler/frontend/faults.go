package frontend

import (
	"go/token"
	"slices"

	"github.com/weald-sim/weald/internal/compiler/ir"
)

// A row's fault is kept as a rank: 0 for none, or topRank less its code. The largest is then that of the earliest check.
const topRank = 1 << 16

// fault is a way in which a rule can fail, and the statements that are to blame.
type fault struct {
	message string
	sites   []token.Pos
}

// faults lists those of a rule. A fault's code is its place in the list, from 1.
type faults []fault

func (all *faults) code(message string, sites []token.Pos) uint32 {
	at := slices.IndexFunc(*all, func(f fault) bool { return f.message == message && slices.Equal(f.sites, sites) })
	if at < 0 {
		at, *all = len(*all), append(*all, fault{message: message, sites: slices.Clone(sites)})
	}
	return uint32(at + 1)
}

// site returns the statement that is being run in the rule's own package, if any is.
func (m *machine) site() []token.Pos {
	for f := m.frame; f != nil; f = f.caller {
		if f.statement.IsValid() && f.function.Pkg() == m.program.main.Types {
			return []token.Pos{f.statement}
		}
	}
	return nil
}

// addSite adds the present statement to a list.
func (m *machine) addSite(sites *[]token.Pos) {
	if site := m.site(); site != nil && !slices.Contains(*sites, site[0]) {
		*sites = append(*sites, site[0])
	}
}

// require fails the rows that are running and for which ok is false, and blames the present statement.
func (m *machine) require(ok *ir.Node, message string) { m.requireOf(m.site(), ok, message) }

func (m *machine) requireOf(sites []token.Pos, ok *ir.Node, message string) {
	if failing := m.Do(ir.Unless, m.running(), ok); !failing.Is(0) {
		m.raised.code(message, sites)
		m.raise(m.Do(ir.Select, failing, m.Int(topRank-int(m.faults.code(message, sites))), m.Int(0)))
	}
}

func (m *machine) raise(rank *ir.Node) { m.set(m.fault, m.Do(ir.MaxUnsigned, m.firstFault(), rank)) }

func (m *machine) firstFault() *ir.Node { return m.fault.word.(*ir.Node) }

// takeFault returns the rank of the row's first fault so far, and starts afresh.
func (m *machine) takeFault() *ir.Node {
	rank := m.firstFault()
	m.set(m.fault, m.Int(0))
	return rank
}

// isRaised returns whether a rank is not 0, without working it out.
func (m *machine) isRaised(rank *ir.Node) *ir.Node {
	if rank.Op == ir.MaxUnsigned {
		return m.Do(ir.Either, m.isRaised(rank.Args[0]), m.isRaised(rank.Args[1]))
	}
	return m.Do(ir.Not, m.Do(ir.Equal, rank, m.Int(0)))
}
