#include "client/files/selection.h"

#include <fnmatch.h>

static bool
matches(const char *written, const char *path)
{
	char *whole = text_of("%s", written), *pattern = whole;

	if (ends_with(whole, "/"))
		whole[strlen(whole) - 1] = '\0';

	bool at_any_depth = !strchr(whole, '/') || strncmp(whole, "**/", 3) == 0, found;

	if (strncmp(whole, "**/", 3) == 0 || strncmp(whole, "./", 2) == 0 || *whole == '/')
		pattern = strchr(whole, '/') + 1;
	while (!(found = fnmatch(pattern, path, FNM_CASEFOLD | FNM_LEADING_DIR) == 0) && at_any_depth &&
		   (path = strchr(path, '/')))
		path++;
	free(whole);
	return found;
}

bool
matches_any(Strings patterns, const char *path)
{
	for (size_t i = 0; i < patterns.count; i++)
		if (matches(patterns.items[i], path))
			return true;
	return false;
}
