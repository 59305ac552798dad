package contract

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"testing"
)

func TestAnArchiveKeepsAnyWords(t *testing.T) {
	rng, shaders := rand.New(rand.NewPCG(1, 2)), Shaders{}
	for _, name := range []string{"a-1", "ab-2", "c-3"} {
		for range 5000 {
			word := []uint32{rng.Uint32N(4)<<16 | rng.Uint32N(3), rng.Uint32N(100), -rng.Uint32N(40), rng.Uint32()}[rng.IntN(2+len(name)%2*2)]
			shaders[name] = binary.LittleEndian.AppendUint32(shaders[name], word)
		}
	}
	read := ReadShaders(string(shaders.Archive()))
	for name, kernel := range map[string]string{"a-1": "a", "ab-2": "ab", "c-3": "c"} {
		if !bytes.Equal(read.Of(kernel), shaders[name]) {
			t.Error(name, "has changed")
		}
	}
}
