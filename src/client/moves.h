/* Which new files are old ones in another place: those that have the content of one that is gone.
 */
#pragma once

#include "client/rows.h"

/* A row, as far as keeping it in sync goes. */
typedef struct Entry
{
	const char *folder, *path, *label, *stamp, *digest;
	bool marked;
	bool in_scope;  /* the load would have listed its file */
	bool unmounted; /* all that is left of its file's folder is an empty one, or a dead link */
	bool moved;
} Entry;

/* A file that has no row. */
typedef struct Arrival
{
	const Folder *folder;
	const File *file;
	const Entry *origin;
} Arrival;

typedef struct Changes
{
	Entry *gone;
	Arrival *arrivals;
	size_t gone_count, arrival_count;
} Changes;

/* Sorts `gone`, and sets `origin` and `moved`. Returns false if a new file could not be read. */
bool find_moves(const Load *load, Changes *changes);
