/* Splits the ranks of an MPI job into two teams, each of which runs one woodland. It needs a library built with the tag mpi. */
#include <mpi.h>
#include <stdio.h>

#include "weald.h"

static void check(int status) {
	if (status != WEALD_OK) {
		fprintf(stderr, "%s\n", weald_error());
		MPI_Abort(MPI_COMM_WORLD, 1);
	}
}

int main(void) {
	int level, rank;
	MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &level);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	int seed = 1 + rank % 2;
	MPI_Comm team;
	MPI_Comm_split(MPI_COMM_WORLD, seed, rank, &team);
	MPI_Comm_rank(team, &rank);

	char spread[40], options[80], state[40];
	snprintf(spread, sizeof spread, "--communicator=%d", (int)MPI_Comm_c2f(team));
	snprintf(options, sizeof options, "%s\nplants=4100\nseed=%d", spread, seed);
	snprintf(state, sizeof state, "seed-%d.weald", seed);

	weald_handle model;
	check(weald_open("grazing", options, NULL, &model));
	check(weald_step(model, 3));
	check(weald_save(model, state));
	check(weald_close(model));

	const char *digest;
	check(weald_load(state, spread, &model));
	check(weald_step(model, 3));
	check(weald_about(model, "digest", &digest));
	if (rank == 0) printf("seed %d: %s\n", seed, digest);
	check(weald_close(model));
	return MPI_Finalize();
}
