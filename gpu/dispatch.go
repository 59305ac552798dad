package gpu

import (
	"fmt"

	"github.com/weald-sim/weald/gpu/internal/own"
	"github.com/weald-sim/weald/gpu/internal/vk"
	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/contract/dispatch"
)

// job is a run of a shader by some invocations in each of some layers. Cost bounds the work of one of them.
type job struct {
	shader
	invocations, layers, cost int
}

// dispatchOwn plans a run of the shader that takes such arguments.
func (b *Backend) dispatchOwn(invocations, cost int, arguments any) {
	b.dispatchLayers(invocations, 1, cost, arguments)
}

func (b *Backend) dispatchLayers(invocations, layers, cost int, arguments any) {
	b.encoded.Reset()
	b.encoded.Append(arguments)
	b.dispatch(job{shader{name: own.Name(arguments)}, invocations, layers, cost})
}

// dispatchKernel plans a run of a rule's kernel, whose own buffers and uniforms follow the arguments.
func (b *Backend) dispatchKernel(launch contract.Launch, wide bool, invocations, cost int, arguments any) {
	k := launch.Kernel
	b.encoded.Reset()
	b.encoded.Append(arguments)
	for slot, buffer := range launch.Buffers {
		isNeeded := k.Uses(slot, launch.Uniforms)
		switch access := k.Demands.Access[slot]; {
		case access == contract.ReadOnly:
			b.encoded.Append(b.input(buffer))
		case access == contract.Written && isNeeded:
			b.encoded.Append(b.output(buffer))
		default:
			b.encoded.Append(b.addressOf(buffer))
		}
	}
	b.encoded.Append(launch.Uniforms)
	b.dispatch(job{shader{name: k.Name, kernel: k, wide: wide}, invocations, 1, cost})
}

// dispatch plans a job whose arguments are encoded. A large one goes in parts, which share a serial
// number: a halt in one does not stop the others, so faults and needs are those of all the rows.
func (b *Backend) dispatch(j job) {
	pipeline, err := b.device.pipeline(j.shader)
	if err != nil {
		b.fail(fmt.Errorf("shader %s: %w", j.name, err))
	}
	if b.encoded.WritesAnInput() {
		b.fail(fmt.Errorf("a fault in Weald: shader %s would write a buffer that it takes to be read-only", j.name))
	}
	b.serial++
	groups, groupCost := max(1, pieces(j.invocations, dispatch.Group)), int64(j.cost)*dispatch.Group*int64(j.layers)
	atOnce := b.device.groupsAtOnce(groupCost)
	for first := 0; first < groups && b.err == nil; first += atOnce {
		start, count := len(b.words.All), min(atOnce, groups-first)
		b.words.Append(dispatch.Header{Control: dispatch.Output(b.control.address()), Serial: b.serial, FirstGroup: first})
		words := append(b.words.All, b.encoded.All...)
		if len(words)-start > vk.ArgumentWords {
			b.fail(fmt.Errorf("shader %s has over %d words of parameters: pass large tables as slices", j.name, vk.ArgumentWords))
		}
		b.words.All = append(words, make([]uint32, -len(words)&(vk.ArgumentAlignment-1))...)
		b.commands = append(b.commands, vk.Command{
			Pipeline: pipeline, Arguments: start, Groups: uint32(count), Layers: uint32(j.layers), Work: int64(count) * groupCost, Alongside: first > 0,
		})
	}
}

func (b *Backend) input(buffer *contract.Buffer) dispatch.Input {
	return dispatch.Input(b.addressOf(buffer))
}

func (b *Backend) output(buffer *contract.Buffer) dispatch.Output {
	return dispatch.Output(b.addressOf(buffer))
}

func pieces(count, size int) int { return (count + size - 1) / size }
