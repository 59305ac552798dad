package engine

import (
	"errors"

	"github.com/weald-sim/weald/kernels/contract"
)

func vulkanDevices() ([]Device, error) { return nil, errors.New("no Vulkan yet") }
func (h Hardware) openGPU(string) (contract.Backend, Choice, error) {
	return nil, Choice{}, errors.New("no Vulkan yet")
}
func (h Hardware) openBest() (contract.Backend, Choice, error) { return h.openCPU("there is no GPU") }
