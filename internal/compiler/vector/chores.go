package vector

import (
	"unsafe"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/kernels/contract"
)

var chore contract.Chore

// Chores returns the loops of package cpu/internal/chores, which are the same for every rule.
func Chores(set Set) (functions []Assembly) {
	for _, c := range []struct {
		name string
		loop func(*Function)
	}{{"compress", compress}, {"gather", gather}, {"extremes", extremes}, {"zeros", zeros}} {
		f := newFunction(set, &Needs{})
		f.Enter()
		f.Picks, f.Lanes = f.pointer(unsafe.Offsetof(chore.Picks)), f.Load(Address{Base: f.pointer(unsafe.Offsetof(chore.Lanes))})
		for _, work := range f.prepare {
			work()
		}
		c.loop(f)
		name := c.name + "_" + set.ISA.String()
		functions = append(functions, Assembly{Name: name, Text: f.finish(name)})
		if f.needs.Scratch > 0 || f.needs.Constants != nil {
			panic(name + " needs more than registers")
		}
	}
	return functions
}

func (f *Function) from(i uintptr) Value { return f.pointer(unsafe.Offsetof(chore.From) + 8*i) }

// eachRow runs a body for a chore's Count rows, so many at a time.
func (f *Function) eachRow(step int, body func(row Value)) {
	row, count := f.variable(f.number(0)), f.Read(f.field(unsafe.Offsetof(chore.Count)), 4)
	f.repeat(func() Flags {
		body(row)
		f.advance(row, step)
		return f.Below(row, count)
	})
}

// compress keeps the words of From[0] whose marks, in From[1], are zero. Result counts them.
func compress(f *Function) {
	to, words, marks := f.pointer(unsafe.Offsetof(chore.To)), f.from(0), f.from(1)
	kept, zero := f.variable(f.number(0)), f.Splat(f.number(0))
	f.eachRow(f.ISA.Lanes(), func(row Value) {
		count, pack := f.Compress(f.do(ir.Equal, f.Load(Address{Base: marks, Index: row}), zero))
		f.Store(Address{Base: to, Index: kept}, pack(f.Load(Address{Base: words, Index: row})))
		f.code.Assign(kept, f.Arithmetic(ir.Add, kept, count))
	})
	f.Write(f.field(unsafe.Offsetof(chore.Result)), 4, kept)
}

// gather copies the words of From[0] at the rows in From[1]. It asks for each well before it is needed, since most are not in the cache.
func gather(f *Function) {
	const unrolled = 8
	to, words, rows := f.pointer(unsafe.Offsetof(chore.To)), f.from(0), f.from(1)
	f.eachRow(unrolled, func(i Value) {
		next, out := f.Locate(Address{Base: rows, Index: i}), f.Locate(Address{Base: to, Index: i})
		for k := range unrolled {
			f.Prefetch(Address{Base: words, Index: f.Read(word(next, k+contract.GatherAhead), 4)})
			f.Write(word(out, k), 4, f.Read(Address{Base: words, Index: f.Read(word(next, k), 4)}, 4))
		}
	})
}

// extremes puts in Words the lowest and the highest of the first Count words of each From, which are whole vectors or less than one.
func extremes(f *Function) {
	counted := f.do(ir.Less, f.Lanes, f.Broadcast(f.field(unsafe.Offsetof(chore.Count))))
	ops, found := [...]ir.Op{ir.Min, ir.Max}, [len(chore.Words)]Value{}
	for i := range len(chore.From) {
		first := Address{Base: f.from(uintptr(i))}
		words := f.do(ir.Select, counted, f.Load(first), f.Broadcast(first))
		found[2*i], found[2*i+1] = f.variable(words), f.variable(words)
	}
	f.when(f.Below(f.number(f.ISA.Lanes()), f.Read(f.field(unsafe.Offsetof(chore.Count)), 4)), func() {
		f.eachRow(f.ISA.Lanes(), func(row Value) {
			for i, v := range found {
				f.code.Assign(v, f.do(ops[i%2], v, f.Load(Address{Base: f.from(uintptr(i / 2)), Index: row})))
			}
		})
	})
	for i, v := range found {
		f.Write(f.field(unsafe.Offsetof(chore.Words)+uintptr(4*i)), 4, f.FirstLane(f.across(ops[i%2], v)))
	}
}

// zeros counts those in each vector of From[0], and writes a word for each. Result has the total.
func zeros(f *Function) {
	to, words := f.variable(f.pointer(unsafe.Offsetof(chore.To))), f.from(0)
	zero := f.Splat(f.number(0))
	total := f.variable(f.number(0))
	f.eachRow(f.ISA.Lanes(), func(row Value) {
		count, _ := f.Compress(f.do(ir.Equal, f.Load(Address{Base: words, Index: row}), zero))
		f.Write(Address{Base: to}, 4, count)
		f.code.Assign(total, f.Arithmetic(ir.Add, total, count))
		f.advance(to, 4)
	})
	f.Write(f.field(unsafe.Offsetof(chore.Result)), 4, total)
}
