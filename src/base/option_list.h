/*
 * Every option of one kind of model, each with the method that it belongs to. Several methods may
 * have an option of one name, each with a range of its own.
 */
#pragma once

#include "base/method_table.h"

#define MAX_LISTED_OPTIONS 160

typedef struct ListedOption
{
	const Option *option;
	const MethodTable *table;   /* with `method`, or NULL if it applies to every method */
	const MethodHead *method;   /* the one that reads it */
	const MethodTable *chooses; /* if its value names methods, their table */
} ListedOption;

/* Start one with {0}. */
typedef struct OptionList
{
	int count;
	ListedOption items[MAX_LISTED_OPTIONS];
} OptionList;

/* Adds options that belong to a method of a table or, if both are NULL, to none. */
void option_list_add(OptionList *list, const Option *options, const MethodTable *table,
					 const void *method);

/* Adds the options of all methods of a table. The option that chooses is already in the list. */
void option_list_add_methods(OptionList *list, const MethodTable *table);

/* The first option of that name, or NULL. */
const Option *option_list_find(const OptionList *list, const char *name);

/*
 * Checks a user's options, and gives each its type and usual spelling. Where `choices` names a
 * method, an option must be that method's, and within its range. Where it names none yet, any
 * method may take the option.
 */
void options_check(const OptionList *list, const Settings *choices, Settings *given);

/* Why an option has no effect, by its `only_with` among the resolved settings, or NULL. */
const char *option_switched_off(const Option *option, const Settings *resolved);

__attribute__((noreturn)) void reject_unknown_option(const char *name);

/* For an option that was given and could change nothing. The reason is a sentence. */
__attribute__((noreturn)) void reject_idle_option(const char *name, const char *reason);
