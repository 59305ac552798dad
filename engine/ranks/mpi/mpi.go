// Package mpi makes a [ranks.Team] of the processes that mpirun or srun has started.
//
// It needs the build tag mpi, and an MPI library that pkg-config knows as mpi.
//
//	job, err := mpi.Start()
//	if err != nil {
//		return err
//	}
//	defer job.Close()
//	return job.End(simulate(engine.Hardware{Ranks: job.Team}))
package mpi

import "github.com/weald-sim/weald/engine/ranks"

// Job is a team on MPI, which all its ranks must close.
type Job struct {
	*ranks.Team
	close func()
}

// Start starts MPI, and returns a job of all its processes. MPI lets a process do so only once.
func Start() (*Job, error) { return start() }

// On returns a job on a communicator of a program that has started MPI itself, at MPI_THREAD_SERIALIZED or above.
// The handle is Fortran's, which C gets from MPI_Comm_c2f. The job works on a duplicate, so that no messages mix.
func On(communicator int) (*Job, error) { return on(communicator) }

// Close waits for all the ranks. Call [ranks.Team.End] first, or one that is still at work would wait for ever.
// It ends MPI if [Start] started it.
func (j *Job) Close() { j.close() }
