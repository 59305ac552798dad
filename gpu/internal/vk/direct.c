//go:build cgo && (linux || windows || (darwin && moltenvk)) && (amd64 || arm64)

// Commands that vulkan-go lacks, being newer than Vulkan 1.0, or cannot make
// safely: it frees its C copy of a slice of structs from a finalizer, which may
// run while the driver is reading it. The structs follow the Vulkan 1.2 specification.

#include "direct.h"

#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

static void *(*getInstanceProcAddr)(Handle, const char *);

static struct {
    void (*GetPhysicalDeviceFeatures2)(Handle, void *);
    void (*GetPhysicalDeviceProperties2)(Handle, void *);
    void (*GetPhysicalDeviceQueueFamilyProperties)(Handle, uint32_t *, void *);
    int32_t (*EnumerateDeviceExtensionProperties)(Handle, const char *, uint32_t *, void *);
    int32_t (*CreateDevice)(Handle, const void *, const void *, Handle *);
    uint64_t (*GetBufferDeviceAddress)(Handle, const void *);
    int32_t (*CreateDescriptorSetLayout)(Handle, const void *, const void *, Handle *);
    int32_t (*CreateDescriptorPool)(Handle, const void *, const void *, Handle *);
    void (*UpdateDescriptorSets)(Handle, uint32_t, const void *, uint32_t, const void *);
    int32_t (*CreateComputePipelines)(Handle, Handle, uint32_t, const void *, const void *, Handle *);
    void (*CmdPipelineBarrier)(Handle, uint32_t, uint32_t, uint32_t, uint32_t, const void *, uint32_t, const void *, uint32_t, const void *);
    void (*CmdCopyBuffer)(Handle, Handle, Handle, uint32_t, const void *);
    int32_t (*QueueSubmit)(Handle, uint32_t, const void *, Handle);
} vk;

#define CHAIN int32_t type; const void *next
enum { UNIFORM_BUFFER_DYNAMIC = 8, COMPUTE_STAGE = 0x20, BUFFER_DEVICE_ADDRESS_FEATURES = 1000257000, SHADER_FMA_FEATURES = 1000579000 };
enum { CORE_FEATURES = 55, SHADER_INT64 = 40 };

