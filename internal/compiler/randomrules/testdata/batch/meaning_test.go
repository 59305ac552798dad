package batch

import (
	"math"
	"runtime"
)

// beyondGo is set when a meaning does something that Go does otherwise, or leaves to the processor.
var beyondGo bool

func flush(x float32) float32 {
	if math.Abs(float64(x)) < 0x1p-126 {
		beyondGo = beyondGo || x != 0
		return 0
	}
	return x
}

// operate rounds to 24 bits as if exponents had no lower limit, and only then flushes.
func operate(x float32, operator rune, y float32) float32 {
	a, b := float64(x), float64(y)
	if operator == '/' && b == 0 {
		b, beyondGo = 0, true
	}
	var exact float64
	switch operator {
	case '+':
		exact = a + b
	case '-':
		exact = a - b
	case '*':
		exact = a * b
	case '/':
		exact = a / b
	}
	if math.Abs(float64(float32(exact*0x1p64))) < 0x1p-62 {
		beyondGo = beyondGo || exact != 0
		return 0
	}
	return float32(exact)
}

func saturate[T int32 | uint32](x float32) T {
	lowest, highest := 0.0, float64(math.MaxUint32)
	if ^T(0) < 0 {
		lowest, highest = math.MinInt32, math.MaxInt32
	}
	whole := max(lowest, min(math.Trunc(float64(x)), highest))
	if beyondGo = beyondGo || whole != math.Trunc(float64(x)); math.IsNaN(whole) {
		return 0
	}
	return T(int64(whole))
}

// places is the count of a shift, of which a negative one shifts everything out.
func places[T int | int32 | uint32](count T) uint32 {
	beyondGo = beyondGo || count < 0
	return uint32(count)
}

// tooWide is the fault of an int that does not fit in 32 bits.
type tooWide struct{ error }

func (tooWide) RuntimeError() {}

func fit(n int) int {
	if n != int(int32(n)) {
		panic(tooWide{})
	}
	return n
}

func whole(x float32) int {
	if !(math.Abs(float64(x)) < 0x1p40) {
		panic(tooWide{})
	}
	return fit(int(x))
}

// fails reports whether a call divides by zero, indexes out of range or overflows an int.
func fails(call func()) (failed bool) {
	defer func() {
		if problem := recover(); problem != nil {
			_ = problem.(runtime.Error)
			failed = true
		}
	}()
	call()
	return false
}
