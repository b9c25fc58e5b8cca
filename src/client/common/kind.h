/* What a table can hold, and the SQL that goes with each. */
#pragma once

#include "formats/table.h"

typedef struct Kind
{
	const char *name; /* also that of its column */
	Content content;
	const char *type, *table;
	const char *reader, *writer;
	const char *format; /* to export by default */
	bool takes_format;  /* the reader's second argument is a format or a file's name */
	bool takes_json;    /* its third holds the options, which are otherwise named arguments */
	bool has_thumbnail;
} Kind;

/* The first is the default. It ends with {0}. */
extern const Kind kinds[];

/* Or NULL. */
const Kind *kind_named(const char *name);

/* The length of a file's name without the ".gz" that it may end in. */
size_t unpacked_length(const char *name);

/* The format that a name such as "a.stl" or "a.stl.gz" stands for, or NULL if not of this kind. */
const Format *format_of_kind(const Kind *kind, const char *name);
