package files

import (
	"flag"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

var everyFloat = flag.Bool("every-float", false, "print every float32 from 2^-15 to 2^21, and not a sample")

// plainly is the definition of a real in a listing.
func plainly(text []byte, value float64, format byte, size int) []byte {
	if value == math.Trunc(value) && math.Abs(value) < 1e15 {
		return strconv.AppendFloat(text, value, 'f', 1, size)
	}
	return strconv.AppendFloat(text, value, format, -1, size)
}

func TestAFloat32HasTheDigitsOfStrconv(t *testing.T) {
	var got, want []byte
	check := func(word uint32) {
		value := math.Float32frombits(word)
		if got, want = appendFloat32(got[:0], value), plainly(want[:0], float64(value), 'g', 32); string(got) != string(want) {
			t.Fatalf("%#x is written %s, want %s", word, got, want)
		}
	}
	for word := uint64(0); word < 1<<32; word += 1 << 15 { // round numbers, ties, and all that is not finite
		check(uint32(word) - 1)
		check(uint32(word))
		check(uint32(word) + 1)
	}
	for _, edge := range []float32{1e-4, 1e-3, 0.1, 1e5, 1e6} {
		for word := range uint32(9) {
			check(math.Float32bits(edge) + word - 4)
		}
	}
	stride := uint32(499)
	if *everyFloat {
		stride = 1
	}
	for word := math.Float32bits(0x1p-15); word < math.Float32bits(0x1p21); word += stride {
		check(word)
	}
}

func TestCoordinatesAndWholeNumbersHaveTheDigitsOfStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200_000 {
		whole, decimals := int64(random.Uint64())>>random.UintN(64), random.IntN(19)-2
		if got, want := appendInt(nil, whole), strconv.FormatInt(whole, 10); string(got) != want {
			t.Fatalf("%s is written %s", want, got)
		}
		if got, want := appendWhole(nil, uint64(whole)), strconv.FormatUint(uint64(whole), 10); string(got) != want {
			t.Fatalf("%s is written %s", want, got)
		}
		value := math.Round(float64(whole)/3) / math.Pow10(decimals)
		if math.Abs(value) > 2e12 { // no world lies there
			continue
		}
		if got, want := appendCoordinate(nil, value, decimals), plainly(nil, value, 'f', 64); string(got) != string(want) {
			t.Fatalf("%s is written %s with %d decimals", want, got, decimals)
		}
	}
}

func TestAMeasureNeverLooksWhole(t *testing.T) {
	for value, want := range map[float64]string{
		0: "0.0", -5: "-5.0", 2.00000001: "2.0", 1234567.8: "1234568.0", 123456789: "123456789.0",
		12345678.5: "1.234568e+07", 1e20: "1e+20", 1.0 / 3: "0.3333333", math.Inf(1): "+Inf", math.NaN(): "",
	} {
		if got := AppendMeasure(nil, value); string(got) != want {
			t.Errorf("%v is written %q, want %q", value, got, want)
		}
	}
}
