package randomrules

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// program draws a function and its helpers. The same draws give the rule or its meaning.
type program struct {
	*rand.Rand
	name             string
	number           int
	mayFail, meaning bool
	// names counts the identifiers made so far, and budget the statements still to draw.
	names, budget int
	helpers       string
	scope
}

type scope struct {
	locals map[kind][]string
	// counters are those of the loops around, and visited the elements that they are at. Both are read but not changed.
	counters, visited []string
	// jumps are the statements that may end an if.
	jumps []string
	// turns is how many a loop may take here, and calls counts the helpers that are under way.
	turns, calls int
}

const shared = "b Words, p *Params, list []Words"

// function returns the program with a body, which may add helpers.
func (p *program) function(body func() string) string {
	p.name = p.spell("rule%d", "meaning%d", p.number)
	p.scope = scope{locals: map[kind][]string{}, jumps: []string{"return a"}, turns: 160}
	statements := body()
	return fmt.Sprintf("func %s(a, %s) Words {\ncalls := %s\n%sa.U[2] ^= calls.state\nreturn a\n}\n\n%s", p.name, shared, p.newCounter("b"), statements, p.helpers)
}

func (p *program) newCounter(from string) string {
	return fmt.Sprintf("&counter{%s.U[2], kernels.%s(kernels.ID{Low: %[1]s.U[0]}, kernels.ID{High: %[1]s.U[1]})}", from, pick(p, "NewRand", "NewPairRand", "NewPairRand"))
}

func (p *program) statements() (body string) {
	for p.budget = 2 + p.IntN(9); p.budget > 0; {
		body += p.statement()
	}
	if p.oneIn(5) {
		body += p.hoard(pick(p, float, unsigned, boolean))
	}
	return body
}

// brief is cheap enough for a Near to be compiled in each of its ways.
func (p *program) brief() string {
	root := func() string {
		return p.apply("fmath.Sqrt", p.operate(p.element("a", float), pick(p, "+", "*"), p.element("b", float)))
	}
	keepsDividerBusy := p.operate(p.apply("fmath.Sqrt", p.operate("a.F[1]", "+", "b.F[2]")), "/", p.apply("fmath.Sqrt", p.operate("a.F[0]", "-", "b.F[0]")))
	return fmt.Sprintf("a.F[0] = %s\n", pick(p, keepsDividerBusy, keepsDividerBusy, root(), p.floatOperation(1)))
}

func (p *program) fresh(prefix string) string {
	p.names++
	return fmt.Sprint(prefix, p.names)
}

// block draws statements in a scope of their own, which may have more jumps.
func (p *program) block(jumps ...string) string {
	outer := p.scope
	p.locals, p.jumps = maps.Clone(p.locals), slices.Concat(p.jumps, jumps, jumps)
	body := p.assignment()
	if p.oneIn(4) {
		body += fmt.Sprintf("%s = %s\n", p.target(float), p.costly())
	}
	for range p.IntN(3) {
		if p.budget > 0 {
			body += p.statement()
		}
	}
	p.scope = outer
	return body
}

func (p *program) statement() string {
	p.budget--
	switch choice := p.IntN(18); {
	case choice < 3:
		return fmt.Sprintf("if %s {\n%s}\n", p.test(), p.block())
	case choice < 4:
		return fmt.Sprintf("if %s {\n%s} else if %s {\n%s} else {\n%s}\n", p.test(), p.block(), p.test(), p.block(), p.block())
	case choice < 6:
		return p.jump()
	case choice < 7:
		return p.switchStatement()
	case choice < 10 && p.turns >= 3:
		return p.loop()
	case choice < 12 && p.calls < 2:
		return p.helperCall()
	case choice < 14:
		return p.declaration()
	}
	return p.assignment()
}

// test returns the condition of a branch: on the parameters, on one row, or on anything.
func (p *program) test() string {
	on := func(of string) string {
		return pick(p, p.element(of, boolean), "!"+p.element(of, boolean), p.element(of, float)+" < 3", p.element(of, signed)+" > 20")
	}
	switch p.IntN(6) {
	case 0:
		return pick(p, on("p"), on("p"), "len(list) > 10")
	case 1:
		return on(pick(p, "a", "b"))
	case 2:
		return on(pick(p, "p", "a", "b")) + pick(p, " && ", " || ") + on(pick(p, "p", "a", "b"))
	}
	return p.expression(boolean, 2)
}

