#include "client/files/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

int
make_folder(const char *directory)
{
	char *path = text_of("%s/", directory);

	for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/')
	{
		*slash = '\0';
		if (mkdir(path, 0777) != 0 && errno != EEXIST)
			die("could not make folder \"%s\": %s", path, strerror(errno));
	}
	free(path);

	int folder = open(directory, O_RDONLY | O_DIRECTORY);

	if (folder < 0)
		die("could not open folder \"%s\": %s", directory, strerror(errno));
	return folder;
}

/* Makes and opens the folders on the path, following no link, and moves on to its last part. */
static int
enter_folders(int root, char **path)
{
	int folder = dup(root);

	for (char *slash; folder >= 0 && (slash = strchr(*path, '/')); *path = slash + 1)
	{
		*slash = '\0';

		int inner = mkdirat(folder, *path, 0777) == 0 || errno == EEXIST
						? openat(folder, *path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW)
						: -1;

		*slash = '/';
		(void) close(folder);
		folder = inner;
	}
	return folder;
}

/* It replaces a link instead of writing through it. */
static bool
write_file(int folder, const char *name, Bytes content)
{
	char temporary[32];

	(void) snprintf(temporary, sizeof(temporary), ".pgshape-%d", getpid());

	/* A program that was killed may have left it, and in a container each has the same pid. */
	(void) unlinkat(folder, temporary, 0);

	int descriptor = openat(folder, temporary, O_WRONLY | O_CREAT | O_EXCL, 0666);
	FILE *stream = descriptor >= 0 ? fdopen(descriptor, "wb") : NULL;

	if (!stream)
		return false;

	bool whole = fwrite(content.data, 1, content.size, stream) == content.size;

	if (fclose(stream) == 0 && whole && renameat(folder, temporary, folder, name) == 0)
		return true;

	int error = errno;

	(void) unlinkat(folder, temporary, 0);
	errno = error;
	return false;
}

static bool
holds(int folder, const char *name, Bytes content)
{
	int descriptor = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);

	if (descriptor < 0)
		return false;

	char *found = allocated(malloc(content.size + 1));
	bool same = read(descriptor, found, content.size + 1) == (ssize_t) content.size &&
				memcmp(found, content.data, content.size) == 0;

	free(found);
	(void) close(descriptor);
	return same;
}

Written
write_under(int root, char *path, Bytes content, bool overwrite)
{
	int folder = enter_folders(root, &path);
	Written written;

	if (folder < 0)
		return NOT_WRITTEN;
	if (!overwrite && fstatat(folder, path, &(struct stat){0}, AT_SYMLINK_NOFOLLOW) == 0)
		written = holds(folder, path, content) ? SAME_THERE : OTHER_THERE;
	else
		written = write_file(folder, path, content) ? WRITTEN : NOT_WRITTEN;
	(void) close(folder);
	return written;
}
