//go:build cgo && (linux || windows || (darwin && moltenvk)) && (amd64 || arm64)

package vk

// #include "direct.h"
import "C"

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"unsafe"

	"github.com/vulkan-go/vulkan"
)

// Device is an open device. Several goroutines may use it at once. It lives until it and all its streams are closed.
type Device struct {
	physical
	handle     vulkan.Device
	setLayout  vulkan.DescriptorSetLayout
	layout     vulkan.PipelineLayout
	queue      vulkan.Queue
	submitting sync.Mutex
	room       room

	// owning guards the pipelines, and the count of what keeps the device alive.
	owning    sync.Mutex
	pipelines []Pipeline
	holders   int
}

// Pipeline is a compiled shader.
type Pipeline = vulkan.Pipeline

type bufferHandles struct {
	handle vulkan.Buffer
	memory vulkan.DeviceMemory
}

// create calls one of vulkan-go's constructors, and frees its C copy of the description.
func create[Handle any, Info interface{ Free() }](
	d *Device, constructor func(vulkan.Device, Info, *vulkan.AllocationCallbacks, *Handle) vulkan.Result, info Info,
) (Handle, error) {
	var handle Handle
	result := constructor(d.handle, info, nil, &handle)
	info.Free()
	runtime.KeepAlive(info) // its C copy may point into its slices
	return handle, check(result, fmt.Sprintf("making a %T", handle))
}

