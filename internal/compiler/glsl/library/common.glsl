#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_spirv_intrinsics : require

// SignedZeroInfNanPreserve: without it a driver may assume that there are no NaNs.
spirv_execution_mode(capabilities = [4466], 4461, 32);

// Input promises the driver that nothing writes the words, through this address or any other.
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Words { uint at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) restrict readonly buffer Input { uint at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer WordsInFours { uvec4 at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) restrict readonly buffer InputInFours { uvec4 at[]; };

// The macros that name a dispatch's arguments are generated from package dispatch, in terms of these.
layout(binding = 0, std430) uniform Arguments { uint arguments[4096]; };
#define WORD(i) arguments[i]
#define ADDRESS(i) uvec2(WORD(i), WORD((i) + 1))
#define WORDS(i) Words(ADDRESS(i)).at
#define INPUT(i) Input(ADDRESS(i)).at
#define isGiven(address) (address != uvec2(0))
#include <header>

layout(local_size_x = GROUP) in;
const uint NONE = 0xffffffffu;
// SPAN_MARGIN outweighs the roundings of a length.
const float SPAN_MARGIN = 1.0 + 1.0 / 131072;

// Once a dispatch has halted, later ones do nothing until the host has dealt with the cause.
bool halted() { return CONTROL[HALTED_AT] < SERIAL; }
// isIdle reports whether an invocation has nothing to do, as its row is past the end or the step has halted.
bool isIdle(const uint row, const uint count) { return row >= mix(count, 0u, halted()); }
void halt() { atomicMin(CONTROL[HALTED_AT], SERIAL); }

// Asks the host to run this operation again with more of something.
void need(const uint amount) {
    atomicMax(CONTROL[NEEDED], amount);
    halt();
}

#define LAYER gl_WorkGroupID.z
uint group() { return FIRST_GROUP + gl_WorkGroupID.x; }
uint invocation() { return group() * GROUP + gl_LocalInvocationIndex; }
