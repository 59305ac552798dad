package engine

import (
	"cmp"
	"fmt"
	"os"
	"runtime"

	"github.com/weald-sim/weald/cpu"
	"github.com/weald-sim/weald/engine/ranks"
	"github.com/weald-sim/weald/kernels/contract"
)

// Backend is a kind of hardware.
type Backend string

// The back ends.
const (
	// Auto takes a real GPU if it would do the Work sooner, and otherwise the CPU. It is the default.
	Auto Backend = "auto"
	// CPU runs on goroutines and vector units.
	CPU Backend = "cpu"
	// GPU runs on any Vulkan device, a software driver included.
	GPU Backend = "gpu"
)

const mostThreads = 1024

// Hardware says what a world runs on. The zero value lets the engine choose.
type Hardware struct {
	Backend Backend
	// Work tells Auto how large the job is. Without it, Auto takes the CPU.
	Work Work
	// Device is a Vulkan device's number, or a part of its name. By default it is the best one.
	// A GPU that CUDA_VISIBLE_DEVICES or a Slurm job leaves out is never used.
	Device string
	// ISA is portable, avx2, avx512 or neon. By default it is that of the environment
	// variable WEALD_ISA, or else the fastest that the processor has.
	ISA string
	// Threads is the number of goroutines on the CPU. By default it is GOMAXPROCS.
	Threads int
	// Segments divides the world into that many segments a side for Near passes, for experiments.
	// By default the engine chooses, for each size class.
	Segments int
	// MemoryLimit is the most bytes to use. By default it is all that the machine or device has.
	MemoryLimit int64
	// HostMemory is the bytes of the machine's memory that are this program's, where it shares the machine.
	// It is the default MemoryLimit on the CPU. A GPU that has no memory of its own gets half, since reading from it makes copies.
	HostMemory int64
	// Ranks, if not nil, spreads the world over a team. All its ranks must then make the same calls: see docs/clusters.md.
	// The other settings are each rank's own, so ranks that share a machine should divide its Threads and HostMemory.
	Ranks *ranks.Team `json:"-"`
	// Profile records costs for [World.TakeCosts].
	Profile bool

	// gaveOut says how the GPU that Auto took has failed.
	gaveOut string
}

// Work is a rough size of a job.
type Work struct {
	// Rows is the number of entities that are searched in each step.
	Rows, Steps int
}

// Choice says what a world runs on, and why.
type Choice struct {
	// Backend is CPU or GPU.
	Backend Backend
	// Device is the name of the processor or of the Vulkan device.
	Device string
	// ISA is portable, avx2, avx512, neon or spirv.
	ISA string
	// Threads is 0 on a GPU.
	Threads int
	// Software says that the Vulkan device is a driver that runs on the CPU. Its times are not a GPU's.
	Software bool
	Reason   string
}

// String describes the hardware in a few words.
func (c Choice) String() string {
	switch {
	case c.Software:
		return c.Device + " (a software Vulkan driver, not a GPU)"
	case c.Backend == GPU:
		return c.Device + " (Vulkan)"
	case c.Threads == 1:
		return fmt.Sprintf("%s (%s, 1 thread)", c.Device, c.ISA)
	}
	return fmt.Sprintf("%s (%s, %d threads)", c.Device, c.ISA, c.Threads)
}

// Choice returns what the world runs on, and why.
func (w *World) Choice() Choice { return w.choice }

func (h Hardware) open() (contract.Backend, Choice, error) {
	switch {
	case h.Threads < 0 || h.Threads > mostThreads:
		return nil, Choice{}, fmt.Errorf("threads is %d, but must be from 1 to %d, or 0 for all cores", h.Threads, mostThreads)
	case min(h.MemoryLimit, h.HostMemory) < 0:
		return nil, Choice{}, fmt.Errorf("the memory limit, %d bytes, is negative", min(h.MemoryLimit, h.HostMemory))
	case h.Backend == CPU:
		return h.openCPU("it was asked for")
	case h.Backend == GPU:
		return h.openGPU("it was asked for")
	case h.gaveOut != "":
		return h.openCPU("the GPU gave out (" + h.gaveOut + ")")
	case h.isAuto():
		h.Work.Rows /= h.Ranks.Size()
		return h.openBest()
	}
	return nil, Choice{}, fmt.Errorf("back end %q is not one of auto, cpu and gpu", h.Backend)
}

func (h Hardware) openCPU(reason string) (contract.Backend, Choice, error) {
	isa, err := cpu.FindISA(cmp.Or(h.ISA, os.Getenv("WEALD_ISA")))
	if err != nil {
		return nil, Choice{}, err
	}
	choice := Choice{Backend: CPU, Device: cpu.Name(), ISA: isa.String(), Threads: cmp.Or(h.Threads, runtime.GOMAXPROCS(0)), Reason: reason}
	return cpu.New(isa, choice.Threads, cmp.Or(h.MemoryLimit, h.hostMemory())), choice, nil
}

func (h Hardware) hostMemory() int64 { return cmp.Or(h.HostMemory, cpu.MemoryLimit()) }

// Device is something that a world can run on.
type Device struct {
	Choice
	// Hardware selects it.
	Hardware Hardware
	// Memory is its size in bytes.
	Memory int64
	// SharesMemory says that a Vulkan device's memory is the machine's own, as an integrated GPU's is.
	SharesMemory bool
	// Problem says why a Vulkan device cannot be used, or is empty.
	Problem string
}

// Devices lists the processor once for each of its instruction sets, fastest
// last, and then the Vulkan devices. If there are none of those, noVulkan says why and what to install.
func Devices() (devices []Device, noVulkan error) {
	for _, isa := range cpu.ISAs() {
		devices = append(devices, Device{
			Choice:   Choice{Backend: CPU, Device: cpu.Name(), ISA: isa.String(), Threads: runtime.GOMAXPROCS(0)},
			Hardware: Hardware{Backend: CPU, ISA: isa.String()}, Memory: cpu.MemoryLimit(),
		})
	}
	vulkan, noVulkan := vulkanDevices()
	return append(devices, vulkan...), noVulkan
}
