package gpu

import (
	"math"
	"slices"
	"time"

	"github.com/weald-sim/weald/gpu/internal/vk"
	"github.com/weald-sim/weald/kernels/contract"
	"github.com/weald-sim/weald/kernels/contract/dispatch"
)

const controlWords = 1 << 14

// batch is one attempt at running the queued operations.
type batch struct {
	commands []vk.Command
	serial   int
	// words holds the dispatches' arguments, and uploaded what else goes to the device.
	words    dispatch.Words
	uploaded []uint32
	// downloaded counts the words that come back.
	downloaded int
	// used lists the tables that have words in the control block.
	used []*contract.Rows
	// numbers has the words of the control block that hold plain numbers.
	numbers map[int]dispatch.Word
}

// staging stands for the upload or download buffer, until planning has shown how large they must be.
var staging = new(vk.Buffer)

// fetch is a copy on its way to the host.
type fetch struct {
	at int
	to []uint32
	// then is called when it has arrived, and told whether its operation ran to its end.
	then func(complete bool)
}

type timing struct {
	start, end           time.Duration
	uploaded, downloaded int
}

func (b *Backend) controlWord(word int) dispatch.Address { return b.control.address().Plus(word) }

// run plans and runs operations, and brings back the counts of rows.
func (b *Backend) run(operations []*operation) (haltedAt, needed uint32) {
	const prologue = 2 // the copies of the control block and the arguments
	b.words.Reset()
	b.batch = batch{commands: append(b.commands[:0], make([]vk.Command, prologue)...), words: b.words, uploaded: b.uploaded[:0], used: b.used[:0]}
	b.grow(&b.control, controlWords)
	for _, op := range operations {
		b.plan(op)
	}
	if b.serial == 0 { // copies alone need no arguments, and change no count
		b.commands = slices.Delete(b.commands, 0, prologue)
		b.submit()
		return math.MaxUint32, 0
	}

	control := make([]uint32, dispatch.FirstTable, dispatch.FirstTable+2*len(b.used))
	control[dispatch.HaltedAt] = math.MaxUint32
	for _, rows := range b.used {
		control = append(control, uint32(rows.Count), contract.StateIn[rowsState](&rows.State).lastFirstNew)
	}
	b.words.Append(0) // a copy cannot be empty
	b.enlarge(&b.arguments, len(b.words.All)+vk.ArgumentWords, vk.OnDevice)
	b.commands[0] = b.upload(b.control.buffer, 0, control)
	b.commands[1] = b.upload(b.arguments.buffer, 0, b.words.All)
	b.commands[1].Alongside = true
	controlAt := b.download(b.control.buffer, 0, len(control))
	if b.submit(); b.err != nil {
		return 0, 0
	}

	control = b.downloads.buffer.Mapped[controlAt:]
	for i, rows := range b.used {
		rows.Count, contract.StateIn[rowsState](&rows.State).lastFirstNew = int(control[dispatch.FirstTable+2*i]), control[dispatch.FirstTable+2*i+1]
	}
	return control[dispatch.HaltedAt], control[dispatch.Needed]
}

func (b *Backend) plan(op *operation) {
	op.undo, op.fetches = op.undo[:0], op.fetches[:0]
	uploaded, downloaded := len(b.words.All)+len(b.uploaded), b.downloaded
	if op.account != nil {
		b.commands = append(b.commands, vk.Command{Stamp: &op.start})
	}
	op.plan(op)
	if op.account != nil {
		b.commands = append(b.commands, vk.Command{Stamp: &op.end})
	}
	op.lastSerial, op.uploaded, op.downloaded = b.serial, len(b.words.All)+len(b.uploaded)-uploaded, b.downloaded-downloaded
}

func (b *Backend) submit() {
	b.enlarge(&b.uploads, len(b.uploaded), vk.Upload)
	b.enlarge(&b.downloads, b.downloaded, vk.Download)
	if b.err != nil {
		return
	}
	copy(b.uploads.buffer.Mapped, b.uploaded)
	for i := range b.commands {
		if c := &b.commands[i]; c.From == staging {
			c.From = b.uploads.buffer
		} else if c.To == staging {
			c.To = b.downloads.buffer
		}
	}
	b.err = b.runCommands()
	b.freeRetired()
}

// collect hands over what an operation fetched, and charges it.
func (b *Backend) collect(op *operation, complete bool) {
	for _, f := range op.fetches {
		if copy(f.to, b.downloads.buffer.Mapped[f.at:]); f.then != nil {
			f.then(complete)
		}
	}
	if op.account != nil {
		op.account.Time += max(op.end-op.start, 0)
		op.account.Uploaded += 4 * int64(op.uploaded)
		op.account.Downloaded += 4 * int64(op.downloaded)
	}
}

func (b *Backend) upload(to *vk.Buffer, at int, words []uint32) vk.Command {
	b.uploaded = append(b.uploaded, words...)
	return vk.Command{To: to, ToAt: at, From: staging, FromAt: len(b.uploaded) - len(words), Words: len(words)}
}

// download plans a copy to the host, and returns where it will be.
func (b *Backend) download(from *vk.Buffer, at, words int) int {
	followsAnother := b.commands[len(b.commands)-1].To == staging
	b.commands = append(b.commands, vk.Command{From: from, FromAt: at, To: staging, ToAt: b.downloaded, Words: words, Alongside: followsAnother})
	b.downloaded += words
	return b.downloaded - words
}

func (b *Backend) fetch(op *operation, from *memory, at int, to []uint32, then func(complete bool)) {
	if len(to) > 0 {
		op.fetches = append(op.fetches, fetch{at: b.download(from.buffer, at, len(to)), to: to, then: then})
	}
}

func (b *Backend) fail(err error) {
	if b.err == nil {
		b.err = err
	}
}
