package randomrules

import (
	"fmt"
	"slices"
)

// kind is a type of the subset.
type kind string

const (
	float    kind = "float32"
	signed   kind = "int32"
	unsigned kind = "uint32"
	boolean  kind = "bool"
)

var (
	kinds   = []kind{float, float, signed, unsigned, boolean}
	numbers = []kind{float, signed, unsigned}
	wholes  = []kind{signed, unsigned}
)

// arrays names the field of Words that holds each kind.
var arrays = map[kind]struct {
	name   string
	length int
}{float: {"F", 4}, signed: {"I", 3}, unsigned: {"U", 3}, boolean: {"B", 2}}

var constants = map[kind][]string{
	float:    {"0", "1", "-1", "2", "0.5", "3", "0.1", "-7.25", "1e-20", "0x1p-126", "0x1p-64", "0x1p127", "3e38", "0x1p31", "16777216"},
	signed:   {"0", "1", "-1", "2", "3", "-7", "16", "31", "32", "1000", "2147483647", "-2147483648"},
	unsigned: {"0", "1", "2", "3", "10", "16", "31", "33", "0xffff", "0x80000000", "0xffffffff"},
	boolean:  {"true", "false"},
}

func pick[T any](p *program, options ...T) T { return options[p.IntN(len(options))] }

func (p *program) oneIn(n int) bool { return p.IntN(n) == 0 }

// spell formats an operation as Go has it, or as a call of its meaning.
func (p *program) spell(plain, meaning string, args ...any) string {
	if p.meaning {
		return fmt.Sprintf(meaning, args...)
	}
	return fmt.Sprintf(plain, args...)
}

// element returns a word of a Words, at an index that may differ between rows.
func (p *program) element(of string, k kind) string {
	array := arrays[k]
	index := fmt.Sprint(p.IntN(array.length))
	switch {
	case p.oneIn(12):
		index = pick(p, p.variable(pick(p, wholes...)), "calls.next()") + "&1"
	case len(p.counters) > 0 && p.oneIn(8):
		index = pick(p, p.counters...) + "&1"
	case p.risky():
		index = p.variable(signed) + "&7"
	}
	return fmt.Sprintf("%s.%s[%s]", of, array.name, index)
}

// risky says now and then that an operation should be left free to fail.
func (p *program) risky() bool { return p.mayFail && p.oneIn(70) }

func (p *program) variable(k kind) string {
	if locals := p.locals[k]; len(locals) > 0 && p.oneIn(3) {
		return pick(p, locals...)
	}
	return p.element(pick(p, slices.Concat([]string{"a", "a", "a", "a", "b", "b", "p"}, p.visited, p.visited)...), k)
}

// entry returns a word of a long array among the parameters.
func (p *program) entry(k kind) string {
	index := func(length int) string {
		switch {
		case p.mayFail && p.oneIn(8):
			return p.variable(pick(p, wholes...)) + "&31"
		case len(p.counters) > 0 && p.oneIn(2):
			return fmt.Sprintf("min(uint32(%s), %d)", pick(p, p.counters...), length-1)
		}
		return fmt.Sprint(p.variable(unsigned), "%", length)
	}
	switch {
	case k == float && p.oneIn(2):
		return fmt.Sprintf("p.Days[%s]", index(40))
	case p.oneIn(2):
		return p.element(fmt.Sprintf("p.Kinds[%s]", index(3)), k)
	}
	return fmt.Sprintf("p.Entries[%s].%s", index(20), arrays[k].name)
}

func (p *program) leaf(k kind) string {
	switch {
	case p.oneIn(12):
		return p.element(fmt.Sprintf("list[min(%s&63, uint32(len(list))-1)]", p.variable(unsigned)), k)
	case p.risky():
		return p.element(fmt.Sprintf("list[%s&15]", p.variable(signed)), k)
	case p.oneIn(14):
		return p.entry(k)
	case k == unsigned && p.oneIn(10):
		return "calls.next()"
	case k != boolean && p.oneIn(25):
		return map[kind]string{float: "calls.Float()", signed: "calls.Below(7)", unsigned: "calls.Uint32()"}[k]
	case k != boolean && len(p.counters) > 0 && p.oneIn(4):
		return fmt.Sprintf("%s(%s)", k, pick(p, p.counters...))
	}
	return p.variable(k)
}

// operands returns two expressions, of which one at most is a constant.
func (p *program) operands(k kind, depth int) (x, y string) {
	x, y = p.expression(k, depth-1), pick(p, constants[k]...)
	for k == boolean || !p.oneIn(3) {
		if y = p.expression(k, depth-1); y != x {
			break
		}
	}
	if p.oneIn(3) {
		return y, x
	}
	return x, y
}

// expression is never a constant, which Go would work out at another precision.
func (p *program) expression(k kind, depth int) string {
	switch {
	case depth <= 0 || p.oneIn(6):
		return p.leaf(k)
	case k == boolean:
		return p.condition(depth)
	case p.oneIn(8):
		return p.conversion(k, depth)
	case p.oneIn(14):
		return fmt.Sprintf("%s(%s)", k, p.plainInt(min(depth, 2)))
	case p.oneIn(8):
		x, y := p.operands(k, depth)
		return fmt.Sprintf("%s(%s, %s)", pick(p, "min", "max"), x, y)
	case k == float:
		return p.floatOperation(depth)
	}
	return p.wholeOperation(k, depth)
}