func (p *program) jump() string {
	return fmt.Sprintf("if %s && (%s) {\n%s%s\n}\n", p.element("b", boolean), p.test(), p.assignment(), pick(p, p.jumps...))
}

func (p *program) declaration() string {
	k, name := pick(p, kinds...), p.fresh("v")
	value := pick(p, p.expression(k, 2), pick(p, constants[k]...))
	p.locals[k] = append(slices.Clone(p.locals[k]), name)
	return fmt.Sprintf("var %s %s = %s\n_ = %[1]s\n", name, k, value)
}

func (p *program) target(k kind) string {
	if locals := p.locals[k]; len(locals) > 0 && p.oneIn(4) {
		return pick(p, locals...)
	}
	return p.element("a", k)
}

func (p *program) assignment() string {
	k := pick(p, wholes...)
	switch p.IntN(12) {
	case 0:
		return p.target(k) + pick(p, "++\n", "--\n")
	case 1, 2:
		return fmt.Sprintf("%s %s= %s\n", p.target(k), pick(p, "+", "-", "*", "^", "|", "&^"), p.expression(k, 2))
	case 3:
		return fmt.Sprintf("a.U[calls.next()>>1&1] += calls.next() + %s\n", p.leaf(unsigned))
	case 4:
		return fmt.Sprintf("a.%s[0], a.%[1]s[1] = a.%[1]s[1], a.%[1]s[0]\n", arrays[pick(p, kinds...)].name)
	case 5:
		return fmt.Sprintf("if by := %s; by != 0 {\n%s %s= by\n}\n", p.variable(k), p.target(k), pick(p, "/", "%"))
	}
	k = pick(p, kinds...)
	target, value := p.target(k), p.expression(k, 1+p.IntN(3))
	for value == target {
		value = p.expression(k, 2)
	}
	return fmt.Sprintf("%s = %s\n", target, value)
}

func (p *program) switchStatement() string {
	tag, first, second := "", p.expression(boolean, 1), p.condition(1)
	if p.oneIn(2) {
		tag, first, second = p.expression(unsigned, 1)+" & 3", "0, 2", "calls.next() & 3"
	}
	clauses := []string{"case " + first, "case " + second, "default"}[:2+p.IntN(2)]
	p.Shuffle(len(clauses), func(i, j int) { clauses[i], clauses[j] = clauses[j], clauses[i] })
	body := ""
	for _, clause := range clauses {
		body += clause + ":\n" + p.block("break")
	}
	return fmt.Sprintf("switch %s {\n%s}\n", tag, body)
}

// heads are those of loops, with the most turns that each takes. # is the counter, @ an element of the list and $ a whole number.
var heads = []struct {
	text  string
	turns int
}{
	{"# := range 2", 2}, {"# := range a.B", 2}, {"# := int32(5); # > 0; # -= 2", 3}, {"_, # := range a.I", 3}, {"# := 0; # < 3 && a.B[0]; #++", 3},
	{"# := range $ & 3", 3}, {"# := range $ % 8", 7}, {"# := range int($&7) - 2", 5}, {"# := uint32($); # != 0; # >>= 5", 7},
	{"# := 0; calls.Float() < 0.7 && # < 9; #++", 9}, {"# := 0; # < int($&3); #++", 3}, {"# := range p.U[0] & 7", 7}, {"#, @ := range p.Kinds", 3},
	{"# := range list", 20}, {"#, @ := range list", 20}, {"# := len(list) - 1; # >= 0; # -= 3", 7}, {"# := range p.Days", 40},
}

