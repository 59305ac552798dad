package frontend

import (
	"go/ast"
	"go/token"
	"math/bits"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/kernels/contract"
)

// variants are an operator's operations for float32, int32 and uint32.
type variants struct{ float, signed, unsigned ir.Op }

func (v variants) of(t contract.WordType) ir.Op {
	switch t {
	case contract.Float32:
		return v.float
	case contract.Uint32:
		return v.unsigned
	}
	return v.signed
}

var operators = map[token.Token]variants{
	token.ADD: {ir.FAdd, ir.Add, ir.Add},
	token.SUB: {ir.FSub, ir.Sub, ir.Sub},
	token.MUL: {ir.FMul, ir.Mul, ir.Mul},
	token.LSS: {ir.FLess, ir.Less, ir.LessUnsigned},
	token.AND: {signed: ir.And, unsigned: ir.And},
	token.OR:  {signed: ir.Or, unsigned: ir.Or},
	token.XOR: {signed: ir.Xor, unsigned: ir.Xor},
	token.SHL: {signed: ir.ShiftLeft, unsigned: ir.ShiftLeft},
	token.SHR: {signed: ir.ShiftSigned, unsigned: ir.ShiftRight},
}

func (m *machine) operate(at ast.Node, operator token.Token, t contract.WordType, x, y *ir.Node) *ir.Node {
	if check := intChecks[operator]; t == plainInt && check != "" {
		m.requireFit(at, m.prelude(at, check, x, y)[0])
	}
	switch operator {
	case token.GTR:
		return m.operate(at, token.LSS, t, y, x)
	case token.GEQ:
		return m.operate(at, token.LEQ, t, y, x)
	case token.LEQ:
		if t == contract.Float32 {
			return m.Do(ir.FLessEq, x, y)
		}
		return m.Do(ir.Not, m.operate(at, token.LSS, t, y, x))
	case token.AND_NOT:
		return m.Do(ir.And, x, m.Do(ir.Xor, y, m.Int(-1)))
	case token.QUO:
		if t == contract.Float32 {
			return m.Do(ir.FDiv, x, m.Do(ir.Canonical, y))
		}
		return m.divide(at, t, x, y)[0]
	case token.REM:
		return m.divide(at, t, x, y)[1]
	}
	return m.Do(operators[operator].of(t), x, y)
}

// intChecks say whether 32 bits give what the 64 of Go's int would.
var intChecks = map[token.Token]string{
	token.ADD: "SumFits", token.SUB: "DifferenceFits", token.MUL: "ProductFits", token.QUO: "QuotientFits", token.SHL: "ShiftFits",
}

func (m *machine) requireFit(at ast.Node, fits *ir.Node) {
	if fits.Is(0) && m.running().Is(1) {
		refuse(at, "this int does not fit in 32 bits; use float32")
	}
	m.require(fits, "an int does not fit in 32 bits")
}

// divide returns the quotient and the remainder.
func (m *machine) divide(at ast.Node, t contract.WordType, x, y *ir.Node) []*ir.Node {
	m.require(m.Do(ir.Not, m.Do(ir.Equal, y, m.Int(0))), "a whole number is divided by zero")
	if t != contract.Uint32 {
		return m.prelude(at, "DivideSigned", x, y)
	}
	if y.Op == ir.Const && bits.OnesCount32(y.Imm) == 1 {
		return []*ir.Node{m.Do(ir.ShiftRight, x, m.Int(bits.TrailingZeros32(y.Imm))), m.Do(ir.And, x, m.Const(ir.Int, y.Imm-1))}
	}
	return m.prelude(at, "DivideUnsigned", x, y)
}

func (m *machine) equal(at ast.Node, left, right []word) *ir.Node {
	all := m.Bool(true)
	for i := range left {
		x, ok := left[i].(*ir.Node)
		if !ok {
			refuse(at, "pointers and slices cannot be compared in a rule; compare indices instead")
		}
		y := right[i].(*ir.Node)
		switch x.Type {
		case ir.Float:
			all = m.Do(ir.Both, all, m.Do(ir.FEqual, x, y))
		case ir.Int:
			all = m.Do(ir.Both, all, m.Do(ir.Equal, x, y))
		case ir.Bool:
			all = m.Do(ir.Both, all, m.Do(ir.Select, x, y, m.Do(ir.Not, y)))
		}
	}
	return all
}

var extremes = map[string]variants{
	"min": {ir.FMin, ir.Min, ir.MinUnsigned},
	"max": {ir.FMax, ir.Max, ir.MaxUnsigned},
}

// extreme is Go's min or max, which pass a NaN on from either side.
func (m *machine) extreme(name string, t contract.WordType, x, y *ir.Node) *ir.Node {
	if t != contract.Float32 {
		return m.Do(extremes[name].of(t), x, y)
	}
	if !x.IsNumber() && (y.IsNumber() || y.IsUniform) || y.Op == ir.Const && y.IsNumber() {
		x, y = y, x
	}
	return m.Do(ir.Select, m.Do(ir.FEqual, x, x), m.Do(extremes[name].float, x, y), x)
}

func (m *machine) convert(at ast.Node, x *ir.Node, from, to contract.WordType) *ir.Node {
	switch {
	case from == to:
		return x
	case to == plainInt && from == contract.Uint32:
		m.requireFit(at, m.Do(ir.Less, m.Int(-1), x))
	case to == plainInt && from == contract.Float32:
		m.requireFit(at, m.prelude(at, "WholeFits", x)[0])
		return m.prelude(at, "SignedFromFloat", x)[0]
	case to == contract.Float32 && from == contract.Uint32:
		return m.prelude(at, "FloatFromUnsigned", x)[0]
	case to == contract.Float32:
		return m.Do(ir.ToFloat, x)
	case from == contract.Float32 && to == contract.Uint32:
		return m.prelude(at, "UnsignedFromFloat", x)[0]
	case from == contract.Float32:
		return m.prelude(at, "SignedFromFloat", x)[0]
	}
	return x
}
