// Package spirv makes the changes to compiled shaders that GLSL cannot ask for.
package spirv

import (
	"encoding/binary"
	"iter"
)

// The numbers that the specification of SPIR-V gives to things.
const (
	headerWords = 5

	opExtension, opExtInstImport, opExtInst, opCapability, opTypeInt, opTypeStruct, opTypePointer  = 10, 11, 12, 17, 21, 30, 32
	opConstant, opAccessChain, opDecorate, opUConvert, opConvertPtrToU, opConvertUToPtr, opBitcast = 43, 65, 71, 113, 117, 120, 124
	opLoad, opIAdd, opIMul                                                                         = 61, 128, 132

	capabilityInt64, arrayStride, noContraction, physicalStorageBuffer = 11, 6, 42, 5349
)

// Words returns a module's words.
func Words(module []byte) []uint32 {
	words := make([]uint32, len(module)/4)
	_, _ = binary.Decode(module, binary.LittleEndian, words) // the lengths match
	return words
}

// instructions yields each one's opcode and operands.
func instructions(words []uint32) iter.Seq2[uint32, []uint32] {
	return func(yield func(uint32, []uint32) bool) {
		for rest := words[headerWords:]; len(rest) > 0; rest = rest[rest[0]>>16:] {
			if !yield(rest[0]&0xffff, rest[1:rest[0]>>16]) {
				return
			}
		}
	}
}

// module is one that is being written.
type module []uint32

func (m *module) emit(op uint32, operands ...uint32) {
	*m = append(append(*m, uint32(1+len(operands))<<16|op), operands...)
}

func (m *module) newID() uint32 {
	const bound = 3
	(*m)[bound]++
	return (*m)[bound] - 1
}

// Features are those of a device that a shader can be fitted to.
type Features struct {
	ShaderFma bool
	// Offsets says that it gains from narrowOffsets, and has the 64-bit integers for it.
	Offsets bool
}

// Fit returns the module that a device is given for a compiled shader.
func Fit(compiled []byte, has Features) []uint32 {
	words := BindFma(Words(compiled), has.ShaderFma)
	if has.Offsets {
		words = narrowOffsets(words)
	}
	return words
}
