#include "client/reading.h"

#include "client/files/selection.h"

#include <search.h>

typedef struct Known
{
	char *key;
	Reading reading;
} Known;

static int
compare_keys(const void *a, const void *b)
{
	return strcmp(((const Known *) a)->key, ((const Known *) b)->key);
}

static Strings
patterns_from(const json_t *array)
{
	Strings patterns = {0};

	for (size_t i = 0; i < json_array_size(array); i++)
		if (json_is_string(json_array_get(array, i)))
			APPEND(patterns.items, patterns.count, json_string_value(json_array_get(array, i)));
	return patterns;
}

/* A stamp is only text in a table, and anybody may have written it. */
static void
keep_only_strings(json_t *json)
{
	json_t *options = allocated(json_object()), *value;
	const char *name;

	json_object_foreach(json_object_get(json, "options"), name, value)
	{
		if (json_is_string(value))
			(void) json_object_set(options, name, value);
	}
	(void) json_object_set_new(json, "options", options);
}

const Reading *
reading_of(json_t *json)
{
	static void *tree;
	Known *known = allocated(malloc(sizeof(Known)));

	if (!json_is_object(json))
	{
		json_decref(json);
		json = allocated(json_object());
	}
	keep_only_strings(json);
	known->key = allocated(json_dumps(json, JSON_SORT_KEYS));

	Known *first = *(Known **) allocated(tsearch(known, &tree, compare_keys));

	if (first == known)
		known->reading = (Reading){json, json_object_get(json, "options"),
								   patterns_from(json_object_get(json, "include")),
								   patterns_from(json_object_get(json, "exclude")),
								   json_is_true(json_object_get(json, "alone"))};
	else
	{
		json_decref(json);
		free(known->key);
		free(known);
	}
	return &first->reading;
}

static void
put_patterns(json_t *json, const char *key, Strings patterns)
{
	if (patterns.count > 0)
		(void) json_object_set_new(json, key, json_array());
	for (size_t i = 0; i < patterns.count; i++)
		(void) json_array_append_new(json_object_get(json, key), json_string(patterns.items[i]));
}

const Reading *
reading_with_given(const Reading *reading, const Arguments *arguments, bool alone)
{
	if (arguments->options.count == 0)
		return reading;

	json_t *given = given_options(arguments), *options = allocated(json_copy(reading->options)),
		   *value;
	const char *name;

	json_object_foreach(given, name, value)
	{
		(void) (json_string_length(value) > 0 ? json_object_set(options, name, value)
											  : json_object_del(options, name));
	}
	json_decref(given);
	if (json_equal(options, reading->options))
	{
		json_decref(options);
		return reading;
	}

	json_t *json = allocated(json_pack("{so}", "options", options));

	if (alone)
		(void) json_object_set_new(json, "alone", json_true());
	put_patterns(json, "include", arguments->include);
	put_patterns(json, "exclude", arguments->exclude);
	return reading_of(json);
}

bool
reading_covers(const Reading *reading, const char *path)
{
	return !reading->alone && is_selected(reading->include, reading->exclude, path);
}

char *
options_text(json_t *options)
{
	char *text = text_of("%s", "");
	const char *name;
	json_t *value;

	json_object_foreach(options, name, value)
	{
		char *before = text;

		text = text_of("%s%s%s=%.40s", before, *before ? " " : "", name, json_string_value(value));
		free(before);
	}

	char *shown = printable(text, false);

	free(text);
	return shown;
}
