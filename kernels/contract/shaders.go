package contract

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"unsafe"
)

// Shaders maps names to SPIR-V. A name ends in a hash of the shader's GLSL, so that no other can stand in for it.
//
// An archive of them is compressed by gzip. For each it has a line with the name, the number of words as a varint, and
// the words. Each word is a varint too: its difference from that of the last instruction like it, which is mostly small.
type Shaders map[string][]byte

// headerWords come before a module's first instruction.
const headerWords = 5

// predict goes through a module's words. resolve is given a guess at each, and returns the word itself.
func predict(words int, resolve func(at int, guess uint32) uint32) {
	last := map[uint32][]uint32{}
	for at := range min(headerWords, words) {
		resolve(at, 0)
	}
	for at := headerWords; at < words; {
		first := resolve(at, 0)
		if at++; last[first] == nil {
			last[first] = make([]uint32, max(first>>16, 1)-1)
		}
		for i := 0; i < len(last[first]) && at < words; i, at = i+1, at+1 {
			last[first][i] = resolve(at, last[first][i])
		}
	}
}

// Archive returns the shaders as one file.
func (s Shaders) Archive() []byte {
	var plain []byte
	for _, name := range slices.Sorted(maps.Keys(s)) {
		plain = binary.AppendUvarint(append(plain, name+"\n"...), uint64(len(s[name])/4))
		predict(len(s[name])/4, func(at int, guess uint32) uint32 {
			word := binary.LittleEndian.Uint32(s[name][4*at:])
			plain = binary.AppendVarint(plain, int64(int32(word-guess)))
			return word
		})
	}
	var out bytes.Buffer
	compressed, _ := gzip.NewWriterLevel(&out, gzip.BestCompression) // the level is sound, and a buffer takes all
	_, _ = compressed.Write(plain)
	_ = compressed.Close()
	return out.Bytes()
}

// ReadShaders returns those in an archive, or none if it is damaged.
func ReadShaders(archive string) Shaders {
	compressed, err := gzip.NewReader(strings.NewReader(archive))
	if err != nil {
		return nil
	}
	plain, err := io.ReadAll(compressed)
	if err != nil {
		return nil
	}
	shaders, in := Shaders{}, bufio.NewReader(bytes.NewReader(plain))
	for {
		name, err := in.ReadString('\n')
		if err != nil {
			return shaders
		}
		words, _ := binary.ReadUvarint(in) // gzip's checksum has vouched for the rest
		var spirv []byte
		predict(int(min(words, uint64(len(plain)))), func(_ int, guess uint32) uint32 {
			difference, _ := binary.ReadVarint(in)
			spirv = binary.LittleEndian.AppendUint32(spirv, guess+uint32(difference))
			return guess + uint32(difference)
		})
		shaders[strings.TrimSuffix(name, "\n")] = spirv
	}
}

var archives sync.Map

// ReadShader returns the kernel's SPIR-V.
func (k *Kernel) ReadShader() ([]byte, error) {
	read, _ := archives.LoadOrStore(unsafe.StringData(k.SPIRV), sync.OnceValue(func() Shaders { return ReadShaders(k.SPIRV) }))
	if spirv := read.(func() Shaders)()[k.Shader]; spirv != nil {
		return spirv, nil
	}
	return nil, errors.New("its shader is missing, or was not compiled from it: run go generate")
}