func (p *program) loop() string {
	head, outer := pick(p, heads...), p.scope
	for head.turns > p.turns {
		head = pick(p, heads...)
	}
	counter, element := p.fresh("i"), p.fresh("w")
	text := strings.NewReplacer("#", counter, "@", element, "$", p.variable(pick(p, wholes...))).Replace(head.text) + " {\n_ = " + counter
	if strings.Contains(head.text, "@") {
		p.visited, text = append(slices.Clone(p.visited), element), text+"\n_ = "+element
	}
	p.counters, p.turns = append(slices.Clone(p.counters), counter), p.turns/head.turns
	p.jumps = slices.Concat(p.jumps, []string{"break", "continue", "break", "continue"})
	body := p.block()
	if p.oneIn(2) {
		body = p.jump() + body
	}
	body += fmt.Sprintf("calls.mix(%s)\n", p.expression(unsigned, 1))
	p.scope = outer
	return fmt.Sprintf("for %s\n%s}\n", text, body)
}

// helperCall sometimes gives the helper nothing but the other row's words or the parameters, so that its work can be hoisted.
func (p *program) helperCall() string {
	name, outer := p.fresh(p.name+"Helper"), p.scope
	p.scope = scope{locals: map[kind][]string{float: {"x"}, signed: {"n"}}, jumps: []string{"return", "return a.F[1], b.I[2]"}, turns: p.turns, calls: p.calls + 1}
	body := p.block() + p.statement()
	p.helpers += fmt.Sprintf("func %s(a *Words, %s, calls *counter) (x float32, n int32) {\n%sreturn %s, n + int32(calls.state)\n}\n\n",
		name, shared, body, pick(p, p.expression(float, 2), p.costly()))
	p.scope = outer
	results, other := fmt.Sprintf("a.F[%d], a.I[%d]", p.IntN(4), p.IntN(3)), pick(p, "b", "b", "p.Words")
	if p.oneIn(2) {
		return fmt.Sprintf("{\nown := %s\n%s = %s(&own, own, p, list, %s)\n}\n", other, results, name, p.newCounter(other))
	}
	return fmt.Sprintf("%s = %s(%s, %s, p, list, calls)\n", results, name, map[bool]string{true: "&a", false: "a"}[p.calls == 0], other)
}

// hoard makes a chain of more values than there are registers, and then reads it backwards.
func (p *program) hoard(k kind) string {
	const pattern = "var held [%d]%s\nfor i := range held {\n%s\n}\nfor i := range held {\nlast := held[len(held)-1-i]\n%s\n}\n"
	switch k {
	case float:
		return fmt.Sprintf(pattern, 36, k,
			"a.F[2] = "+p.operate("float32(i)", "-", "a.F[2]")+"\nheld[i] = a.F[2]",
			"a.F[2] = "+p.operate("last", "/", "a.F[2]"))
	case unsigned:
		return fmt.Sprintf(pattern, 36, k, "a.U[0] += "+p.element("b", k)+"\nheld[i] = a.U[0]", "a.U[0] = last ^ a.U[0]>>1")
	}
	return fmt.Sprintf(pattern, 10, k, "a.U[1] *= 0x9e3779b1\nheld[i] = a.U[1] < "+p.element("b", unsigned), "if a.U[1] += a.U[1] >> 3; last != (a.U[1] > 1<<31) {\na.U[1]++\n}")
}

// identities tries those that hold for numbers but not for NaN or infinity, such as 0·x = 0, which tempt compilers.
func (p *program) identities() string {
	operate := p.operate
	results := []string{operate("x", "+", "y"), operate("x", "-", "y"), operate("x", "*", "y"), "min(x, y)", "max(y, x)"}
	return fmt.Sprintf(`x := [...]float32{a.F[0], fmath.Sqrt(a.F[1]), %s, 0}[a.U[0]&3]
var zero float32
for _, y := range [...]float32{zero, fmath.Inf(), %s, x, -x, float32(a.I[0] - a.I[0])} {
for _, result := range [...]float32{%s} {
a.U[1] = tally(tally(a.U[1], result > 0), result <= 0)
}
a.U[0] = tally(tally(tally(a.U[0], x < y), !(y <= x)), x != y)
}
a.F = [4]float32{%s, %s, %s, %s}
`, operate("a.F[2]", "*", "3e38"), operate("zero", "/", "zero"), strings.Join(results, ", "),
		operate("zero", "/", "x"), operate("x", "/", "zero"), operate("x", "/", "fmath.Inf()"), operate("x", "/", "x"))
}
