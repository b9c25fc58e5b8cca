/* Options between SQL and the core. */
#pragma once

#include "pg/pg.h"

#include "utils/jsonb.h"

#include "base/settings.h"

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

/* The result of a function such as encoder_options(): the settings of all arguments, as jsonb. */
Datum options_from_arguments(FunctionCallInfo fcinfo, OptionLookup *lookup);
