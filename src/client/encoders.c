#include "client/encoders.h"

enum
{
	NAME,
	DIGEST
};

/* The first row that has the text in that column, or -1. */
static int
find_row(Encoders *encoders, int column, const char *text)
{
	const char *schema = encoders->schema;

	if (!encoders->known)
		encoders->known = run(
			encoders->connection,
			text_of("SELECT $1::text, %s.model_info(%s.builtin_encoder()) ->> 'digest' UNION ALL "
					"SELECT name, %s.model_info(encoder) ->> 'digest' FROM %s.shape_encoders",
					schema, schema, schema, schema),
			BUILT_IN_ENCODER, NULL);
	for (int row = 0; row < PQntuples(encoders->known); row++)
		if (strcmp(PQgetvalue(encoders->known, row, column), text) == 0)
			return row;
	return -1;
}

const char *
encoder_of_vector(Encoders *encoders, const char *digest, const char *recorded, bool *outdated)
{
	*outdated = false;
	if (!digest)
		return NULL;

	int by_name = recorded ? find_row(encoders, NAME, recorded) : -1;
	int by_digest = find_row(encoders, DIGEST, digest);

	if (by_name >= 0 && strcmp(PQgetvalue(encoders->known, by_name, DIGEST), digest) == 0)
		return recorded;
	if (by_digest >= 0)
		return PQgetvalue(encoders->known, by_digest, NAME);
	if (!recorded || strcmp(recorded, BUILT_IN_ENCODER) == 0)
		return NULL;

	/* A name that is not in the table is for the server to know, or to refuse. */
	*outdated = by_name >= 0;
	return recorded;
}
