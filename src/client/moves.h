/*
 * Which files are old ones in another place: those that have the content of a row whose own file is
 * gone, or has changed. The second is how swapped and renumbered files look.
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
	bool changed;   /* a file still has its name, but perhaps with other content */
	size_t arrival; /* that file */
} Entry;

/* A file that has no row, or that has changed. */
typedef struct Arrival
{
	const Folder *folder;
	const File *file;
	Entry *origin;
	Entry *holder; /* the row that has its name; also its origin, if only its times changed */
} Arrival;

typedef struct Changes
{
	Entry *gone; /* or changed */
	Arrival *arrivals;
	size_t gone_count, arrival_count;
} Changes;

/* Sorts `gone`, and links it with `arrivals`. Returns false if a new file could not be read. */
bool find_moves(const Load *load, Changes *changes);
