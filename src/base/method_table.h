/* The methods of one kind, such as the detectors or the classifiers, and the choice among them. */
#pragma once

#include "base/settings.h"

/* The struct of every kind of method starts with these two members. */
typedef struct MethodHead
{
	const char *name;
	const Option *options; /* those that only this method reads, or NULL */
} MethodHead;

typedef struct MethodTable
{
	const char *option;         /* that chooses among them; NULL if all are always in use */
	int most_chosen;            /* at once, with "+" between their names */
	const void *const *methods; /* ends with NULL */
} MethodTable;

/* Writes the methods that a value of the table's option names, and counts them, or fails. */
int methods_named(const MethodTable *table, const char *names, const void **out);

/* The same for a table of which one is chosen. */
const void *method_named(const MethodTable *table, const char *name);