// Open opens the device that has the given place in List.
func Open(number int) (*Device, error) {
	found, err := devices()
	if err != nil {
		return nil, err
	}
	d := &Device{physical: found[number], holders: 1}
	if d.handle, err = typed[vulkan.Device](C.createDevice(raw(d.physical.handle), C.uint32_t(d.family)), "opening "+d.Name); err != nil {
		return nil, err
	}
	var queue vulkan.Queue
	vulkan.GetDeviceQueue(d.handle, d.family, 0, &queue)
	d.queue = queue
	if err := d.describeArguments(); err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

func (d *Device) describeArguments() (err error) {
	if d.setLayout, err = typed[vulkan.DescriptorSetLayout](C.createArgumentLayout(raw(d.handle)), "describing arguments"); err != nil {
		return err
	}
	d.layout, err = create(d, vulkan.CreatePipelineLayout, &vulkan.PipelineLayoutCreateInfo{
		SType: vulkan.StructureTypePipelineLayoutCreateInfo, SetLayoutCount: 1, PSetLayouts: []vulkan.DescriptorSetLayout{d.setLayout},
	})
	return err
}

// Close frees the device and its pipelines, once its streams are closed too.
func (d *Device) Close() { d.hold(-1) }

func (d *Device) hold(more int) {
	d.owning.Lock()
	defer d.owning.Unlock()
	if d.holders += more; d.holders > 0 {
		return
	}
	for _, pipeline := range d.pipelines {
		vulkan.DestroyPipeline(d.handle, pipeline, nil)
	}
	vulkan.DestroyPipelineLayout(d.handle, d.layout, nil)
	vulkan.DestroyDescriptorSetLayout(d.handle, d.setLayout, nil)
	vulkan.DestroyDevice(d.handle, nil)
}

// NewPipeline compiles SPIR-V, with up to three constants to specialise it.
func (d *Device) NewPipeline(code []uint32, constants ...bool) (Pipeline, error) {
	module, err := create(d, vulkan.CreateShaderModule, &vulkan.ShaderModuleCreateInfo{
		SType: vulkan.StructureTypeShaderModuleCreateInfo, CodeSize: uint(4 * len(code)), PCode: code,
	})
	if err != nil {
		return nil, err
	}
	defer vulkan.DestroyShaderModule(d.handle, module, nil)
	var values [3]C.uint32_t
	for i, set := range constants {
		if set {
			values[i] = 1
		}
	}
	pipeline, err := typed[Pipeline](C.createPipeline(raw(d.handle), raw(d.layout), raw(module), &values[0]), "compiling a shader")
	if err == nil {
		d.owning.Lock()
		defer d.owning.Unlock()
		d.pipelines = append(d.pipelines, pipeline)
	}
	return pipeline, err
}

// NewBuffer returns a buffer whose contents are undefined.
func (d *Device) NewBuffer(words int, use Use) (*Buffer, error) {
	const deviceAddressUsage = 0x20000
	err := d.room.take(d.Info, 4*int64(words))
	if err != nil {
		return nil, err
	}
	b := &Buffer{Words: words}
	b.handle, err = create(d, vulkan.CreateBuffer, &vulkan.BufferCreateInfo{
		SType: vulkan.StructureTypeBufferCreateInfo, Size: vulkan.DeviceSize(4 * words),
		Usage: vulkan.BufferUsageFlags(vulkan.BufferUsageTransferSrcBit | vulkan.BufferUsageTransferDstBit |
			vulkan.BufferUsageStorageBufferBit | vulkan.BufferUsageUniformBufferBit | deviceAddressUsage),
	})
	if err == nil {
		err = d.back(b, use)
	}
	if err != nil {
		d.Free(b)
		return nil, err
	}
	return b, nil
}

// back gives a buffer its memory.
func (d *Device) back(b *Buffer, use Use) (err error) {
	var needs vulkan.MemoryRequirements
	vulkan.GetBufferMemoryRequirements(d.handle, b.handle, &needs)
	needs.Deref()
	needs.Free()
	err = errors.New("the driver has no memory that suits a buffer")
	for _, memoryType := range d.typesFor(needs.MemoryTypeBits, use) {
		b.memory, err = create(d, vulkan.AllocateMemory, &vulkan.MemoryAllocateInfo{
			SType: vulkan.StructureTypeMemoryAllocateInfo, PNext: C.addressableMemory(), AllocationSize: needs.Size, MemoryTypeIndex: memoryType,
		})
		if !errors.Is(err, ErrOutOfMemory) {
			break
		}
	}
	if err != nil {
		return err
	}
	if err := check(vulkan.BindBufferMemory(d.handle, b.handle, b.memory, 0), "binding memory"); err != nil {
		return err
	}
	b.Address = uint64(C.bufferAddress(raw(d.handle), raw(b.handle)))
	if b.Address%16 != 0 {
		return errors.New("the driver did not align a buffer to 16 bytes")
	}
	if use == OnDevice {
		return nil
	}
	var mapped unsafe.Pointer
	if err := check(vulkan.MapMemory(d.handle, b.memory, 0, needs.Size, 0, &mapped), "mapping memory"); err != nil {
		return err
	}
	b.Mapped = unsafe.Slice((*uint32)(mapped), b.Words)
	return nil
}

// typesFor lists the allowed types of memory that suit a use, best first. The specification promises each
// buffer one on the device and one that is coherent, and lists plainer types first.
func (p *physical) typesFor(allowed uint32, use Use) (types []uint32) {
	const (
		coherent = vulkan.MemoryPropertyHostVisibleBit | vulkan.MemoryPropertyHostCoherentBit
		plain    = coherent | vulkan.MemoryPropertyDeviceLocalBit | vulkan.MemoryPropertyHostCachedBit // others need features
	)
	wishes := map[Use][]vulkan.MemoryPropertyFlagBits{
		OnDevice: {vulkan.MemoryPropertyDeviceLocalBit},
		Upload:   {coherent},
		Download: {coherent | vulkan.MemoryPropertyHostCachedBit, coherent},
	}[use]
	if use == OnDevice && p.Kind == Integrated { // what it calls its own may be a small part of the machine's, and the rest is as near
		wishes = append(wishes, coherent)
	}
	for _, wanted := range wishes {
		for i, flags := range p.memoryTypes {
			has := vulkan.MemoryPropertyFlagBits(flags)
			if allowed>>i&1 == 1 && has&wanted == wanted && has&^plain == 0 && !slices.Contains(types, uint32(i)) {
				types = append(types, uint32(i))
			}
		}
	}
	return types
}

// Free frees a buffer that no running command uses.
func (d *Device) Free(b *Buffer) {
	vulkan.DestroyBuffer(d.handle, b.handle, nil)
	vulkan.FreeMemory(d.handle, b.memory, nil)
	d.room.giveBack(4 * int64(b.Words))
	*b = Buffer{}
}
