#include "importer/common/archive.h"

#include "importer/common/directory.h"

#include <ctype.h>
#include <zip.h>

/* Text models shrink to about a tenth, and the most regular to a fiftieth. */
#define MAX_EXPANSION 100
#define EXPANSION_ALLOWANCE ((uint64_t) 32 << 20)
#define MAX_UNPACKED_BYTES ((uint64_t) 4 << 30)

struct Archive
{
	zip_t *zip;
	Directory folded;   /* each member's path, under its folded path */
	zip_file_t *member; /* the one being read */
	size_t stated_size; /* of that member, which may be a lie */
	uint64_t allowed, unpacked;
};

uint64_t
unpacked_allowance(size_t packed_size)
{
	return MIN(EXPANSION_ALLOWANCE + MAX_EXPANSION * packed_size, MAX_UNPACKED_BYTES);
}

void
fail_expansion(uint64_t allowance)
{
	fail_hint(PAST_LIMIT, "Unpack it first.",
			  "file decompresses to more than %llu MB, the limit for a file of its size",
			  (unsigned long long) allowance >> 20);
}

const char *
base_name(const char *path)
{
	const char *name = path + strlen(path);

	while (name > path && name[-1] != '/' && name[-1] != '\\')
		name--;
	return name;
}

/* Paths that Windows takes for the same share an item. */
static void **
folded_item(Archive *archive, const char *path)
{
	char *folded = copy_text(path + (path[0] == '/'));

	for (char *at = folded; *at; at++)
		*at = (char) (*at == '\\' ? '/' : tolower((uint8_t) *at));

	void **item = directory_item(&archive->folded, "", folded);

	mem_free(folded);
	return item;
}

Archive *
archive_open(Bytes file, size_t packed_size)
{
	Archive *archive = mem_zero(1, sizeof(Archive));
	zip_source_t *source = zip_source_buffer_create(file.data, file.size, 0, NULL);

	archive->zip = source ? zip_open_from_source(source, ZIP_RDONLY, NULL) : NULL;
	archive->allowed = unpacked_allowance(packed_size);
	if (!archive->zip)
	{
		zip_source_free(source);
		fail(BAD_DATA, "3MF or ZIP file is truncated or damaged: it has no valid directory");
	}
	for (size_t i = archive_count(archive); i-- > 0;)
		*folded_item(archive, archive_path(archive, i)) = (void *) archive_path(archive, i);
	return archive;
}

static void
close_member(Archive *archive)
{
	if (archive->member)
		(void) zip_fclose(archive->member);
	archive->member = NULL;
}

void
archive_close(Archive *archive)
{
	close_member(archive);
	zip_discard(archive->zip);
}

size_t
archive_count(const Archive *archive)
{
	return (size_t) zip_get_num_entries(archive->zip, 0);
}

const char *
archive_path(const Archive *archive, size_t member)
{
	const char *path = zip_get_name(archive->zip, member, 0);

	return path ? path : "";
}

const char *
archive_find(Archive *archive, const char *path)
{
	zip_int64_t exact = zip_name_locate(archive->zip, path + (path[0] == '/'), 0);

	return exact >= 0 ? archive_path(archive, (size_t) exact) : *folded_item(archive, path);
}

static void
check_expansion(const Archive *archive, uint64_t more)
{
	if (more > archive->allowed - archive->unpacked)
		fail_expansion(archive->allowed);
}

void
archive_start(Archive *archive, const char *path)
{
	const char *found = archive_find(archive, path);
	zip_stat_t facts;

	close_member(archive);
	if (!found || zip_stat(archive->zip, found, 0, &facts) != 0)
		fail(BAD_DATA, "invalid 3MF or ZIP file: it lacks the part \"%.100s\"", path);
	check_expansion(archive, facts.size);
	archive->stated_size = facts.size;
	archive->member = zip_fopen_index(archive->zip, facts.index, 0);
	if (!archive->member)
		fail(BAD_DATA, "cannot unpack \"%.100s\": %s", path, zip_strerror(archive->zip));
}

size_t
archive_read(void *source, uint8_t *buffer, size_t room)
{
	Archive *archive = source;
	zip_int64_t size = zip_fread(archive->member, buffer, room);

	if (size < 0)
		fail(BAD_DATA, "3MF or ZIP file is damaged: %s", zip_file_strerror(archive->member));
	check_expansion(archive, (uint64_t) size);
	archive->unpacked += (uint64_t) size;
	return (size_t) size;
}

Bytes
archive_unpack(Archive *archive, const char *path)
{
	archive_start(archive, path);

	size_t size = archive->stated_size;
	uint8_t *data = mem_alloc(size + 1, 1);

	/* Reading past the end makes libzip check the sum. */
	if (archive_read(archive, data, size + 1) != size || archive_read(archive, data + size, 1) != 0)
		fail(BAD_DATA, "ZIP file is damaged: \"%.100s\" is not of its stated size", path);
	return (Bytes){data, size};
}
