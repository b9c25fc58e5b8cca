/* What PostgreSQL looks for as it loads the library. */
#include "pg/model_cache.h"
#include "pg/planner/planner.h"

PG_MODULE_MAGIC;

PGDLLEXPORT void _PG_init(void);

void
_PG_init(void)
{
	planner_init();
	model_cache_init(); /* last of those with settings, since it reserves their prefix */
	calls_init();
}
