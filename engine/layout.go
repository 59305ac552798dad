package engine

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"sync"
	"unsafe"

	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/scalar"
)

// layout is a Go type flattened into words, in the order that wealdgen uses.
type layout struct {
	words   []contract.Word
	offsets []uintptr
	kinds   []reflect.Kind
	// floats lists the words that are float32.
	floats    []int
	size      uintptr
	signature string
	err       error
}

var layouts sync.Map

func layoutOf(t reflect.Type) *layout {
	if known, ok := layouts.Load(t); ok {
		return known.(*layout)
	}
	l := &layout{size: t.Size()}
	l.flatten(t, "", 0)
	l.signature = contract.Signature(l.words)
	layouts.Store(t, l)
	return l
}

func (l *layout) flatten(t reflect.Type, name string, offset uintptr) {
	switch t.Kind() {
	case reflect.Struct:
		for field := range t.Fields() {
			l.flatten(field.Type, strings.TrimPrefix(name+"."+field.Name, "."), offset+field.Offset)
		}
	case reflect.Array:
		for i := range t.Len() {
			l.flatten(t.Elem(), fmt.Sprintf("%s[%d]", name, i), offset+uintptr(i)*t.Elem().Size())
		}
	case reflect.Float32, reflect.Int32, reflect.Uint32, reflect.Bool:
		if t.Kind() == reflect.Float32 {
			l.floats = append(l.floats, len(l.words))
		}
		l.words = append(l.words, contract.Word{Name: name, Type: contract.WordType(t.Kind().String())})
		l.offsets, l.kinds = append(l.offsets, offset), append(l.kinds, t.Kind())
	default:
		l.err = fmt.Errorf("%s is of type %s, but a column is a float32, int32, uint32 or bool", name, t)
	}
}

// get returns a word of the value at an address, as kernels want it: without -0 or subnormal numbers.
func (l *layout) get(value unsafe.Pointer, word int) uint32 {
	at := unsafe.Add(value, l.offsets[word])
	switch l.kinds[word] {
	case reflect.Bool:
		return uint32(*(*uint8)(at))
	case reflect.Float32:
		return math.Float32bits(scalar.Flush(*(*float32)(at)))
	}
	return *(*uint32)(at)
}

func (l *layout) set(value unsafe.Pointer, word int, bits uint32) {
	if at := unsafe.Add(value, l.offsets[word]); l.kinds[word] == reflect.Bool {
		*(*bool)(at) = bits != 0
	} else {
		*(*uint32)(at) = bits
	}
}

func (l *layout) element(first unsafe.Pointer, i int) unsafe.Pointer {
	return unsafe.Add(first, uintptr(i)*l.size)
}

// getAll does what get does for each of a run of values.
func (l *layout) getAll(first unsafe.Pointer, word int, to []uint32) {
	at, stride := unsafe.Add(first, l.offsets[word]), l.size
	switch l.kinds[word] {
	case reflect.Bool:
		for i := range to {
			to[i] = uint32(*(*uint8)(unsafe.Add(at, uintptr(i)*stride)))
		}
	case reflect.Float32:
		for i := range to {
			to[i] = math.Float32bits(scalar.Flush(*(*float32)(unsafe.Add(at, uintptr(i)*stride))))
		}
	default:
		for i := range to {
			to[i] = *(*uint32)(unsafe.Add(at, uintptr(i)*stride))
		}
	}
}

// setAll does what set does for each of a run of values.
func (l *layout) setAll(first unsafe.Pointer, word int, from []uint32) {
	at, stride := unsafe.Add(first, l.offsets[word]), l.size
	if l.kinds[word] == reflect.Bool {
		for i, bits := range from {
			*(*bool)(unsafe.Add(at, uintptr(i)*stride)) = bits != 0
		}
		return
	}
	offset := uintptr(0)
	for ; len(from) >= 4; from, offset = from[4:], offset+4*stride {
		*(*uint32)(unsafe.Add(at, offset)), *(*uint32)(unsafe.Add(at, offset+stride)) = from[0], from[1]
		*(*uint32)(unsafe.Add(at, offset+2*stride)), *(*uint32)(unsafe.Add(at, offset+3*stride)) = from[2], from[3]
	}
	for i, bits := range from {
		*(*uint32)(unsafe.Add(at, offset+uintptr(i)*stride)) = bits
	}
}

// firstNotFinite returns the first word of a value that is NaN or infinite, or -1.
func (l *layout) firstNotFinite(value unsafe.Pointer) int {
	for _, word := range l.floats {
		if !finite(*(*float32)(unsafe.Add(value, l.offsets[word]))) {
			return word
		}
	}
	return -1
}

// bytesOf returns the memory of words. They are little-endian on every processor that Weald is built for.
func bytesOf[W uint32 | float32](words []W) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 4*len(words))
}

func finite(x float32) bool { return x-x == 0 }
