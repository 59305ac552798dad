package engine

import (
	"reflect"
	"unsafe"

	"github.com/weald-sim/weald/kernels/contract"
)

// share has each kernel work out what is the same for all rows.
func (r *run) share() {
	env := layoutOf(reflect.TypeFor[contract.Env]())
	r.shared = make([][]uint32, len(r.Rule.Kernels))
	for i, k := range r.Rule.Kernels {
		uniforms := make([]uint32, len(k.Uniforms))
		for slot, binding := range k.Uniforms {
			switch arg := &r.args[binding.Arg]; binding.From {
			case contract.FromEnv:
				uniforms[slot] = env.get(unsafe.Pointer(&r.env), binding.Word)
			case contract.FromLength:
				uniforms[slot] = uint32(arg.length)
			default:
				uniforms[slot] = arg.layout.get(arg.first, binding.Word)
			}
		}
		r.shared[i] = k.Share(uniforms)
	}
}

// needs reports whether a kernel uses one of its buffers, with the parameters that it has now.
func (r *run) needs(kernel, slot int) bool {
	return r.Rule.Kernels[kernel].Uses(slot, r.shared[kernel])
}

// uses reports whether any kernel needs a buffer.
func (r *run) uses(wanted contract.Binding) bool {
	for i, k := range r.Rule.Kernels {
		for slot, binding := range k.Buffers {
			if binding == wanted && r.needs(i, slot) {
				return true
			}
		}
	}
	return false
}

// launch binds one of the rule's kernels, to run over a table.
func (r *run) launch(kernel int, over *table, buffer func(contract.Binding) *contract.Buffer) contract.Launch {
	k := r.Rule.Kernels[kernel]
	launch := contract.Launch{Kernel: k, Rows: over.rows, Blame: r.blame(over), Buffers: make([]*contract.Buffer, len(k.Buffers)), Uniforms: r.shared[kernel]}
	for slot, binding := range k.Buffers {
		if r.needs(kernel, slot) || r.isChildColumn(binding) {
			launch.Buffers[slot] = buffer(binding)
		} else { // it is not written, and what is read of it is ignored
			launch.Buffers[slot] = r.args[binding.Arg].table.columns[0]
		}
		if binding.From == contract.FromBeside {
			launch.Shifts = append(launch.Shifts, contract.Shift{
				Slot: slot, East: binding.East, North: binding.North, Field: r.args[binding.Arg].table.grid, Columns: over.raster.Columns,
			})
		}
	}
	return launch
}

// readsColumn reports whether a buffer is a column as it stands.
func readsColumn(binding contract.Binding) bool {
	return binding.From == contract.FromColumn || binding.From == contract.FromUnsorted || binding.From == contract.FromBeside
}

func (r *run) isChildColumn(binding contract.Binding) bool {
	return r.Rule.Kind == contract.Spawn && binding.From == contract.FromColumn && binding.Arg == 1
}

// buffer returns a column, or scratch that is the pass's until it ends.
func (r *run) buffer(binding contract.Binding) *contract.Buffer {
	t := r.args[binding.Arg].table
	switch {
	case readsColumn(binding) && t.isBlank(binding.Word):
		return t.blank.Buffer
	case readsColumn(binding):
		return t.columns[binding.Word]
	case binding.From == contract.FromArray, binding.From == contract.FromTable:
		return t.columns[0]
	}
	if t == r.args[0].table {
		binding.Arg = 0
	}
	if r.scratch[binding] == nil {
		r.scratch[binding] = t.borrow()
	}
	return r.scratch[binding]
}

func (t *table) borrow() *contract.Buffer {
	last := len(t.spares) - 1
	if last < 0 {
		return &contract.Buffer{Rows: t.rows}
	}
	spare := t.spares[last]
	t.spares = t.spares[:last]
	return spare
}
