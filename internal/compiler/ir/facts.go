package ir

import (
	"math"
	"slices"

	"github.com/weald-sim/weald/kernels/contract"
)

// facts is what is known of a float, whatever the rule is given. They let the simplifier drop checks.
type facts struct {
	// low and high bound it, unless it is NaN. Rounding keeps the order of numbers, so an operation on bounds gives bounds.
	low, high float32
	// isNumber rules out NaN, and isCanonical -0 and subnormal numbers.
	isNumber, isCanonical bool
}

var (
	infinity = float32(math.Inf(1))
	unknown  = facts{low: -infinity, high: infinity}
)

// IsNumber reports whether a float is sure not to be NaN.
func (n *Node) IsNumber() bool { return n.facts.isNumber }

func (f facts) mayBeZero() bool     { return f.low <= 0 && 0 <= f.high }
func (f facts) mayBeInfinite() bool { return f.low == -infinity || f.high == infinity }

func (f facts) negated() facts { return facts{low: -f.high, high: -f.low, isNumber: f.isNumber} }

func (f facts) size() facts {
	f.low, f.high = max(f.low, -f.high, 0), max(-f.low, f.high)
	return f
}

// hull returns what holds of both.
func (f facts) hull(g facts) facts {
	return facts{min(f.low, g.low), max(f.high, g.high), f.isNumber && g.isNumber, f.isCanonical && g.isCanonical}
}

func factsOf(n *Node) facts {
	if n.Type != Float {
		return unknown
	}
	f := unknown
	switch {
	case n.Op == Const:
		f = factsOfConstant(n.Imm)
	case n.Op == FromBits:
		f = factsOfWord(n.Args[0])
	case n.Op.IsPure():
		f = factsOfResult(n)
	}
	f.isCanonical = f.isCanonical || !f.mayBeZero()
	return f
}

func factsOfConstant(bits uint32) facts {
	x := math.Float32frombits(bits)
	if isNormal := math.Abs(float64(x)) >= 0x1p-126; isNormal || x == 0 {
		return facts{low: x, high: x, isNumber: true, isCanonical: bits == 0}
	}
	return unknown
}

func factsOfWord(word *Node) facts {
	f := unknown
	switch from := word.Ref.From; {
	case from == contract.FromColumn || from == contract.FromBeside || from == contract.FromEnv:
		return facts{low: -math.MaxFloat32, high: math.MaxFloat32, isNumber: true, isCanonical: true}
	case word.Op == Uniform || word.Op == Lookup:
		f.isCanonical = true
	case word.Op == Bits:
		return word.Args[0].facts
	case word.Op == And && word.Args[1].Is(math.MaxInt32):
		return factsOfWord(word.Args[0]).size()
	case word.Op == Xor && word.Args[1].Is(1<<31):
		return factsOfWord(word.Args[0]).negated()
	}
	return f
}

func factsOfResult(n *Node) facts {
	x, y := n.Args[0].facts, n.Args[len(n.Args)-1].facts
	f := unknown
	switch n.Op {
	case ToFloat:
		low, high := boundsOfInt(n.Args[0])
		return facts{low: float32(low), high: float32(high), isNumber: true, isCanonical: true}
	case Canonical:
		f, f.isCanonical = x, true
	case FAdd:
		return factsOfSum(x, y)
	case FSub:
		return factsOfSum(x, y.negated())
	case FMul:
		if n.Args[0] == n.Args[1] {
			f = atCorners(FMul, x.size(), x.size())
			f.low, f.isNumber, f.isCanonical = max(f.low, 0), x.isNumber, true
			break
		}
		f = atCorners(FMul, x, y)
		zeroByInfinity := x.mayBeZero() && y.mayBeInfinite() || y.mayBeZero() && x.mayBeInfinite()
		f.isNumber = x.isNumber && y.isNumber && !zeroByInfinity
	case FDiv:
		if !y.mayBeZero() {
			f = atCorners(FDiv, x, y)
			f.isNumber = x.isNumber && y.isNumber && (!x.mayBeInfinite() || !y.mayBeInfinite())
		}
	case Sqrt:
		f = atCorners(Sqrt, facts{low: max(x.low, 0), high: max(x.high, 0)}, y)
		f.isNumber, f.isCanonical = x.isNumber && x.low >= 0, x.isCanonical
	case Floor:
		f, f.isNumber = atCorners(Floor, x, y), x.isNumber
	case FMin:
		f = factsOfGreater(x.negated(), y.negated()).negated()
		f.isCanonical = x.isCanonical && y.isCanonical
	case FMax:
		return factsOfGreater(x, y)
	case Select:
		return n.Args[1].facts.hull(y)
	}
	return f
}

// boundsOfInt knows the shifts with which a random draw or a logarithm starts.
func boundsOfInt(n *Node) (low, high int32) {
	if n.Op != ShiftRight && n.Op != ShiftSigned || n.Args[1].Op != Const || n.Args[1].Is(0) {
		return math.MinInt32, math.MaxInt32
	}
	by := n.Args[1].Imm
	if n.Op == ShiftRight {
		return 0, int32(uint32(math.MaxUint32) >> by)
	}
	return math.MinInt32 >> by, math.MaxInt32 >> by
}

// atCorners bounds an operation that is monotonic in each argument. A corner that gives NaN
// is passed over, since its neighbours lie between the other corners or at zero.
func atCorners(op Op, x, y facts) facts {
	var results []float32
	for _, corner := range [...][2]float32{{x.low, y.low}, {x.low, y.high}, {x.high, y.low}, {x.high, y.high}} {
		result, _ := foldFloat(op, corner[0], corner[1])
		if !(math.Abs(float64(result)) >= 0x1p-126) {
			result = 0
		}
		results = append(results, result)
	}
	return facts{low: slices.Min(results), high: slices.Max(results)}
}

func factsOfSum(x, y facts) facts {
	f := atCorners(FAdd, x, y)
	infinitiesCancel := x.low == -infinity && y.high == infinity || x.high == infinity && y.low == -infinity
	f.isNumber = x.isNumber && y.isNumber && !infinitiesCancel
	// Only terms that nearly cancel give a tiny sum, and those that cancel a large term give +0.
	const large = 0x1p-100
	f.isCanonical = max(x.size().low, y.size().low) > large || min(x.low, y.low) >= 0 && x.isCanonical && y.isCanonical
	return f
}

// factsOfGreater is for an FMax, which gives y if either is NaN.
func factsOfGreater(x, y facts) facts {
	f := x.hull(y)
	if f.low, f.isNumber = y.low, y.isNumber; x.isNumber {
		f.low = max(x.low, y.low)
	}
	return f
}

// decide returns the outcome of a comparison, if the facts settle it.
func decide(op Op, x, y facts) (outcome, isSettled bool) {
	switch areNumbers := x.isNumber && y.isNumber; op {
	case FLess:
		outcome = areNumbers && x.high < y.low
		return outcome, outcome || x.low >= y.high
	case FLessEq:
		outcome = areNumbers && x.high <= y.low
		return outcome, outcome || x.low > y.high
	}
	return false, x.low > y.high || x.high < y.low
}
