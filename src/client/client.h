/* What the commands of the pgshape program share. */
#pragma once

#include "base/base.h"

/* What a table holds. */
typedef struct Kind
{
	const char *name; /* also that of its column */
	const char *type, *table;
	const char *reader, *writer, *format; /* SQL functions, and the format to export by default */
	const char *extensions;               /* each between spaces; NULL for those of meshes */
} Kind;

#define MAX_READER_OPTIONS 32

/* The command line. Text that was not given is NULL. */
typedef struct Arguments
{
	const char *directory;
	const char *host, *port, *user, *database;
	bool never_prompt, always_prompt;
	const Kind *kind;
	const char *table;
	bool force, quiet;

	/* load */
	const char *folder, *encoder;
	const char *options[MAX_READER_OPTIONS]; /* NAME=VALUE */
	int option_count, jobs;
	bool labels, vectors, retry;

	/* export */
	const char *format, *where, *name_column;
	int thumbnail_size; /* 0 for files */
} Arguments;

/* These return the exit status. */
int load_command(const Arguments *arguments);
int export_command(const Arguments *arguments);

bool is_file_of_kind(const Kind *kind, const char *name);

/* These two take a line of their own on standard error, whatever the progress bar shows. */
void warn(const char *format, ...) PRINTF_LIKE(1);
__attribute__((noreturn)) void die(const char *format, ...) PRINTF_LIKE(1);

/* Dies if the pointer is NULL. */
void *allocated(void *pointer);

/* From malloc(). */
char *text_of(const char *format, ...) PRINTF_LIKE(1);

/* From malloc(), with \xNN for control characters and for bytes that are not UTF-8, or ASCII. */
char *printable(const char *text, bool ascii_only);

/* A bar on standard error, if that is a terminal. Any thread may advance it. */
void progress_start(size_t total, bool quiet);
void progress_advance(void);
void progress_end(void);
