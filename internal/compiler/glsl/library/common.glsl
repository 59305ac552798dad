#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_spirv_intrinsics : require

// SignedZeroInfNanPreserve: without it a driver may assume that there are no NaNs.
spirv_execution_mode(capabilities = [4466], 4461, 32);

const uint GROUP = 256;
layout(local_size_x = GROUP) in;

layout(buffer_reference, std430, buffer_reference_align = 4) buffer Words { uint at[]; };
layout(buffer_reference, std430, buffer_reference_align = 4) restrict readonly buffer Input { uint at[]; };

// A dispatch's arguments are words, in the order in which the host appends them. An address takes two.
layout(binding = 0, std140) uniform Arguments { uvec4 arguments[1024]; };
#define WORD(i) arguments[(i) / 4][(i) % 4]
#define FLOAT(i) uintBitsToFloat(WORD(i))
#define ADDRESS(i) uvec2(WORD(i), WORD((i) + 1))
#define WORDS(i) Words(ADDRESS(i)).at
#define INPUT(i) Input(ADDRESS(i)).at

// Every dispatch starts with the control block and its own serial number.
#define CONTROL WORDS(0)
#define SERIAL WORD(2)
const uint FIRST = 3;
const uint HALTED_AT = 0, NEEDED = 1;
const uint NONE = 0xffffffffu;

// Once a dispatch has halted, later ones do nothing until the host has dealt with the cause.
bool halted() { return CONTROL[HALTED_AT] < SERIAL; }
void halt() { atomicMin(CONTROL[HALTED_AT], SERIAL); }

// Asks the host to run this operation again with more of something.
void need(const uint amount) {
    atomicMax(CONTROL[NEEDED], amount);
    halt();
}

uint group() { return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x; }
uint invocation() { return group() * GROUP + gl_LocalInvocationIndex; }
