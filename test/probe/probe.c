/* A server module for tests, which measures a backend from the inside. */
#include "postgres.h"

#include <malloc.h>
#include <signal.h>
#include <sys/time.h>

#include "fmgr.h"
#include "miscadmin.h"

PG_MODULE_MAGIC;

PGDLLEXPORT Datum heap_bytes(PG_FUNCTION_ARGS);
PG_FUNCTION_INFO_V1(heap_bytes);

/* Allocated and not freed. Unlike the size of the process, it leaves out what malloc holds back. */
Datum
heap_bytes(PG_FUNCTION_ARGS)
{
	struct mallinfo2 heap = mallinfo2();

	PG_RETURN_INT64((int64) (heap.uordblks + heap.hblkhd));
}

#define TICK_MILLISECONDS 10

static volatile sig_atomic_t ticks_unheard, most_ticks_unheard;

/* Raises an interrupt that asks for nothing. CHECK_FOR_INTERRUPTS() clears it. */
static void
tick(SIGNAL_ARGS)
{
	ticks_unheard = InterruptPending ? ticks_unheard + 1 : 0;
	most_ticks_unheard = Max(most_ticks_unheard, ticks_unheard);
	InterruptPending = true;
}

PGDLLEXPORT Datum longest_cancel_wait(PG_FUNCTION_ARGS);
PG_FUNCTION_INFO_V1(longest_cancel_wait);

/*
 * The most milliseconds of processor time that a cancel would have waited, at any moment since the
 * last call. A real cancel tries one moment only.
 */
Datum
longest_cancel_wait(PG_FUNCTION_ARGS)
{
	struct sigaction action = {.sa_handler = tick, .sa_flags = SA_RESTART};
	struct timeval period = {.tv_usec = TICK_MILLISECONDS * 1000L};
	int longest = most_ticks_unheard * TICK_MILLISECONDS;

	ticks_unheard = most_ticks_unheard = 0;
	sigaction(SIGPROF, &action, NULL);
	setitimer(ITIMER_PROF, &(struct itimerval){period, period}, NULL);
	PG_RETURN_INT32(longest);
}
