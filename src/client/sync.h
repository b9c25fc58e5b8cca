/*
 * The first step of a load: rows follow their files. A row whose file has moved gets the new path,
 * and one whose file is gone is marked, or with --prune deleted. It is all one transaction, and
 * after it a file's row is the one that has its folder and path.
 */
#pragma once

#include "client/rows.h"

/* Numbers of rows. */
typedef struct Synced
{
	size_t moved, back, pruned;
	size_t missing; /* that are left, with no file */
	size_t spared;  /* of those, because their folder may be unmounted */
	bool can_mark;  /* the table has the column */
	bool held_back; /* nothing was pruned, since something could not be listed or read */
} Synced;

/* The library's files may get another folder, one that holds theirs. */
Synced sync_rows(const Load *load, Library *library);
