/* Models from arguments and from their tables, decoded once in each backend. */
#pragma once

#include "pg/pg.h"

#include "base/digest.h"

typedef struct ModelType
{
	const char *noun;  /* "encoder": also the name of the table's column */
	const char *table; /* "shape_encoders" */
	const void *(*decode)(Bytes bytes);
} ModelType;

typedef struct Model
{
	Bytes bytes;
	const void *decoded;
} Model;

/*
 * A Model lasts until the calling SQL function returns. Tables are read with the caller's snapshot
 * and rights, so call these before taking scratch memory: a row policy may run any SQL.
 */

/*
 * The argument is declared as text, for a name, or as the model's own type. Unless a row has
 * that name, the encoder "v1" is the built-in one.
 */
Model model_argument(FunctionCallInfo fcinfo, int n, const ModelType *type);
Model model_named(FunctionCallInfo fcinfo, const char *name, const ModelType *type);

/* Looks in the table for a model with this low half of a digest. */
bool model_with_id(FunctionCallInfo fcinfo, uint64_t id, const ModelType *type, Model *out);

extern const ModelType encoder_type;
