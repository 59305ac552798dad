// Package randomrules draws rules at random, which must give the same bits on every target.
//
// Each function is written twice: as a rule, and with each operation whose meaning differs from Go's
// spelt out as a call. The test compiles a batch beside testdata/batch, which compares the two:
//
//	go test ./internal/compiler/randomrules -seed 7 -batches 10 -rules 24 -qemu -timeout 0 -v
package randomrules

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// pass is a way to run a function over a table.
type pass struct {
	// field is that of a program in testdata/batch.
	field string
	// wrapper is the rule. In it, # is the function's number, and $ the reach.
	wrapper string
	brief   bool
}

const (
	each = `//weald:each
func pass#(c *Case, p *Params, list []Words) { c.Result = rule#(c.A, c.B, p, list).tamed() }`
	near = `//weald:near
//weald:reach $
func pass#(c *Case, other Case, d kernels.Offset, p *Params, list []Words) {
	gather#(&c.Sums, rule#(c.A, other.B.seen(d), p, list), c.A, other.B)
}`
	best = `//weald:near
//weald:reach $
func pass#(c *Case, other Case, d kernels.Offset, p *Params, list []Words) (float32, bool) {
	c.Result = rule#(c.A, other.B.seen(d), p, list).tamed()
	return c.Result.bid()
}`
	cover = `//weald:cover
//weald:reach 100
//weald:taken c.Taken
func pass#(c Case, d kernels.Offset, p *Params, list []Words) (float32, bool) { return rule#(c.A, c.B.at(d), p, list).bid() }`
	total = `//weald:total
func pass#(c Case, s *Sums, p *Params, list []Words) { gather#(s, rule#(c.A, c.B, p, list), c.A, c.B) }`
)

var passes = []pass{
	{"each", each, false}, {"near", near, true}, {"near", near, false}, {"each", each, false},
	{"total", total, false}, {"cover", cover, false}, {"each", each, false}, {"best", best, false},
}

// Draw returns the files of a batch, by name.
func Draw(seed uint64, count int) map[string]string {
	var rules, meanings, programs strings.Builder
	for i := range count {
		pass := passes[i%len(passes)]
		rules.WriteString(newProgram(seed, i, pass, false).draw(pass, seed == 1 && i == 0))
		meanings.WriteString(newProgram(seed, i, pass, true).draw(pass, seed == 1 && i == 0))

		p := newProgram(^seed, i, pass, false)
		reach := pick(p, []string{"p.Gap"}, []string{"c.Reach"}, []string{"other.Reach"}, []string{"c.Reach", "other.Reach", "p.Gap"})
		rules.WriteString(p.gatherer(pass.brief) + strings.NewReplacer("#", fmt.Sprint(i), "$", strings.Join(reach, " + ")).Replace(pass.wrapper) + "\n\n")
		fmt.Fprintf(&programs, "{rule: rule%d, meaning: meaning%[1]d, gather: gather%[1]d, %s: pass%[1]dPass, reach: %#[3]v, torus: %t},\n",
			i, pass.field, reach, pass.wrapper != cover && p.oneIn(2))
	}
	const header = `package batch

import (
	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/fmath"
)

var _ = fmath.Sqrt

`
	return map[string]string{
		"drawn.go":      header + rules.String(),
		"drawn_test.go": header + "var programs = []program{\n" + programs.String() + "}\n\n" + meanings.String(),
	}
}

func newProgram(seed uint64, number int, pass pass, meaning bool) *program {
	p := &program{Rand: rand.New(rand.NewPCG(seed, uint64(number))), number: number, meaning: meaning}
	p.mayFail = p.oneIn(2) && pass.wrapper != cover
	return p
}

func (p *program) draw(pass pass, isFirst bool) string {
	switch {
	case isFirst:
		return p.function(p.identities)
	case pass.brief:
		return p.function(p.brief)
	}
	return p.function(p.statements)
}

// gatherer returns a function that adds a result r to some Sums, and that means what it does in plain Go.
func (p *program) gatherer(brief bool) string {
	contributions := []string{
		"s.Sum += term(r.F[0])", "s.Highest = max(s.Highest, tame(r.F[0]))", "s.Lowest = min(s.Lowest, tame(r.F[0]))", "s.Bins[i] += term(r.F[0])",
		"s.Cells[i>>2][i&3].Peak = max(s.Cells[i>>2][i&3].Peak, tame(r.F[0]))", "s.Cells[i>>2][i&3].Count++", "s.Cells[1][i&3].Count--",
		"s.Tallies[i] -= int32(r.hash()) >> 16", "s.Troughs[i] = min(s.Troughs[i], int32(r.hash())>>1)",
		"s.Bins[8] -= term(r.F[1])", "s.Bins[i+1] -= term(r.F[2])", "s.Bins[i]++",
	}
	body, count := "s.Count += int32(r.hash()) >> 16\n", 1+p.IntN(3)
	if brief {
		body, count, contributions = "", 1, contributions[:5]
	}
	for range count {
		within := pick(p, "%s", "%s", "if r.B[0] {\n%s\n}", "if b.I[0] > 9 {\n%s\n}")
		if !brief && p.oneIn(3) {
			within = pick(p, "for range r.U[0] & 3 {\n%s\n}", "for i := range r.U[1] & 7 {\n_ = i\n%s\n}")
		}
		body += fmt.Sprintf(within+"\n", pick(p, contributions...))
	}
	return fmt.Sprintf("func gather%d(s *Sums, r, a, b Words) {\ni := %s & 7\n_ = i\n%s}\n\n", p.number, pick(p, "a.U[0]", "b.U[0]", "b.I[1]", "r.U[1]", "(a.I[0] ^ b.I[0])"), body)
}
