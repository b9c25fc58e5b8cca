/*
 * The column `stamp`: how a row's value was read, and from what state of its files. As JSON:
 *
 *		{"reading": ..., "state": "168 1700000000.0 ...", "refers": {"a.bin": "96 ..."}}
 *
 * "reading" is that of reading.h. "state" is missing if the files must be looked at again in any
 * case. A row with no value has the stamp of the attempt, and in "failed" the versions that made
 * it. "label_depth" is that of --label-depth, unless it is the default.
 *
 * Being in the rows, this goes wherever they go, and needs no change to a table that 0.1.0 made.
 * That version wrote the file's size and time and a hash of the options, as three words.
 */
#pragma once

#include "client/files/library.h"
#include "client/files/parcel.h"
#include "client/reading.h"

typedef struct Stamp
{
	const Reading *reading; /* NULL if 0.1.0 wrote it */
	uint64_t old_hash;      /* in that case; it is also the seed of the row's digest */
	int label_depth;
	bool current;       /* the files are in the state that it records */
	bool failed_as_now; /* with the same versions */
} Stamp;

/* `text` may be NULL, and so may `file`. */
Stamp stamp_parse(const char *text, const File *file, const char *versions);

/* From malloc(). `failed` is the versions, or NULL for a value that was read. */
char *stamp_text(const Parcel *parcel, const Reading *reading, int label_depth, const char *failed);
