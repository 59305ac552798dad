package vector

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/internal/compiler/regalloc"
	"github.com/weald-sim/weald/kernels/contract"
)

// Needs is what the functions of one kernel ask of their contract.Call, on all instruction sets together.
type Needs struct {
	Constants               []uint32
	Scratch, CandidateWords int
}

// Function is one that is being assembled.
type Function struct {
	Target
	ISA contract.ISA
	// Call, Vectors and Scratch point to the argument and to those parts of it. Picks and Lanes are as in a contract.Chore.
	Call, Vectors, Scratch Value
	Picks, Lanes           Value
	// MayRunAgain says that the back end can start the work afresh, as contract.Call.Underflowed asks.
	MayRunAgain bool

	code   regalloc.Code
	text   strings.Builder
	labels int
	needs  *Needs
	// uniforms counts the shared words, and reserved the vectors of scratch that come before the spills.
	uniforms, reserved int
	presets            map[regalloc.Place]Value
	// sparesDivider asks for some roots by multiplication, and roots counts them all.
	sparesDivider bool
	roots         int
	// prepare are what a target does as soon as Picks and Lanes are known.
	prepare []func()
}

func newFunction(set Set, needs *Needs) *Function {
	f := &Function{ISA: set.ISA, needs: needs, presets: map[regalloc.Place]Value{}}
	f.Target = set.New(f)
	reserved := f.Reserved()
	for i, pointer := range []*Value{&f.Call, &f.Vectors, &f.Scratch} {
		*pointer = regalloc.Preset(regalloc.Place{Class: regalloc.General, Register: reserved[i]})
	}
	return f
}

// MultipliesForRoot says whether the next square root should leave the divider free. Every other one does, so that both ways are busy.
func (f *Function) MultipliesForRoot() bool {
	f.roots++
	return f.sparesDivider && f.roots%2 == 0
}

// Prepare has a target work something out once, as the function starts.
func (f *Function) Prepare(work func()) { f.prepare = append(f.prepare, work) }

// finish allocates registers and returns the assembly.
func (f *Function) finish(name string) string {
	f.Leave()
	fmt.Fprintf(&f.text, "\nTEXT ·%s(SB), NOSPLIT, $0-8\n", name)
	f.needs.Scratch = max(f.needs.Scratch, f.reserved+f.code.Write(f.Target))
	return f.text.String()
}

// VectorBytes returns the size of a vector.
func (f *Function) VectorBytes() int { return 4 * f.ISA.Lanes() }

// SpreadsAt returns the offset of the second table of the Picks.
func (f *Function) SpreadsAt() int { return f.VectorBytes() << f.ISA.Lanes() }

// Slot returns the register that a place in memory is reached from, and its offset.
func (f *Function) Slot(place regalloc.Place) (register, offset int) {
	if place.ReadOnly {
		return f.Reserved()[1], place.Slot * f.VectorBytes()
	}
	return f.Reserved()[2], (f.reserved + place.Slot) * f.VectorBytes()
}

// Print writes lines of assembly at once.
func (f *Function) Print(format string, args ...any) {
	for line := range strings.SplitSeq(fmt.Sprintf(format, args...), "\n") {
		f.text.WriteString(f.Line(line) + "\n")
	}
}

var placeholder = regexp.MustCompile(`\{(out|t?\d+):?(\w*)}`)

// Emit adds an instruction. In its template, {0} stands for the first input, {t0} for the first temporary and {out} for the result.
func (f *Function) Emit(i regalloc.Instruction, template string, args ...any) Value {
	template = fmt.Sprintf(template, args...)
	i.Write = func(o regalloc.Operands) {
		// Inputs that may change places are listed as both allowed in memory, where only the second can be.
		if len(i.Memory) == 2 && o.In[i.Memory[0]].Register == regalloc.InMemory {
			o.In[i.Memory[0]], o.In[i.Memory[1]] = o.In[i.Memory[1]], o.In[i.Memory[0]]
		}
		f.Print("%s", placeholder.ReplaceAllStringFunc(template, func(match string) string {
			parts := placeholder.FindStringSubmatch(match)
			place := o.Out
			switch name := parts[1]; {
			case name[0] == 't':
				place = o.Temporaries[name[1]-'0']
			case name != "out":
				place = o.In[name[0]-'0']
			}
			return f.Operand(place, parts[2])
		}))
	}
	return f.code.Add(i)
}

// Make starts an instruction that gives a new value.
func Make(class regalloc.Class, in ...Value) regalloc.Instruction {
	return regalloc.Instruction{Out: &regalloc.Value{Class: class}, In: in}
}

