package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/weald-sim/weald/gpu"
	"github.com/weald-sim/weald/kernels/contract"
)

func choiceOf(device gpu.Info) Choice {
	return Choice{Backend: GPU, Device: device.Name, ISA: "spirv", Software: device.Software}
}

func vulkanDevices() (devices []Device, err error) {
	found, err := gpu.Devices()
	for _, device := range found {
		devices = append(devices, Device{
			Choice: choiceOf(device), Hardware: Hardware{Backend: GPU, Device: strconv.Itoa(device.Number)},
			Memory: device.Memory, SharesMemory: device.SharesMemory, Problem: device.Problem,
		})
	}
	return devices, err
}

// findGPU returns the best device that Device allows.
func (h Hardware) findGPU() (gpu.Info, error) {
	found, err := gpu.Devices()
	if err != nil {
		return gpu.Info{}, err
	}
	var names []string
	for _, device := range found {
		names = append(names, fmt.Sprintf("%d (%s)", device.Number, device.Name))
	}
	number, notNumber := strconv.Atoi(h.Device)
	found = slices.DeleteFunc(found, func(device gpu.Info) bool {
		if notNumber == nil && number < len(names) {
			return device.Number != number
		}
		return notNumber == nil && len(h.Device) < 3 || !strings.Contains(strings.ToLower(device.Name), strings.ToLower(h.Device))
	})
	if len(found) == 0 {
		return gpu.Info{}, fmt.Errorf("there is no Vulkan device %q, only %s", h.Device, strings.Join(names, ", "))
	}
	merit := func(device gpu.Info) int {
		if device.Problem != "" {
			return -1
		}
		return device.Rank
	}
	best := slices.MaxFunc(found, func(a, b gpu.Info) int { return merit(a) - merit(b) })
	if best.Problem != "" {
		return best, fmt.Errorf("%s cannot be used: %s", best.Name, best.Problem)
	}
	return best, nil
}

// memoryOn returns the bytes that a world may take on a device.
func (h Hardware) memoryOn(device gpu.Info) int64 {
	limit := device.Memory
	if device.SharesMemory {
		limit = h.hostMemory() / 2
	}
	return min(cmp.Or(h.MemoryLimit, limit), device.Memory)
}

func (h Hardware) openGPU(reason string) (contract.Backend, Choice, error) {
	device, err := h.findGPU()
	if err != nil {
		return nil, Choice{}, err
	}
	backend, err := gpu.New(device.Number, h.memoryOn(device))
	if err != nil {
		return nil, Choice{}, err
	}
	choice := choiceOf(device)
	choice.Reason = reason
	return backend, choice, nil
}
