/* The command line. */
#pragma once

#include "client/common/kind.h"
#include "client/common/text.h"

/* Bits, so that an option can serve several. */
typedef enum Command
{
	LOAD = 1,
	EXPORT = 2,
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
	bool labels, vectors, retry;

	/* export */
	const char *format, *where, *name_column;
	int thumbnail_size; /* 0 for files */
} Arguments;

/* Exits after --help and --version, and if the command line is wrong. */
Arguments parse_arguments(int argc, char **argv);

/* Exits with the status of a wrong command line. */
__attribute__((noreturn)) void misused(const char *problem);
