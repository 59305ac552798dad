package libweald

// #include "call.h"
import "C"

import (
	"cmp"
	"context"
	"unsafe"

	"github.com/weald-sim/weald/libweald/internal/host"
)

//export wealdUpdateUntil
func wealdUpdateUntil(model C.weald_handle, time C.double) C.int {
	return use(model, func(ctx context.Context, s *host.Session) error { return s.UpdateUntil(ctx, float64(time)) })
}

//export wealdClock
func wealdClock(model C.weald_handle, clock *C.weald_clock) C.int {
	return use(model, func(_ context.Context, s *host.Session) error {
		c, err := s.Clock()
		return answer(clock, C.weald_clock{now: C.double(c.Now), end: C.double(c.End), units: lent(s, c.Units)}, err)
	})
}

// wealdVariableNames only counts them if names is NULL.
//
//export wealdVariableNames
func wealdVariableNames(model C.weald_handle, onlyInputs C.int, count *C.int, names **C.char) C.int {
	const longest = 2047 // as the standard has it
	return use(model, func(_ context.Context, s *host.Session) error {
		listed, err := s.VariableNames(onlyInputs != 0)
		for i := 0; names != nil && i < len(listed); i++ {
			name := listed[i][:min(len(listed[i]), longest)] + "\x00"
			room, err := array[byte](unsafe.Pointer(unsafe.Slice(names, len(listed))[i]), len(name))
			if err != nil {
				return errNoPlace
			}
			copy(room, name)
		}
		return answer(count, C.int(len(listed)), err)
	})
}

//export wealdVariable
func wealdVariable(model C.weald_handle, name *C.char, variable *C.weald_variable) C.int {
	return use(model, func(_ context.Context, s *host.Session) error {
		v, err := s.Variable(C.GoString(name))
		return answer(variable, C.weald_variable{grid: C.int(v.Grid), size: C.int(v.Size), units: lent(s, v.Units)}, err)
	})
}

//export wealdGrid
func wealdGrid(model C.weald_handle, number C.int, grid *C.weald_grid) C.int {
	return use(model, func(_ context.Context, s *host.Session) error {
		g, err := s.Nodes(int(number))
		described := C.weald_grid{rank: C.int(g.Rank), size: C.int(g.Size)}
		for axis := range g.Rank {
			described.shape[axis], described.spacing[axis], described.origin[axis] = C.int(g.Shape[axis]), C.double(g.Spacing[axis]), C.double(g.Origin[axis])
		}
		return answer(grid, described, err)
	})
}

// exchange serves a getter or a setter. A count below 0 stands for the whole variable.
func exchange(model C.weald_handle, name *C.char, first unsafe.Pointer, firstIndex *C.int, count C.int, move func(*host.Session, string, []int32, []float64) error) C.int {
	return use(model, func(_ context.Context, s *host.Session) error {
		v, err := s.Variable(C.GoString(name))
		var indices []int32
		if err == nil && count >= 0 {
			v.Size = int(count)
			indices, err = array[int32](unsafe.Pointer(firstIndex), v.Size)
		}
		values, valuesErr := array[float64](first, v.Size)
		if err := cmp.Or(err, valuesErr); err != nil {
			return err
		}
		return move(s, v.Name, indices, values)
	})
}

//export wealdGetValue
func wealdGetValue(model C.weald_handle, name *C.char, to unsafe.Pointer, indices *C.int, count C.int) C.int {
	return exchange(model, name, to, indices, count, (*host.Session).GetValue)
}

//export wealdSetValue
func wealdSetValue(model C.weald_handle, name *C.char, from unsafe.Pointer, indices *C.int, count C.int) C.int {
	return exchange(model, name, from, indices, count, (*host.Session).SetValue)
}

//export wealdValuePointer
func wealdValuePointer(model C.weald_handle, name *C.char, values *unsafe.Pointer) C.int {
	return use(model, func(_ context.Context, s *host.Session) error {
		mirror, err := s.Mirror(C.GoString(name))
		return answer(values, unsafe.Pointer(unsafe.SliceData(mirror)), err)
	})
}
