// Package gpu is the back end that runs on a Vulkan device, where all state stays.
//
// Operations are queued, and Finish submits them together. Row counts live on the
// device, so nothing is read back within a step. A dispatch that lacks something,
// such as room for new rows, halts those after it; the host then supplies it and resumes there.
package gpu

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"

	"github.com/weald-sim/weald/gpu/internal/spirv"
	"github.com/weald-sim/weald/gpu/internal/vk"
	"github.com/weald-sim/weald/kernels/contract"
)

//go:generate go run ./internal/compileshaders

//go:embed shaders/shaders_gen.gz
var ownArchive string

var ownShaders = sync.OnceValue(func() contract.Shaders { return contract.ReadShaders(ownArchive) })

// Info describes a Vulkan device.
type Info struct {
	// Number is its place among the devices.
	Number int
	Name   string
	// Software is set for a driver that runs on the CPU.
	Software bool
	// SharesMemory says that its memory is the machine's own, as an integrated GPU's is.
	SharesMemory bool
	// Rank is higher for the kinds of device that are usually faster.
	Rank   int
	Memory int64
	// Problem says what the device lacks, or that this process was not given it, or is empty.
	Problem string
}

// Devices lists the Vulkan devices. If there are none, the error says what to install.
func Devices() ([]Info, error) {
	found, err := vk.List()
	infos := make([]Info, len(found))
	for i, d := range found {
		infos[i] = Info{
			Number: i, Name: d.Name, Software: d.Kind == vk.Software, SharesMemory: d.Kind == vk.Software || d.Kind == vk.Integrated,
			Rank: int(d.Kind), Memory: d.Memory, Problem: cmp.Or(d.Problem, whyNotGiven(d, found, os.LookupEnv)),
		}
	}
	return infos, err
}

// device is an open device with the shaders compiled for it, which all worlds share.
type device struct {
	*vk.Device
	arithmetic
	pipelines sync.Map
	lost      atomic.Bool
	// measured is the work that it did in submissionTime when it was opened, and allowance what it gets now.
	measured    int64
	allowance   atomic.Int64
	submissions atomic.Int64
}

// opened keeps each device until it is lost, since opening one and compiling for it are slow.
var opened struct {
	sync.Mutex
	devices map[int]*device
}

// open needs the lock of opened.
func open(number int) (*device, error) {
	if d := opened.devices[number]; d != nil {
		if !d.lost.Load() {
			return d, nil
		}
		delete(opened.devices, number)
		d.Close()
	}
	handle, err := vk.Open(number)
	if err != nil {
		return nil, err
	}
	d := &device{Device: handle}
	if d.features().Offsets {
		d.LargestBuffer = min(d.LargestBuffer, spirv.LargestBuffer)
	}
	if d.Kind != vk.Software {
		err = d.measurePace()
	}
	if err == nil {
		err = d.chooseArithmetic()
	}
	if err != nil {
		d.Close()
		return nil, fmt.Errorf("%s cannot be trusted: %w", d.Name, err)
	}
	if opened.devices == nil {
		opened.devices = map[int]*device{}
	}
	opened.devices[number] = d
	return d, nil
}

// features says how to fit shaders to the device. Narrow offsets save instructions only on AMD's cards. A software driver gets them so that they are tested.
func (d *device) features() spirv.Features {
	const amd = 0x1002
	return spirv.Features{ShaderFma: d.HasShaderFma, Offsets: d.HasInt64 && (d.Vendor == amd || d.Kind == vk.Software)}
}

// note passes on what came of running commands, and remembers a loss.
func (d *device) note(err error) error {
	if errors.Is(err, vk.ErrLost) {
		d.lost.Store(true)
	}
	return err
}

// shader is one of the back end's own, by name, or a rule's kernel.
type shader struct {
	name   string
	kernel *contract.Kernel
	// wide makes a Near test for the nearest image.
	wide bool
}

func (s shader) read() ([]byte, error) {
	if s.kernel != nil {
		return s.kernel.ReadShader()
	}
	return ownShaders().Of(s.name), nil
}

func (d *device) pipeline(s shader) (vk.Pipeline, error) {
	type variant struct {
		shader
		arithmetic
	}
	key := variant{s, d.arithmetic}
	compile, known := d.pipelines.Load(key)
	if !known {
		compile, _ = d.pipelines.LoadOrStore(key, sync.OnceValues(func() (vk.Pipeline, error) {
			module, err := s.read()
			if err != nil {
				return nil, err
			}
			return d.NewPipeline(spirv.Fit(module, d.features()), key.careful, key.fused, s.wide)
		}))
	}
	pipeline, err := compile.(func() (vk.Pipeline, error))()
	if err != nil {
		d.pipelines.Delete(key) // the next world may find the memory that this one lacked
	}
	return pipeline, err
}
