package contract

import (
	"bufio"
	"bytes"
	"cmp"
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
// a varint from a wordCoder for each.
type Shaders map[string][]byte

// archiveFormat is the comment in an archive's header.
const archiveFormat = "Weald's shaders, format 2"

// Archive returns the shaders as one file.
func (s Shaders) Archive() []byte {
	var plain []byte
	// Shaders of like length have the most in common, and gzip looks back only a short way.
	byLength := func(a, b string) int { return cmp.Or(len(s[a])-len(s[b]), strings.Compare(a, b)) }
	for _, name := range slices.SortedFunc(maps.Keys(s), byLength) {
		plain = binary.AppendUvarint(append(plain, name+"\n"...), uint64(len(s[name])/4))
		coder := newWordCoder()
		for word := range slices.Chunk(s[name], 4) {
			plain = binary.AppendVarint(plain, coder.encode(binary.LittleEndian.Uint32(word)))
		}
	}
	var out bytes.Buffer
	compressed, _ := gzip.NewWriterLevel(&out, gzip.BestCompression) // the level is sound, and a buffer takes all
	compressed.Comment = archiveFormat
	_, _ = compressed.Write(plain)
	_ = compressed.Close()
	return out.Bytes()
}

// ReadShaders returns those in an archive, or none if it is damaged or in another format.
func ReadShaders(archive string) Shaders {
	compressed, err := gzip.NewReader(strings.NewReader(archive))
	if err != nil || compressed.Comment != archiveFormat {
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
		coder := newWordCoder()
		for range words {
			code, _ := binary.ReadVarint(in)
			spirv = binary.LittleEndian.AppendUint32(spirv, coder.decode(code))
		}
		shaders[strings.TrimSuffix(name, "\n")] = spirv
	}
}

// Of returns the shader whose name starts with a kernel's, or nil.
func (s Shaders) Of(kernel string) []byte {
	for name, spirv := range s {
		if strings.HasPrefix(name, kernel+"-") {
			return spirv
		}
	}
	return nil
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
