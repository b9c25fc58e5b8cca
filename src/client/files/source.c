#include "client/files/source.h"

#include "client/files/gzip.h"
#include "client/files/size_limits.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

/* "cp -p" and unzip set the time of the content, but nothing can set that of the last change. */
State
state_of_facts(const struct stat *facts)
{
	State state = {0};

	if (S_ISREG(facts->st_mode))
		(void) snprintf(state.text, sizeof(state.text), "%jd %jd.%09ld %jd.%09ld",
						(intmax_t) facts->st_size, (intmax_t) facts->st_mtim.tv_sec,
						facts->st_mtim.tv_nsec, (intmax_t) facts->st_ctim.tv_sec,
						facts->st_ctim.tv_nsec);
	return state;
}

static State
state_of_member(const Member *member)
{
	State state = {0};

	if (member)
		(void) snprintf(state.text, sizeof(state.text), "%" PRIu64 " %08" PRIx32, member->size,
						member->checksum);
	return state;
}

State
source_state(const Source *source, const char *name)
{
	if (source->archive)
		return state_of_member(archive_find(source->archive, name));

	char *location = text_of("%s/%s", source->root, name);
	struct stat facts;
	bool found = stat(location, &facts) == 0;

	free(location);
	return found ? state_of_facts(&facts) : (State){0};
}

static char *
read_stream(FILE *stream, Blob *content, State *state)
{
	struct stat before, after;

	if (fstat(fileno(stream), &before) != 0 || !S_ISREG(before.st_mode))
		return text_of("could not read the file: it is not a regular file");

	size_t size = (size_t) before.st_size;

	if (size > MAX_FILE_BYTES)
		return text_of("file is larger than the limit of %d MB", (int) (MAX_FILE_BYTES >> 20));
	content->data = allocated(malloc(size + 1));
	content->size = fread(content->data, 1, size + 1, stream);
	if (ferror(stream) || fstat(fileno(stream), &after) != 0)
		return text_of("could not read the file: %s", strerror(errno));
	*state = state_of_facts(&before);
	if (content->size != size || strcmp(state->text, state_of_facts(&after).text) != 0)
		return text_of("file changed while it was being loaded");
	return NULL;
}

static char *
read_from_folder(const char *root, const char *name, Blob *content, State *state)
{
	char *location = text_of("%s/%s", root, name);
	int descriptor = open(location, O_RDONLY | O_NONBLOCK); /* a pipe would wait for a writer */
	char *error = descriptor < 0 ? text_of("could not read the file: %s", strerror(errno)) : NULL;

	free(location);
	if (error)
		return error;

	FILE *stream = allocated(fdopen(descriptor, "rb"));

	error = read_stream(stream, content, state);
	(void) fclose(stream);
	return error;
}

char *
source_read(const Source *source, const char *name, Blob *content, State *state)
{
	const Member *member = source->archive ? archive_find(source->archive, name) : NULL;

	*content = (Blob){0};
	*state = state_of_member(member);

	char *error = member ? archive_read(source->archive, member, content)
						 : read_from_folder(source->root, name, content, state);

	/* A web browser may have unpacked the file and left its name. */
	if (!error && ends_with(name, ".gz") && content->size >= 2 &&
		memcmp(content->data, "\x1f\x8b", 2) == 0)
		error = gunzip(content, member ? member->packed_size : content->size);
	return error;
}

bool
is_hidden(const char *path)
{
	for (; *path; path += strcspn(path, "/"), path += *path == '/')
		if (*path == '.' || (strcspn(path, "/") == 8 && strncmp(path, "__MACOSX", 8) == 0))
			return true;
	return false;
}

/* Respells the last part of a path, in place, as the first entry of its folder that matches. */
static void
respell(char *location, char *part)
{
	struct dirent **entries;

	if (access(location, F_OK) == 0)
		return;
	part[-1] = '\0';

	int count = scandir(location, &entries, NULL, alphasort);

	part[-1] = '/';
	if (count < 0)
		return;
	while (count-- > 0)
	{
		if (strlen(entries[count]->d_name) == strlen(part) &&
			strcasecmp(entries[count]->d_name, part) == 0)
			memcpy(part, entries[count]->d_name, strlen(part) + 1);
		free(entries[count]);
	}
	free(entries);
}

static bool
is_file_within(const char *root, const char *location)
{
	char *real = realpath(location, NULL);
	size_t length = strcmp(root, "/") == 0 ? 0 : strlen(root);
	struct stat facts;
	bool within = real && strncmp(real, root, length) == 0 && real[length] == '/' &&
				  stat(real, &facts) == 0 && S_ISREG(facts.st_mode);

	free(real);
	return within;
}

static char *
find_in_folder(const char *root, const char *name)
{
	char *location = text_of("%s/%s", root, name), *relative = location + strlen(root) + 1;

	for (char *part = relative; *part;)
	{
		char *end = strchrnul(part, '/'), separator = *end;

		*end = '\0';
		respell(location, part);
		*end = separator;
		part = end + (separator != '\0');
	}

	char *found = is_file_within(root, location) ? text_of("%s", relative) : NULL;

	free(location);
	return found;
}

char *
source_find(const Source *source, const char *name)
{
	if (is_hidden(name))
		return NULL;
	if (!source->archive)
		return find_in_folder(source->root, name);

	const Member *member = archive_find(source->archive, name);

	return member ? text_of("%s", member->name) : NULL;
}
