package vector

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/internal/compiler/regalloc"
	"github.com/weald-sim/weald/kernels/contract"
)

// Assembly is one function.
type Assembly struct{ Name, Text string }

// Assemble returns a kernel's function for an instruction set, and then its rivals.
func Assemble(k *ir.Kernel, name string, set Set, needs *Needs) (functions []Assembly) {
	add := func(suffix string, loop func(*scope)) {
		f := &kernel{ir: k, Function: newFunction(set, needs), results: map[loopResult]Value{}, vars: make([]Value, k.Vars)}
		f.MayRunAgain = k.Shape != contract.MapShape
		f.run(loop)
		functions = append(functions, Assembly{Name: name + suffix, Text: f.finish(name + suffix)})
	}
	switch k.Shape {
	case contract.MapShape:
		k = k.WithWindows()
		add("", mapLoop)
	case contract.CoverShape:
		add("", coverLoop)
	case contract.NearShape:
		k = WithShiftedCandidates(k)
		for _, way := range waysFor(k, set) {
			add(way.suffix, way.nearLoop)
		}
	}
	return functions
}

// kernel is a function for a kernel.
type kernel struct {
	*Function
	ir      *ir.Kernel
	buffers Value
	// vars has the variables that are kept in registers.
	vars    []Value
	results map[loopResult]Value
	// broadcasts says that a Near's lanes all visit the same candidate.
	broadcasts bool
}

var call contract.Call

// The vectors that a call's scratch starts with.
const (
	flushingScratch = iota
	spareScratch    // and the one after
	bankScratch     = spareScratch + 2
)

func (k *kernel) run(loop func(*scope)) {
	k.uniforms, k.reserved = len(k.ir.Share), bankScratch
	if len(k.ir.Banks) > 0 {
		k.reserved += k.ir.Vars
	}
	k.Enter()
	k.LoadReserved(k.Vectors, k.field(unsafe.Offsetof(call.Vectors)))
	k.LoadReserved(k.Scratch, k.field(unsafe.Offsetof(call.Scratch)))
	k.buffers = k.pointer(unsafe.Offsetof(call.Buffers))
	k.Picks, k.Lanes = k.pointer(unsafe.Offsetof(call.Picks)), k.preset(regalloc.Vector, 0)
	for _, work := range k.prepare {
		work()
	}
	k.Flushing(k.scratch(flushingScratch), func() { loop(&scope{kernel: k}) })
}

func (f *Function) field(offset uintptr) Address { return Address{Base: f.Call, Offset: int(offset)} }

// pointer reads one from the argument, or the start of a slice.
func (f *Function) pointer(offset uintptr) Value { return f.Read(f.field(offset), 8) }

func (k *kernel) buffer(ref contract.Binding) Value { return k.inSlot(k.buffers, ref) }

// inSlot reads the start of a buffer's slice from a list of slices.
func (k *kernel) inSlot(list Value, ref contract.Binding) Value {
	return k.Read(Address{Base: list, Offset: k.ir.Buffer(ref) * int(unsafe.Sizeof(call.Uniforms))}, 8)
}

func (k *kernel) scratch(vector int) Address {
	return Address{Base: k.Scratch, Offset: vector * k.VectorBytes()}
}

func (k *kernel) banked(variable int) Address { return k.scratch(bankScratch + variable) }

func log2(n int) uint32 { return uint32(bits.TrailingZeros(uint(n))) }

// rows returns the scope of a vector of rows. base is the first, index has each, and live says which count.
func (s *scope) rows(base, index, live Value) *scope {
	at := func(buffer Value) Address { return Address{Base: buffer, Index: base} }
	rows := s.inner(func(n *ir.Node, args []Value) (Value, bool) {
		switch n.Op {
		case ir.Index:
			return index, true
		case ir.Live:
			return live, true
		case ir.Load:
			return s.Load(s.streamed(at(s.buffer(n.Ref)))), true
		case ir.Store:
			s.StoreWhere(s.streamed(at(s.buffer(n.Ref))), args[0], args[1])
		case ir.Fail:
			s.fail(args[1], func(faults Value) { s.StoreWhere(at(faults), args[0], args[1]) })
		default:
			return nil, false
		}
		return nil, true
	})
	rows.active = func() Value { return live }
	return rows
}

// streamed asks early for the words that follow an address in a column, and returns the address. A processor does not foresee them
// by itself, since a kernel reads many columns in bursts. With four lanes, most such requests would be for the same cache line.
func (f *Function) streamed(a Address) Address {
	const bytesAhead = 1024
	if f.ISA.Lanes() > 4 {
		f.Prefetch(Address{Base: a.Base, Index: a.Index, Offset: bytesAhead})
	}
	return a
}

// withWindows returns a scope that can load the cells beside its own, which lie so many words into their windows.
func (s *scope) withWindows(into Value) *scope {
	return s.inner(func(n *ir.Node, _ []Value) (Value, bool) {
		if n.Ref.From != contract.FromBeside {
			return nil, false
		}
		words := s.Load(Address{Base: s.buffer(n.Ref), Index: into})
		if n.Ref.East != 0 {
			words = s.do(ir.Xor, words, s.Load(Address{Base: s.inSlot(s.pointer(unsafe.Offsetof(call.Patches)), n.Ref), Index: into}))
		}
		return words, true
	})
}

func (k *kernel) fail(where Value, record func(faults Value)) {
	k.when(k.Any(where), func() {
		record(k.pointer(unsafe.Offsetof(call.Faults)))
		k.Write(k.field(unsafe.Offsetof(call.Failed)), 4, k.number(1))
	})
}

func mapLoop(s *scope) {
	from, to, lanes := s.field(unsafe.Offsetof(call.From)), s.field(unsafe.Offsetof(call.To)), s.ISA.Lanes()
	end := s.Broadcast(to)
	hasWindows := slices.ContainsFunc(s.ir.Buffers, func(b contract.Binding) bool { return b.From == contract.FromBeside })
	s.sweep(sweep{
		policy: Policy, roots: s.ir.End, atOnce: 1, turns: s.Read(s.field(unsafe.Offsetof(call.Turns)), 4),
		walk: func(first Value) (func(int) *scope, func()) {
			base := s.variable(s.Arithmetic(ir.Add, s.Read(from, 4), s.Arithmetic(ir.Mul, first, s.number(lanes))))
			index := s.variable(s.do(ir.Add, s.Splat(base), s.Lanes))
			return func(int) *scope {
				rows := s.rows(base, index, s.do(ir.Less, index, end))
				if hasWindows {
					return rows.withWindows(s.Arithmetic(ir.Sub, base, s.Read(from, 4)))
				}
				return rows
			}, func() { s.advance(index, lanes); s.advance(base, lanes) }
		},
	})
}

// eachJob runs a body, which advances the cursor, until the jobs run out. There is at least one.
func (k *kernel) eachJob(body func(cursor Value)) {
	cursor := k.variable(k.pointer(unsafe.Offsetof(call.Jobs)))
	end := k.Locate(Address{Base: cursor, Index: k.pointer(unsafe.Offsetof(call.Jobs) + 8)})
	k.repeat(func() Flags {
		body(cursor)
		return k.Below(cursor, end)
	})
}

// hoist works out what the visits need of the values that vary with no more than some traits.
func (s *scope) hoist(traits ir.Traits) {
	roots := s.ir.VisitRoots()
	s.stage(slices.DeleteFunc(ir.Frontier(roots, ir.Vary(roots).Only(traits|ir.WithMemory)), s.knows))
}
