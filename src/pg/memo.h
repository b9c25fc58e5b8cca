/*
 * The last result at a call site. PostgreSQL calls a STABLE function once a row even when its
 * arguments stay the same, as in ORDER BY vec <=> embed($1, 'name').
 */
#pragma once

#include "pg/models.h"

/* Returns a value of variable length that depends only on argument 0 and the model. */
typedef Datum ModelFunction(FunctionCallInfo fcinfo, Model model);

/* function(fcinfo, model), or a copy of its last result if neither has changed. Uses fn_extra. */
Datum memo_call(FunctionCallInfo fcinfo, Model model, ModelFunction *function);
