package contract

import (
	"fmt"
	"hash/fnv"
)

// WordType is the Go type of one word of a row or parameter.
type WordType string

// The types of words. A bool is 0 or 1.
const (
	Float32 WordType = "float32"
	Int32   WordType = "int32"
	Uint32  WordType = "uint32"
	Bool    WordType = "bool"
)

// Word is one scalar of a type whose structs and arrays have been flattened.
type Word struct {
	// Name is its path, such as Pos.X or Ring[2].
	Name string
	Type WordType
}

// Signature identifies a flattened type, so that the engine notices when one
// has changed since its rules were generated.
func Signature(words []Word) string {
	hash := fnv.New32a()
	for _, word := range words {
		hash.Write([]byte(word.Name + " " + string(word.Type) + ";"))
	}
	return fmt.Sprintf("%08x", hash.Sum32())
}
