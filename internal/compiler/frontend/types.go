package frontend

import (
	"fmt"
	"go/ast"
	"go/types"
	"reflect"
	"strings"

	"github.com/weald-sim/weald/internal/compiler/ir"
	"github.com/weald-sim/weald/kernels/contract"
)

// Values are kept small, since each word is a register or a column.
const longestArray, mostWords = 1024, 4096

// brokenDeclaration is for what go/types passes over in silence, having reported its cause elsewhere.
const brokenDeclaration = "this depends on a declaration that does not compile; go vet shows which"

// The types of words that exist only while a rule is lowered.
const (
	plainInt  contract.WordType = "int"
	reference contract.WordType = "reference"
)

// leaf is one word of a flattened type.
type leaf struct {
	contract.Word
	// tag is the weald tag of the field that holds it.
	tag string
}

// flatten lists a type's words, and refuses types outside the subset.
func flatten(at ast.Node, t types.Type) []leaf { return appendLeaves(nil, at, t, "", "") }

func appendLeaves(leaves []leaf, at ast.Node, t types.Type, name, tag string) []leaf {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for i := range t.NumFields() {
			path := strings.TrimPrefix(name+"."+t.Field(i).Name(), ".")
			leaves = appendLeaves(leaves, at, t.Field(i).Type(), path, reflect.StructTag(t.Tag(i)).Get("weald"))
		}
		return leaves
	case *types.Tuple:
		for variable := range t.Variables() {
			leaves = appendLeaves(leaves, at, variable.Type(), name, tag)
		}
		return leaves
	case *types.Array:
		if t.Len() > longestArray {
			refuse(at, "an array in a rule has at most %d elements; pass a longer one as a slice", longestArray)
		}
		for i := range t.Len() {
			leaves = appendLeaves(leaves, at, t.Elem(), fmt.Sprintf("%s[%d]", name, i), tag)
		}
		return leaves
	}
	typ := wordType(t)
	if len(leaves) >= mostWords {
		refuse(at, "a value in a rule has at most %d words; pass a larger table as a slice", mostWords)
	}
	if t.Underlying() == types.Typ[types.Invalid] {
		refuse(at, "%s", brokenDeclaration)
	}
	if typ == "" {
		if name != "" {
			name = " (of " + name + ")"
		}
		refuse(at, "type %s%s is not in the rule subset: use float32, int32, uint32, bool, or structs and arrays of them", t, name)
	}
	return append(leaves, leaf{Word: contract.Word{Name: name, Type: typ}, tag: tag})
}

// wordType returns the type of a value of one word, or "".
func wordType(t types.Type) contract.WordType {
	switch t := t.Underlying().(type) {
	case *types.Pointer, *types.Slice:
		return reference
	case *types.Basic:
		switch t.Kind() {
		case types.Float32, types.UntypedFloat:
			return contract.Float32
		case types.Int32, types.UntypedRune:
			return contract.Int32
		case types.Uint32:
			return contract.Uint32
		case types.Bool, types.UntypedBool:
			return contract.Bool
		case types.Int, types.UntypedInt:
			return plainInt
		}
	}
	return ""
}

// stored lists the words of a type that is kept in memory: a row, or parameters.
func stored(at ast.Node, t types.Type) []leaf {
	leaves := flatten(at, t)
	for _, leaf := range leaves {
		if leaf.Type == reference || leaf.Type == plainInt {
			refuse(at, "%s is an int, a pointer or a slice, which cannot be stored: use int32, float32, uint32 or bool",
				strings.TrimSuffix(t.String()+"."+leaf.Name, "."))
		}
	}
	return leaves
}

func signature(leaves []leaf) string {
	words := make([]contract.Word, len(leaves))
	for i, leaf := range leaves {
		words[i] = leaf.Word
	}
	return contract.Signature(words)
}

// fieldSpan returns where a field's words lie among its struct's.
func fieldSpan(at ast.Node, t *types.Struct, field int) (from, to int) {
	for i := range field + 1 {
		from, to = to, to+len(flatten(at, t.Field(i).Type()))
	}
	return from, to
}

func nodeType(t contract.WordType) ir.Type {
	switch t {
	case contract.Float32:
		return ir.Float
	case contract.Bool:
		return ir.Bool
	}
	return ir.Int
}

// isKernels reports whether t is the named type of package kernels.
func isKernels(t types.Type, name string) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Name() == name && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == kernelsPath
}

// isRow reports whether t is a struct that embeds kernels.Row first.
func isRow(t types.Type) bool { return embeds(t, "Row") }

// embeds reports whether t is a struct that embeds the named type of package kernels first.
func embeds(t types.Type, name string) bool {
	fields, ok := t.Underlying().(*types.Struct)
	return ok && fields.NumFields() > 0 && fields.Field(0).Embedded() && isKernels(fields.Field(0).Type(), name)
}

// pointee returns what t points to, or t itself.
func pointee(t types.Type) (elem types.Type, isPointer bool) {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return pointer.Elem(), true
	}
	return t, false
}
