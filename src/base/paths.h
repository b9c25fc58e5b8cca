/*
 * The names by which one file refers to another. The client and the importers must read them alike.
 * These work in place and allocate nothing, so any thread may call them. Each returns its argument.
 */
#pragma once

/* Makes each %XX of a URI a byte. */
char *decode_uri(char *uri);

/*
 * Parts the path by single forward slashes, with none at its ends, and takes out "." and "..". It
 * starts with ".." if it leads above where it began.
 */
char *tidy_path(char *path);