// vulkan-go would open libvulkan.so, which only developers' machines have.
void *openLoader(void) {
#ifdef _WIN32
    HMODULE loader = LoadLibraryExA("vulkan-1.dll", NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    getInstanceProcAddr = loader ? (void *)GetProcAddress(loader, "vkGetInstanceProcAddr") : NULL;
#else
#ifdef __APPLE__
    // macOS does not look where Homebrew and the Vulkan SDK put it. MoltenVK also works with no loader.
    const char *names[] = {"libvulkan.1.dylib", "/opt/homebrew/lib/libvulkan.1.dylib", "/usr/local/lib/libvulkan.1.dylib",
                           "libMoltenVK.dylib", "/opt/homebrew/lib/libMoltenVK.dylib", "/usr/local/lib/libMoltenVK.dylib"};
#else
    const char *names[] = {"libvulkan.so.1"};
#endif
    void *loader = NULL;
    for (size_t i = 0; !loader && i < sizeof names / sizeof *names; i++) loader = dlopen(names[i], RTLD_NOW | RTLD_LOCAL);
    getInstanceProcAddr = loader ? dlsym(loader, "vkGetInstanceProcAddr") : NULL;
#endif
    return getInstanceProcAddr;
}

int loadCommands(Handle instance) {
#define LOAD(name) (vk.name = getInstanceProcAddr(instance, "vk" #name))
    return LOAD(GetPhysicalDeviceFeatures2) && LOAD(GetPhysicalDeviceProperties2) && LOAD(CreateDevice) &&
           LOAD(GetBufferDeviceAddress) && LOAD(CreateDescriptorSetLayout) && LOAD(CreateDescriptorPool) &&
           LOAD(UpdateDescriptorSets) && LOAD(CreateComputePipelines) && LOAD(CmdPipelineBarrier) &&
           LOAD(CmdCopyBuffer) && LOAD(QueueSubmit) && LOAD(GetPhysicalDeviceQueueFamilyProperties) &&
           LOAD(EnumerateDeviceExtensionProperties);
}

const void *synchronizationValidation(void) {
    static const int32_t synchronization = 4;
    static const struct { CHAIN; uint32_t enabledCount; const int32_t *enabled; uint32_t disabledCount; const void *disabled; }
        features = {.type = 1000247000, .enabledCount = 1, .enabled = &synchronization};
    return &features;
}

const void *addressableMemory(void) {
    static const struct { CHAIN; uint32_t flags, deviceMask; } flags = {.type = 1000060000, .flags = 2};
    return &flags;
}

typedef struct { CHAIN; uint32_t addresses, captureReplay, multiDevice; } AddressFeatures;
typedef struct { CHAIN; uint32_t float16, float32, float64; } FmaFeatures;

typedef struct { CHAIN; uint32_t core[CORE_FEATURES]; } Features;

static Features getFeatures(Handle physical, void *chain) {
    Features features = {.type = 1000059000, .next = chain};
    vk.GetPhysicalDeviceFeatures2(physical, &features);
    return features;
}

int hasInt64(Handle physical) { return getFeatures(physical, NULL).core[SHADER_INT64]; }

int hasAddresses(Handle physical) {
    AddressFeatures addresses = {.type = BUFFER_DEVICE_ADDRESS_FEATURES};
    getFeatures(physical, &addresses);
    return addresses.addresses;
}

static void getProperties(Handle physical, void *chain) {
    struct { CHAIN; uint64_t core[128]; } properties = {.type = 1000059001, .next = chain};
    vk.GetPhysicalDeviceProperties2(physical, &properties);
}

int preservesNaN(Handle physical) {
    struct { CHAIN; int32_t independence[2]; uint32_t preserves16, preserves32, others[13]; } floats = {.type = 1000197000};
    getProperties(physical, &floats);
    return floats.preserves32;
}

static int32_t listExtensions(Handle physical, uint32_t *count, void *extensions) {
    if (physical) return vk.EnumerateDeviceExtensionProperties(physical, NULL, count, extensions);
    int32_t (*list)(const char *, uint32_t *, void *) = getInstanceProcAddr(0, "vkEnumerateInstanceExtensionProperties");
    return list(NULL, count, extensions);
}

// hasExtension asks the instance if it is given no device.
static int hasExtension(Handle physical, const char *name) {
    uint32_t count = 0;
    listExtensions(physical, &count, NULL);
    struct { char name[256]; uint32_t version; } *extensions = calloc(count, sizeof *extensions);
    int found = 0;
    if (extensions && listExtensions(physical, &count, extensions) >= 0) {
        for (uint32_t i = 0; i < count; i++) found |= strcmp(extensions[i].name, name) == 0;
    }
    free(extensions);
    return found;
}

int listsPortableDrivers(void) { return hasExtension(0, "VK_KHR_portability_enumeration"); }

int hasShaderFma(Handle physical) {
    FmaFeatures fma = {.type = SHADER_FMA_FEATURES};
    if (hasExtension(physical, "VK_KHR_shader_fma")) getFeatures(physical, &fma);
    return fma.float32;
}

// largestBuffer is the lesser of maxMemoryAllocationSize and, where the driver states one, maxBufferSize.
uint64_t largestBuffer(Handle physical) {
    struct { CHAIN; uint64_t size; } buffer = {.type = 1000413001, .size = UINT64_MAX};
    struct { CHAIN; uint32_t descriptors; uint64_t size; }
        allocation = {.type = 1000168000, .next = hasExtension(physical, "VK_KHR_maintenance4") ? &buffer : NULL};
    getProperties(physical, &allocation);
    return allocation.size < buffer.size ? allocation.size : buffer.size;
}

// identify returns whether the device has a place on the PCI bus: its domain, bus, device and function.
int identify(Handle physical, uint8_t uuid[16], uint32_t bus[4]) {
    int onBus = hasExtension(physical, "VK_EXT_pci_bus_info");
    struct { CHAIN; uint32_t place[4]; } pci = {.type = 1000212000};
    struct { CHAIN; uint8_t device[16], driver[16], local[8]; uint32_t nodes, hasLocal; } ids = {.type = 1000071004, .next = onBus ? &pci : NULL};
    getProperties(physical, &ids);
    memcpy(uuid, ids.device, sizeof ids.device);
    memcpy(bus, pci.place, sizeof pci.place);
    return onBus;
}

uint32_t queueFamilies(Handle physical, uint32_t most, void *families) {
    vk.GetPhysicalDeviceQueueFamilyProperties(physical, &most, families);
    return most;
}

Created createDevice(Handle physical, uint32_t family) {
    const uint32_t core[CORE_FEATURES] = {[SHADER_INT64] = hasInt64(physical)};
    const float priority = 1;
    AddressFeatures addresses = {.type = BUFFER_DEVICE_ADDRESS_FEATURES, .addresses = 1};
    // Every device with Vulkan 1.2 has uniformBufferStandardLayout.
    struct { CHAIN; uint32_t standard; } layout = {.type = 1000253000, .next = &addresses, .standard = 1};
    FmaFeatures fma = {.type = SHADER_FMA_FEATURES, .float32 = 1};
    const char *extensions[2];
    uint32_t count = 0;
    if (hasShaderFma(physical)) {
        addresses.next = &fma;
        extensions[count++] = "VK_KHR_shader_fma";
    }
    // A device that has this one must be opened with it.
    if (hasExtension(physical, "VK_KHR_portability_subset")) extensions[count++] = "VK_KHR_portability_subset";
    struct { CHAIN; uint32_t flags, family, count; const float *priorities; }
        queue = {.type = 2, .family = family, .count = 1, .priorities = &priority};
    struct { CHAIN; uint32_t flags, queueCount; const void *queues; uint32_t layerCount; const void *layers;
             uint32_t extensionCount; const void *extensions, *features; }
        info = {.type = 3, .next = &layout, .queueCount = 1, .queues = &queue, .extensionCount = count, .extensions = extensions, .features = core};
    Created device = {0};
    device.result = vk.CreateDevice(physical, &info, 0, &device.handle);
    return device;
}

uint64_t bufferAddress(Handle device, Handle buffer) {
    struct { CHAIN; Handle buffer; } info = {.type = 1000244001, .buffer = buffer};
    return vk.GetBufferDeviceAddress(device, &info);
}

Created createArgumentLayout(Handle device) {
    struct { uint32_t binding; int32_t type; uint32_t count, stages; const void *samplers; }
        binding = {.type = UNIFORM_BUFFER_DYNAMIC, .count = 1, .stages = COMPUTE_STAGE};
    struct { CHAIN; uint32_t flags, count; const void *bindings; } info = {.type = 32, .count = 1, .bindings = &binding};
    Created layout = {0};
    layout.result = vk.CreateDescriptorSetLayout(device, &info, 0, &layout.handle);
    return layout;
}

Created createArgumentPool(Handle device) {
    struct { int32_t type; uint32_t count; } size = {UNIFORM_BUFFER_DYNAMIC, 1};
    struct { CHAIN; uint32_t flags, sets, sizeCount; const void *sizes; } info = {.type = 33, .sets = 1, .sizeCount = 1, .sizes = &size};
    Created pool = {0};
    pool.result = vk.CreateDescriptorPool(device, &info, 0, &pool.handle);
    return pool;
}

void setArguments(Handle device, Handle set, Handle buffer, uint64_t range) {
    struct { Handle buffer; uint64_t offset, range; } info = {.buffer = buffer, .range = range};
    struct { CHAIN; Handle set; uint32_t binding, element, count; int32_t descriptorType; const void *images, *buffers, *views; }
        write = {.type = 35, .set = set, .count = 1, .descriptorType = UNIFORM_BUFFER_DYNAMIC, .buffers = &info};
    vk.UpdateDescriptorSets(device, 1, &write, 0, 0);
}

Created createPipeline(Handle device, Handle layout, Handle module, const uint32_t constants[3]) {
    struct { uint32_t id, offset; uint64_t size; } entries[] = {{0, 0, 4}, {1, 4, 4}, {2, 8, 4}};
    struct { uint32_t count; const void *entries; uint64_t size; const void *data; } specialization = {3, entries, 12, constants};
    struct { CHAIN; uint32_t flags;
             struct { CHAIN; uint32_t flags, stage; Handle module; const char *name; const void *specialization; } stage;
             Handle layout, base; int32_t baseIndex; }
        info = {.type = 29, .layout = layout, .baseIndex = -1,
                .stage = {.type = 18, .stage = COMPUTE_STAGE, .module = module, .name = "main", .specialization = &specialization}};
    Created pipeline = {0};
    pipeline.result = vk.CreateComputePipelines(device, 0, 1, &info, 0, &pipeline.handle);
    return pipeline;
}

void barrier(Handle commands, uint32_t fromStages, uint32_t fromAccess, uint32_t toStages, uint32_t toAccess) {
    struct { CHAIN; uint32_t from, to; } memory = {.type = 46, .from = fromAccess, .to = toAccess};
    vk.CmdPipelineBarrier(commands, fromStages, toStages, 0, 1, &memory, 0, 0, 0, 0);
}

void copyBuffer(Handle commands, Handle from, Handle to, uint64_t fromAt, uint64_t toAt, uint64_t size) {
    const uint64_t region[] = {fromAt, toAt, size};
    vk.CmdCopyBuffer(commands, from, to, 1, region);
}

int32_t submit(Handle queue, Handle commands, Handle fence) {
    struct { CHAIN; uint32_t waitCount; const void *waits, *waitStages; uint32_t count; const Handle *commands; uint32_t signalCount; const void *signals; }
        info = {.type = 4, .count = 1, .commands = &commands};
    return vk.QueueSubmit(queue, 1, &info, fence);
}
