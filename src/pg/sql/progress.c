/* The rows of the view shape_progress. */
#include "pg/progress.h"

#include "catalog/pg_authid.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/timestamp.h"

#include "pg/rows.h"

#if PG_VERSION_NUM < 160000
#define pgstat_get_local_beentry_by_index pgstat_fetch_stat_local_beentry
#endif

/* The rule of pg_stat_activity. */
static bool
may_see(const PgBackendStatus *backend)
{
	return has_privs_of_role(GetUserId(), backend->st_userid) ||
		   has_privs_of_role(GetUserId(), ROLE_PG_READ_ALL_STATS);
}

SQL_FUNCTION(progress)
{
	InitMaterializedSRF(fcinfo, 0);
	for (int i = 1; i <= pgstat_fetch_stat_numbackends(); i++)
	{
		const PgBackendStatus *backend = &pgstat_get_local_beentry_by_index(i)->backendStatus;
		Progress progress;

		if (!progress_of(backend, &progress) || !may_see(backend))
			continue;
		put_row(fcinfo,
				(Datum[]){Int32GetDatum(backend->st_procpid), CStringGetTextDatum(progress.phase),
						  Int64GetDatum(progress.done), Int64GetDatum(progress.total),
						  TimestampTzGetDatum(progress.phase_start)},
				(bool[]){false, false, false, progress.total == 0, false});
	}
	PG_RETURN_VOID();
}
