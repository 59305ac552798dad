//go:build cgo && (linux || windows || (darwin && moltenvk)) && (amd64 || arm64)

package vk

// #cgo linux LDFLAGS: -ldl
// #include "direct.h"
import "C"

import (
	"errors"
	"fmt"
	"math"
	"os"
	"runtime/debug"
	"sync"
	"unsafe"

	"github.com/vulkan-go/vulkan"

	"github.com/weald-sim/weald/kernels/contract/dispatch"
)

const whatToInstall = "install a GPU driver with Vulkan 1.2 and the Vulkan loader " +
	"(on Debian or Ubuntu, libvulkan1 with mesa-vulkan-drivers or NVIDIA's driver; on macOS, MoltenVK)"

var version = vulkan.MakeVersion(1, 2, 0)

// raw and typed convert between vulkan-go's handles and plain numbers.
func raw[T any](handle T) C.Handle { return *(*C.Handle)(unsafe.Pointer(&handle)) }

func typed[T any](created C.Created, what string) (T, error) {
	return *(*T)(unsafe.Pointer(&created.handle)), check(vulkan.Result(created.result), what)
}

func check(result vulkan.Result, what string) error {
	switch result {
	case vulkan.Success:
		return nil
	case vulkan.ErrorOutOfDeviceMemory, vulkan.ErrorOutOfHostMemory, vulkan.ErrorTooManyObjects:
		return fmt.Errorf("%s: %w", what, ErrOutOfMemory)
	case vulkan.ErrorDeviceLost:
		return fmt.Errorf("%s: %w", what, ErrLost)
	}
	return fmt.Errorf("%s: %w", what, vulkan.Error(result))
}

// physical is a device that has not been opened.
type physical struct {
	Info
	handle      vulkan.PhysicalDevice
	family      uint32
	memoryTypes []vulkan.MemoryPropertyFlags
	// tick is the nanoseconds in a unit of its timestamps, of which stampBits count.
	tick      float64
	stampBits uint32
}

// devices lists the process's devices. vulkan-go keeps its entry points in
// global variables, so there is one instance, for as long as the process lives.
var devices = sync.OnceValues(func() ([]physical, error) {
	loader := C.openLoader()
	if loader == nil {
		return nil, errors.New("there is no Vulkan loader: " + whatToInstall)
	}
	vulkan.SetGetInstanceProcAddr(loader)
	instance, err := newInstance()
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, whatToInstall)
	}
	var count uint32
	vulkan.EnumeratePhysicalDevices(instance, &count, nil)
	handles := make([]vulkan.PhysicalDevice, count)
	if count == 0 || vulkan.EnumeratePhysicalDevices(instance, &count, handles) < vulkan.Success {
		return nil, errors.New("there is no Vulkan device: " + whatToInstall)
	}
	var found []physical
	for _, handle := range handles[:count] {
		found = append(found, describe(handle))
	}
	return found, nil
})

// List describes the devices. If there are none, the error says what to install.
func List() ([]Info, error) {
	found, err := devices()
	infos := make([]Info, len(found))
	for i, device := range found {
		infos[i] = device.Info
	}
	return infos, err
}

// Alter changes what List and Open say of a device, so that a test can have it pass for another.
func Alter(number int, change func(*Info)) {
	found, _ := devices()
	change(&found[number].Info)
}

func newInstance() (instance vulkan.Instance, err error) {
	if err := vulkan.Init(); err != nil {
		return nil, err
	}
	info := &vulkan.InstanceCreateInfo{
		SType:            vulkan.StructureTypeInstanceCreateInfo,
		PApplicationInfo: &vulkan.ApplicationInfo{SType: vulkan.StructureTypeApplicationInfo, PApplicationName: "weald\x00", PEngineName: "weald\x00", ApiVersion: version},
	}
	// Layers and extensions are slices of strings, whose C copies hang on a finalizer too.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	var extensions []string
	if C.listsPortableDrivers() != 0 { // the loader hides those that leave out parts of Vulkan, as MoltenVK does, unless asked
		const enumeratePortability = 1
		info.Flags, extensions = enumeratePortability, []string{"VK_KHR_portability_enumeration\x00"}
	}
	validate := os.Getenv("WEALD_VALIDATE") != ""
	if validate {
		info.PNext = C.synchronizationValidation()
		info.EnabledLayerCount, info.PpEnabledLayerNames = 1, []string{"VK_LAYER_KHRONOS_validation\x00"}
		extensions = append(extensions, "VK_EXT_debug_report\x00", "VK_EXT_validation_features\x00")
	}
	info.EnabledExtensionCount, info.PpEnabledExtensionNames = uint32(len(extensions)), extensions
	defer info.Free()
	if err := check(vulkan.CreateInstance(info, nil, &instance), "starting Vulkan"); err != nil {
		return nil, err
	}
	if err := vulkan.InitInstance(instance); err != nil {
		return nil, err
	}
	if C.loadCommands(raw(instance)) == 0 {
		return nil, errors.New("the Vulkan loader is older than 1.2")
	}
	if validate {
		err = listen(instance)
	}
	return instance, err
}

