/*
 * How a file is read: the reader's options, and the files that they were given for. As JSON:
 *
 *		{"options": {"fx": "525"}, "include": ["left_*"], "exclude": ["*_rgb.png"]}
 *		{"options": {"unit": "in"}, "alone": true}		for a file that was named by itself
 *
 * Each row keeps its own, and a new file takes after the rows whose patterns select it. Equal
 * readings are one object, which lasts. Only the main thread makes them.
 */
#pragma once

#include "client/common/reader.h"

typedef struct Reading
{
	json_t *json;
	json_t *options; /* within it; the values are strings */
	Strings include, exclude;
	bool alone;
} Reading;

/* Takes a reference to the JSON over. NULL gives the reading with no options. */
const Reading *reading_of(json_t *json);

/* The reading once the command line's options are laid over it. */
const Reading *reading_with_given(const Reading *reading, const Arguments *arguments, bool alone);

/* Whether it was meant for a new file of this path. */
bool reading_covers(const Reading *reading, const char *path);

/* "fx=525 scale=5000", from malloc(). */
char *options_text(json_t *options);
