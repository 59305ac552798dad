package libweald

// #include "call.h"
import "C"

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"unsafe"

	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/libweald/internal/host"
)

// begin serves a call that makes a handle.
func begin(stems *C.weald_table, made *C.weald_handle, start func(ctx context.Context, stems *host.Table) (host.Handle, error)) C.int {
	return serve(func(ctx context.Context) error {
		table, err := tableOf(stems)
		if err := cmp.Or(answer(made, 0, nil), err); err != nil {
			return err
		}
		handle, err := start(ctx, table)
		return answer(made, C.weald_handle(handle), err)
	})
}

//export wealdOpen
func wealdOpen(scenario, options *C.char, stems *C.weald_table, model *C.weald_handle) C.int {
	return begin(stems, model, func(ctx context.Context, stems *host.Table) (host.Handle, error) {
		return library.Open(ctx, C.GoString(scenario), C.GoString(options), stems)
	})
}

//export wealdLoad
func wealdLoad(path, options *C.char, model *C.weald_handle) C.int {
	return begin(nil, model, func(ctx context.Context, _ *host.Table) (host.Handle, error) {
		return library.Load(ctx, C.GoString(path), C.GoString(options))
	})
}

//export wealdMeasure
func wealdMeasure(command, options *C.char, stems *C.weald_table, results *C.weald_handle) C.int {
	return begin(stems, results, func(ctx context.Context, stems *host.Table) (host.Handle, error) {
		return library.Measure(ctx, C.GoString(command), C.GoString(options), stems)
	})
}

//export wealdLightAt
func wealdLightAt(options *C.char, stems, sensors *C.weald_table, results *C.weald_handle) C.int {
	return begin(stems, results, func(ctx context.Context, stems *host.Table) (host.Handle, error) {
		points, err := tableOf(sensors)
		if err != nil {
			return 0, err
		}
		return library.LightAt(ctx, C.GoString(options), stems, points)
	})
}

//export wealdClose
func wealdClose(handle C.weald_handle) C.int {
	return serve(func(context.Context) error { return library.Close(host.Handle(handle)) })
}

//export wealdSave
func wealdSave(model C.weald_handle, path *C.char) C.int {
	return use(model, func(ctx context.Context, s *host.Session) error { return s.Save(ctx, C.GoString(path)) })
}

//export wealdStep
func wealdStep(model C.weald_handle, steps C.int64_t) C.int {
	return use(model, func(ctx context.Context, s *host.Session) error { return s.Step(ctx, int(steps)) })
}

//export wealdAbout
func wealdAbout(handle C.weald_handle, what *C.char, text **C.char) C.int {
	return use(handle, func(_ context.Context, s *host.Session) error {
		about, err := s.About(C.GoString(what))
		return answer(text, lent(s, about), err)
	})
}

//export wealdShape
func wealdShape(handle C.weald_handle, table *C.char, rows *C.int64_t, columns *C.int32_t) C.int {
	return use(handle, func(_ context.Context, s *host.Session) error {
		t, err := s.Describe(C.GoString(table))
		return cmp.Or(answer(rows, C.int64_t(t.Rows), err), answer(columns, C.int32_t(len(t.Columns)), err))
	})
}

//export wealdDescribe
func wealdDescribe(handle C.weald_handle, table *C.char, index C.int32_t, column *C.weald_column) C.int {
	return use(handle, func(_ context.Context, s *host.Session) error {
		t, err := s.Describe(C.GoString(table))
		if err != nil || index < 0 || int(index) >= len(t.Columns) {
			return cmp.Or(err, errors.New("the table has no column of that number"))
		}
		c := t.Columns[index]
		name := lent(s, slices.Concat([]string{c.Name}, c.Labels, []string{""})...)
		labels := (*C.char)(unsafe.Add(unsafe.Pointer(name), len(c.Name)+1))
		return answer(column, C.weald_column{name: name, _type: C.int32_t(c.Type), labels: labels, label_count: C.int32_t(len(c.Labels))}, nil)
	})
}

//export wealdRead
func wealdRead(handle C.weald_handle, table, column *C.char, kind C.int32_t, first unsafe.Pointer, count C.int64_t) C.int {
	return use(handle, func(_ context.Context, s *host.Session) error {
		values, err := valuesOf(kind, first, int(count))
		if err != nil {
			return err
		}
		return s.Read(C.GoString(table), int(count), host.Column{Name: C.GoString(column), Type: host.Type(kind), Values: values})
	})
}

// withRows serves a call that is given rows for one of the model's tables.
func withRows(model C.weald_handle, table *C.char, rows *C.weald_table, call func(*host.Session, context.Context, string, host.Table) error) C.int {
	return use(model, func(ctx context.Context, s *host.Session) error {
		given, err := tableOf(rows)
		if given == nil {
			return cmp.Or(err, errors.New("the rows are NULL"))
		}
		return call(s, ctx, C.GoString(table), *given)
	})
}

//export wealdWrite
func wealdWrite(model C.weald_handle, table *C.char, rows *C.weald_table) C.int {
	return withRows(model, table, rows, (*host.Session).Write)
}

//export wealdRemove
func wealdRemove(model C.weald_handle, table *C.char, rows *C.weald_table) C.int {
	return withRows(model, table, rows, (*host.Session).Remove)
}

//export wealdAdd
func wealdAdd(model C.weald_handle, table *C.char, rows *C.weald_table, ids *C.uint64_t) C.int {
	return withRows(model, table, rows, func(s *host.Session, ctx context.Context, table string, rows host.Table) error {
		added, err := s.Add(ctx, table, rows)
		if ids != nil {
			copy(unsafe.Slice((*uint64)(ids), len(added)), added)
		}
		return err
	})
}

//export wealdWatch
func wealdWatch(model C.weald_handle, table *C.char) C.int {
	return use(model, func(_ context.Context, s *host.Session) error { return s.Watch(C.GoString(table)) })
}

//export wealdFieldRaster
func wealdFieldRaster(handle C.weald_handle, field *C.char, raster *C.weald_raster) C.int {
	return use(handle, func(_ context.Context, s *host.Session) error {
		r, err := s.Raster(C.GoString(field))
		return answer(raster, C.weald_raster{
			columns: C.int64_t(r.Columns), rows: C.int64_t(r.Rows),
			left: C.double(r.Left), bottom: C.double(r.Bottom), width: C.double(r.Width), height: C.double(r.Height),
		}, err)
	})
}

//export wealdReadField
func wealdReadField(handle C.weald_handle, field *C.char, first *C.double, count C.int64_t) C.int {
	return use(handle, func(_ context.Context, s *host.Session) error {
		values, err := array[float64](unsafe.Pointer(first), int(count))
		if err != nil {
			return err
		}
		return s.ReadField(C.GoString(field), values)
	})
}

//export wealdWriteField
func wealdWriteField(model C.weald_handle, field *C.char, r *C.weald_raster, first *C.double) C.int {
	return use(model, func(_ context.Context, s *host.Session) error {
		if r == nil || min(r.columns, r.rows) < 1 || max(r.columns, r.rows) > 1<<30 {
			return errors.New("the raster is NULL, or has no number of columns or rows that makes sense")
		}
		values, err := array[float64](unsafe.Pointer(first), int(r.columns*r.rows))
		if err != nil {
			return err
		}
		extent := engine.Extent{Left: float64(r.left), Bottom: float64(r.bottom), Width: float64(r.width), Height: float64(r.height)}
		return s.WriteField(C.GoString(field), engine.Raster{Extent: extent, Columns: int(r.columns), Rows: int(r.rows)}, values)
	})
}
