/*
 * Which encoder made a row's vector. The column `encoder` may be empty or out of date, since users
 * set `vec` too. But a vector carries its encoder's digest.
 */
#pragma once

#include "client/common/database.h"

/* What the column `encoder` holds for embed() with no name. */
#define BUILT_IN_ENCODER "(built-in)"

typedef struct Encoders
{
	PGconn *connection;
	const char *schema;
	PGresult *known; /* names and digests, once they were needed */
} Encoders;

/*
 * The name of the encoder that makes such vectors, or NULL if no name does. `digest` is NULL for
 * plain numbers, and `recorded` may be NULL. *outdated tells that the name has since been given to
 * another encoder.
 */
const char *encoder_of_vector(Encoders *encoders, const char *digest, const char *recorded,
							  bool *outdated);