// Do starts an instruction that has an effect.
func Do(in ...Value) regalloc.Instruction { return regalloc.Instruction{In: in} }

func (f *Function) label() string {
	f.labels++
	return fmt.Sprint("l", f.labels)
}

// when runs code if the latest test held.
func (f *Function) when(test Flags, code func()) {
	label := f.label()
	f.code.If(func() { f.Print("%s %s", test.Fails, label) }, code, func() { f.Print("%s:", label) })
}

// repeat runs a body once, and again for as long as the test that it ends with holds.
func (f *Function) repeat(body func() Flags) {
	var test Flags
	label := f.label()
	f.code.Loop(func() { f.Print("%s:", label) }, func() { test = body() }, func() { f.Print("%s %s", test.Holds, label) })
}

// times runs a body a number of times, which is at least one.
func (f *Function) times(count Value, body func()) {
	left := f.variable(count)
	f.repeat(func() Flags {
		body()
		f.advance(left, -1)
		return f.Below(f.number(0), left)
	})
}

func (f *Function) variable(first Value) Value {
	v := regalloc.Variable(first.Class)
	f.code.Assign(v, first)
	return v
}

// snapshot returns a value that keeps what a variable holds now.
func (f *Function) snapshot(v Value) Value {
	if !v.IsVariable() {
		return v
	}
	copied := Make(v.Class, v)
	copied.Tied, copied.Write = true, func(regalloc.Operands) {}
	return f.code.Add(copied)
}

// assignAll gives variables their next values all at once.
func (f *Function) assignAll(variables, values []Value) {
	values = slices.Clone(values)
	for i, value := range values {
		values[i] = f.snapshot(value)
	}
	for i, value := range values {
		f.code.Assign(variables[i], value)
	}
}

// advance adds to a variable: to a scalar, or to each lane.
func (f *Function) advance(v Value, by int) {
	if v.Class == regalloc.General {
		f.code.Assign(v, f.Locate(Address{Base: v, Offset: by}))
	} else {
		f.code.Assign(v, f.do(ir.Add, v, f.Constant(uint32(by))))
	}
}

func (f *Function) number(n int) Value {
	v := f.Number(n)
	v.Note = origin{op: ir.Const, bits: uint32(n)}
	return v
}

// lesser returns a scalar that is not negative, or a bound if that is less.
func (f *Function) lesser(x Value, bound int) Value {
	return f.Arithmetic(ir.Sub, f.Arithmetic(ir.Add, x, f.number(bound)), f.Arithmetic(ir.MaxUnsigned, x, f.number(bound)))
}

// preset returns one of the call's Vectors.
func (f *Function) preset(class regalloc.Class, slot int) Value {
	home := regalloc.Place{Class: class, Register: regalloc.InMemory, Slot: slot, ReadOnly: true}
	if f.presets[home] == nil {
		f.presets[home] = regalloc.Preset(home)
	}
	return f.presets[home]
}

func (f *Function) constant(class regalloc.Class, bits uint32) Value {
	if !slices.Contains(f.needs.Constants, bits) {
		f.needs.Constants = append(f.needs.Constants, bits)
	}
	v := f.preset(class, 1+f.uniforms+slices.Index(f.needs.Constants, bits))
	v.Note = origin{op: ir.Const, bits: bits}
	return v
}

// Constant returns a vector with the same bits in every lane.
func (f *Function) Constant(bits uint32) Value { return f.constant(regalloc.Vector, bits) }

// Float returns a vector with the same number in every lane.
func (f *Function) Float(x float32) Value { return f.Constant(math.Float32bits(x)) }

func (f *Function) do(op ir.Op, args ...Value) Value { return f.Compute(op, 0, args...) }

// once is like do, for a value that only the next operation reads.
func (f *Function) once(op ir.Op, args ...Value) Value {
	v := f.do(op, args...)
	v.Note = origin{op: op, args: args}
	return v
}

// across combines all the lanes of a vector, in each.
func (f *Function) across(op ir.Op, v Value) Value {
	for distance := f.ISA.Lanes() / 2; distance > 0; distance /= 2 {
		v = f.do(op, v, f.Swap(v, distance))
	}
	return v
}

// transpose turns four vectors of quads about the diagonal of each four quads that lie in the same lanes.
func (f *Function) transpose(v [4]Value) [4]Value {
	for range 2 {
		v = [4]Value{f.Zip(v[0], v[2], false), f.Zip(v[0], v[2], true), f.Zip(v[1], v[3], false), f.Zip(v[1], v[3], true)}
	}
	return v
}

// word returns the address of a word after a pointer.
func word(base Value, number int) Address { return Address{Base: base, Offset: 4 * number} }
