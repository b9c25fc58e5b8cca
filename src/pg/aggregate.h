/* For the parts of aggregates. */
#pragma once

#include "pg/pg.h"

/* Switches to the memory that lasts as long as the group, and returns the previous context. */
static inline MemoryContext
enter_group_context(FunctionCallInfo fcinfo)
{
	MemoryContext context;

	if (!AggCheckCallContext(fcinfo, &context))
		elog(ERROR, "part of an aggregate was called on its own");
	return MemoryContextSwitchTo(context);
}

/* The result of a transition function that skips its row. */
static inline Datum
unchanged_state(FunctionCallInfo fcinfo)
{
	fcinfo->isnull = PG_ARGISNULL(0);
	return PG_GETARG_DATUM(0);
}
