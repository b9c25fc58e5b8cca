#include "client/files/references.h"

#include "base/paths.h"
#include "client/common/core.h"
#include "formats/signs.h"
#include "importer/common/step_string.h"

#include <ctype.h>
#include <jansson.h>
#include <limits.h>

#define GLB_JSON_OFFSET 20 /* after the file's header, and the first chunk's size and type */
#define GLB_JSON_SIZE_OFFSET 12

static const char *
end_of(Bytes file)
{
	return (const char *) file.data + file.size;
}

/* What follows the next occurrence of the word, or NULL. */
static const char *
after_next(const char *at, const char *end, const char *word)
{
	const char *found = memmem(at, (size_t) (end - at), word, strlen(word));

	return found ? found + strlen(word) : NULL;
}

/* What follows the symbol, if only space comes before it; or NULL. */
static const char *
after_symbol(const char *at, const char *end, const char *symbol)
{
	while (at && at < end && isspace((uint8_t) *at))
		at++;
	return at && starts_with((Bytes){(const uint8_t *) at, (size_t) (end - at)}, symbol)
			   ? at + strlen(symbol)
			   : NULL;
}

/* Spares the parsing of a file whose buffers are all within it, which may be huge. */
static bool
names_any_file(Bytes json)
{
	const char *end = end_of(json);

	for (const char *at = (const char *) json.data; (at = after_next(at, end, "\"uri\""));)
		if (!after_symbol(after_symbol(at, end, ":"), end, "\"data:"))
			return true;
	return false;
}

static void
find_buffers(Bytes json, Strings *names)
{
	json_t *root =
		names_any_file(json)
			? json_loadb((const char *) json.data, json.size,
						 JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, NULL)
			: NULL;
	const json_t *buffers = json_object_get(root, "buffers");

	for (size_t i = 0; i < json_array_size(buffers); i++)
	{
		const char *uri = json_string_value(json_object_get(json_array_get(buffers, i), "uri"));

		if (uri && strncmp(uri, "data:", 5) != 0)
			APPEND(names->items, names->count, decode_uri(text_of("%s", uri)));
	}
	json_decref(root);
}

static void
find_documents(Bytes file, Strings *names)
{
	const char *at = (const char *) file.data;
	char name[PATH_MAX];

	while ((at = next_step_reference(at, end_of(file), name, sizeof(name))))
		APPEND(names->items, names->count, text_of("%s", name));
}

typedef struct Search
{
	Bytes file;
	Strings names;
} Search;

static void
search_text(void *arg)
{
	Search *search = arg;
	Bytes text = text_in_utf8(search->file);

	if (after_symbol((const char *) text.data, end_of(text), "{"))
		find_buffers(text, &search->names);
	else if (has_mark(text, "ISO-10303-21"))
		find_documents(text, &search->names);
}

Strings
find_references(Bytes file)
{
	Search search = {file};
	uint32_t json_size;

	if (starts_with(file, "glTF") && file.size > GLB_JSON_OFFSET)
	{
		memcpy(&json_size, file.data + GLB_JSON_SIZE_OFFSET, sizeof(json_size));
		find_buffers(
			(Bytes){file.data + GLB_JSON_OFFSET, MIN(json_size, file.size - GLB_JSON_OFFSET)},
			&search.names);
	}
	else if (starts_with(file, "\xff\xfe") || starts_with(file, "\xfe\xff"))
		(void) call_core(search_text, &search, &(Failure){0}); /* UTF-16 needs the core's memory */
	else
		search_text(&search);
	return search.names;
}

char *
referred_path(const char *from, const char *reference)
{
	return tidy_path(text_of("%.*s%s", (int) (base_name(from) - from), from, reference));
}

void
free_strings(Strings strings)
{
	for (size_t i = 0; i < strings.count; i++)
		free((void *) strings.items[i]);
	free((void *) strings.items);
}
