package main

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
	// counters are those of the loops around, which are read but not changed.
	counters []string
	// jumps are the statements that may end an if.
	jumps    []string
	inHelper bool
}

func newProgram(seed uint64, number int, mayFail, meaning bool) *program {
	p := &program{Rand: rand.New(rand.NewPCG(seed, uint64(number))), number: number, mayFail: mayFail, meaning: meaning}
	p.name, p.budget = p.spell("rule%d", "meaning%d", number), 6+p.IntN(8)
	return p
}

const shared = "b Words, p *Words, list []Words"

func (p *program) source() string {
	p.scope = scope{locals: map[kind][]string{}, jumps: []string{"return a"}}
	body := ""
	for p.budget > 0 && p.number > 0 {
		body += p.statement()
	}
	if p.number == 0 {
		body = p.identities()
	} else if p.number%2 == 1 {
		body += p.hoard([...]kind{float, unsigned, boolean}[p.number/2%3])
	}
	return fmt.Sprintf("func %s(a, %s) Words {\ncalls := &counter{b.U[2]}\n%sa.U[2] ^= calls.state\nreturn a\n}\n\n%s", p.name, shared, body, p.helpers)
}

func (p *program) fresh(prefix string) string {
	p.names++
	return fmt.Sprint(prefix, p.names)
}

// block draws statements in a scope of their own, which may have more jumps and a counter.
func (p *program) block(counter string, jumps ...string) string {
	outer := p.scope
	p.locals, p.jumps = maps.Clone(p.locals), slices.Concat(p.jumps, jumps, jumps)
	if counter != "" {
		p.counters = append(slices.Clone(p.counters), counter)
	}
	body := p.assignment()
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
	switch choice := p.IntN(16); {
	case choice < 2:
		return fmt.Sprintf("if %s {\n%s}\n", p.expression(boolean, 2), p.block(""))
	case choice < 3:
		return fmt.Sprintf("if %s {\n%s} else if %s {\n%s} else {\n%s}\n", p.expression(boolean, 1), p.block(""), p.expression(boolean, 1), p.block(""), p.block(""))
	case choice < 5:
		return fmt.Sprintf("if %s && %s {\n%s%s\n}\n", p.element("b", boolean), p.condition(1), p.assignment(), pick(p, p.jumps...))
	case choice < 6:
		return p.switchStatement()
	case choice < 8 && len(p.counters) < 2:
		return p.loop()
	case choice < 9 && !p.inHelper:
		return p.helperCall()
	case choice < 11:
		return p.declaration()
	}
	return p.assignment()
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
		body += clause + ":\n" + p.block("", "break")
	}
	return fmt.Sprintf("switch %s {\n%s}\n", tag, body)
}

func (p *program) loop() string {
	i := p.fresh("i")
	head := fmt.Sprintf(pick(p, "%s := range 2", "%s := range a.B", "%s := int32(5); %[1]s > 0; %[1]s -= 2", "_, %s := range a.I", "%s := 0; %[1]s < 3 && a.B[0]; %[1]s++"), i)
	return fmt.Sprintf("for %s {\n_ = %s\n%s}\n", head, i, p.block(i, "break", "continue"))
}

func (p *program) helperCall() string {
	name, outer := p.fresh(p.name+"Helper"), p.scope
	p.scope = scope{locals: map[kind][]string{float: {"x"}, signed: {"n"}}, jumps: []string{"return", "return a.F[1], b.I[2]"}, inHelper: true}
	body := p.block("") + p.statement()
	p.helpers += fmt.Sprintf("func %s(a *Words, %s, calls *counter) (x float32, n int32) {\n%sreturn %s, n + 1\n}\n\n", name, shared, body, p.expression(float, 2))
	p.scope = outer
	return fmt.Sprintf("a.F[%d], a.I[%d] = %s(&a, %s, p, list, calls)\n", p.IntN(4), p.IntN(3), name, pick(p, "b", "*p"))
}

// hoard makes a chain of more values than there are registers, and then reads it backwards.
func (p *program) hoard(k kind) string {
	const pattern = "var held [%d]%s\nfor i := range held {\n%s\n}\nfor i := range held {\nlast := held[len(held)-1-i]\n%s\n}\n"
	switch k {
	case float:
		return fmt.Sprintf(pattern, 36, k,
			"a.F[2] = "+p.spell("%s - %s", "operate(%s, '-', %s)", "float32(i)", "a.F[2]")+"\nheld[i] = a.F[2]",
			"a.F[2] = "+p.spell("%s / %s", "operate(%s, '/', %s)", "last", "a.F[2]"))
	case unsigned:
		return fmt.Sprintf(pattern, 36, k, "a.U[0] += "+p.element("b", k)+"\nheld[i] = a.U[0]", "a.U[0] = last ^ a.U[0]>>1")
	}
	return fmt.Sprintf(pattern, 10, k, "a.U[1] *= 0x9e3779b1\nheld[i] = a.U[1] < "+p.element("b", unsigned), "if a.U[1] += a.U[1] >> 3; last != (a.U[1] > 1<<31) {\na.U[1]++\n}")
}

// identities tries those that hold for numbers but not for NaN or infinity, such as 0·x = 0, which tempt compilers.
func (p *program) identities() string {
	operate := func(x, operator, y string) string {
		return p.spell("float32(%s %s %s)", "operate(%s, '%s', %s)", x, operator, y)
	}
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