func describe(handle vulkan.PhysicalDevice) physical {
	var properties vulkan.PhysicalDeviceProperties
	vulkan.GetPhysicalDeviceProperties(handle, &properties)
	defer properties.Free()
	properties.Deref()
	properties.Limits.Deref()
	kind, known := map[vulkan.PhysicalDeviceType]Kind{
		vulkan.PhysicalDeviceTypeCpu: Software, vulkan.PhysicalDeviceTypeIntegratedGpu: Integrated, vulkan.PhysicalDeviceTypeDiscreteGpu: Discrete,
	}[properties.DeviceType]
	if !known {
		kind = Other
	}
	p := physical{
		Info:   Info{Name: vulkan.ToString(properties.DeviceName[:]), Kind: kind, Vendor: properties.VendorID},
		handle: handle, tick: float64(properties.Limits.TimestampPeriod),
	}
	p.MostBuffers = int(properties.Limits.MaxMemoryAllocationCount)
	p.findMemory()
	if properties.ApiVersion >= vulkan.MakeVersion(1, 1, 0) {
		p.identify()
		p.LargestBuffer = int64(min(C.largestBuffer(raw(handle)), math.MaxInt64))
		p.HasShaderFma, p.HasInt64 = C.hasShaderFma(raw(handle)) != 0, C.hasInt64(raw(handle)) != 0
	}
	switch limits := properties.Limits; {
	case properties.ApiVersion < version:
		p.Problem = "its driver is older than Vulkan 1.2"
	case !p.findQueue():
		p.Problem = "it cannot compute"
	case C.hasAddresses(raw(handle)) == 0:
		p.Problem = "it lacks bufferDeviceAddress"
	case C.preservesNaN(raw(handle)) == 0:
		p.Problem = "it lacks shaderSignedZeroInfNanPreserveFloat32"
	case min(limits.MaxComputeWorkGroupInvocations, limits.MaxComputeWorkGroupSize[0]) < dispatch.Group:
		p.Problem = fmt.Sprintf("its workgroups have fewer than %d invocations", dispatch.Group)
	}
	return p
}

func (p *physical) identify() {
	var uuid [16]byte
	var bus [4]C.uint32_t
	if C.identify(raw(p.handle), (*C.uint8_t)(&uuid[0]), &bus[0]) != 0 {
		p.Bus = fmt.Sprintf("%08x:%02x:%02x.%x", bus[0], bus[1], bus[2], bus[3])
	}
	p.UUID = fmt.Sprintf("%x-%x-%x-%x-%x", uuid[:4], uuid[4:6], uuid[6:8], uuid[8:10], uuid[10:])
}

func (p *physical) findMemory() {
	var memory vulkan.PhysicalDeviceMemoryProperties
	vulkan.GetPhysicalDeviceMemoryProperties(p.handle, &memory)
	defer memory.Free()
	memory.Deref()
	for _, memoryType := range memory.MemoryTypes[:memory.MemoryTypeCount] {
		memoryType.Deref()
		p.memoryTypes = append(p.memoryTypes, memoryType.PropertyFlags)
	}
	for _, heap := range memory.MemoryHeaps[:memory.MemoryHeapCount] {
		heap.Deref()
		switch {
		case p.Kind == Integrated:
			p.Memory += int64(heap.Size)
		case heap.Flags&vulkan.MemoryHeapFlags(vulkan.MemoryHeapDeviceLocalBit) != 0:
			p.Memory = max(p.Memory, int64(heap.Size))
		}
	}
}

func (p *physical) findQueue() bool {
	for family, properties := range queueFamilies(p.handle) {
		if properties.flags&uint32(vulkan.QueueComputeBit) != 0 {
			p.family, p.stampBits = uint32(family), properties.stampBits
			return true
		}
	}
	return false
}

// queueFamily is a VkQueueFamilyProperties.
type queueFamily struct {
	flags, _, stampBits uint32
	_                   [3]uint32
}

func queueFamilies(handle vulkan.PhysicalDevice) []queueFamily {
	var families [32]queueFamily
	return families[:C.queueFamilies(raw(handle), C.uint32_t(len(families)), unsafe.Pointer(&families))]
}
