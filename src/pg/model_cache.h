/*
 * Decoded models, kept by each backend under their digests, so that nothing ever invalidates one.
 * Past pgshape.model_cache_size the least recently used go, except those that a running call holds.
 */
#pragma once

#include "pg/pg.h"

#include "base/digest.h"

typedef struct Model
{
	Bytes bytes;
	const void *decoded;
} Model;

typedef struct ModelType
{
	const char *noun;  /* "encoder": also the name of the table's column */
	const char *table; /* "shape_encoders" */
	const void *(*decode)(Bytes bytes);
	bool (*find_builtin)(const char *name, Model *out); /* or NULL */
} ModelType;

typedef struct CachedModel CachedModel;

void model_cache_init(void);

/* Finds or decodes a model. Reads only the header on a hit. */
CachedModel *model_cache_datum(Datum value, const ModelType *type);
Digest datum_digest(Datum value);

/*
 * An alias is a model's name or TOAST pointer. It spares a read for each row, and lapses as soon as
 * the statement, snapshot or role changes.
 */
typedef enum AliasKind
{
	ALIAS_NAME,
	ALIAS_POINTER,
} AliasKind;

CachedModel *model_cache_find_alias(AliasKind kind, Bytes alias, const ModelType *type);
void model_cache_set_alias(CachedModel *entry, AliasKind kind, Bytes alias);
void models_forget_aliases(void);

/* Holds are released in stack order, down to a count that was taken earlier. */
Model model_hold(CachedModel *entry);
int models_held(void);
int models_held_before(SubTransactionId subtransaction);
void models_release(int count);
