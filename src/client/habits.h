/* How a table was loaded before, as its rows show. A new file is loaded in the same way. */
#pragma once

#include "client/rows.h"

typedef struct Precedent
{
	const Reading *reading;
	Strings paths; /* of those rows, in order */
} Precedent;

typedef struct Habits
{
	Precedent *precedents; /* of this folder only, since another may be from another camera */
	size_t count;
	const Reading *example; /* any with options in the table, or NULL */
	const char *encoder;    /* the most common, or NULL */
	int label_depth;        /* the most common in this folder */
	bool labels;            /* most labels are those that --labels gives */
} Habits;

Habits find_habits(const Row *rows, size_t count);

/* For a file that has no value yet. NULL if it would be like a row whose reading is not known. */
const Reading *usual_reading(const Habits *habits, const char *path);
