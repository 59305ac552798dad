package frontend

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/scalar"
)

func (m *machine) typeOf(e ast.Expr) types.Type {
	t := m.frame.info.TypeOf(e)
	if t == nil || t == types.Typ[types.Invalid] {
		refuse(e, "%s", brokenDeclaration)
	}
	return t
}

// scalar evaluates an expression of one word.
func (m *machine) scalar(e ast.Expr) *ir.Node {
	words := m.eval(e)
	if len(words) == 1 {
		if node, ok := words[0].(*ir.Node); ok {
			return node
		}
	}
	refuse(e, "%s must be a number or a bool", types.ExprString(e))
	return nil
}

func (m *machine) eval(e ast.Expr) []word {
	t := m.typeOf(e)
	if value := m.frame.info.Types[e].Value; value != nil {
		return asWords(m.constant(e, value, flatten(e, t)[0].Type))
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return m.eval(e.X)
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
		return m.load(e, m.locate(e))
	case *ast.CompositeLit:
		return m.composite(e)
	case *ast.CallExpr:
		return m.call(e)
	case *ast.UnaryExpr:
		return m.unary(e)
	case *ast.BinaryExpr:
		return asWords(m.binary(e))
	}
	refuse(e, "%s is not in the rule subset, which has numbers, bools, structs and arrays; work it out beforehand and pass it as a parameter", types.ExprString(e))
	return nil
}

func (m *machine) constant(at ast.Expr, value constant.Value, t contract.WordType) *ir.Node {
	switch t {
	case contract.Bool:
		return m.Bool(constant.BoolVal(value))
	case contract.Float32:
		number, _ := constant.Float32Val(value)
		return m.Float(scalar.Flush(number))
	}
	number, exact := constant.Int64Val(constant.ToInt(value))
	if !exact || t == plainInt && number != int64(int32(number)) {
		refuse(at, "%s does not fit in 32 bits; use a float32, or a larger unit", value)
	}
	return m.Const(ir.Int, uint32(number))
}

// locate returns the place of an expression, which is a temporary one if it has none.
func (m *machine) locate(e ast.Expr) place {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return m.locate(e.X)
	case *ast.Ident:
		if cells, ok := m.frame.variables[m.frame.info.ObjectOf(e)]; ok {
			return m.whole(cells)
		}
		if m.frame.info.Types[e].Value == nil {
			refuse(e, "%s is neither a constant nor declared in the function; pass it to the rule as a parameter", e.Name)
		}
	case *ast.StarExpr:
		return m.follow(e, m.locate(e.X))
	case *ast.IndexExpr:
		return m.index(e)
	case *ast.SelectorExpr:
		selection := m.frame.info.Selections[e]
		if selection == nil {
			if m.frame.info.Types[e].Value == nil {
				return m.locate(e.Sel)
			}
			break
		}
		if selection.Kind() != types.FieldVal {
			refuse(e, "a method must be called, not used as a value")
		}
		p, _ := m.descend(e, m.locate(e.X), m.typeOf(e.X), selection.Index())
		return p
	}
	return m.temporary(m.eval(e))
}

// follow returns the place that a pointer points to.
func (m *machine) follow(at ast.Node, pointer place) place {
	target, ok := m.load(at, pointer)[0].(place)
	if !ok {
		refuse(at, "this pointer is nil; point it at a variable first")
	}
	return target
}

// descend follows a path of field numbers, through pointers.
func (m *machine) descend(at ast.Node, p place, t types.Type, path []int) (place, types.Type) {
	for _, field := range path {
		if elem, isPointer := pointee(t); isPointer {
			p, t = m.follow(at, p), elem
		}
		fields := t.Underlying().(*types.Struct)
		p, t = p.part(fieldSpan(at, fields, field)), fields.Field(field).Type()
	}
	return p, t
}

func (m *machine) composite(e *ast.CompositeLit) []word {
	t := m.typeOf(e)
	if wordType(t) == reference {
		refuse(e, "a rule cannot make a slice; use an array")
	}
	words, position := m.zero(e, t), 0
	for _, element := range e.Elts {
		if pair, keyed := element.(*ast.KeyValueExpr); keyed {
			position, element = m.keyPosition(t, pair.Key), pair.Value
		}
		value := m.eval(element)
		from := position * len(value)
		if fields, ok := t.Underlying().(*types.Struct); ok {
			from, _ = fieldSpan(e, fields, position)
		}
		copy(words[from:], value)
		position++
	}
	return words
}

func (m *machine) keyPosition(t types.Type, key ast.Expr) int {
	if fields, ok := t.Underlying().(*types.Struct); ok {
		for i := range fields.NumFields() {
			if fields.Field(i).Name() == key.(*ast.Ident).Name {
				return i
			}
		}
	}
	return int(m.scalar(key).Imm)
}

func (m *machine) unary(e *ast.UnaryExpr) []word {
	if e.Op == token.AND {
		return []word{m.locate(e.X)}
	}
	x := m.scalar(e.X)
	switch {
	case e.Op == token.ADD:
		return asWords(x)
	case e.Op == token.NOT:
		return asWords(m.Do(ir.Not, x))
	case e.Op == token.XOR:
		return asWords(m.Do(ir.Xor, x, m.Int(-1)))
	case x.Type == ir.Float:
		return asWords(m.Do(ir.FromBits, m.Do(ir.Xor, m.Do(ir.Bits, x), m.Int(math.MinInt32))))
	}
	return asWords(m.operate(e, token.SUB, wordType(m.typeOf(e)), m.Int(0), x))
}

func (m *machine) binary(e *ast.BinaryExpr) *ir.Node {
	switch e.Op {
	case token.LAND, token.LOR:
		return m.shortCircuit(e)
	case token.EQL:
		return m.equal(e, m.eval(e.X), m.eval(e.Y))
	case token.NEQ:
		return m.Do(ir.Not, m.equal(e, m.eval(e.X), m.eval(e.Y)))
	}
	return m.operate(e, e.Op, wordType(m.typeOf(e.X)), m.scalar(e.X), m.rightOperand(e.Op, e.Y))
}

// rightOperand evaluates e. The constant count of a shift may be of any type, and written like 2.0.
func (m *machine) rightOperand(operator token.Token, e ast.Expr) *ir.Node {
	if value := m.frame.info.Types[e].Value; value != nil && (operator == token.SHL || operator == token.SHR) {
		count, _ := constant.Uint64Val(constant.ToInt(value))
		return m.Int(int(min(count, 32)))
	}
	return m.scalar(e)
}

// shortCircuit keeps the right side's draws and faults from rows that do not reach it.
func (m *machine) shortCircuit(e *ast.BinaryExpr) *ir.Node {
	left, before := m.scalar(e.X), m.frame.on
	reached, op := left, ir.Both
	if e.Op == token.LOR {
		reached, op = m.Do(ir.Not, left), ir.Either
	}
	if reached.Is(0) {
		return left
	}
	m.frame.on = m.Do(ir.Both, before, reached)
	right := m.scalar(e.Y)
	m.frame.on = before
	return m.Do(op, left, right)
}
