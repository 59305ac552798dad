package spirv

import "slices"

// LargestBuffer is the most bytes that an offset of 32 bits can reach.
const LargestBuffer = 1 << 32

// narrowOffsets returns a module that finds an element by adding an unsigned offset of 32 bits to its buffer's address,
// which GPUs can do as part of the load. SPIR-V makes an index signed and 64 bits wide, and AMD's take five instructions over that.
func narrowOffsets(words []uint32) []uint32 {
	var (
		out = module(slices.Clone(words[:headerWords]))
		// strides has that of each array, of the buffer that is made of it, and of the type that points to that.
		strides, types, constants = map[uint32]uint32{}, map[uint32]uint32{}, map[uint32]bool{}
		wide, narrow              = out.newID(), uint32(0)
		strideIDs                 = map[uint32]uint32{4: out.newID(), 16: out.newID()}
	)
	value := func(op, of uint32, operands ...uint32) uint32 {
		id := out.newID()
		out.emit(op, append([]uint32{of, id}, operands...)...)
		return id
	}
	out.emit(opCapability, capabilityInt64)
	for op, o := range instructions(words) {
		switch {
		case op == opDecorate && o[1] == arrayStride:
			strides[o[0]] = o[2]
		case op == opTypeStruct && len(o) == 2:
			strides[o[0]] = strides[o[1]]
		case op == opTypePointer && o[1] == physicalStorageBuffer:
			strides[o[0]] = strides[o[2]]
		case op == opConstant:
			constants[o[1]] = true
		case op == opBitcast || op == opLoad:
			types[o[1]] = o[0]
		case op == opAccessChain && len(o) >= 5 && strideIDs[strides[types[o[2]]]] != 0 && !constants[o[4]]:
			// The chain starts again from the element, and so keeps what the buffer's type says of reading and writing.
			buffer, zero := types[o[2]], o[3]
			offset := value(opUConvert, wide, value(opIMul, narrow, o[4], strideIDs[strides[buffer]]))
			element := value(opConvertUToPtr, buffer, value(opIAdd, wide, value(opConvertPtrToU, wide, o[2]), offset))
			o = slices.Concat(o[:2], []uint32{element, zero, zero}, o[5:])
		}
		out.emit(op, o...)
		if op == opTypeInt && o[1] == 32 && o[2] == 0 {
			narrow = o[0]
			out.emit(opTypeInt, wide, 64, 0)
			out.emit(opConstant, narrow, strideIDs[4], 4)
			out.emit(opConstant, narrow, strideIDs[16], 16)
		}
	}
	return out
}
