//go:build !(cgo && (linux || windows || (darwin && moltenvk)) && (amd64 || arm64))

package vk

import "errors"

var errAbsent = errors.New("this build of Weald has no Vulkan, which needs 64-bit Linux or Windows, or macOS with -tags moltenvk, " +
	"and a C compiler when it is built (CGO_ENABLED=1)")

// This build has no devices, so none of these can be had.
type (
	// Device is an open device.
	Device struct{ Info }
	// Pipeline is a compiled shader.
	Pipeline *struct{}
	// Stream runs commands.
	Stream        struct{}
	bufferHandles struct{}
)

// List returns why there are no devices.
func List() ([]Info, error) { return nil, errAbsent }

// Alter has no device to change.
func Alter(int, func(*Info)) {}

// Open returns why there are no devices.
func Open(int) (*Device, error) { return nil, errAbsent }

// NewPipeline returns why there are no devices.
func (*Device) NewPipeline([]uint32, ...bool) (Pipeline, error) { return nil, errAbsent }

// NewBuffer returns why there are no devices.
func (*Device) NewBuffer(int, Use) (*Buffer, error) { return nil, errAbsent }

// NewStream returns why there are no devices.
func (*Device) NewStream() (*Stream, error) { return nil, errAbsent }

// Close has nothing to free.
func (*Device) Close() {}

// Free has nothing to free.
func (*Device) Free(*Buffer) {}

// Run returns why there are no devices.
func (*Stream) Run([]Command, *Buffer) error { return errAbsent }

// Close has nothing to free.
func (*Stream) Close() {}
