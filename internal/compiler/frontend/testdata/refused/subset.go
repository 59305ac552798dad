// Package refused holds rules that must not compile. A comment marks the line and the reason of each refusal.
package refused

import (
	"math"
	"math/bits"

	"github.com/weald-sim/weald/kernels"
)

type Tree struct {
	kernels.Row
	Height float32
	Age    int32
	Mask   uint32
	Alive  bool
	Owner  kernels.ID
	Rings  [3]float32
}

var (
	global float32
	hooks  struct{ each func() [2]int32 }
)

//weald:each
func wideFloat(t *Tree) {
	half := 0.5 // want: float64
	t.Height *= float32(half)
}

//weald:each
func wideConversion(t *Tree) {
	t.Height = float32(float64(t.Height) / 3) // want: float64
}

//weald:each
func text(t *Tree) {
	name := "oak" // want: string
	t.Alive = name == "ash"
}

//weald:each
func overflowingInt(t *Tree) {
	n := 1 << 30
	t.Age = int32(n * 4 / 8) // want: 32 bits
}

//weald:each
func negatedInt(t *Tree) {
	n := math.MinInt32
	t.Height = float32(-n) // want: 32 bits
}

//weald:each
func standardMath(t *Tree) {
	t.Height = float32(math.Exp(float64(t.Height))) // want: use package fmath
}

//weald:each
func floatBits(t *Tree) {
	t.Mask = math.Float32bits(t.Height) // want: math.Float32bits
}

//weald:each
func standardLibrary(t *Tree) {
	t.Mask = bits.Reverse32(t.Mask) // want: not in the rule subset
}

//weald:each
func packageVariable(t *Tree) {
	t.Height = global // want: pass it to the rule as a parameter
}

//weald:each
func closure(t *Tree) {
	func() { t.Age++ }() // want: only named functions
}

//weald:each
func functionValue(t *Tree) {
	f := factorial // want: factorial
	t.Age = f(3)
}

//weald:each
func methodValue(t *Tree) {
	less := t.ID.Less // want: must be called
	t.Alive = less(t.Owner)
}

//weald:each
func methodExpression(t *Tree) {
	t.Alive = kernels.ID.Less(t.ID, t.Owner) // want: concrete type
}

//weald:each
func functionField(t *Tree) {
	for _, n := range hooks.each() { // want: only named functions
		t.Age += n
	}
}

func factorial(n int32) int32 {
	if n < 2 {
		return 1
	}
	return n * factorial(n-1) // want: calls itself
}

//weald:each
func recursion(t *Tree) { t.Age = factorial(t.Age) }

func first[T any](a, _ T) T { return a } // want: generic

//weald:each
func generic(t *Tree) { t.Age = first(t.Age, 1) }

func total(terms ...int32) int32 { return terms[0] }

//weald:each
func variadic(t *Tree) {
	t.Age = total(1, 2) // want: variadic
}

//weald:each
func anything(t *Tree) {
	var x any = t.Age // want: not in the rule subset
	t.Alive = x == nil
}

//weald:each
func deferred(t *Tree) {
	defer factorial(1) // want: statement is not in the rule subset
}

//weald:each
func panicking(t *Tree) {
	panic(t.Age) // want: panic is not in the rule subset
}

//weald:each
func labelled(t *Tree) {
outer: // want: statement is not in the rule subset
	for range 2 {
		break outer
	}
}

//weald:each
func fallsThrough(t *Tree) {
	switch t.Age {
	case 1:
		fallthrough // want: fallthrough
	default:
		t.Age++
	}
}

//weald:each
func longArray(t *Tree) {
	var table [3000]float32 // want: at most 1024
	t.Height = table[t.Age]
}

//weald:each
func nestedArray(t *Tree) {
	var table [200][200][200][200]float32 // want: words
	t.Height = table[1][2][3][4]
}

//weald:each
func sliceLiteral(t *Tree) {
	t.Height = []float32{1, 2}[t.Age] // want: cannot make a slice
}

//weald:each
func slicing(t *Tree) {
	t.Height = t.Rings[1:][0] // want: not in the rule subset
}

//weald:each
func sliceToArray(t *Tree, list []float32) {
	t.Rings = [3]float32(list) // want: cannot be converted
}

//weald:each
func sliceToPointer(t *Tree, list []float32) {
	t.Rings = *(*[3]float32)(list) // want: cannot be converted
}

//weald:each
func nilSlice(t *Tree) {
	var list []float32
	t.Height = list[0] // want: slices that the rule is given
}

//weald:each
func mapLiteral(t *Tree) {
	t.Height = map[int32]float32{}[t.Age] // want: not in the rule subset
}

//weald:each
func nilPointer(t *Tree) {
	var p *float32
	t.Height = *p // want: nil
}

//weald:each
func sometimesNil(t *Tree) {
	var p *float32
	if t.Alive {
		p = &t.Height // want: cannot depend on a condition
	}
	*p = 1
}

//weald:each
func choosesPointer(t *Tree) {
	p := &t.Height
	if t.Alive {
		p = &t.Rings[0] // want: cannot depend on a condition
	}
	*p = 1
}

//weald:each
func comparesPointers(t *Tree) {
	t.Alive = &t.Height == &t.Rings[0] // want: cannot be compared
}

//weald:each
func mistyped(t *Tree) {
	t.Age = t.Height // want: cannot use t.Height
}

const broken = missing * 2

type Broken struct{ Part Missing }

func brokenResult() Missing { return 0 }

//weald:each
func usesBrokenConstant(t *Tree) {
	t.Height = broken + 1 // want: does not compile
}

//weald:each
func usesBrokenType(t *Tree) {
	var b Broken // want: does not compile
	t.Height = b.Part
}

//weald:each
func usesBrokenResult(t *Tree) { t.Height = brokenResult() } // want: does not compile

//weald:each
func wanderingPointer(t *Tree) {
	p := &t.Height
	for range 2000 { // want: keep an index instead
		p = &t.Rings[0]
	}
	*p = 1
}
