#include "client/export_names.h"

#include "client/common/text.h"

#include <search.h>

#define MAX_NAME_BYTES 220 /* leaves room for a number and an extension */
#define SEPARATORS "/\\"

typedef struct Entry
{
	char *key;
	char *first;    /* the first path that had this stem */
	bool contested; /* and another has it too */
	int uses;
} Entry;

static char *
append_part(char *out, const char *part, size_t length)
{
	size_t size = MIN(length, MAX_NAME_BYTES);

	while (size < length && size > 1 && ((uint8_t) part[size] & 0xc0) == 0x80)
		size--;
	for (size_t i = 0; i < size; i++)
		*out++ = (char) ((uint8_t) part[i] < ' ' || (i == 0 && part[i] == '.') ? '_' : part[i]);
	return out;
}

static char *
safe_path(const char *name)
{
	char *path = allocated(malloc(strlen(name) + 2)), *out = path;

	while (*(name += strspn(name, SEPARATORS)))
	{
		size_t length = strcspn(name, SEPARATORS);

		if (out > path)
			*out++ = '/';
		out = append_part(out, name, length);
		name += length;
	}
	if (out == path)
		*out++ = '_';
	*out = '\0';
	return path;
}

static char *
stem_of(const Kind *kind, const char *path)
{
	char *stem = text_of("%s", path);

	if (format_of_kind(kind, base_name(path)))
	{
		stem[unpacked_length(path)] = '\0';
		*strrchr(stem, '.') = '\0';
	}
	return stem;
}

static int
compare_keys(const void *a, const void *b)
{
	return strcmp(((const Entry *) a)->key, ((const Entry *) b)->key);
}

/* Adds one if there is none. Takes the key over. */
static Entry *
entry_for(void **tree, char *key)
{
	Entry *entry = allocated(calloc(1, sizeof(Entry)));

	entry->key = key;

	Entry *found = *(Entry **) allocated(tsearch(entry, tree, compare_keys));

	if (found != entry)
	{
		free(key);
		free(entry);
	}
	return found;
}

void
announce_name(Names *names, const char *name)
{
	char *path = safe_path(name);
	Entry *stem = entry_for(&names->stems, stem_of(names->kind, path));

	if (!stem->first)
		stem->first = path;
	else
	{
		stem->contested |= strcmp(stem->first, path) != 0;
		free(path);
	}
}

/* The row that already has the new extension keeps its name. */
static char *
wanted_stem(Names *names, const char *name)
{
	char *path = safe_path(name);
	const Entry *stem = entry_for(&names->stems, stem_of(names->kind, path));
	const char *ending = path + strlen(stem->key);

	if (!stem->contested || (*ending && strcmp(ending + 1, names->extension) == 0))
		path[strlen(stem->key)] = '\0';
	return path;
}

char *
claim_name(Names *names, const char *name)
{
	Entry *wanted = entry_for(&names->taken, wanted_stem(names, name)), *given = wanted;

	/* A number must not make the name of another row. */
	while (given->uses > 0 || (given != wanted && tfind(given, &names->stems, compare_keys)))
		given = entry_for(&names->taken, text_of("%s (%d)", wanted->key, ++wanted->uses));
	given->uses = 1;
	return text_of("%s.%s", given->key, names->extension);
}
