package chores_test

import (
	"bytes"
	"cmp"
	"os"
	"slices"
	"testing"

	"github.com/weald-sim/weald/cpu"
	"github.com/weald-sim/weald/cpu/internal/chores"
	"github.com/weald-sim/weald/internal/compiler"
	"github.com/weald-sim/weald/kernels/contract"
	"pgregory.net/rapid"
)

func TestAssemblyIsCurrent(t *testing.T) {
	files, err := compiler.Chores()
	if err != nil || len(files) == 0 {
		t.Fatal(len(files), "files:", err)
	}
	for name, want := range files {
		if got, _ := os.ReadFile(name); !bytes.Equal(got, want) {
			t.Errorf("%s: run make generate", name)
		}
	}
}

func TestCompressKeepsUnmarkedWordsAndWritesNothingAfter(t *testing.T) {
	const guard = 0xdead
	for seed := range 200 {
		marks := rapid.SliceOfN(rapid.Uint32Range(0, uint32(seed%4)), seed, 3*seed).Example(seed)
		var from, want []uint32
		for i, mark := range marks {
			if from = append(from, uint32(i)); mark == 0 {
				want = append(want, uint32(i))
			}
		}
		after := slices.Repeat([]uint32{guard}, contract.Padding)
		for _, isa := range cpu.ISAs() {
			got := append(make([]uint32, len(want)), after...)
			if new(chores.NewDoer(isa)).Compress(got[:len(want)], from, marks); !slices.Equal(got, slices.Concat(want, after)) {
				t.Fatalf("%s: marks %v gave %v", isa, marks, got)
			}
		}
	}
}

func TestGatherAndExtremesAgreeWithPlainGo(t *testing.T) {
	for seed := range 100 {
		from := rapid.SliceOfN(rapid.Uint32(), 2*contract.Padding, 99).Example(seed)
		rows := rapid.SliceOfN(rapid.Uint32Range(0, uint32(len(from)-1)), 7*seed, 7*seed).Example(seed)
		want := make([]uint32, len(rows)*(seed%4)/3)
		for i := range want {
			want[i] = from[rows[i]]
		}
		for _, isa := range cpu.ISAs() {
			got := make([]uint32, len(want)+1)
			if new(chores.NewDoer(isa)).Gather(got[:len(want)], from, rows); !slices.Equal(got, append(want, 0)) {
				t.Fatalf("%s: rows %v gave %v", isa, rows, got)
			}
			var columns [3][]uint32
			for i := range columns {
				columns[i] = rapid.SliceOfN(rapid.Uint32(), 6*contract.Padding, 6*contract.Padding).Example(3*seed + i)
			}
			first, end := seed%7, seed%7+1+seed%isa.Lanes()
			if seed%3 == 0 {
				end = first + (1+seed%5)*isa.Lanes()
			}
			extremes := new(chores.NewDoer(isa)).Extremes(&columns, first, end)
			for i, column := range columns {
				sorted := slices.SortedFunc(slices.Values(column[first:end]), func(a, b uint32) int { return cmp.Compare(int32(a), int32(b)) })
				if extremes[2*i] != sorted[0] || extremes[2*i+1] != sorted[len(sorted)-1] {
					t.Fatalf("%s: %v runs from %d to %d", isa, sorted, extremes[2*i], extremes[2*i+1])
				}
			}
		}
	}
}

func TestBoundsAgreeWithPlainGo(t *testing.T) {
	for seed := range 200 {
		values := rapid.SliceOfN(rapid.Int32(), seed+1, 3*seed+1).Example(seed)
		words := make([]uint32, len(values))
		for i, value := range values {
			words[i] = uint32(value)
		}
		for _, isa := range cpu.ISAs() {
			if low, high := new(chores.NewDoer(isa)).Bounds(words); low != slices.Min(values) || high != slices.Max(values) {
				t.Fatalf("%s: %v runs from %d to %d", isa, values, low, high)
			}
		}
	}
}

func TestZerosAreCounted(t *testing.T) {
	for seed := range 200 {
		words := rapid.SliceOfN(rapid.Uint32Range(0, uint32(seed%4)), seed, 3*seed).Example(seed)
		want := len(slices.DeleteFunc(slices.Clone(words), func(word uint32) bool { return word != 0 }))
		for _, isa := range cpu.ISAs() {
			if got := new(chores.NewDoer(isa)).Zeros(make([]uint32, len(words)), words); got != want {
				t.Fatalf("%s: %v has %d zeros, not %d", isa, words, want, got)
			}
		}
	}
}
