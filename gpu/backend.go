package gpu

import (
	"cmp"
	"errors"
	"slices"

	"github.com/weald-sim/weald/gpu/internal/vk"
	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/contract/dispatch"
)

// ErrGaveOut is wrapped by the errors of a device that was lost, or whose driver cannot do the job.
var ErrGaveOut = errors.New("the GPU gave out")

// gaveOutError wraps ErrGaveOut, and keeps the words of its cause.
type gaveOutError struct{ error }

func (e gaveOutError) Unwrap() []error { return []error{e.error, ErrGaveOut} }

// Backend implements contract.Backend.
type Backend struct {
	device *device
	stream *vk.Stream
	allocator
	operations []*operation
	// staged counts the words that queued operations will move in pieces.
	staged  int
	account *contract.Account
	// copies has what Read has returned since the last operation. A run's table, checkpoint, digest and pictures all want the same columns.
	copies map[*contract.Buffer][]uint32
	// finishes counts the calls of Finish.
	finishes int
	batch
	// encoded holds the arguments of the dispatch that is being planned.
	encoded  dispatch.Words
	slicings map[*contract.Kernel]*slicing

	control, arguments, uploads, downloads memory
	// faults has a code for each row, and is all zero until one fails.
	faults memory
	// The rest is scratch, whose contents last for one operation, or from a Sort to its Cover.
	keys, ranks, order, shares, sums, state, records memory
	sifted                                           [3]memory

	err error
}

// operation is work that can be planned more than once, since a halt may come before or within it.
type operation struct {
	plan    func(*operation)
	account *contract.Account
	// supply gives the operation what a dispatch of it said that it needs.
	supply func(amount uint32)
	// shorten has its dispatches do less each, and reports whether they can.
	shorten func() bool
	// blame explains a halt without a need, by the fault codes of blamed rows.
	blame  contract.Blame
	blamed *contract.Rows

	// What follows belongs to the latest plan.
	lastSerial int
	undo       []func()
	fetches    []fetch
	timing
}

// New opens a back end on the device with a number. A memoryLimit of 0 stands for all that the device has.
func New(number int, memoryLimit int64) (*Backend, error) {
	opened.Lock()
	defer opened.Unlock()
	d, err := open(number)
	if err != nil {
		return nil, err
	}
	return newBackend(d, cmp.Or(memoryLimit, d.Memory))
}

func newBackend(d *device, memoryLimit int64) (*Backend, error) {
	stream, err := d.NewStream()
	if err != nil {
		return nil, err
	}
	return &Backend{
		device: d, stream: stream, slicings: map[*contract.Kernel]*slicing{}, copies: map[*contract.Buffer][]uint32{},
		allocator: allocator{limit: min(memoryLimit, d.Memory), live: map[*vk.Buffer]bool{}},
	}, nil
}

// Close implements contract.Backend.
func (b *Backend) Close() {
	for buffer := range b.live {
		b.device.Free(buffer)
	}
	b.stream.Close()
	*b = Backend{}
}

// Measure implements contract.Backend.
func (b *Backend) Measure(account *contract.Account) { b.account = account }

func (b *Backend) queue(plan func(*operation)) {
	clear(b.copies)
	b.operations = append(b.operations, &operation{plan: plan, account: b.account})
}

// Finish implements contract.Backend.
func (b *Backend) Finish() error {
	operations := b.operations
	b.operations, b.staged = nil, 0
	b.finishes++
	for len(operations) > 0 && b.err == nil {
		operations = b.attempt(operations)
	}
	return b.failure()
}

// flush runs what is queued, and leaves a failure for Finish to report.
func (b *Backend) flush() { b.err = b.Finish() }

// failure returns the back end's error, marked if it is one that the CPU need not share.
func (b *Backend) failure() error {
	gaveOut := errors.Is(b.err, vk.ErrLost) || errors.Is(b.err, vk.ErrOutOfMemory)
	if gaveOut && !errors.Is(b.err, ErrGaveOut) {
		b.err = gaveOutError{b.err}
	}
	return b.err
}

// attempt runs operations until one halts, and returns those that are still to be done.
func (b *Backend) attempt(operations []*operation) []*operation {
	haltedAt, needed := b.run(operations)
	if b.err != nil {
		return nil
	}
	done := slices.IndexFunc(operations, func(op *operation) bool { return uint32(op.lastSerial) >= haltedAt })
	if done < 0 {
		done = len(operations)
	}
	for i, op := range operations[:min(done+1, len(operations))] {
		b.collect(op, i < done || needed == 0) // faults do not cut a Near short
	}
	if done == len(operations) {
		return nil
	}

	for _, op := range slices.Backward(operations[done:]) {
		for _, undo := range slices.Backward(op.undo) {
			undo()
		}
	}
	switch halted := operations[done]; needed {
	case 0:
		codes, err := b.read(&b.faults, halted.blamed.Count)
		if err == nil {
			err = halted.blame(codes)
		}
		b.err = err
		// Without an error the operation is done: a Near's faults come in its last dispatch, so no other row has lost its result.
		operations[done] = &operation{account: halted.account, plan: b.pardon}
	case dispatch.ShorterLoops:
		if halted.shorten == nil || !halted.shorten() {
			b.err = gaveOutError{errors.New(b.device.Name + " ends long loops early, and this pass takes too many turns for it")}
		}
	default:
		halted.supply(needed)
	}
	return operations[done:]
}

// pardon plans the forgetting of all faults.
func (b *Backend) pardon(*operation) {
	b.commands = append(b.commands, vk.Command{To: b.faults.buffer, Words: b.faults.words()})
}

// mayFail says whose fault codes the operation's dispatches write, and returns where.
func (b *Backend) mayFail(op *operation, rows *contract.Rows, blame contract.Blame) dispatch.Output {
	op.blamed, op.blame = rows, blame
	if words := b.rows(rows).capacity; b.faults.words() <= words {
		kept := b.faults.words() // an earlier operation of the batch may fail
		if b.grow(&b.faults, words); b.err == nil {
			b.commands = append(b.commands, vk.Command{To: b.faults.buffer, ToAt: kept, Words: b.faults.words() - kept})
		}
	}
	return dispatch.Output(b.faults.address())
}

// Map implements contract.Backend.
func (b *Backend) Map(launch contract.Launch, part contract.Part) {
	span := snapshot(launch.Rows.Own)
	b.queue(func(op *operation) {
		rows := b.rows(launch.Rows)
		from, to, most := dispatch.Word(b.controlWord(dispatch.Zero)), rows.count(), rows.most
		switch {
		case part == contract.OldRows:
			to = rows.firstNew()
		case part == contract.NewRows:
			from, most = rows.firstNew(), rows.mostNew
		case span != nil:
			from, to, most = b.number(span.First), b.number(span.End), span.Len()
		}
		b.dispatchKernel(launch, false, most, launch.Kernel.Demands.RowCost, dispatch.Map{Faults: b.mayFail(op, launch.Rows, launch.Blame), From: from, To: to})
	})
}
