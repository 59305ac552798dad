package sweep

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"

	"github.com/weald-sim/weald/cpu"
	"github.com/weald-sim/weald/engine"
	"github.com/weald-sim/weald/internal/launch"
)

// Processor is the CPU or a GPU, divided into equal slots. A run takes one or more, each with its part of the memory and, on the CPU, a thread.
type Processor struct {
	Name     string
	Hardware engine.Hardware
	Slots    int
	Memory   int64
	// SharesMemory says that a GPU's memory is taken from the CPU's.
	SharesMemory bool
}

const (
	// gpuSlots is enough for one world's step to run while another's is planned.
	gpuSlots = 2
	// A GPU is idle for most of a step with fewer rows than gpuRows, and takes as long to start as a core does for gpuWork row-steps.
	gpuRows, gpuWork = 20_000, 1e7
)

// Processors returns what a task should do its runs on. Its hardware is as the user chose it, and any MemoryLimit is the task's.
func Processors(wanted engine.Hardware, task launch.Task, runs []*Run) ([]Processor, error) {
	wanted.Backend = cmp.Or(wanted.Backend, engine.Auto)
	// The engine says what is wrong with a choice, once, and not for each run.
	trial := wanted
	if trial.Device != "" && trial.Backend == engine.Auto {
		trial.Backend = engine.GPU
	}
	world, err := engine.NewWorld(engine.Config{Width: 1, Height: 1, Hardware: trial})
	if err != nil {
		return nil, err
	}
	choice := world.Choice()
	world.Close()

	var gpus []engine.Device
	if wanted.Backend == engine.GPU || wanted.Backend == engine.Auto && slices.ContainsFunc(runs, suitsGPU) {
		devices, _ := engine.Devices()
		gpus = gpusOf(devices, wanted, choice, task)
	}
	return divide(wanted, gpus), nil
}

func suitsGPU(r *Run) bool { return r.rows >= gpuRows && r.cost() >= gpuWork }

// divide gives the task's memory to the CPU, and to those GPUs that have none of their own, in equal parts.
func divide(wanted engine.Hardware, gpus []engine.Device) (processors []Processor) {
	// A quarter is left for what the engine does not count: scenarios, copies on the way in, and garbage.
	memory := cmp.Or(wanted.MemoryLimit, wanted.HostMemory, cpu.MemoryLimit()) / 4 * 3
	var sharers int64
	if wanted.Backend != engine.GPU {
		sharers++
	}
	for _, gpu := range gpus {
		if gpu.SharesMemory {
			sharers++
		}
	}
	left := memory
	for _, gpu := range gpus {
		if gpu.SharesMemory {
			gpu.Memory = min(gpu.Memory, memory/sharers)
			left -= gpu.Memory
		}
		gpu.Hardware.Segments = wanted.Segments
		processors = append(processors, Processor{Name: gpu.String(), Hardware: gpu.Hardware, Slots: gpuSlots, Memory: gpu.Memory, SharesMemory: gpu.SharesMemory})
	}
	if wanted.Backend == engine.GPU {
		return processors
	}
	p := Processor{Hardware: wanted, Slots: cmp.Or(wanted.Threads, runtime.GOMAXPROCS(0)), Memory: left}
	if p.Hardware.Backend, p.Name = engine.CPU, fmt.Sprintf("%d threads", p.Slots); p.Slots == 1 {
		p.Name = "1 thread"
	}
	return append([]Processor{p}, processors...)
}

// gpusOf deals the real GPUs out to the tasks on a machine. The engine's choice counts where the user named a device, or insists on one.
func gpusOf(devices []engine.Device, wanted engine.Hardware, choice engine.Choice, task launch.Task) (own []engine.Device) {
	devices = slices.DeleteFunc(devices, func(d engine.Device) bool {
		return d.Backend != engine.GPU || d.Problem != "" ||
			wanted.Device != "" && d.Device != choice.Device ||
			d.Software && (wanted.Backend != engine.GPU || d.Device != choice.Device)
	})
	if numbered := slices.IndexFunc(devices, func(d engine.Device) bool { return d.Hardware.Device == wanted.Device }); numbered >= 0 {
		devices = devices[numbered : numbered+1]
	}
	for i, device := range devices {
		if i%task.Neighbours == task.Seat%len(devices) {
			device.Memory /= int64((task.Neighbours + len(devices) - 1) / len(devices))
			own = append(own, device)
		}
	}
	return own
}

// withoutSharers gives the CPU back the memory that it lent to GPUs, and leaves those out.
func withoutSharers(on []Processor) []Processor {
	rest := []Processor{on[0]}
	for _, gpu := range on[1:] {
		if gpu.SharesMemory {
			rest[0].Memory += gpu.Memory
		} else {
			rest = append(rest, gpu)
		}
	}
	return rest
}

// hardware returns what a run with some of the slots may use.
func (p *Processor) hardware(slots int) engine.Hardware {
	hardware := p.Hardware
	if hardware.MemoryLimit = max(1, p.Memory/int64(p.Slots)*int64(slots)); hardware.Backend == engine.CPU {
		hardware.Threads = slots
	}
	return hardware
}
