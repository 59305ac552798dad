package ir

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/weald-sim/weald/kernels/contract"
)

// signature gives an operation's name and types: i, f and b for Int, Float and Bool, * for any of those, and - for None.
type signature struct{ name, args, result string }

var signatures = [ops]signature{
	Const: {"const", "", "*"}, Uniform: {"uniform", "", "i"}, Shared: {"shared", "", "*"}, Given: {"given", "", "*"},
	Index: {"index", "", "i"}, Live: {"live", "", "b"}, Load: {"load", "", "i"}, Other: {"other", "", "i"},
	OtherIndex: {"other-index", "", "i"}, Distinct: {"distinct", "i", "b"}, ShiftX: {"shift-x", "", "i"}, ShiftY: {"shift-y", "", "i"},
	PointX: {"point-x", "", "i"}, PointY: {"point-y", "", "i"}, Visits: {"visits", "", "i"}, Var: {"var", "", "i"},
	Gather: {"gather", "i", "i"}, Lookup: {"lookup", "ii", "i"}, DiscRow: {"disc-row", "i", "i"},

	FAdd: {"fadd", "ff", "f"}, FSub: {"fsub", "ff", "f"}, FMul: {"fmul", "ff", "f"}, FDiv: {"fdiv", "ff", "f"},
	FMin: {"fmin", "ff", "f"}, FMax: {"fmax", "ff", "f"}, Sqrt: {"sqrt", "f", "f"}, Floor: {"floor", "f", "f"},
	Canonical: {"canonical", "f", "f"}, FLess: {"fless", "ff", "b"}, FLessEq: {"fless-eq", "ff", "b"}, FEqual: {"fequal", "ff", "b"},

	Add: {"add", "ii", "i"}, Sub: {"sub", "ii", "i"}, Mul: {"mul", "ii", "i"}, And: {"and", "ii", "i"}, Or: {"or", "ii", "i"},
	MulHigh: {"mul-high", "ii", "i"}, Xor: {"xor", "ii", "i"}, ShiftLeft: {"shift-left", "ii", "i"}, ShiftRight: {"shift-right", "ii", "i"},
	ShiftSigned: {"shift-signed", "ii", "i"}, Rotate: {"rotate", "i", "i"}, Min: {"min", "ii", "i"}, Max: {"max", "ii", "i"},
	MinUnsigned: {"min-unsigned", "ii", "i"}, MaxUnsigned: {"max-unsigned", "ii", "i"},
	Less: {"less", "ii", "b"}, LessUnsigned: {"less-unsigned", "ii", "b"}, Equal: {"equal", "ii", "b"},

	ToFloat: {"to-float", "i", "f"}, Truncate: {"truncate", "f", "i"}, Bits: {"bits", "f", "i"}, FromBits: {"from-bits", "i", "f"},
	Both: {"both", "bb", "b"}, Either: {"either", "bb", "b"}, Unless: {"unless", "bb", "b"}, Not: {"not", "b", "b"},
	Select: {"select", "b**", "*"},

	Loop: {"loop", "", "-"}, Carried: {"carried", "", "*"}, After: {"after", "-", "*"},
	Set: {"set", "i", "-"}, AddAt: {"add-at", "iii", "-"}, MaxAt: {"max-at", "iii", "-"}, Tally: {"tally", "ii", "-"}, TallyMax: {"tally-max", "i", "-"},
	Store: {"store", "ibb", "-"}, Fail: {"fail", "ib", "-"},
}

func (op Op) String() string { return signatures[op].name }

// Printer writes nodes as text. It numbers them in the order in which it meets them.
type Printer struct {
	// Label, if it is set, gives what a rule calls a binding, or "".
	Label   func(contract.Binding) string
	numbers map[*Node]int
}

// Name returns how a node is referred to. Constants and shared words stand for themselves.
func (p *Printer) Name(n *Node) string {
	switch {
	case n.Op == Shared:
		return fmt.Sprint("s", n.Imm)
	case n.Op == Const && n.Type == Float:
		return fmt.Sprint(math.Float32frombits(n.Imm))
	case n.Op == Const && n.Type == Bool:
		return strconv.FormatBool(n.Imm == 1)
	case n.Op == Const && n.Imm >= 1<<16:
		return fmt.Sprintf("%#x", n.Imm)
	case n.Op == Const:
		return fmt.Sprint(n.Imm)
	}
	if p.numbers == nil {
		p.numbers = map[*Node]int{}
	}
	if p.numbers[n] == 0 {
		p.numbers[n] = len(p.numbers) + 1
	}
	return fmt.Sprint("v", p.numbers[n])
}

// Line returns a node's definition.
func (p *Printer) Line(n *Node) string {
	words := []string{n.Op.String()}
	switch {
	case n.Ref.From != "":
		ref := n.Ref
		ref.Word += int(n.Imm)
		words = append(words, p.binding(ref))
	case n.Op == Var || n.Op == Given || n.Op == Rotate || n.Op == After || n.Op >= Set && n.Op <= TallyMax:
		words = append(words, fmt.Sprint("#", n.Imm))
	}
	for _, arg := range n.Args {
		words = append(words, p.Name(arg))
	}
	if n.Op.IsEffect() {
		return strings.Join(words, " ")
	}
	return p.Name(n) + " = " + strings.Join(words, " ")
}

func (p *Printer) binding(ref contract.Binding) string {
	if ref.From == contract.FromBeside {
		return fmt.Sprintf("%s[%+d,%+d]", p.binding(contract.Binding{From: contract.FromColumn, Arg: ref.Arg, Word: ref.Word}), ref.East, ref.North)
	}
	if p.Label != nil && p.Label(ref) != "" {
		return p.Label(ref)
	}
	return fmt.Sprintf("%s[%d.%d]", ref.From, ref.Arg, ref.Word)
}
