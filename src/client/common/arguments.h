/* The command line. */
#pragma once

#include "client/common/kind.h"
#include "client/common/text.h"

/* Bits, so that an option can serve several. */
typedef enum Command
{
	LOAD = 1,
	EXPORT = 2,
	SEARCH = 4,
	DUPLICATES = 8,
	DIFF = 16,
	SERVE = 32,
} Command;

/* Text that was not given is NULL. */
typedef struct Arguments
{
	Command command;
	Strings paths;
	const char *host, *port, *user, *database;
	bool never_prompt, always_prompt;
	const Kind *kind;
	const char *table;
	bool force, quiet;

	/* load */
	const char *folder, *encoder;
	Strings options; /* NAME=VALUE */
	Strings include, exclude;
	int jobs;
	int label_depth; /* 0 if not given; negative counts up from the file */
	bool labels, vectors, retry, prune;

	/* export */
	const char *format, *where, *name_column;
	int thumbnail_size; /* 0 for files */

	/* search, duplicates, diff and serve */
	const char *mode, *html, *up;
	int top, listen_port; /* a port of 0 is any that is free */
	bool json, csv, revisions;
} Arguments;

/* Exits after --help and --version, and if the command line is wrong. */
Arguments parse_arguments(int argc, char **argv);

/* Exits with the status of a wrong command line. */
__attribute__((noreturn)) void misused(const char *problem);
