#define _GNU_SOURCE
#include "call.h"

#include <stdlib.h>
#include <string.h>

static _Thread_local char *last_cause;
static _Thread_local int (*should_stop)(void);
static _Thread_local weald_call *under_way;
static int forked;

#ifdef _WIN32

static void free_with_thread(char *text) { (void)text; }
static void hold_signals(weald_call *call) { (void)call; }
static void release_signals(weald_call *call) { (void)call; }
static void prepare_process(weald_call *call) { (void)call; }

#else
#include <pthread.h>

static pthread_key_t freeing;

static void free_with_thread(char *text) { pthread_setspecific(freeing, text); }

static const int hosts_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGALRM, SIGUSR1, SIGUSR2, SIGWINCH, SIGCHLD, SIGPROF};
enum { SIGNALS = sizeof hosts_signals / sizeof *hosts_signals };

/* A handler that lacks SA_ONSTACK, as R's do, would overrun a goroutine's small stack. So its signal waits for the next poll.
 * Go's own threads take SIGCHLD and SIGPROF whatever their mask, so the first gets the flag, and the second's timer is paused. */
static void hold_signals(weald_call *call) {
	sigset_t held;
	sigemptyset(&held);
	timerclear(&call->profiler.it_value);
	for (int i = 0; i < SIGNALS; i++) {
		struct sigaction action;
		int number = hosts_signals[i];
		if (sigaction(number, NULL, &action) != 0 || action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN || action.sa_flags & SA_ONSTACK) {
			continue;
		}
		if (number == SIGCHLD) {
			action.sa_flags |= SA_ONSTACK;
			sigaction(number, &action, NULL);
		} else if (number == SIGPROF) {
			setitimer(ITIMER_PROF, &(struct itimerval){0}, &call->profiler);
		} else {
			sigaddset(&held, number);
		}
	}
	pthread_sigmask(SIG_BLOCK, &held, &call->blocked);
}

static void release_signals(weald_call *call) {
	if (timerisset(&call->profiler.it_value)) {
		setitimer(ITIMER_PROF, &call->profiler, NULL);
	}
	pthread_sigmask(SIG_SETMASK, &call->blocked, NULL);
}

static void note_fork(void) { forked = 1; }

static void prepare_process(weald_call *call) {
	sigset_t held;
	sigemptyset(&held);
	for (int i = 0; i < SIGNALS; i++) {
		sigaddset(&held, hosts_signals[i]);
	}
	pthread_sigmask(SIG_BLOCK, &held, &call->blocked);
	pthread_key_create(&freeing, free);
	pthread_atfork(NULL, NULL, note_fork);
}

#endif

/* Go starts between these two, and all its threads inherit what holds then: standard arithmetic, and none of the host's signals. */
static weald_call loading;

__attribute__((constructor(101))) static void before_go_starts(void) {
	fegetenv(&loading.arithmetic);
	fesetenv(FE_DFL_ENV);
	prepare_process(&loading);
}

static void restore(weald_call *call) {
	fesetenv(&call->arithmetic);
	release_signals(call);
}

__attribute__((constructor)) static void after_go_starts(void) { restore(&loading); }

/* A host may trap on NaN, round another way or flush small numbers, and none of that may change a forest. */
static void set_aside(weald_call *call) {
	hold_signals(call);
	fegetenv(&call->arithmetic);
	fesetenv(FE_DFL_ENV);
}

int weald_enter(weald_call *call, weald_handle handle) {
	if (forked) {
		return weald_fail("Weald cannot run in a process that was forked after the library was loaded, since a fork copies none of its threads. "
				  "Start workers afresh: in Python with multiprocessing.get_context(\"spawn\"), and in R with parallel::makeCluster. "
				  "Or use Weald only in the workers, and not before the fork");
	}
	for (weald_call *outer = under_way; outer != NULL; outer = outer->outer) {
		if (handle != 0 && handle == outer->handle) {
			return weald_fail("the model is in the middle of another call on this thread");
		}
	}
	call->outer = under_way;
	call->handle = handle;
	under_way = call;
	set_aside(call);
	return WEALD_OK;
}

int weald_leave(weald_call *call, int status) {
	under_way = call->outer;
	restore(call);
	return status;
}

int weald_poll(void) {
	if (under_way == NULL) {
		return 0;
	}
	restore(under_way);
	int stop = should_stop != NULL && should_stop();
	set_aside(under_way);
	return stop;
}

void weald_on_interrupt(int (*ask)(void)) { should_stop = ask; }

int weald_fail(const char *cause) {
	free(last_cause);
	last_cause = strdup(cause);
	free_with_thread(last_cause);
	return WEALD_FAILED;
}

const char *weald_error(void) { return last_cause != NULL ? last_cause : ""; }
