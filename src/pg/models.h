/* Models from arguments and from their tables, decoded once in each backend. */
#pragma once

#include "pg/model_cache.h"

/*
 * A Model lasts until the calling SQL function returns. Tables are read with the caller's snapshot
 * and rights, so call these before taking scratch memory: a row policy may run any SQL.
 */

/*
 * The argument is declared as text, for a name, or as the model's own type. A name that no row
 * has may be that of a built-in model.
 */
Model model_argument(FunctionCallInfo fcinfo, int n, const ModelType *type);
Model model_named(FunctionCallInfo fcinfo, const char *name, const ModelType *type);

/* Looks in the table for a model with this low half of a digest. */
bool model_with_id(FunctionCallInfo fcinfo, uint64_t id, const ModelType *type, Model *out);
