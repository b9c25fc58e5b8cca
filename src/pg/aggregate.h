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

/* A state of variable length that may be changed in place: an aggregate's own, or else a copy. */
static inline void *
argument_state(FunctionCallInfo fcinfo, int n)
{
	return AggCheckCallContext(fcinfo, NULL) ? PG_GETARG_BYTEA_P(n) : PG_GETARG_BYTEA_P_COPY(n);
}

/* The result of a transition function that skips its row. */
static inline Datum
unchanged_state(FunctionCallInfo fcinfo)
{
	fcinfo->isnull = PG_ARGISNULL(0);
	return PG_GETARG_DATUM(0);
}
