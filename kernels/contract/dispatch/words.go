package dispatch

import (
	"fmt"
	"math"
	"reflect"
	"slices"
)

// Words holds arguments as shaders read them: field after field, with two words for an address and one for all else.
type Words struct {
	All             []uint32
	inputs, outputs []Address
}

// Reset empties it.
func (w *Words) Reset() { w.All, w.inputs, w.outputs = w.All[:0], w.inputs[:0], w.outputs[:0] }

// Append adds a value.
func (w *Words) Append(value any) { w.append(reflect.ValueOf(value)) }

func (w *Words) append(v reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			w.append(v.Field(i))
		}
	case reflect.Array, reflect.Slice:
		for i := range v.Len() {
			w.append(v.Index(i))
		}
	case reflect.Uint64:
		w.appendAddress(Address(v.Uint()), v.Type())
	case reflect.Uint32:
		w.All = append(w.All, uint32(v.Uint()))
	case reflect.Int:
		w.All = append(w.All, uint32(v.Int()))
	case reflect.Float32:
		w.All = append(w.All, math.Float32bits(float32(v.Float())))
	case reflect.Bool:
		if w.All = append(w.All, 0); v.Bool() {
			w.All[len(w.All)-1] = 1
		}
	default:
		panic(fmt.Sprint("a shader cannot take a ", v.Type()))
	}
}

func (w *Words) appendAddress(a Address, use reflect.Type) {
	w.All = append(w.All, uint32(a), uint32(a>>32))
	switch use {
	case reflect.TypeFor[Input](), reflect.TypeFor[Word]():
		w.inputs = append(w.inputs, a)
	case reflect.TypeFor[Output]():
		w.outputs = append(w.outputs, a)
	}
}

// WritesAnInput reports whether one address was given both to be written and as something that does not change.
func (w *Words) WritesAnInput() bool {
	return slices.ContainsFunc(w.outputs, func(a Address) bool { return a != 0 && slices.Contains(w.inputs, a) })
}
