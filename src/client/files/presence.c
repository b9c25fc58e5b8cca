#include "client/files/presence.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

/* Hidden files do not count, since a mount point may have a .keep or a .DS_Store. */
static bool
has_entries(const char *path)
{
	DIR *folder = opendir(path);
	const struct dirent *entry = NULL;

	while (folder && (entry = readdir(folder)) && *entry->d_name == '.')
		continue;

	bool found = entry != NULL;

	if (folder)
		(void) closedir(folder);
	return found;
}

Presence
presence_of(const char *location, const char *path)
{
	char *full = text_of("%s/%s", location, path), *slash;
	struct stat facts;
	int error = lstat(full, &facts) == 0 ? 0 : errno;
	Presence presence = error == ENOTDIR ? ONLY_A_LISTING_TELLS : PERHAPS_THERE;

	if (error == ENOENT)
	{
		while ((slash = strrchr(full, '/')) && lstat(full, &facts) != 0)
			*slash = '\0';

		/* It may be there under its true name. The names within it do not matter if it is not. */
		const char *first_absent = slash ? full + strlen(full) + 1 : full;

		presence = !has_entries(full)          ? PERHAPS_UNMOUNTED
				   : has_escapes(first_absent) ? ONLY_A_LISTING_TELLS
											   : ABSENT;
	}
	free(full);
	return presence;
}
