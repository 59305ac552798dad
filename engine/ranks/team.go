// Package ranks lets several copies of one program work together. Each copy is a rank.
//
// All the ranks of a [Team] make the same calls in the same order, from one goroutine at a time, and each call waits for the others.
// If they are found not to, that call and all later ones fail. Only Rank, Size, Leads, Share and Traffic need no other rank.
// A nil Team is that of a program which runs alone.
package ranks

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"reflect"
	"slices"
	"time"
	"unsafe"
)

// Wire carries bytes between ranks. Package mpi has one, and so does [InProcess].
type Wire interface {
	// Rank counts from 0 up to Size.
	Rank() int
	Size() int
	// Announce gives each rank its own of some numbers, and returns the number that each gave this one.
	Announce(numbers []int64) []int64
	// Deliver sends out[r] to rank r, and fills in[r] from it. Both ends know the lengths. This rank's own are empty.
	Deliver(out, in [][]byte)
}

// Team is the ranks of one job, as one of them sees it.
type Team struct {
	wire    Wire
	traffic Traffic
	// ended is why the team cannot go on.
	ended error
}

// Traffic is what a rank has spent on exchanges.
type Traffic struct {
	// Exchanges counts the times that all ranks met.
	Exchanges int64
	// Messages and Bytes are those that this rank sent to others.
	Messages, Bytes int64
	// Time includes the wait for slower ranks.
	Time time.Duration
}

// New returns the team on a wire.
func New(wire Wire) *Team { return &Team{wire: wire} }

// Rank returns this rank's number, from 0.
func (t *Team) Rank() int {
	if t == nil {
		return 0
	}
	return t.wire.Rank()
}

// Size returns the number of ranks.
func (t *Team) Size() int {
	if t == nil {
		return 1
	}
	return t.wire.Size()
}

// Leads reports whether this is rank 0, which does what only one should, such as printing.
func (t *Team) Leads() bool { return t.Rank() == 0 }

// Traffic returns this rank's so far.
func (t *Team) Traffic() Traffic {
	if t == nil {
		return Traffic{}
	}
	return t.traffic
}

// Share returns this rank's equal part of the numbers from 0 up to a count.
func (t *Team) Share(count int) (first, end int) {
	return count * t.Rank() / t.Size(), count * (t.Rank() + 1) / t.Size()
}

// What a rank announces in place of a length.
const (
	failing = -1 - iota
	leaving
)

// A length is announced with some bits that stand for the call, which show when ranks are out of step.
const callBits = 22

var errOutOfStep = errors.New("the ranks are out of step: all must make the same calls, in the same order and with the same arguments, " +
	"even where only one wants the result")

// Exchange sends out[r] to rank r, for every rank, and returns what each sent to this one. It panics if T holds pointers.
// The error is that of a rank which came to [Team.Agree] or [Team.End] with one instead.
func Exchange[T any](t *Team, out [][]T) ([][]T, error) { return exchange(t, out, 0) }

// exchange requires all ranks to give the same T and the same detail.
func exchange[T any](t *Team, out [][]T, detail int) ([][]T, error) {
	if t.Size() == 1 {
		return out, nil
	}
	lengths, err := t.announceLengths(callOf("exchange "+nameOf[T](), uint64(detail)), func(rank int) int { return len(out[rank]) })
	if err != nil {
		return nil, err
	}
	return deliver(t, out, lengths), nil
}

func (t *Team) announceLengths(call int64, lengthFor func(rank int) int) ([]int64, error) {
	lengths := make([]int64, t.Size())
	for rank := range lengths {
		lengths[rank] = int64(lengthFor(rank))<<callBits | call
	}
	lengths, err := t.meet(lengths, nil)
	for rank := range lengths {
		lengths[rank] >>= callBits
	}
	return lengths, err
}

// nameOf panics for values that would seem to arrive in one process, and mean nothing in another.
func nameOf[T any]() string {
	t := reflect.TypeFor[T]()
	if holdsPointers(t) {
		panic(fmt.Sprintf("ranks: a %s holds pointers, as strings, slices and maps do, so it cannot be sent: encode it as bytes", t))
	}
	return t.String()
}

func holdsPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return holdsPointers(t.Elem())
	case reflect.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(field reflect.StructField) bool { return holdsPointers(field.Type) })
	default:
		return t.Kind() > reflect.Complex128
	}
}

func callOf(name string, detail uint64) int64 {
	return int64(crc32.ChecksumIEEE(binary.LittleEndian.AppendUint64([]byte(name), detail)) >> (32 - callBits))
}

func (t *Team) announce(numbers []int64) []int64 {
	start := time.Now()
	numbers = t.wire.Announce(numbers)
	t.traffic.Exchanges++
	t.traffic.Time += time.Since(start)
	return numbers
}

func deliver[T any](t *Team, out [][]T, lengths []int64) [][]T {
	in, sent, received := make([][]T, len(out)), make([][]byte, len(out)), make([][]byte, len(out))
	for rank, values := range out {
		if rank == t.Rank() {
			in[rank] = values
			continue
		}
		in[rank] = make([]T, lengths[rank])
		sent[rank], received[rank] = bytesOf(values), bytesOf(in[rank])
	}
	t.deliverBytes(sent, received)
	return in
}

func (t *Team) deliverBytes(out, in [][]byte) {
	start := time.Now()
	for _, message := range out {
		t.traffic.Messages += int64(min(len(message), 1))
		t.traffic.Bytes += int64(len(message))
	}
	t.wire.Deliver(out, in)
	t.traffic.Time += time.Since(start)
}

func bytesOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(values[0])))
}

// Agree returns nil if no rank has an error, and otherwise on all ranks the same one. The team can go on.
// A rank with an error may call it in place of any other exchange, as long as all then carry on from the same place.
func (t *Team) Agree(err error) error { return t.AgreeOn(0, err) }

// AgreeOn is like [Team.Agree], and also checks that all ranks give the same number, such as a hash of their input.
// If they do not, they are out of step, and the team cannot go on.
func (t *Team) AgreeOn(number uint64, err error) error {
	if t.Size() == 1 {
		return err
	}
	mark := callOf("", number)
	if err != nil {
		mark = failing
	}
	_, err = t.meet(slices.Repeat([]int64{mark}, t.Size()), err)
	return err
}

// End is each rank's last call, wherever it has got to. It returns what [Team.Agree] would.
// A rank that is still at work gets an error from its next exchange, and from all after that.
func (t *Team) End(err error) error {
	if t.Size() == 1 {
		return err
	}
	_, err = t.meet(slices.Repeat([]int64{leaving}, t.Size()), err)
	return err
}

// meet announces numbers, and if any is a mark, finds the error that all ranks are to return.
func (t *Team) meet(numbers []int64, own error) ([]int64, error) {
	if t.ended != nil {
		return nil, t.ended
	}
	numbers = t.announce(numbers)
	if slices.Min(numbers) >= 0 {
		if slices.ContainsFunc(numbers, func(number int64) bool { return (number^numbers[0])&(1<<callBits-1) != 0 }) {
			t.ended = errOutOfStep
		}
		return numbers, t.ended
	}
	err := t.firstError(own)
	if left := slices.Index(numbers, leaving); left >= 0 {
		t.ended = cmp.Or(err, fmt.Errorf("rank %d has ended before the others", left))
		if slices.Max(numbers) != leaving {
			err = t.ended
		}
	}
	return nil, err
}
