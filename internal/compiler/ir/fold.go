package ir

import (
	"math"

	"github.com/weald-sim/weald/kernels/fmath"
	"github.com/weald-sim/weald/kernels/scalar"
)

func bit(condition bool) uint32 { return scalar.Pick[uint32](condition, 1, 0) }

// fold evaluates an operation whose arguments are all constant.
func fold(op Op, args []*Node) (bits uint32, ok bool) {
	var words [3]uint32
	for i, arg := range args {
		if arg.Op != Const {
			return 0, false
		}
		words[i] = arg.Imm
	}
	if result, ok := foldFloat(op, math.Float32frombits(words[0]), math.Float32frombits(words[1])); ok {
		// Processors differ in the NaN that they make, and generated files must not.
		return scalar.Pick(math.IsNaN(float64(result)), 0x7fc00000, math.Float32bits(scalar.Flush(result))), true
	}
	return foldWords(op, words[0], words[1])
}

func foldFloat(op Op, x, y float32) (result float32, ok bool) {
	switch op {
	case FAdd:
		return x + y, true
	case FSub:
		return x - y, true
	case FMul:
		return scalar.Narrow(float64(x) * float64(y)), true
	case FDiv:
		return scalar.Narrow(float64(x) / float64(y)), true
	case FMin:
		return scalar.Pick(x < y, x, y), true
	case FMax:
		return scalar.Pick(x > y, x, y), true
	case Sqrt:
		return fmath.Sqrt(x), true
	case Floor:
		return fmath.Floor(x), true
	case Canonical:
		return x, true
	}
	return 0, false
}

func foldWords(op Op, a, b uint32) (bits uint32, ok bool) {
	x, y := math.Float32frombits(a), math.Float32frombits(b)
	switch op {
	case FLess:
		return bit(x < y), true
	case FLessEq:
		return bit(x <= y), true
	case FEqual:
		return bit(x == y), true
	case Add:
		return a + b, true
	case Sub:
		return a - b, true
	case Mul:
		return a * b, true
	case MulHigh:
		return scalar.MulHigh(a, b), true
	case And, Both:
		return a & b, true
	case Or, Either:
		return a | b, true
	case Xor:
		return a ^ b, true
	case Unless:
		return a &^ b, true
	case Not:
		return a ^ 1, true
	case ShiftLeft:
		return a << b, true
	case ShiftRight:
		return a >> b, true
	case ShiftSigned:
		return uint32(int32(a) >> b), true
	case Min:
		return uint32(min(int32(a), int32(b))), true
	case Max:
		return uint32(max(int32(a), int32(b))), true
	case MinUnsigned:
		return min(a, b), true
	case MaxUnsigned:
		return max(a, b), true
	case Less:
		return bit(int32(a) < int32(b)), true
	case LessUnsigned:
		return bit(a < b), true
	case Equal:
		return bit(a == b), true
	case ToFloat:
		return math.Float32bits(float32(int32(a))), true
	case Truncate:
		return scalar.Pick(x >= -0x1p31 && x < 0x1p31, uint32(int32(x)), 0), true
	case Bits, FromBits:
		return a, true
	}
	return 0, false
}
