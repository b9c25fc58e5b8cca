#include "client/files/archive.h"

#include "client/files/size_limits.h"

#include <strings.h>
#include <sys/stat.h>

/*
 * Opening an archive reads its whole directory, so a long one is kept open. The number of those
 * stays well under the usual limit of 1,024 descriptors.
 */
#define MANY_MEMBERS 32
#define MAX_KEPT_OPEN 256

static zip_t *
open_zip(const char *location, char **error)
{
	int code;
	zip_t *zip = zip_open(location, ZIP_RDONLY, &code);

	if (!zip)
	{
		zip_error_t cause;

		zip_error_init_with_code(&cause, code);
		*error = text_of("could not open the ZIP file: %s", zip_error_strerror(&cause));
		zip_error_fini(&cause);
	}
	return zip;
}

static bool
is_link(zip_t *zip, uint64_t index)
{
	uint8_t system;
	uint32_t attributes;

	return zip_file_get_external_attributes(zip, index, 0, &system, &attributes) == 0 &&
		   system == ZIP_OPSYS_UNIX && S_ISLNK(attributes >> 16);
}

/* Some Windows programs write backslashes, and some others start each name with "./". */
static char *
plain_name(const char *stored)
{
	char *name = text_of("%s", stored), *start = name;

	for (char *at = name; (at = strchr(at, '\\'));)
		*at = '/';
	while (*start == '/' || strncmp(start, "./", 2) == 0)
		start++;
	return memmove(name, start, strlen(start) + 1);
}

static int
compare_members(const void *a, const void *b)
{
	return strcasecmp(((const Member *) a)->name, ((const Member *) b)->name);
}

Archive *
archive_list(const char *location, char **error)
{
	static int kept_open;
	zip_t *zip = open_zip(location, error);
	struct stat facts = {0};

	if (!zip)
		return NULL;

	Archive *archive = allocated(malloc(sizeof(Archive)));

	(void) stat(location, &facts);
	*archive = (Archive){text_of("%s", location), .size = (uint64_t) facts.st_size,
						 .lock = PTHREAD_MUTEX_INITIALIZER};
	for (uint64_t i = 0; i < (uint64_t) zip_get_num_entries(zip, 0); i++)
	{
		zip_stat_t entry;

		if (zip_stat_index(zip, i, 0, &entry) == 0 && !ends_with(entry.name, "/") &&
			!is_link(zip, i))
			APPEND(archive->members, archive->count,
				   ((Member){plain_name(entry.name), i, entry.size,
							 MIN(entry.comp_size, archive->size), entry.crc}));
	}
	if (archive->count > 0)
		qsort(archive->members, archive->count, sizeof(Member), compare_members);
	if (archive->count >= MANY_MEMBERS && kept_open++ < MAX_KEPT_OPEN)
		archive->zip = zip;
	else
		zip_discard(zip);
	return archive;
}

const Member *
archive_find(const Archive *archive, const char *name)
{
	const Member key = {(char *) name}, *end = archive->members + archive->count;
	const Member *first =
		bsearch(&key, archive->members, archive->count, sizeof(Member), compare_members);

	if (!first)
		return NULL;
	while (first > archive->members && compare_members(first - 1, &key) == 0)
		first--;
	for (const Member *member = first; member < end && compare_members(member, &key) == 0; member++)
		if (strcmp(member->name, name) == 0)
			return member;
	return first;
}

static char *
unpack(zip_t *zip, const Member *member, Blob *content)
{
	zip_stat_t entry;

	if (zip_stat_index(zip, member->index, 0, &entry) != 0 || entry.crc != member->checksum)
		return text_of("ZIP file changed while it was being loaded");

	zip_file_t *file = zip_fopen_index(zip, member->index, 0);
	char *error = NULL;

	if (!file)
		return text_of("could not unpack the file: %s", zip_strerror(zip));
	*content = (Blob){allocated(malloc(member->size + 1)), member->size};

	/* The stated size may be a lie. Reading past the end also makes libzip check the sum. */
	if (zip_fread(file, content->data, member->size) != (zip_int64_t) member->size ||
		zip_fread(file, content->data + member->size, 1) != 0)
		error = text_of("could not unpack the file: the ZIP file is damaged");
	(void) zip_fclose(file);
	return error;
}

char *
archive_read(Archive *archive, const Member *member, Blob *content)
{
	char *error = NULL;

	if (member->size > unpacking_limit(member->packed_size))
		return past_unpacking_limit(member->packed_size);
	(void) pthread_mutex_lock(&archive->lock);

	zip_t *zip = archive->zip ? archive->zip : open_zip(archive->location, &error);

	if (zip)
		error = unpack(zip, member, content);
	if (zip && !archive->zip)
		zip_discard(zip);
	(void) pthread_mutex_unlock(&archive->lock);
	return error;
}
