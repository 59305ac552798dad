/* What lies between a host's call and the Go code that serves it. */
#ifndef WEALD_CALL_H
#define WEALD_CALL_H

#ifdef _WIN32
#define WEALD_API __declspec(dllexport)
#endif
#include "weald.h"

typedef struct {
	int grid, size;
	const char *units;
} weald_variable;

typedef struct {
	int rank, size, shape[2];
	double spacing[2], origin[2];
} weald_grid;

typedef struct {
	double now, end;
	const char *units;
} weald_clock;

/* Keeps a copy of the cause for weald_error, and returns WEALD_FAILED. */
int weald_fail(const char *cause);
/* Gives the host's signal handlers a turn, and asks whether to stop. On any thread but the caller's, it returns 0. */
int weald_poll(void);

#include <fenv.h>
#ifndef _WIN32
#include <signal.h>
#include <sys/time.h>
#endif

/* What the host had set, and gets back. */
typedef struct weald_call {
	struct weald_call *outer;
	weald_handle handle;
	fenv_t arithmetic;
#ifndef _WIN32
	sigset_t blocked;
	struct itimerval profiler;
#endif
} weald_call;

int weald_enter(weald_call *call, weald_handle handle);
int weald_leave(weald_call *call, int status);

/* Is the status of a Go function, which it calls as Go needs it called. The handle is 0 if there is none yet. */
#define IN_GO(handle, function) \
	__extension__({ \
		weald_call call; \
		weald_enter(&call, handle) == WEALD_OK ? weald_leave(&call, function) : WEALD_FAILED; \
	})

#endif
