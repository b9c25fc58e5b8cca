/* Options between SQL and the core. */
#pragma once

#include "pg/pg.h"

#include "utils/jsonb.h"

#include "base/option_list.h"

/* The option of that name, or NULL. */
typedef const Option *OptionLookup(const char *name);

/* Adds the keys of a jsonb object, skipping nulls. An unknown key or a bad value is an error. */
void settings_from_jsonb(Settings *settings, Jsonb *object, OptionLookup *lookup);

/* Adds each resolved setting, as a key and a typed value, to the object being built. */
void push_settings(JsonbParseState **state, const Settings *settings);

/*
 * Adds the non-null arguments from position `first` on, under their declared names, and the keys
 * in the last argument, `extra`. All are checked.
 */
void settings_from_arguments(Settings *settings, FunctionCallInfo fcinfo, int first,
							 OptionLookup *lookup);

/* Adds the options of a kind of model, whose ranges depend on the methods chosen. */
typedef void OptionLister(OptionList *list);

/* As settings_from_jsonb(), for those. The settings start empty. */
void model_options_from_jsonb(Settings *settings, Jsonb *object, OptionLister *lister);

/* The result of a function such as encoder_options(): all its arguments, checked, as jsonb. */
Datum model_options_from_arguments(FunctionCallInfo fcinfo, OptionLister *lister);
