package vk

import (
	"fmt"
	"sync"

	"github.com/weald-sim/weald/kernels/contract"
)

// room counts a device's allocations against its limits. Drivers need not check them, and what passes one may misbehave.
type room struct {
	sync.Mutex
	count int
	bytes int64
}

// take counts an allocation, if the device has room for it.
func (r *room) take(device Info, bytes int64) error {
	r.Lock()
	defer r.Unlock()
	switch {
	case bytes > device.LargestBuffer:
		return fmt.Errorf("%w: its largest buffer is of %s", ErrOutOfMemory, contract.Bytes(device.LargestBuffer))
	case r.count >= device.MostBuffers:
		return fmt.Errorf("%w: it allows %d buffers", ErrOutOfMemory, device.MostBuffers)
	case bytes > device.Memory-r.bytes:
		return fmt.Errorf("%w: this program's worlds hold %s of its %s", ErrOutOfMemory, contract.Bytes(r.bytes), contract.Bytes(device.Memory))
	}
	r.count, r.bytes = r.count+1, r.bytes+bytes
	return nil
}

func (r *room) giveBack(bytes int64) {
	r.Lock()
	defer r.Unlock()
	r.count, r.bytes = r.count-1, r.bytes-bytes
}
