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
label_of(const char *path)
{
	for (const char *end; (end = strchr(path, '/')); path = end + 1)
	{
		char *label = text_of("%.*s", (int) (end - path), path);

		if (ends_with(label, ".zip"))
			*strrchr(label, '.') = '\0';
		if (!names_a_split(label))
			return label;
		free(label);
	}
	return NULL;
}
