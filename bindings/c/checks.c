/* Checks what only a C host can: its signals, arithmetic, threads, forks and memory, and the struct of the BMI. */
#define _GNU_SOURCE
#include <dirent.h>
#include <fenv.h>
#include <limits.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "weald_bmi.h"

#define EXPECT(truth) ((truth) ? (void)0 : (fprintf(stderr, "line %d: %s (%s)\n", __LINE__, #truth, weald_error()), exit(EXIT_FAILURE)))
#define DONE(call) EXPECT((call) == WEALD_OK)
#define REFUSED(call, cause) EXPECT((call) == WEALD_FAILED && strstr(weald_error(), cause) != NULL)

typedef char digest[33];

static void *grow(void *result) {
	weald_handle model;
	const char *text;
	DONE(weald_open("evolution", "plants=20000\n--threads=3", NULL, &model));
	DONE(weald_step(model, 3));
	DONE(weald_about(model, "digest", &text));
	strcpy(result, text);
	return (void *)(intptr_t)weald_close(model);
}

static void check_arithmetic_and_threads(void) {
	digest usual, others[4];
	fesetround(FE_UPWARD);
	int traps = feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW) == -1 ? 0 : fegetexcept();
	pthread_t threads[3];
	for (int i = 0; i < 3; i++) {
		pthread_create(&threads[i], NULL, grow, others[i]);
	}
	feclearexcept(FE_ALL_EXCEPT);
	grow(others[3]);
	EXPECT(fegetround() == FE_UPWARD && fegetexcept() == traps && fetestexcept(FE_ALL_EXCEPT) == 0);
	fesetenv(FE_DFL_ENV);
	grow(usual);
	for (int i = 0; i < 4; i++) {
		EXPECT((i == 3 || pthread_join(threads[i], NULL) == 0) && strcmp(others[i], usual) == 0);
	}
}

static void check_refusals(void) {
	weald_handle model;
	double value;
	REFUSED(weald_open("no such", NULL, NULL, &model), "neither a file nor");
	REFUSED(weald_open(NULL, NULL, NULL, NULL), "NULL");
	DONE(weald_open(NULL, "plants=50", NULL, &model));
	REFUSED(weald_read(model, "plants", "x", WEALD_DOUBLE, &value, 1), "50 rows");
	REFUSED(weald_read(model, "plants", "x", WEALD_DOUBLE, NULL, 50), "NULL");
	REFUSED(weald_read(model, NULL, NULL, 99, &value, 1), "type number 99");
	REFUSED(weald_write(model, "plants", NULL), "NULL");
	REFUSED(weald_add(model, "plants", &(weald_table){-1, 1, &(weald_column){0}}, NULL), "-1");
	REFUSED(weald_write_field(model, "moisture", NULL, NULL), "NULL");
	REFUSED(weald_measure("compete", "--radius=5", NULL, &(weald_handle){0}), "no stems");
	REFUSED(weald_light_at("--latitude=50", NULL, NULL, &(weald_handle){0}), "no sensors");
	DONE(weald_close(model));
	REFUSED(weald_step(model, 1), "closed");
	REFUSED(weald_close(model), "closed");
}

static volatile sig_atomic_t signals, strays;
static pthread_t main_thread;

/* It is set as R's is: again and again, and without SA_ONSTACK. It must run on the host's own stack. */
static void count_signal(int number) {
	static const char *stack;
	char here;
	stack = stack != NULL ? stack : &here;
	strays += !pthread_equal(pthread_self(), main_thread) || labs((long)((intptr_t)stack - (intptr_t)&here)) > 1 << 20;
	signals++;
	signal(number, count_signal);
}

static void *pester(void *unused) {
	sigset_t all;
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, NULL);
	while (signals < 10) {
		kill(getpid(), SIGINT);
		usleep(500);
	}
	return unused;
}

static int has_had_enough(void) { return signals >= 10; }

static void check_signals(void) {
	weald_handle model;
	pthread_t sender;
	main_thread = pthread_self();
	signal(SIGINT, count_signal);
	raise(SIGINT);
	DONE(weald_open("zoi", "--threads=3", NULL, &model));
	weald_on_interrupt(has_had_enough);
	pthread_create(&sender, NULL, pester, NULL);
	EXPECT(weald_step(model, INT64_MAX) == WEALD_INTERRUPTED && strays == 0);
	weald_on_interrupt(NULL);
	pthread_join(sender, NULL);
	DONE(weald_step(model, 1));
	DONE(weald_close(model));
}

static void check_fork(void) {
	int status;
	pid_t child = fork();
	if (child == 0) {
		alarm(10);
		REFUSED(weald_open(NULL, NULL, NULL, &(weald_handle){0}), "spawn");
		_exit(EXIT_SUCCESS);
	}
	EXPECT(waitpid(child, &status, 0) == child && status == 0);
}

