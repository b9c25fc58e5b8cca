#include "client/labels.h"

#include "client/common/text.h"

#include <strings.h>

static bool
names_a_split(const char *folder)
{
	static const char *const splits[] = {"train", "test", "val", "valid", "validation"};

	for (size_t i = 0; i < COUNT_OF(splits); i++)
		if (strcasecmp(folder, splits[i]) == 0)
			return true;
	return false;
}

char *
label_of(const char *path, int depth)
{
	char **folders = NULL, *label = NULL;
	size_t count = 0;

	for (const char *end; (end = strchr(path, '/')); path = end + 1)
	{
		char *folder = text_of("%.*s", (int) (end - path), path);

		if (ends_with(folder, ".zip"))
			*strrchr(folder, '.') = '\0';
		if (names_a_split(folder))
			free(folder);
		else
			APPEND(folders, count, folder);
	}

	size_t steps = MIN((size_t) abs(depth), count);

	for (size_t i = 0; i < count; i++)
		if (i == (depth > 0 ? steps - 1 : count - steps))
			label = folders[i];
		else
			free(folders[i]);
	free((void *) folders);
	return label;
}
