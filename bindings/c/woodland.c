/* Runs a woodland from C: cc woodland.c -I WEALD/include -L WEALD/lib -lweald */
#include <stdio.h>
#include <stdlib.h>

#include "weald.h"

static void check(int status) {
	if (status != WEALD_OK) {
		fprintf(stderr, "%s\n", weald_error());
		exit(EXIT_FAILURE);
	}
}

int main(void) {
	weald_handle model;
	check(weald_open("grazing", "plants=4100\nseed=6", NULL, &model));
	check(weald_step(model, 13));

	int64_t plants;
	int32_t columns;
	check(weald_shape(model, "plants", &plants, &columns));
	double *dbh = malloc(plants * sizeof *dbh), sum = 0;
	check(weald_read(model, "plants", "dbh_cm", WEALD_DOUBLE, dbh, plants));
	for (int64_t i = 0; i < plants; i++) {
		sum += dbh[i];
	}
	free(dbh);

	const char *digest;
	check(weald_about(model, "digest", &digest));
	printf("%s %.3f\n", digest, sum / plants);
	check(weald_close(model));
	return 0;
}
