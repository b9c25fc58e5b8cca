/* What report_progress() has shown to other sessions. */
#pragma once

#include "pg/pg.h"

#include "pgstat.h"

typedef struct Progress
{
	int64 signature;
	int64 done, total;
	TimestampTz phase_start;
	char phase[64];
} Progress;

/* False if that backend reports none. */
bool progress_of(const PgBackendStatus *backend, Progress *progress);

bool progress_is_shown(void);
void progress_clear(void);
