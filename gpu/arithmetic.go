package gpu

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/weald-sim/weald/gpu/internal/own"
	"github.com/weald-sim/weald/gpu/internal/vk"
	"github.com/weald-sim/weald/kernels/fmath"
	"github.com/weald-sim/weald/kernels/scalar"
)

func product(a, b float32) float32 { return scalar.Narrow(float64(a) * float64(b)) }

func quotient(a, b float32) float32 { return scalar.Narrow(float64(a) / float64(scalar.Flush(b))) }

// trialCost bounds the work of an invocation of prove.comp or probe.comp.
const trialCost = 1024

// arithmetic holds the constants of arithmetic.glsl.
type arithmetic struct{ careful, fused bool }

// chooseArithmetic finds the shortest code that gives the CPU's results on the device.
func (d *device) chooseArithmetic() error {
	const quickCheck = 4096
	var err error
	for _, d.arithmetic = range []arithmetic{{fused: true}, {}, {careful: true, fused: true}, {careful: true}} {
		if d.fused && d.Kind == vk.Software {
			continue
		}
		if err = d.checkArithmetic(quickCheck); err == nil && d.fused {
			err = d.proveShortWays()
		}
		if err == nil {
			break
		}
	}
	return err
}

// proveShortWays runs shaders/prove.comp.
func (d *device) proveShortWays() error {
	b, err := newBackend(d, d.Memory)
	if err != nil {
		return err
	}
	defer b.Close()
	counter, wrong := b.newBuffer(1), []uint32{0}
	b.Clear(counter)
	b.queue(func(*operation) { b.dispatchOwn(1<<24, trialCost, own.Prove{Wrong: b.output(counter)}) })
	b.Fetch(counter, 0, wrong)
	if err := b.Finish(); err != nil || wrong[0] == 0 {
		return err
	}
	return fmt.Errorf("its short reciprocal or root is wrong for %d numbers", wrong[0])
}

// operations are those of shaders/probe.comp, as the CPU does them.
var operations = []struct {
	name  string
	apply func(a, b float32) float32
}{
	{"a + b", func(a, b float32) float32 { return scalar.Flush(a + b) }},
	{"a - b", func(a, b float32) float32 { return scalar.Flush(a - b) }},
	{"a * b", product},
	{"a / b", quotient},
	{"Sqrt(a)", func(a, _ float32) float32 { return fmath.Sqrt(a) }},
	{"Floor(a)", func(a, _ float32) float32 { return fmath.Floor(a) }},
	{"a*b + a", func(a, b float32) float32 { return scalar.Flush(product(a, b) + a) }},
	{"the lesser of a and b", func(a, b float32) float32 { return scalar.Pick(a < b, a, b) }},
	{"a's bits as a number", func(a, _ float32) float32 { return float32(int32(math.Float32bits(a))) }},
	{"!(a <= b)", func(a, b float32) float32 { return scalar.Pick[float32](a <= b, 0, 1) }},
	{"a * 0", func(a, _ float32) float32 { return product(a, 0) }},
	{"a - a", func(a, _ float32) float32 { return a - a }},
	{"1 / b", func(_, b float32) float32 { return quotient(1, b) }},
	{"a / 0.1", func(a, _ float32) float32 { return quotient(a, 0.1) }},
	{"a / 1.9999999", func(a, _ float32) float32 { return quotient(a, 1.9999999) }},
	{"a / Sqrt(b)", func(a, b float32) float32 { return quotient(a, fmath.Sqrt(b)) }},
}

// probePairs returns every pair of some special numbers, and then random pairs:
// of any size, of like size, and with a product or quotient at the edge of underflow.
func probePairs(count int) []uint32 {
	special := []float32{0, 1, 2, 3, 0.5, 0x1p-126, 0x1.000002p-126, 0x1.fffffep-1, math.MaxFloat32, fmath.Inf(), float32(math.NaN())}
	var pairs []uint32
	add := func(a, b float32) {
		pairs = append(pairs, math.Float32bits(scalar.Flush(a)), math.Float32bits(scalar.Flush(b)))
	}
	for _, a := range special {
		for _, b := range special {
			add(a, b)
			add(-a, b)
			add(a, -b)
		}
	}
	for rng := rand.New(rand.NewPCG(1, 2)); len(pairs) < 2*count; {
		near := 1 + rng.Float32()
		add(math.Float32frombits(rng.Uint32()), math.Float32frombits(rng.Uint32()))
		add(near*16, rng.Float32()-0.5)
		add(near*0x1p-63, 0x1p-63/near)
		add(near*0x1p-63, math.Nextafter32(near, 3*rng.Float32())*0x1p63)
	}
	return pairs
}

// checkArithmetic compares the device's results with the CPU's, over about count pairs of numbers.
func (d *device) checkArithmetic(count int) error {
	b, err := newBackend(d, d.Memory)
	if err != nil {
		return err
	}
	defer b.Close()
	pairs := probePairs(count)
	count = len(pairs) / 2
	inputs, outputs := b.newBuffer(len(pairs)), b.newBuffer(count*len(operations))
	b.Write(inputs, 0, pairs)
	b.queue(func(*operation) {
		b.dispatchOwn(count, trialCost, own.Probe{Count: count, Pairs: b.input(inputs), Results: b.output(outputs)})
	})
	if err := b.Finish(); err != nil {
		return err
	}
	results, err := b.Read(outputs)
	for i, bits := range results {
		pair, op := pairs[i/len(operations)*2:], operations[i%len(operations)]
		x, y := math.Float32frombits(pair[0]), math.Float32frombits(pair[1])
		got, want := math.Float32frombits(bits), op.apply(x, y)
		if got != want && !(math.IsNaN(float64(got)) && math.IsNaN(float64(want))) {
			return fmt.Errorf("for a = %x and b = %x, it makes %s %x and not %x", x, y, op.name, got, want)
		}
	}
	return err
}
