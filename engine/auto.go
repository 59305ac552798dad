package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/weald-sim/weald/engine/internal/probe"
	"github.com/weald-sim/weald/gpu"
	"github.com/weald-sim/weald/kernels/contract"
)

const (
	// gpuStart is about what it takes to start Vulkan and compile a model's shaders. A job that the CPU does sooner stays there.
	gpuStart = time.Second
	// probesPerStep is how many steps of the probe a typical model's step is worth.
	probesPerStep = 3
	// plainlySmall is a number of row-steps that no processor takes gpuStart for.
	plainlySmall = 1e6
)

func (h Hardware) isAuto() bool { return h.Backend == Auto || h.Backend == "" }

// After returns the hardware on which to go on after an error of a world on a GPU, and whether to. That is so if Auto
// took the GPU, and it has been lost, is full, or lacks a rule's shader. Load the last checkpoint there: the results will be the same.
func (h Hardware) After(err error) (Hardware, bool) {
	gaveOut := errors.Is(err, gpu.ErrGaveOut) || errors.Is(err, ErrNoRoom) || errors.Is(err, ErrCPUOnly)
	if !gaveOut || !h.isAuto() || h.gaveOut != "" {
		return h, false
	}
	h.gaveOut = err.Error()
	return h, true
}

// openBest times a small model on the CPU and, if the job is long enough for it to matter, on the best real GPU.
func (h Hardware) openBest() (contract.Backend, Choice, error) {
	if float64(h.Work.Rows)*float64(h.Work.Steps) < plainlySmall {
		return h.openCPU("the job is too small for a GPU to help")
	}
	onCPU, err := h.estimate(CPU, 1<<16)
	switch {
	case err != nil:
		return nil, Choice{}, err
	case onCPU < gpuStart:
		return h.openCPU("it should be done before a GPU has started")
	}

	device, err := h.findGPU()
	switch {
	case err != nil && h.Device != "":
		return nil, Choice{}, err
	case err != nil:
		return h.openCPU("there is no usable GPU")
	case device.Software:
		return h.openCPU("the only usable Vulkan device is a software driver, not a GPU")
	case int64(h.Work.Rows) > h.memoryOn(device)/bytesPerRow:
		return h.openCPU(device.Name + " has too little memory for the job")
	}
	onGPU, err := h.estimate(GPU, 1<<20)
	if err != nil {
		return h.openCPU(fmt.Sprintf("the GPU failed a trial (%v)", err))
	}
	backend, reason := faster(onCPU, onGPU, device.Name)
	if backend == CPU {
		return h.openCPU(reason)
	}
	opened, choice, err := h.openGPU(reason)
	if err != nil {
		return h.openCPU(fmt.Sprintf("the GPU could not be opened (%v)", err))
	}
	return opened, choice, nil
}

// bytesPerRow is a generous guess of what a model keeps on a GPU for each searched row.
const bytesPerRow = 500

// faster compares two estimates. Vulkan has started by then, which leaves the compiling of shaders.
func faster(onCPU, onGPU time.Duration, device string) (Backend, string) {
	ratio := float64(onCPU) / float64(onGPU)
	switch {
	case onGPU+gpuStart/2 < onCPU:
		return GPU, fmt.Sprintf("in a short trial it was %.1f times as fast as the CPU", ratio)
	case ratio > 1:
		return CPU, "the job is too short to repay starting " + device
	}
	return CPU, fmt.Sprintf("in a short trial it was %.1f times as fast as %s", 1/ratio, device)
}

// estimate times the probe with at most the given number of rows, and scales that to the work.
func (h Hardware) estimate(backend Backend, mostRows int) (time.Duration, error) {
	rows := min(h.Work.Rows, mostRows)
	side := max(10, math.Sqrt(float64(rows)))
	w, err := NewWorld(Config{Width: side, Height: side, Torus: true, Hardware: Hardware{Backend: backend, Device: h.Device, ISA: h.ISA, Threads: h.Threads}})
	if err != nil {
		return 0, err
	}
	defer w.Close()
	ctx, plants := context.Background(), NewTable[probe.Plant](w)
	if err := plants.AddBlank(rows); err != nil {
		return 0, err
	}
	if err := w.Run(ctx, probe.ScatterPass(plants)); err != nil {
		return 0, err
	}
	var times [4]time.Duration
	for i := range times {
		// On Windows the clock may tick less often than the probe steps. The first round only finds a tick, and warms up.
		for start, steps := time.Now(), time.Duration(1); times[i] == 0; steps++ {
			if err := w.Step(ctx, probe.CrowdPass(plants, plants), probe.WanderPass(plants)); err != nil {
				return 0, err
			}
			times[i] = time.Since(start) / steps
		}
	}
	steps := probesPerStep * float64(h.Work.Steps) * float64(h.Work.Rows) / float64(rows)
	return time.Duration(min(float64(slices.Min(times[1:]))*steps, math.MaxInt64/2)), nil
}
