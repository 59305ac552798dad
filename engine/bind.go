package engine

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/weald-sim/weald/kernels"
	"github.com/weald-sim/weald/kernels/contract"
)

// run is one pass on its way to the back end.
type run struct {
	*World
	Pass
	// position is the pass's place among those that are run together.
	position int
	args     []bound
	env      contract.Env
	lattice  *Lattice
	tiling   *kernels.Tiling
	// scratch holds the buffers that the pass has borrowed.
	scratch map[contract.Binding]*contract.Buffer
	// shared has the words that each kernel reads, and writes lists the columns of the first argument that may change.
	shared [][]uint32
	writes []int
	// lost lists those of them that a sort need not move, or that a walk counts into, since they are about to be replaced.
	lost []int
	// bins has a table for each result of a Total that is an array which the rule indexes.
	bins []*table
	// totals receives the words of each of a Total's results.
	totals [][]uint32
	// guests is nil unless the world is spread, and blamed counts the operations that could have failed so far.
	guests *guests
	blamed uint64
	// charged is the stage that the back end measures, if any.
	charged *stage
}

// bound is an argument of a pass. Each role uses some of its fields.
type bound struct {
	table  *table
	layout *layout
	// first is the address of a struct, or of the first of length elements.
	first  unsafe.Pointer
	length int
}

// argument names an array or a slice of totals, for as long as steps stay alike.
type argument struct {
	rule          *contract.Rule
	position, arg int
}

// hostCopy is the back end's copy of an array, or its room for totals.
type hostCopy struct {
	*table
	words []uint32
}

// bind checks the pass's arguments. It changes no row.
func (r *run) bind() error {
	if r.Rule.Edition != contract.Edition {
		return errors.New("it was compiled by another version of wealdgen: run go generate")
	}
	if err := r.Source.Check(r.Rule.Uses); err != nil {
		return err
	}
	if r.choice.Backend == GPU && r.Rule.Kernels[0].SPIRV == "" {
		return ErrCPUOnly
	}
	r.args = make([]bound, len(r.Args))
	for i, param := range r.Rule.Params {
		if err := r.bindArg(i, param); err != nil {
			return fmt.Errorf("argument %s: %w", param.Name, err)
		}
	}
	if r.Reach != nil {
		if r.env.Reach = r.Reach(); !(r.env.Reach >= 0 && finite(r.env.Reach)) {
			return fmt.Errorf("its reach is %g, but must be zero or more, and finite", r.env.Reach)
		}
	}
	if r.Tiling != nil {
		if r.tiling = new(r.Tiling()); r.tiling.Space() != r.space {
			return errors.New("its grid was not made for this world: use kernels.NewTiling(world.Space(), ...)")
		}
	}
	if err := r.checkCells(); err != nil {
		return err
	}
	r.completeEnv()
	r.share()
	r.writes = slices.DeleteFunc(slices.Clone(r.Rule.Writes), func(word int) bool {
		return r.Rule.Kind != contract.Cover && !r.uses(contract.Binding{From: contract.FromColumn, Word: word}) && !r.uses(contract.Binding{From: contract.FromFresh, Word: word})
	})
	if r.Rule.Kind == contract.Link && r.args[0].table == r.args[1].table {
		for _, result := range r.Rule.Results {
			if slices.Contains(r.Rule.Writes, result.Column) {
				return fmt.Errorf("it changes %s both as a row and as an owner of the same table", r.args[0].layout.words[result.Column].Name)
			}
		}
	}
	return nil
}

func (r *run) completeEnv() {
	r.env.Space = r.space
	switch {
	case r.Rule.Kind == contract.Near && r.args[0].table != r.args[1].table:
		r.env.Apart = 1 << 31
	case r.lattice != nil:
		r.env.Lattice = r.lattice.gridFor(r.env.Key)
	case r.Rule.Kind == contract.Cover:
		r.env.Lattice = *r.args[1].table.grid
	}
}

// ErrCPUOnly is wrapped by the error for a rule without shaders in a world on a GPU.
var ErrCPUOnly = errors.New("it was generated with -cpu-only, so it cannot run on a GPU")

var errOtherWorld = errors.New("it belongs to another world")

func (r *run) bindArg(i int, param contract.Param) error {
	value, arg := reflect.ValueOf(r.Args[i]), &r.args[i]
	if !value.IsValid() || value.Kind() == reflect.Pointer && value.IsNil() {
		return errors.New("it is nil")
	}
	switch given := r.Args[i].(type) {
	case *Lattice:
		if r.lattice = given; given.world != r.World {
			return errOtherWorld
		}
		return nil
	case interface{ storage() *table }:
		if arg.table, arg.layout = given.storage(), given.storage().layout; arg.table.world != r.World {
			return errOtherWorld
		}
	default:
		arg.layout, arg.first, arg.length = layoutOf(value.Type().Elem()), value.UnsafePointer(), 1
		if value.Kind() == reflect.Slice {
			arg.length = value.Len()
		}
	}

	switch {
	case param.Role != contract.FieldRole && (arg.layout.err != nil || arg.layout.signature != param.Layout):
		return errors.New("its type has changed since the rule was compiled: run go generate")
	case param.Role == contract.FieldRole || param.Role == contract.LayersRole:
		arg.layout, arg.first = layoutOf(reflect.TypeFor[kernels.Grid]()), unsafe.Pointer(arg.table.grid)
	case param.Role == contract.ArrayRole:
		return r.upload(i, arg.inPages())
	case param.Role == contract.TotalsRole:
		return r.bindTotals(i)
	case r.indexes(i):
		words := make([]uint32, len(arg.layout.words))
		for word := range words {
			words[word] = arg.layout.get(arg.first, word)
		}
		return r.upload(i, words)
	}
	return nil
}

func (r *run) copyOf(arg int, name string, l *layout) *hostCopy {
	key := argument{rule: r.Rule, position: r.position, arg: arg}
	if r.copies[key] == nil {
		r.copies[key] = &hostCopy{table: r.newTable(name, l)}
		r.copies[key].grid = &kernels.Grid{} // its rows are known by number
	}
	return r.copies[key]
}

// indexes reports whether the rule reads an array in a struct of parameters from memory.
func (r *run) indexes(arg int) bool {
	return slices.ContainsFunc(r.Rule.Kernels, func(k *contract.Kernel) bool {
		return slices.Contains(k.Buffers, contract.Binding{From: contract.FromTable, Arg: arg})
	})
}

// inPages lays a slice out as contract.FromArray says.
func (arg bound) inPages() []uint32 {
	const page = contract.ArrayPage
	width := len(arg.layout.words)
	words := make([]uint32, max(1, (arg.length+page-1)/page)*page*width)
	for element := range arg.length {
		for word := range width {
			words[(element/page*width+word)*page+element%page] = arg.layout.get(arg.layout.element(arg.first, element), word)
		}
	}
	return words
}

// upload sends an argument's words to the back end, if they have changed.
func (r *run) upload(i int, words []uint32) error {
	arg := &r.args[i]
	kept := r.copyOf(i, "array", layoutOf(reflect.TypeFor[uint32]()))
	if arg.table = kept.table; slices.Equal(words, kept.words) {
		return nil
	}
	if err := kept.resize(len(words)); err != nil {
		return err
	}
	r.stage("upload")
	kept.words = words
	r.backend.Write(kept.columns[0], 0, words)
	return r.wait()
}
