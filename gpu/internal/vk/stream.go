//go:build cgo && (linux || windows || (darwin && moltenvk)) && (amd64 || arm64)

package vk

// #include "direct.h"
import "C"

import (
	"cmp"
	"math"
	"runtime"
	"time"
	"unsafe"

	"github.com/vulkan-go/vulkan"
)

// Stream runs commands for one goroutine at a time.
type Stream struct {
	device      *Device
	pool        vulkan.CommandPool
	commands    vulkan.CommandBuffer
	fence       vulkan.Fence
	stamps      vulkan.QueryPool
	descriptors vulkan.DescriptorPool
	set         vulkan.DescriptorSet
	// arguments is the buffer that set describes.
	arguments *Buffer
}

// NewStream returns a stream, which must be closed.
func (d *Device) NewStream() (*Stream, error) {
	d.hold(1)
	s := &Stream{device: d}
	var errs [4]error
	s.pool, errs[0] = create(d, vulkan.CreateCommandPool, &vulkan.CommandPoolCreateInfo{SType: vulkan.StructureTypeCommandPoolCreateInfo, QueueFamilyIndex: d.family})
	s.fence, errs[1] = create(d, vulkan.CreateFence, &vulkan.FenceCreateInfo{SType: vulkan.StructureTypeFenceCreateInfo})
	s.stamps, errs[2] = create(d, vulkan.CreateQueryPool, &vulkan.QueryPoolCreateInfo{
		SType: vulkan.StructureTypeQueryPoolCreateInfo, QueryType: vulkan.QueryTypeTimestamp, QueryCount: MostStamps,
	})
	s.descriptors, errs[3] = typed[vulkan.DescriptorPool](C.createArgumentPool(raw(d.handle)), "making a descriptor pool")
	err := cmp.Or(errs[:]...)
	if err == nil {
		err = s.allocate()
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Stream) allocate() error {
	commandInfo := &vulkan.CommandBufferAllocateInfo{SType: vulkan.StructureTypeCommandBufferAllocateInfo, CommandPool: s.pool, CommandBufferCount: 1}
	setInfo := &vulkan.DescriptorSetAllocateInfo{
		SType: vulkan.StructureTypeDescriptorSetAllocateInfo, DescriptorPool: s.descriptors,
		DescriptorSetCount: 1, PSetLayouts: []vulkan.DescriptorSetLayout{s.device.setLayout},
	}
	defer commandInfo.Free()
	defer setInfo.Free()
	commands, set := make([]vulkan.CommandBuffer, 1), new(vulkan.DescriptorSet)
	err := cmp.Or(
		check(vulkan.AllocateCommandBuffers(s.device.handle, commandInfo, commands), "making a command buffer"),
		check(vulkan.AllocateDescriptorSets(s.device.handle, setInfo, set), "making a descriptor set"))
	runtime.KeepAlive(setInfo)
	s.commands, s.set = commands[0], *set
	return err
}

// Close frees the stream.
func (s *Stream) Close() {
	vulkan.DestroyCommandPool(s.device.handle, s.pool, nil)
	vulkan.DestroyFence(s.device.handle, s.fence, nil)
	vulkan.DestroyQueryPool(s.device.handle, s.stamps, nil)
	vulkan.DestroyDescriptorPool(s.device.handle, s.descriptors, nil)
	s.device.Close()
	*s = Stream{}
}

// Run submits commands and waits for them. Their arguments lie in a buffer that has ArgumentWords to spare after the last.
func (s *Stream) Run(commands []Command, arguments *Buffer) error {
	if arguments != s.arguments {
		C.setArguments(raw(s.device.handle), raw(s.set), raw(arguments.handle), 4*ArgumentWords)
		s.arguments = arguments
	}
	return cmp.Or(s.submit(commands), complaint())
}

func (s *Stream) submit(commands []Command) error {
	device, fences := s.device.handle, []vulkan.Fence{s.fence}
	begin := &vulkan.CommandBufferBeginInfo{
		SType: vulkan.StructureTypeCommandBufferBeginInfo, Flags: vulkan.CommandBufferUsageFlags(vulkan.CommandBufferUsageOneTimeSubmitBit),
	}
	defer begin.Free()
	if err := cmp.Or(check(vulkan.ResetCommandPool(device, s.pool, 0), "recording"), check(vulkan.BeginCommandBuffer(s.commands, begin), "recording")); err != nil {
		return err
	}
	stamps := s.record(commands)
	if err := cmp.Or(check(vulkan.EndCommandBuffer(s.commands), "recording"), check(vulkan.ResetFences(device, 1, fences), "submitting")); err != nil {
		return err
	}
	s.device.submitting.Lock()
	result := vulkan.Result(C.submit(raw(s.device.queue), raw(s.commands), raw(s.fence)))
	s.device.submitting.Unlock()
	if result == vulkan.Success {
		result = s.wait()
	}
	if err := check(result, "running on "+s.device.Name); err != nil || len(stamps) == 0 {
		return err
	}
	return s.readStamps(stamps)
}

// wait polls before it sleeps, since waking can take longer than a short step. A software driver needs the core.
func (s *Stream) wait() vulkan.Result {
	const patience = 2 * time.Millisecond
	for start := time.Now(); s.device.Kind != Software && time.Since(start) < patience; {
		if result := vulkan.GetFenceStatus(s.device.handle, s.fence); result != vulkan.NotReady {
			return result
		}
	}
	return vulkan.WaitForFences(s.device.handle, 1, []vulkan.Fence{s.fence}, vulkan.True, math.MaxUint64)
}

// scope is one side of a barrier.
type scope struct {
	stages vulkan.PipelineStageFlagBits
	access vulkan.AccessFlagBits
}

var (
	computing = scope{vulkan.PipelineStageComputeShaderBit, vulkan.AccessShaderReadBit | vulkan.AccessShaderWriteBit}
	anything  = scope{
		computing.stages | vulkan.PipelineStageTransferBit,
		computing.access | vulkan.AccessUniformReadBit | vulkan.AccessTransferReadBit | vulkan.AccessTransferWriteBit,
	}
	afterwards = scope{anything.stages | vulkan.PipelineStageHostBit, anything.access | vulkan.AccessHostReadBit}
)

func (s *Stream) barrier(from, to scope) {
	C.barrier(raw(s.commands), C.uint32_t(from.stages), C.uint32_t(from.access), C.uint32_t(to.stages), C.uint32_t(to.access))
}

func (s *Stream) record(commands []Command) (stamps []*time.Duration) {
	sets, offset, started, afterDispatch := []vulkan.DescriptorSet{s.set}, []uint32{0}, false, false
	for _, c := range commands {
		if c.Stamp != nil {
			if s.device.stampBits > 0 {
				vulkan.CmdResetQueryPool(s.commands, s.stamps, uint32(len(stamps)), 1)
				vulkan.CmdWriteTimestamp(s.commands, vulkan.PipelineStageBottomOfPipeBit, s.stamps, uint32(len(stamps)))
				stamps = append(stamps, c.Stamp)
			}
			continue
		}
		switch {
		case !started || c.Alongside:
		case afterDispatch && c.Pipeline != nil:
			s.barrier(computing, computing)
		default:
			s.barrier(anything, anything)
		}
		started, afterDispatch = true, c.Pipeline != nil
		switch {
		case afterDispatch:
			offset[0] = uint32(4 * c.Arguments)
			vulkan.CmdBindPipeline(s.commands, vulkan.PipelineBindPointCompute, c.Pipeline)
			vulkan.CmdBindDescriptorSets(s.commands, vulkan.PipelineBindPointCompute, s.device.layout, 0, 1, sets, 1, offset)
			vulkan.CmdDispatch(s.commands, c.Groups, 1, c.Layers)
		case c.From != nil:
			C.copyBuffer(raw(s.commands), raw(c.From.handle), raw(c.To.handle), C.uint64_t(4*c.FromAt), C.uint64_t(4*c.ToAt), C.uint64_t(4*c.Words))
		default:
			vulkan.CmdFillBuffer(s.commands, c.To.handle, vulkan.DeviceSize(4*c.ToAt), vulkan.DeviceSize(4*c.Words), 0)
		}
	}
	s.barrier(anything, afterwards) // so the next submission starts without one
	return stamps
}

func (s *Stream) readStamps(stamps []*time.Duration) error {
	ticks := make([]uint64, len(stamps))
	result := vulkan.GetQueryPoolResults(s.device.handle, s.stamps, 0, uint32(len(ticks)), uint(8*len(ticks)), unsafe.Pointer(&ticks[0]), 8,
		vulkan.QueryResultFlags(vulkan.QueryResult64Bit|vulkan.QueryResultWaitBit))
	for i, stamp := range stamps {
		// A float64 would round a clock that counts from 1970, so its upper bits go.
		*stamp = time.Duration(float64(ticks[i]&(1<<min(s.device.stampBits, 52)-1)) * s.device.tick)
	}
	return check(result, "reading timestamps")
}
