/* Where files come from: a folder or a ZIP archive. Their names are relative to it. */
#pragma once

#include "client/files/archive.h"

#include <sys/stat.h>

/* A text that changes whenever a file does: its size and times, or in an archive its checksum. */
typedef struct State
{
	char text[96];
} State;

typedef struct Source
{
	char *root;       /* a folder's full path, with no link in it */
	Archive *archive; /* or else this */
} Source;

/* These are empty for a file that is not there. */
State source_state(const Source *source, const char *name);
State state_of_facts(const struct stat *facts);

/*
 * Reads a file, and unpacks it if its name ends in ".gz". Returns NULL, or an error from malloc().
 * The caller frees the content either way.
 */
char *source_read(const Source *source, const char *name, Blob *content, State *state);

/*
 * The true name, from malloc(), of a file that may be spelled in another letter case; or NULL. The
 * name comes from another file's content, so this finds nothing hidden, and nothing that a link
 * places outside the source.
 */
char *source_find(const Source *source, const char *name);

/* Whether a part of the path starts with a dot, or holds what macOS adds to archives. */
bool is_hidden(const char *path);
