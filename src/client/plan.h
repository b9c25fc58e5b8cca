/* What each file needs, given its row, the table's habits and the command line. */
#pragma once

#include "client/rows.h"

typedef struct Outcome
{
	bool stored, embedded;
	bool failed;     /* it got an error */
	bool refused;    /* and its content was not stored */
	bool unreadable; /* since nothing reads its format */
	bool blocked;    /* since it has an obstacle */
} Outcome;

typedef struct Task
{
	const char *folder;
	const File *file;
	const Row *row;         /* an empty one for a new file */
	const Reading *reading; /* NULL if it cannot be known */
	const char *label;      /* NULL unless it is to be set */
	int label_depth;
	const char *encoder;  /* NULL for no vector */
	const char *obstacle; /* if set, why its value must not be replaced */

	bool look;        /* its content may have changed */
	bool send;        /* even if it has not */
	bool new_options; /* its value was read with others */
	bool embed;       /* even if its value stays */
	bool clear_error; /* if its value stays */

	Outcome outcome;
} Task;

typedef struct Plan
{
	Task *tasks; /* one for each file */
	size_t count;
	const Reading **readings; /* of the files that may be sent, each once */
	size_t reading_count;
	bool vectors;
} Plan;

static inline bool
has_work(const Task *task)
{
	return task->look || task->label || task->embed || task->clear_error;
}

/* Dies if the options are wrong. It changes nothing. */
Plan make_plan(Load *load, const Library *library);
