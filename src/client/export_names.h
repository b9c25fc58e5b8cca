/*
 * The names of exported files. A row's extension gives way to that of the new format, unless the
 * table also has the name with another: part.obj and part.stl become part.obj.stl and part.stl,
 * whichever of them are exported. Rows of the very same name are numbered.
 */
#pragma once

#include "client/common/kind.h"

typedef struct Names
{
	const Kind *kind;
	const char *extension; /* of the new files */
	void *stems, *taken;   /* trees */
} Names;

/* Call it for every row of the table first. */
void announce_name(Names *names, const char *name);

/* A relative path that no other row gets, in which no part is empty or starts with a dot. */
char *claim_name(Names *names, const char *name);
