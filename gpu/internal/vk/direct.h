#include <stddef.h>
#include <stdint.h>

// Handle is any Vulkan handle. On the 64-bit systems that this is built for, all have one size.
typedef uint64_t Handle;
typedef struct { Handle handle; int32_t result; } Created;

void *openLoader(void);
int loadCommands(Handle instance);
const void *synchronizationValidation(void);
const void *addressableMemory(void);
int hasAddresses(Handle physical);
int preservesNaN(Handle physical);
int listsPortableDrivers(void);
int hasInt64(Handle physical);
int hasShaderFma(Handle physical);
uint64_t largestBuffer(Handle physical);
int identify(Handle physical, uint8_t uuid[16], uint32_t bus[4]);
Created createDevice(Handle physical, uint32_t family);
uint64_t bufferAddress(Handle device, Handle buffer);
Created createArgumentLayout(Handle device);
Created createArgumentPool(Handle device);
void setArguments(Handle device, Handle set, Handle buffer, uint64_t range);
Created createPipeline(Handle device, Handle layout, Handle module, const uint32_t constants[3]);
void barrier(Handle commands, uint32_t fromStages, uint32_t fromAccess, uint32_t toStages, uint32_t toAccess);
void copyBuffer(Handle commands, Handle from, Handle to, uint64_t fromAt, uint64_t toAt, uint64_t size);
int32_t submit(Handle queue, Handle commands, Handle fence);
uint32_t queueFamilies(Handle physical, uint32_t most, void *families);
