/*
 * The table of file formats: what each is called, how it is recognised, and what it holds. The
 * readers and writers are in the folders below this one, which find them by a format's name.
 */
#pragma once

#include "base/base.h"

/* Bits, so that a format can hold several. */
typedef enum Content
{
	HOLDS_MESH = 1,
	HOLDS_DEPTH = 2,
	HOLDS_PHOTO = 4,
	HOLDS_CLOUD = 8,
} Content;

/* Each list is of lower-case words, with a space between two. */
typedef struct Format
{
	const char *name;       /* as in "stl"; rows that share a name share a reader */
	const char *title;      /* in messages */
	const char *extensions; /* of the files that the client looks for */
	unsigned holds;
	const char *aliases; /* further names, which the client does not look for */

	/* Any one of these signs shows that a file is in the format. */
	const char *magic; /* its first bytes */
	const char *mark;  /* text near its start */
	bool (*matches)(Bytes file);

	bool (*resembles)(Bytes file); /* a weak sign, which counts if no format has a sure one */
	bool needs_sign;               /* a file with no sign is not in it, whatever its name */
	bool container;                /* it packs other files, so it contradicts no name */
	bool packed; /* its own files may look like a container, and must not be unpacked */

	const char *job;     /* of the importer, unless the backend reads it */
	const char *refusal; /* if set, it is not read at all, and this is the error's hint */

	unsigned writes;        /* the contents that can be written in it */
	const char *written_as; /* the names of its writers, unless that is just its own name */
} Format;

/* It ends with {0}. */
extern const Format file_formats[];

/*
 * The format in which to read a file. Fails, naming the format, unless that gives the content.
 *
 * `name` may be NULL. A format's name, such as "stl", is an order: content of another format is an
 * error. A file's name, which has a dot or a slash, is a hint: it decides only where the content
 * does not.
 */
const Format *format_to_read(Content content, Bytes file, const char *name);

/* The name of the writer for a format's or a file's name. Fails if there is none. */
const char *format_to_write(Content content, const char *name);

/* By a format's or a file's name alone, or NULL. The format may be one that is refused. */
const Format *format_named(Content content, const char *name);

/* The same for the files in a folder: it takes an extension, and an alias will not do. */
const Format *format_of_file_name(Content content, const char *name);

bool is_file_name(const char *name);
