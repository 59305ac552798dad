// Package vk is the thin layer over Vulkan. All that is peculiar to vulkan-go stays inside it.
//
// Shaders reach buffers by their device addresses. So a kernel may use any number
// of columns of any size, and all pipelines share one descriptor, for their arguments.
package vk

import (
	"errors"
	"time"
)

// ArgumentWords is the most words of arguments that one dispatch has: the least range of a uniform buffer.
const ArgumentWords = 4096

// ArgumentAlignment is, in words, the coarsest alignment that a device may ask of them.
const ArgumentAlignment = 64

// MostStamps is the most timestamps in one submission.
const MostStamps = 1024

// ErrOutOfMemory is wrapped by the error for a buffer that could not be had.
var ErrOutOfMemory = errors.New("out of memory")

// ErrLost is wrapped by the errors of a device that has been reset or taken away. It has to be opened afresh.
var ErrLost = errors.New("the device was lost, as when its driver resets it; a new world opens it afresh")

// Kind is a kind of device, least preferred first.
type Kind int

// The kinds of device.
const (
	Software Kind = iota
	Other
	Integrated
	Discrete
)

// Info describes a device.
type Info struct {
	Name string
	Kind Kind
	// Memory and LargestBuffer are in bytes.
	Memory, LargestBuffer int64
	MostBuffers           int
	// HasShaderFma says that it has a multiply-add that must be fused, and HasInt64 that its shaders have 64-bit integers.
	HasShaderFma, HasInt64 bool
	// Vendor is a PCI vendor id. Bus is a PCI address, which sorts as text, or is empty if the driver gives none.
	Vendor    uint32
	UUID, Bus string
	// Problem says what the device lacks, or is empty.
	Problem string
}

// Use says where a buffer's memory is.
type Use int

// The uses of buffers.
const (
	// OnDevice is memory that the host cannot see.
	OnDevice Use = iota
	// Upload and Download are mapped, to be written or read by the host.
	Upload
	Download
)

// Buffer is a buffer of words with memory of its own.
type Buffer struct {
	Words   int
	Address uint64
	// Mapped is nil for a buffer on the device.
	Mapped []uint32
	bufferHandles
}

// Command is a dispatch, a copy, a fill with zeros, or a timestamp.
type Command struct {
	// Alongside says that it need not wait for the command before it. Otherwise it waits for all.
	Alongside bool

	// Pipeline, for a dispatch, runs Groups workgroups in each of Layers, with the arguments at a word's offset.
	Pipeline       Pipeline
	Groups, Layers uint32
	Arguments      int
	// Work bounds the simple instructions that the dispatch takes.
	Work int64

	// To, for a copy or a fill, gets Words words. From is nil for a fill.
	To, From            *Buffer
	ToAt, FromAt, Words int

	// Stamp, for a timestamp, gets the device's time, or stays zero if it keeps none.
	Stamp *time.Duration
}
