/* A file to search or compare by: the server reads it as what it is, and hands the value back. */
#pragma once

#include "client/ask/session.h"

typedef struct Specimen
{
	const char *name;
	Blob data;
	const char *main_name;           /* if the data is an archive from parcel_pack() */
	json_t *options, *depth_options; /* of the readers */
	const Kind *kind;                /* NULL to find out */
} Specimen;

/*
 * Returns the value as a binary result and sets the kind, or returns the failure. A format that may
 * hold several kinds is tried as a mesh, as a cloud and as a depth image, and the first failure
 * counts. In a transaction, a failure would end it, so `retry` is then the SQL that starts anew.
 */
PGresult *read_specimen(Session *session, Specimen *specimen, const char *retry);

/* The qualified name of its type, from malloc(). */
char *specimen_type(const Session *session, const Specimen *specimen);

/* A PNG file of that value in base64, from malloc(); or NULL if it cannot be drawn. */
char *specimen_picture(Session *session, const Specimen *specimen, const PGresult *value,
					   const char *up);
