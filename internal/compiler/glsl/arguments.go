package glsl

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/weald-sim/weald/kernels/contract/dispatch"
)

// readers has the format of what reads each type of argument, given its first word.
var readers = map[reflect.Type]string{
	reflect.TypeFor[int]():             "WORD(%s)",
	reflect.TypeFor[uint32]():          "WORD(%s)",
	reflect.TypeFor[float32]():         "uintBitsToFloat(WORD(%s))",
	reflect.TypeFor[bool]():            "(WORD(%s) != 0)",
	reflect.TypeFor[dispatch.Input]():  "INPUT(%s)",
	reflect.TypeFor[dispatch.Word]():   "INPUT(%s)[0]",
	reflect.TypeFor[dispatch.Output](): "WORDS(%s)",
}

// Arguments returns a macro for each field of a struct that follows a dispatch.Header, and AFTER for the word at which it ends.
// The macros for the elements of an array take an index. A slice has no set length, so it can only come last.
func Arguments(arguments any) string {
	var m macros
	first := wordsIn(reflect.TypeFor[dispatch.Header]())
	m.define("", reflect.TypeOf(arguments), first, 0)
	fmt.Fprintf(&m, "const uint AFTER = %d;\n", first+wordsIn(reflect.TypeOf(arguments)))
	return m.String()
}

// header returns the constants and arguments that all shaders have.
func header() string {
	var m macros
	for _, name := range slices.Sorted(maps.Keys(dispatch.Constants)) {
		fmt.Fprintf(&m, "const uint %s = %du;\n", capitals(name), dispatch.Constants[name])
	}
	m.define("", reflect.TypeFor[dispatch.Header](), 0, 0)
	return m.String()
}

type macros struct{ strings.Builder }

// define writes the macros for a value. A stride that is not 0 is the size of the element that it is part of.
func (m *macros) define(name string, t reflect.Type, word, stride int) {
	switch t.Kind() {
	case reflect.Struct:
		for field := range t.Fields() {
			m.define(capitals(field.Name), field.Type, word, stride)
			word += wordsIn(field.Type)
		}
	case reflect.Array, reflect.Slice:
		m.define(name, t.Elem(), word, wordsIn(t.Elem()))
	default:
		parameter, at := "", fmt.Sprint(word)
		if stride != 0 {
			parameter, at = "(i)", fmt.Sprintf("%d + %d * (i)", word, stride)
		}
		fmt.Fprintf(m, "#define %s%s "+readers[t]+"\n", name, parameter, at)
		if t.Kind() == reflect.Uint64 {
			fmt.Fprintf(m, "#define %s_ADDRESS%s ADDRESS(%s)\n", name, parameter, at)
		}
	}
}

func wordsIn(t reflect.Type) int {
	var words dispatch.Words
	words.Append(reflect.Zero(t).Interface())
	return len(words.All)
}

var wordBreak = regexp.MustCompile(`([a-z])([A-Z])`)

func capitals(name string) string {
	return strings.ToUpper(wordBreak.ReplaceAllString(name, "${1}_$2"))
}
