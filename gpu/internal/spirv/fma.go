// Package spirv makes the changes to compiled shaders that GLSL cannot ask for.
package spirv

import (
	"encoding/binary"
	"iter"
	"slices"
)

// The numbers that the specifications of SPIR-V, GLSL.std.450 and SPV_KHR_fma give to things.
const (
	headerWords = 5

	opExtension, opExtInstImport, opExtInst, opCapability, opDecorate, opFmaKHR = 10, 11, 12, 17, 71, 4427

	glslFma, noContraction, capabilityFMA = 50, 42, 6030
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

func isFma(op uint32, operands []uint32) bool { return op == opExtInst && operands[3] == glslFma }

// BindFma returns a module whose fma operations a driver may no longer split in one place and fuse in another.
//
// Each gets NoContraction, which glslang leaves off however precise the GLSL says that it is. All then round alike, so a
// trial of one shader speaks for the rest. For a device with VK_KHR_shader_fma, each becomes the operation that must be fused.
func BindFma(words []uint32, hasShaderFma bool) []uint32 {
	var results []uint32
	for op, operands := range instructions(words) {
		if isFma(op, operands) {
			results = append(results, operands[1])
		}
	}
	bound, replaces := slices.Clone(words[:headerWords]), hasShaderFma && len(results) > 0
	emit := func(op uint32, operands ...uint32) {
		bound = append(append(bound, uint32(1+len(operands))<<16|op), operands...)
	}
	if replaces {
		emit(opCapability, capabilityFMA)
	}
	for op, operands := range instructions(words) {
		switch {
		case op == opExtInstImport && replaces: // glslang writes one, just after the extensions
			emit(opExtension, Words([]byte("SPV_KHR_fma\x00"))...)
		case op == opDecorate:
			for _, result := range results {
				emit(opDecorate, result, noContraction)
			}
			results = nil
		case isFma(op, operands) && replaces:
			op, operands = opFmaKHR, slices.Concat(operands[:2], operands[4:])
		}
		emit(op, operands...)
	}
	return bound
}
