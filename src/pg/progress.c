/*
 * Each backend has twenty numbers in shared memory for the progress of commands such as VACUUM.
 * Using them while no such command runs spares us shared_preload_libraries.
 */
#include "pg/progress.h"

#include "miscadmin.h"
#include "utils/timestamp.h"

#define PROGRESS_NUMBERS ((int) (sizeof(Progress) / sizeof(int64)))

static Progress shown;

/* Tells our numbers from those that a command, or an earlier process, has left there. */
static int64
signature_of(int pid)
{
	return INT64CONST(0x7067736800000000) | pid;
}

static void
publish(void)
{
	int places[PROGRESS_NUMBERS];
	int64 numbers[PROGRESS_NUMBERS];

	if (!MyBEEntry || MyBEEntry->st_progress_command != PROGRESS_COMMAND_INVALID)
		return;
	for (int i = 0; i < PROGRESS_NUMBERS; i++)
		places[i] = i;
	memcpy(numbers, &shown, sizeof(shown));
	pgstat_progress_update_multi_param(PROGRESS_NUMBERS, places, numbers);
}

void
report_progress(const char *phase, uint64_t done, uint64_t total)
{
	CHECK_FOR_INTERRUPTS();
	if (strncmp(shown.phase, phase, sizeof(shown.phase) - 1) != 0)
	{
		strlcpy(shown.phase, phase, sizeof(shown.phase));
		shown.phase_start = GetCurrentTimestamp();
	}
	shown.signature = signature_of(MyProcPid);
	shown.done = (int64) done;
	shown.total = (int64) total;
	publish();
}

bool
progress_is_shown(void)
{
	return shown.signature != 0;
}

void
progress_clear(void)
{
	if (!progress_is_shown())
		return;
	shown = (Progress){0};
	publish();
}

bool
progress_of(const PgBackendStatus *backend, Progress *progress)
{
	memcpy(progress, backend->st_progress_param, sizeof(Progress));
	return progress->signature == signature_of(backend->st_procpid);
}
