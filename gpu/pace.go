package gpu

import (
	"math"
	"time"

	"github.com/weald-sim/weald/gpu/internal/own"
	"github.com/weald-sim/weald/gpu/internal/vk"
)

// Windows and Linux's amdgpu reset a GPU whose submission takes two seconds. So every command has a bound on its work,
// in simple instructions, and a submission gets as much as the device has been seen to do in a small part of that time.
const (
	submissionTime = 200 * time.Millisecond
	// wordCost is the work of moving a word of memory, and atomicCost that of changing one which all invocations want.
	wordCost, atomicCost = 16, 1024
	// serialCost is the most work for one invocation in a dispatch. However wide a GPU is, that is done step by step.
	serialCost = 1 << 24
)

// measurePace sets the device's allowance by timing more and more work, until that takes long enough to tell.
// A card that has been idle is slower than it will be, which errs on the safe side.
func (d *device) measurePace() error {
	const invocations, turnCost, longEnough = 1 << 17, 48, 5 * time.Millisecond
	b, err := newBackend(d, d.Memory)
	if err != nil {
		return err
	}
	defer b.Close()
	result := b.newBuffer(1)
	var before time.Duration
	for turns := 0; ; turns = max(1, 2*turns) { // the first round only compiles
		b.queue(func(*operation) {
			b.dispatchOwn(invocations, 0, own.Pace{Result: b.output(result), Turns: turns})
		})
		start := time.Now()
		if err := b.Finish(); err != nil {
			return err
		}
		took := time.Since(start)
		// The time is that of the work, and not of submitting it, once twice the work takes about twice as long.
		isSteady := took >= longEnough && 2*took > 3*before && took < 3*before
		if before = took; turns > 0 && (isSteady || took > submissionTime/2) {
			d.measured = int64(float64(invocations*turnCost*turns) * float64(submissionTime) / float64(took))
			d.allowance.Store(d.measured)
			return nil
		}
	}
}

// mostWork returns what one submission may hold. There is no limit until the device is measured, and a software driver never is.
func (d *device) mostWork() int64 {
	if allowance := d.allowance.Load(); allowance > 0 {
		return allowance
	}
	return math.MaxInt64 / 2
}

// adapt follows a device that has slowed down, as one does that is hot or shared, and that recovers.
func (d *device) adapt(work int64, took time.Duration) {
	const mostSlowing = 64
	switch allowance := d.allowance.Load(); {
	case took > 2*submissionTime:
		d.allowance.Store(max(allowance/4, d.measured/mostSlowing))
	case took < submissionTime/2 && work > allowance/2:
		d.allowance.Store(min(allowance+allowance/16, d.measured))
	}
}

// groupsAtOnce returns how many workgroups of some cost a command may have.
func (d *device) groupsAtOnce(groupCost int64) int {
	const mostGroups = 65535 // along an axis, on any device
	return int(min(max(d.mostWork()/max(groupCost, 1), 1), mostGroups))
}

// oneSubmission returns how many commands to submit together, and their work.
func oneSubmission(commands []vk.Command, mostWork int64) (count int, work int64) {
	stamps := 0
	for i, c := range commands {
		if c.Stamp != nil {
			stamps++
		}
		cost := c.Work + wordCost*int64(c.Words)
		if i > 0 && cost > mostWork-work || stamps > vk.MostStamps {
			return i, work
		}
		work += cost
	}
	return len(commands), work
}

// runCommands runs the batch in as many submissions as its work needs.
func (b *Backend) runCommands() error {
	for commands := b.commands; len(commands) > 0; {
		if b.device.lost.Load() { // another world has seen it go
			return vk.ErrLost
		}
		count, work := oneSubmission(commands, b.device.mostWork())
		start := time.Now()
		if err := b.device.note(b.stream.Run(commands[:count], b.arguments.buffer)); err != nil {
			return err
		}
		b.device.submissions.Add(1)
		b.device.adapt(work, time.Since(start))
		commands = commands[count:]
	}
	return nil
}