func (p *program) condition(depth int) string {
	switch p.IntN(12) {
	case 0:
		return "!" + p.expression(boolean, depth-1)
	case 1, 2, 3:
		x, y := p.operands(boolean, depth)
		return fmt.Sprintf("(%s %s %s)", x, pick(p, "&&", "||", "&&", "||", "==", "!="), y)
	case 4:
		return fmt.Sprintf("(a.%s %s b.%[1]s)", arrays[pick(p, kinds...)].name, pick(p, "==", "!="))
	}
	x, y := p.operands(pick(p, numbers...), depth)
	return fmt.Sprintf("(%s %s %s)", x, pick(p, "<", "<=", ">", ">=", "<", ">", "==", "!="), y)
}

func (p *program) conversion(to kind, depth int) string {
	from := pick(p, numbers...)
	x := p.expression(from, depth-1)
	if from == float && to != float {
		return p.spell("%s(%s)", "saturate[%s](%s)", to, x)
	}
	return fmt.Sprintf("%s(%s)", to, x)
}

// plainInt returns an int. Two levels of it fit in 32 bits, unless the rule may fail.
func (p *program) plainInt(depth int) string {
	fit := func(format string, args ...any) string {
		return p.spell("(%s)", "fit(%s)", fmt.Sprintf(format, args...))
	}
	switch {
	case depth > 0:
	case p.mayFail && p.oneIn(12):
		return p.spell("int(%s)", "whole(%s)", p.variable(float))
	case p.mayFail && p.oneIn(4):
		return fit("int(%s)", p.variable(pick(p, signed, signed, unsigned)))
	case p.oneIn(5):
		return "len(list)"
	default:
		return fmt.Sprintf("(int(%s&127) - %d)", p.variable(pick(p, wholes...)), p.IntN(64))
	}
	x, y := p.plainInt(depth-1), p.plainInt(p.IntN(depth))
	switch p.IntN(8) {
	case 0:
		return fit("%s%s", pick(p, "-", "^"), x)
	case 1:
		return fit("%s %s (%s&7)", x, pick(p, "<<", ">>"), y)
	case 2:
		return fit("%s %s (%s|1)", x, pick(p, "/", "%"), y)
	case 3:
		return fmt.Sprintf("%s(%s, %s)", pick(p, "min", "max"), x, y)
	}
	return fit("%s %s %s", x, pick(p, "+", "-", "*", "*", "&", "^"), y)
}

func (p *program) operate(x, operator, y string) string {
	return p.spell("float32(%s %s %s)", "operate(%s, '%s', %s)", x, operator, y)
}

func (p *program) apply(function, x string) string {
	return p.spell("(%s(%s))", "flush(%s(%s))", function, x)
}

// costly returns a float that is worth a branch to skip.
func (p *program) costly() string {
	function := pick(p, "fmath.Exp", "fmath.Log", "fmath.Sin", "fmath.Atan", "fmath.Sqrt")
	return p.operate(p.apply(function, p.expression(float, 1)), pick(p, "/", "+"), p.apply("fmath.Sqrt", p.variable(float)))
}

// nearlyUnderflows returns a product just under the smallest normal number, which may round up to it.
func (p *program) nearlyUnderflows() string {
	gap := p.element(pick(p, "a", "b"), unsigned)
	product := p.operate("over("+gap+")", "*", pick(p, "under("+gap+")", "under("+gap+")", "0x1.fffffcp-64", "0x1.fffff0p-64"))
	return pick(p, product, p.operate(product, "*", "0x1p127"), p.operate(product, pick(p, "+", "-"), pick(p, "0x1p-126", "0x1p-102", "0x1p-99")))
}

func (p *program) floatOperation(depth int) string {
	if p.oneIn(20) {
		return p.nearlyUnderflows()
	}
	if p.oneIn(5) {
		function := pick(p, "-", "-", "fmath.Sqrt", "fmath.Floor", "fmath.Ceil", "fmath.Round", "fmath.Abs", "tame")
		if p.oneIn(6) {
			function = pick(p, "fmath.Exp", "fmath.Log", "fmath.Sin", "fmath.Cos", "fmath.Atan", "fmath.InvSqrt")
		}
		return p.apply(function, p.expression(float, depth-1))
	}
	x, y := p.operands(float, depth)
	operator := pick(p, "+", "-", "*", "*", "/")
	if y == "0" {
		operator = "*"
	}
	return p.operate(x, operator, y)
}

func (p *program) wholeOperation(k kind, depth int) string {
	switch p.IntN(12) {
	case 0:
		return fmt.Sprintf("(%s%s)", pick(p, "-", "^"), p.expression(k, depth-1))
	case 1, 2:
		x, operator, by := p.expression(k, depth-1), pick(p, "<<", ">>"), fmt.Sprint(p.IntN(32))
		if p.oneIn(2) {
			by = fmt.Sprintf("(%s%s)", p.expression(pick(p, wholes...), depth-1), pick(p, "&31", "&63", ""))
		}
		return p.spell("(%s %s %s)", "(%s %s places(%s))", x, operator, by)
	case 3:
		x, divisor := p.expression(k, depth-1), pick(p, constants[k][1:]...)
		if p.mayFail && p.oneIn(4) {
			divisor = p.variable(k)
		} else if p.oneIn(2) {
			divisor = fmt.Sprintf("(%s | %s)", p.expression(k, depth-1), pick(p, "1", "2"))
		}
		return fmt.Sprintf("(%s %s %s)", x, pick(p, "/", "%"), divisor)
	case 4:
		return fmt.Sprintf("(%s<<%d | %[1]s>>%[3]d)", "a."+arrays[k].name+"[0]", 7, pick(p, 25, 25, 24))
	}
	x, y := p.operands(k, depth)
	return fmt.Sprintf("(%s %s %s)", x, pick(p, "+", "-", "*", "&", "|", "^", "&^"), y)
}