static void check_bmi(void) {
	Bmi m;
	char text[BMI_MAX_VAR_NAME];
	int grid, shape[2], count;
	double now, *plants, copied;
	register_bmi_weald(&m);
	EXPECT(m.update(&m) == BMI_FAILURE && m.initialize(&m, "no such") == BMI_FAILURE && m.finalize(&m) == BMI_SUCCESS);
	EXPECT(m.initialize(&m, "grazing") == BMI_SUCCESS && m.initialize(&m, "grazing") == BMI_FAILURE);
	EXPECT(m.get_value_ptr(&m, "plants", (void **)&plants) == BMI_SUCCESS && m.update_until(&m, 1.5) == BMI_SUCCESS && m.update(&m) == BMI_SUCCESS);
	EXPECT(m.get_current_time(&m, &now) == BMI_SUCCESS && now == 2.5);
	DONE(weald_read(weald_bmi_handle(&m), "summary", "plants", WEALD_DOUBLE, &copied, 1));
	EXPECT(*plants == copied && m.get_value(&m, "plants", NULL) == BMI_FAILURE);
	EXPECT(m.get_var_grid(&m, "leaf_area", &grid) == BMI_SUCCESS && m.get_grid_shape(&m, grid, shape) == BMI_SUCCESS);
	EXPECT(m.get_var_nbytes(&m, "leaf_area", &count) == BMI_SUCCESS && count == 8 * shape[0] * shape[1]);
	EXPECT(m.get_grid_type(&m, grid, text) == BMI_SUCCESS && strcmp(text, "uniform_rectilinear") == 0);
	EXPECT(m.get_grid_nodes_per_face(&m, grid, &count) == BMI_FAILURE && m.finalize(&m) == BMI_SUCCESS && m.update(&m) == BMI_FAILURE);
}

/* A place for an answer often holds an earlier one, whose memory Go has freed since. */
static void check_stale_answers(void) {
	enum { KEPT = 2000 };
	static const char *stale[KEPT];
	weald_handle model;
	DONE(weald_open("woodland", "plants=10", NULL, &model));
	for (int i = 0; i < KEPT; i++) {
		DONE(weald_about(model, "scenario", &stale[i]));
	}
	for (int i = 0; i < 200 * KEPT; i++) {
		const char *text = stale[i % KEPT];
		DONE(weald_about(model, "step", &text));
		EXPECT(strcmp(text, "0") == 0);
	}
	DONE(weald_close(model));
}

typedef struct {
	long resident_kb, c_heap, threads, files;
} footprint;

static long entries(const char *path) {
	long count = 0;
	DIR *folder = opendir(path);
	while (readdir(folder) != NULL) {
		count++;
	}
	closedir(folder);
	return count;
}

static long resident_kb(void) {
	long pages = 0;
	FILE *sizes = fopen("/proc/self/statm", "r");
	EXPECT(fscanf(sizes, "%*d %ld", &pages) == 1 && fclose(sizes) == 0);
	return pages * (sysconf(_SC_PAGESIZE) / 1024);
}

/* Go's heap breathes by tens of megabytes, so the resident size is the least of the last 200 turns. */
static footprint open_and_close(int times) {
	long least_kb = LONG_MAX;
	for (int i = 0; i < times; i++) {
		Bmi m;
		weald_handle model;
		void *values;
		const char *text;
		if (i % 50 == 0) {
			EXPECT(register_bmi_weald(&m)->initialize(&m, "grazing") == 0 && m.get_value_ptr(&m, "leaf_area", &values) == 0 && m.finalize(&m) == 0);
		}
		DONE(weald_open("woodland", "plants=300", NULL, &model));
		DONE(weald_watch(model, "plants") || weald_step(model, 1) || weald_about(model, "scenario", &text));
		REFUSED(weald_watch(model, "no such"), "no such");
		DONE(weald_close(model));
		long now_kb = resident_kb();
		least_kb = i >= times - 200 && now_kb < least_kb ? now_kb : least_kb;
	}
	return (footprint){least_kb, (long)mallinfo2().uordblks, entries("/proc/self/task"), entries("/proc/self/fd")};
}

/* Go starts a thread now and then, but a model that stayed would hold half a megabyte. */
static void check_leaks(void) {
	footprint before = open_and_close(400), after = open_and_close(1000);
	printf("1,000 opens and closes: %+ld kB resident, %+ld bytes of C's heap, %+ld threads, %+ld files\n",
	       after.resident_kb - before.resident_kb, after.c_heap - before.c_heap, after.threads - before.threads, after.files - before.files);
	EXPECT(after.resident_kb - before.resident_kb < 16384 && after.c_heap - before.c_heap < 16000);
	EXPECT(after.threads - before.threads <= 2 && after.files == before.files);
}

int main(void) {
	check_arithmetic_and_threads();
	check_refusals();
	check_signals();
	check_fork();
	check_bmi();
	check_stale_answers();
	check_leaks();
	return 0;
}
