#include "client/stamp.h"

#include "client/labels.h"

#define OLD_HASH_DIGITS 16

static bool
is_text(const json_t *json, const char *text)
{
	return json_is_string(json) && *text && strcmp(json_string_value(json), text) == 0;
}

static bool
is_current(const json_t *json, const File *file)
{
	const char *name;
	const json_t *state;

	if (!is_text(json_object_get(json, "state"), file->state.text))
		return false;
	json_object_foreach(json_object_get(json, "refers"), name, state)
	{
		if (is_hidden(name) || !is_text(state, source_state(file->source, name).text))
			return false;
	}
	return true;
}

Stamp
stamp_parse(const char *text, const File *file, const char *versions)
{
	const char *last_word = text && *text != '{' ? strrchr(text, ' ') : NULL;

	if (last_word && strlen(last_word + 1) == OLD_HASH_DIGITS)
		return (Stamp){.old_hash = strtoull(last_word + 1, NULL, 16),
					   .label_depth = DEFAULT_LABEL_DEPTH};

	json_t *json = text ? json_loads(text, 0, NULL) : NULL;
	int16_t depth = (int16_t) json_integer_value(json_object_get(json, "label_depth"));
	Stamp stamp = {reading_of(json_incref(json_object_get(json, "reading"))),
				   .label_depth = depth != 0 ? depth : DEFAULT_LABEL_DEPTH,
				   .current = file && is_current(json, file),
				   .failed_as_now = is_text(json_object_get(json, "failed"), versions)};

	json_decref(json);
	return stamp;
}

char *
stamp_text(const Parcel *parcel, const Reading *reading, int label_depth, const char *failed)
{
	json_t *refers = parcel->count > 1 ? allocated(json_object()) : NULL;
	bool complete = !parcel->lacks_a_file;

	/* A name that is not UTF-8 cannot be recorded. */
	for (const Piece *piece = parcel->pieces + 1; piece < parcel->pieces + parcel->count; piece++)
		complete &= json_object_set_new(refers, piece->name, json_string(piece->state.text)) == 0;

	json_t *json = allocated(json_pack(
		"{sO ss* so* ss* so*}", "reading", reading->json, "state",
		complete ? parcel->pieces[0].state.text : NULL, "refers", refers, "failed", failed,
		"label_depth", label_depth == DEFAULT_LABEL_DEPTH ? NULL : json_integer(label_depth)));
	char *text = allocated(json_dumps(json, JSON_COMPACT | JSON_ENSURE_ASCII));

	json_decref(json);
	return text;
}
