package spirv

import "slices"

// The numbers that GLSL.std.450 and SPV_KHR_fma give to things.
const opFmaKHR, glslFma, capabilityFMA = 4427, 50, 6030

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
	bound, replaces := module(slices.Clone(words[:headerWords])), hasShaderFma && len(results) > 0
	if replaces {
		bound.emit(opCapability, capabilityFMA)
	}
	for op, operands := range instructions(words) {
		switch {
		case op == opExtInstImport && replaces: // glslang writes one, just after the extensions
			bound.emit(opExtension, Words([]byte("SPV_KHR_fma\x00"))...)
		case op == opDecorate:
			for _, result := range results {
				bound.emit(opDecorate, result, noContraction)
			}
			results = nil
		case isFma(op, operands) && replaces:
			op, operands = opFmaKHR, slices.Concat(operands[:2], operands[4:])
		}
		bound.emit(op, operands...)
	}
	return bound
}
