package gpu_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/weald-sim/weald/cpu"
	"github.com/weald-sim/weald/gpu"
	"github.com/weald-sim/weald/kernels/contract"
)

// rig drives a back end by its contract, without the engine.
type rig struct {
	*testing.T
	contract.Backend
	rng *rand.Rand
}

// onEachBackend gives the CPU and each Vulkan device the same seeded test.
func onEachBackend(t *testing.T, test func(rig)) {
	run := func(t *testing.T, b contract.Backend) {
		defer b.Close()
		test(rig{t, b, rand.New(rand.NewPCG(1, 2))})
	}
	t.Run("cpu", func(t *testing.T) { run(t, cpu.New(slices.Max(cpu.ISAs()), 2, 1<<32)) })
	t.Run("vulkan", func(t *testing.T) {
		gpu.OnEachDevice(t, func(t *testing.T, info gpu.Info) {
			b, err := gpu.New(info.Number, 0)
			if err != nil {
				t.Fatal(err)
			}
			run(t, b)
		})
	})
}

func (r rig) finish() {
	r.Helper()
	if err := r.Finish(); err != nil {
		r.Fatal(err)
	}
}

func (r rig) table(count int) *contract.Rows {
	rows := &contract.Rows{}
	r.Resize(rows, count)
	return rows
}

func (r rig) column(rows *contract.Rows, words []uint32) *contract.Buffer {
	r.Helper()
	column := &contract.Buffer{Rows: rows}
	r.Write(column, 0, words)
	r.finish()
	return column
}

func (r rig) words(column *contract.Buffer) []uint32 {
	r.Helper()
	r.finish()
	words, err := r.Read(column)
	if err != nil {
		r.Fatal(err)
	}
	return slices.Clone(words)
}

func (r rig) same(what string, got, want []uint32) {
	r.Helper()
	if len(got) != len(want) {
		r.Fatalf("%s: got %d words, want %d", what, len(got), len(want))
	}
	for i := range got {
		if got[i] != want[i] {
			r.Fatalf("%s: word %d of %d is %#x, want %#x", what, i, len(got), got[i], want[i])
		}
	}
}

// spans returns all of a count, some of it, and none.
func (r rig) spans(count int) []*contract.Span {
	first := r.rng.IntN(count/2 + 1)
	return []*contract.Span{nil, {First: first, End: first + (count-first)*2/3}, {First: first, End: first}, {First: count, End: count}}
}

func fill(count int, word func(i int) uint32) []uint32 {
	words := make([]uint32, count)
	for i := range words {
		words[i] = word(i)
	}
	return words
}

func (r rig) noise(count int) []uint32 {
	return fill(count, func(int) uint32 { return r.rng.Uint32() })
}

func floatBits(x float64) uint32 { return math.Float32bits(float32(x)) }

// pass binds the kernels of a rule over one table, as the engine would.
type pass struct {
	rows *contract.Rows
	env  contract.Env
	// buffers gains scratch for what it lacks. A column is the same for both sides of a Near.
	buffers map[contract.Binding]*contract.Buffer
	// parameter is every uniform that is not in env.
	parameter uint32
	blame     contract.Blame
}

func columnAt(word int) contract.Binding {
	return contract.Binding{From: contract.FromColumn, Word: word}
}

func (p *pass) buffer(binding contract.Binding) *contract.Buffer {
	binding.Arg = 0
	if p.buffers[binding] == nil {
		p.buffers[binding] = &contract.Buffer{Rows: p.rows}
	}
	return p.buffers[binding]
}

func (p *pass) launch(k *contract.Kernel) contract.Launch {
	env := unsafe.Slice((*uint32)(unsafe.Pointer(&p.env)), unsafe.Sizeof(p.env)/4)
	uniforms := fill(len(k.Uniforms), func(slot int) uint32 {
		if k.Uniforms[slot].From == contract.FromEnv {
			return env[k.Uniforms[slot].Word]
		}
		return p.parameter
	})
	launch := contract.Launch{Kernel: k, Rows: p.rows, Uniforms: k.Share(uniforms), Blame: p.blame}
	for _, binding := range k.Buffers {
		launch.Buffers = append(launch.Buffers, p.buffer(binding))
	}
	return launch
}

// newPass makes a table with some columns.
func (r rig) newPass(count int, columns map[int][]uint32) *pass {
	p := &pass{rows: r.table(count), buffers: map[contract.Binding]*contract.Buffer{}, blame: r.blameless}
	for word, words := range columns {
		p.buffers[columnAt(word)] = r.column(p.rows, words)
	}
	return p
}

func (r rig) blameless([]uint32) error {
	r.Fatal("a row failed")
	return nil
}
