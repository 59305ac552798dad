package ir

import (
	"math"

	"github.com/weald-sim/weald/kernels/contract"
)

// facts is what is known of a float, whatever the rule is given. They let the simplifier drop checks.
type facts uint8

const (
	notNaN facts = 1 << iota
	notInfinite
	// notNegative lets it be -0 or NaN.
	notNegative
	// canonical rules out -0 and subnormal numbers.
	canonical

	finite = notNaN | notInfinite
)

func (n *Node) has(f facts) bool { return n.facts&f == f }

// IsNumber reports whether a float is sure not to be NaN.
func (n *Node) IsNumber() bool { return n.has(notNaN) }

func only(f facts, holds bool) facts {
	if holds {
		return f
	}
	return 0
}

func factsOf(n *Node) facts {
	if n.Type != Float {
		return 0
	}
	if n.Op == Const {
		x := float64(math.Float32frombits(n.Imm))
		return only(notNaN, !math.IsNaN(x)) | only(notInfinite, !math.IsInf(x, 0)) | only(notNegative, !(x < 0)) | only(canonical, n.Imm == 0 || math.Abs(x) >= 0x1p-126)
	}
	if len(n.Args) == 0 {
		return 0
	}
	x, y := n.Args[0], n.Args[len(n.Args)-1]
	both := x.facts & y.facts
	switch n.Op {
	case FromBits:
		return factsOfWord(x)
	case ToFloat:
		return finite | canonical
	case Canonical:
		return x.facts | canonical
	case FAdd, FSub:
		// Only terms that nearly cancel give a tiny sum, and those that cancel a large constant give +0.
		swamped := y.Op == Const && math.Abs(float64(math.Float32frombits(y.Imm))) > 0x1p-100
		piles := n.Op == FAdd && both&notNegative != 0
		return only(notNaN, both&notNaN != 0 && (piles || x.has(finite) || y.has(finite))) | only(notNegative, piles) | only(canonical, swamped || piles && both&canonical != 0)
	case FMul:
		return only(notNaN, both&finite == finite || x == y && x.has(notNaN)) | only(notNegative, x == y || both&notNegative != 0) | only(canonical, x == y)
	case Sqrt:
		return notNegative | x.facts&canonical | only(x.facts, x.has(notNegative))
	case FMin:
		return both | y.facts&notNaN
	case FMax:
		return both | y.facts&notNaN | only(notNegative, y.has(notNegative|notNaN) || x.has(notNegative|notNaN))
	case Select:
		return n.Args[1].facts & y.facts
	}
	return 0
}

func factsOfWord(word *Node) facts {
	switch from := word.Ref.From; {
	case from == contract.FromColumn || from == contract.FromBeside || from == contract.FromEnv:
		return finite | canonical
	case word.Op == Uniform || word.Op == Lookup:
		return canonical
	case word.Op == And && word.Args[1].Is(math.MaxInt32):
		return notNegative
	}
	return 0
}
