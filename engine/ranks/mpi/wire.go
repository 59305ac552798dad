//go:build mpi

package mpi

/*
#cgo pkg-config: mpi
#include <mpi.h>
#include <stdint.h>

// Some libraries' handles are small numbers in pointers' clothing, so Go holds only Fortran's.

static int start(void) {
	int level;
	return MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &level);
}

static MPI_Fint world(void) { return MPI_Comm_c2f(MPI_COMM_WORLD); }

// duplicate has MPI itself end the job if it fails, since a wire has no way to recover.
static int duplicate(MPI_Fint original, MPI_Fint *copy, int *rank, int *size) {
	MPI_Comm comm = MPI_Comm_f2c(original);
	if (comm == MPI_COMM_NULL || MPI_Comm_dup(comm, &comm) != MPI_SUCCESS) return 0;
	MPI_Comm_set_errhandler(comm, MPI_ERRORS_ARE_FATAL);
	MPI_Comm_rank(comm, rank);
	MPI_Comm_size(comm, size);
	*copy = MPI_Comm_c2f(comm);
	return 1;
}

static void release(MPI_Fint handle) {
	MPI_Comm comm = MPI_Comm_f2c(handle);
	MPI_Barrier(comm);
	MPI_Comm_free(&comm);
}

static void announce(MPI_Fint comm, const int64_t *out, int64_t *in) {
	MPI_Alltoall(out, 1, MPI_INT64_T, in, 1, MPI_INT64_T, MPI_Comm_f2c(comm));
}

typedef struct {
	void *bytes;
	int length, rank, isSent;
} piece;

enum { requestSize = sizeof(MPI_Request) };

static void deliver(MPI_Fint handle, piece *pieces, int count, void *room) {
	MPI_Comm comm = MPI_Comm_f2c(handle);
	MPI_Request *requests = room;
	for (int i = 0; i < count; i++) {
		piece p = pieces[i];
		if (p.isSent) MPI_Isend(p.bytes, p.length, MPI_BYTE, p.rank, 0, comm, &requests[i]);
		else MPI_Irecv(p.bytes, p.length, MPI_BYTE, p.rank, 0, comm, &requests[i]);
	}
	for (int i = 0; i < count; i++) MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
}
*/
import "C"

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"unsafe"

	"github.com/weald-sim/weald/engine/ranks"
)

func start() (*Job, error) {
	var isStarted C.int
	if C.MPI_Initialized(&isStarted); isStarted != 0 {
		return nil, errors.New("MPI has been started before: hand a communicator to mpi.On")
	}
	// MPI must be ended by the thread that started it, and goroutines change threads unless they are locked.
	status, end := make(chan C.int), make(chan struct{})
	go func() {
		runtime.LockOSThread()
		status <- C.start()
		<-end
		status <- C.MPI_Finalize()
	}()
	if code := <-status; code != C.MPI_SUCCESS {
		return nil, fmt.Errorf("MPI could not start, and gave error %d", code)
	}
	finalise := func() {
		close(end)
		<-status
	}
	job, err := on(int(C.world()))
	if err != nil {
		finalise()
		return nil, err
	}
	return &Job{job.Team, func() {
		job.Close()
		finalise()
	}}, nil
}

func on(communicator int) (*Job, error) {
	var isStarted, isEnded, level C.int
	C.MPI_Initialized(&isStarted)
	C.MPI_Finalized(&isEnded)
	if isStarted == 0 || isEnded != 0 {
		return nil, errors.New("MPI is not running: call MPI_Init_thread first, or use mpi.Start")
	}
	// A team is used by one goroutine at a time, but from any thread.
	if C.MPI_Query_thread(&level); level < C.MPI_THREAD_SERIALIZED {
		return nil, errors.New("MPI takes calls from only one thread: it must be started by MPI_Init_thread with at least MPI_THREAD_SERIALIZED")
	}
	w := &wire{}
	if C.duplicate(C.MPI_Fint(communicator), &w.communicator, &w.rank, &w.size) == 0 {
		return nil, fmt.Errorf("%d is not the Fortran handle of a communicator", communicator)
	}
	return &Job{ranks.New(w), func() { C.release(w.communicator) }}, nil
}

// wire is a [ranks.Wire].
type wire struct {
	communicator C.MPI_Fint
	rank, size   C.int
}

func (w *wire) Rank() int { return int(w.rank) }
func (w *wire) Size() int { return int(w.size) }

func (w *wire) Announce(numbers []int64) []int64 {
	heard := make([]int64, len(numbers))
	C.announce(w.communicator, (*C.int64_t)(&numbers[0]), (*C.int64_t)(&heard[0]))
	return heard
}

// longestPiece fits MPI's counts, which are ints. Pieces between two ranks arrive in the order in which they were sent.
const longestPiece = 1 << 30

func (w *wire) Deliver(out, in [][]byte) {
	var pinned runtime.Pinner
	defer pinned.Unpin()
	var pieces []C.piece
	for isSent, messages := range [][][]byte{in, out} {
		for rank, message := range messages {
			for bytes := range slices.Chunk(message, longestPiece) {
				pinned.Pin(&bytes[0])
				pieces = append(pieces, C.piece{bytes: unsafe.Pointer(&bytes[0]), length: C.int(len(bytes)), rank: C.int(rank), isSent: C.int(isSent)})
			}
		}
	}
	if len(pieces) > 0 {
		requests := make([]uint64, len(pieces)*(C.requestSize+7)/8)
		C.deliver(w.communicator, &pieces[0], C.int(len(pieces)), unsafe.Pointer(&requests[0]))
	}
}
