package sweep

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/weald-sim/weald/engine"
)

// job is a run in the queue.
type job struct {
	*Run
	// bytes is the memory that it is thought to need.
	bytes float64
	// part is its share of all the work.
	part float64
	// offGPU says that a GPU failed it.
	offGPU bool
}

// bytesPerRow is a first guess. A run that outgrows its slots is done again with more.
const bytesPerRow = 300

// scheduler lets each processor take the next job that suits it whenever it has a free slot.
type scheduler struct {
	simulate func(context.Context, *Run, engine.Hardware) (*result, error)
	ended    func(*Run, *result, error)
	hasCPU   bool
	// lent says that a GPU has some of the CPU's memory for the present round.
	lent bool

	mutex        sync.Mutex
	queue, again []job
}

func schedule(ctx context.Context, runs []*Run, on []Processor,
	simulate func(context.Context, *Run, engine.Hardware) (*result, error), ended func(*Run, *result, error),
) {
	s := &scheduler{simulate: simulate, ended: ended, hasCPU: on[0].Hardware.Backend == engine.CPU}
	for _, r := range runs {
		s.again = append(s.again, job{Run: r, bytes: bytesPerRow * float64(r.rows)})
	}
	for len(s.again) > 0 && ctx.Err() == nil {
		s.queue, s.again = s.again, nil
		var work float64
		for _, j := range s.queue {
			work += j.cost()
		}
		for i := range s.queue {
			s.queue[i].part = s.queue[i].cost() / work
		}
		s.lent = slices.ContainsFunc(on, func(p Processor) bool { return p.SharesMemory }) && s.hasCPU
		var running sync.WaitGroup
		for _, p := range slices.Backward(on) {
			// A GPU chooses first, so that the CPU does not take the only large run.
			if first, ok := s.take(&p); ok {
				running.Go(func() { s.feed(ctx, &p, first, &running) })
			}
		}
		running.Wait()
		if s.hasCPU { // runs that are done again may need all the memory
			on = withoutSharers(on)
		}
	}
}

func (s *scheduler) feed(ctx context.Context, p *Processor, first job, running *sync.WaitGroup) {
	busy := make(chan struct{}, p.Slots)
	busy <- struct{}{}
	for j, more := first, true; more && ctx.Err() == nil; j, more = s.take(p) {
		slots := j.slots(p)
		for range slots - 1 {
			busy <- struct{}{}
		}
		running.Go(func() {
			done, err := s.simulate(ctx, j.Run, p.hardware(slots))
			for range slots {
				<-busy
			}
			if err == nil || ctx.Err() == nil && !s.retry(j, p, slots, err) {
				s.ended(j.Run, done, err)
			}
		})
		busy <- struct{}{}
	}
}

func (s *scheduler) take(p *Processor) (job, bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	i := slices.IndexFunc(s.queue, func(j job) bool {
		return p.Hardware.Backend == engine.CPU || !s.hasCPU || suitsGPU(j.Run) && !j.offGPU && j.bytes <= float64(p.Memory)
	})
	if i < 0 {
		return job{}, false
	}
	taken := s.queue[i]
	copy(s.queue[1:], s.queue[:i])
	s.queue = s.queue[1:]
	return taken, true
}

// slots is one, since worlds side by side never wait for each other, unless the job needs more memory or would end long after the rest.
func (j job) slots(p *Processor) int {
	forMemory := math.Ceil(j.bytes / float64(p.Memory) * float64(p.Slots))
	return int(max(1, min(max(forMemory, j.part*float64(p.Slots)), float64(p.Slots))))
}

// retry queues a job again if it may do better with more memory, or on the CPU.
func (s *scheduler) retry(j job, p *Processor, slots int, err error) bool {
	switch {
	case errors.Is(err, engine.ErrNoRoom) && slots < p.Slots:
		j.bytes = min(2*float64(p.hardware(slots).MemoryLimit), float64(p.Memory))
	case errors.Is(err, engine.ErrNoRoom) && s.lent && p.Hardware.Backend == engine.CPU:
		j.bytes = 2 * float64(p.Memory)
	case p.Hardware.Backend == engine.GPU && s.hasCPU:
		j.offGPU = true
	default:
		return false
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.again = append(s.again, j)
	return true
}
