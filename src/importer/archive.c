#include "importer/archive.h"

#include "importer/jobs.h"

#include <strings.h>

static void
close_member(Archive *archive)
{
	if (archive->member)
		(void) zip_fclose(archive->member);
	archive->member = NULL;
}

static zip_int64_t
locate(Archive *archive, const char *name)
{
	name += name[0] == '/';

	zip_int64_t exact = zip_name_locate(archive->zip, name, 0);

	return exact >= 0 ? exact : zip_name_locate(archive->zip, name, ZIP_FL_NOCASE);
}

bool
archive_has(Archive *archive, const char *name)
{
	return locate(archive, name) >= 0;
}

static void
check_expansion(const Archive *archive, uint64_t more)
{
	if (more > archive->allowed - archive->unpacked)
		fail(PAST_LIMIT,
			 "3MF or ZIP file decompresses to more than %llu MB, the limit for a file of its size",
			 (unsigned long long) archive->allowed >> 20);
}

/* Returns the size that the directory states, which may be a lie. */
static size_t
open_member(Archive *archive, const char *name)
{
	zip_int64_t index = locate(archive, name);
	zip_stat_t facts;

	close_member(archive);
	if (index < 0 || zip_stat_index(archive->zip, (zip_uint64_t) index, 0, &facts) != 0)
		fail(BAD_DATA, "invalid 3MF or ZIP file: it lacks the part \"%.100s\"", name);
	check_expansion(archive, facts.size);
	archive->member = zip_fopen_index(archive->zip, (zip_uint64_t) index, 0);
	if (!archive->member)
		fail(BAD_DATA, "cannot unpack \"%.100s\": %s", name, zip_strerror(archive->zip));
	return facts.size;
}

static size_t
read_member(void *source, uint8_t *buffer, size_t room)
{
	Archive *archive = source;
	zip_int64_t size = zip_fread(archive->member, buffer, room);

	if (size < 0)
		fail(BAD_DATA, "3MF or ZIP file is damaged: %s", zip_file_strerror(archive->member));
	check_expansion(archive, (uint64_t) size);
	archive->unpacked += (uint64_t) size;
	return (size_t) size;
}

void
archive_stream_xml(Archive *archive, const char *name, const XmlHandlers *handlers)
{
	(void) open_member(archive, name);
	xml_stream(read_member, archive, handlers);
}

static Bytes
unpack(Archive *archive, const char *name)
{
	size_t size = open_member(archive, name);
	uint8_t *data = mem_alloc(size + 1, 1);

	/* Reading past the end makes libzip check the sum. */
	if (read_member(archive, data, size + 1) != size || read_member(archive, data + size, 1) != 0)
		fail(BAD_DATA, "ZIP file is damaged: \"%.100s\" is not of its stated size", name);
	return (Bytes){data, size};
}

/* Counts the members with this ending, and names one of them. */
static size_t
find_ending(Archive *archive, const char *ending, const char **found)
{
	size_t count = 0;

	for (zip_int64_t i = 0; i < zip_get_num_entries(archive->zip, 0); i++)
	{
		const char *name = zip_get_name(archive->zip, (zip_uint64_t) i, 0);

		if (name && strlen(name) >= strlen(ending) && strncmp(name, "__MACOSX/", 9) != 0 &&
			strcasecmp(name + strlen(name) - strlen(ending), ending) == 0)
		{
			*found = name;
			count++;
		}
	}
	return count;
}

static void
read_model(void *arg)
{
	static const char hint[] = "Unpack it, and read each file.";
	Archive *archive = arg;
	const char *name = "";
	size_t collada = find_ending(archive, ".dae", &name), amf = find_ending(archive, ".amf", &name);

	if (find_ending(archive, ".model", &name) > 0)
		archive->result = read_3mf(archive);
	else if (collada + amf == 0)
		fail_hint(UNSUPPORTED, hint,
				  "file is a ZIP archive, but holds no 3MF, COLLADA or AMF model");
	else if (collada + amf > 1)
		fail_hint(UNSUPPORTED, hint, "file is a ZIP archive of %zu models", collada + amf);
	else if (collada > 0)
		archive->result = import_collada(unpack(archive, name));
	else
		archive->result = import_with_assimp(unpack(archive, name), "amf");
}

static void
close_archive(void *arg)
{
	close_member(arg);
	zip_discard(((Archive *) arg)->zip);
}

Bytes
import_zip(Bytes file)
{
	zip_source_t *source = zip_source_buffer_create(file.data, file.size, 0, NULL);
	Archive archive = {
		.zip = source ? zip_open_from_source(source, ZIP_RDONLY, NULL) : NULL,
		.allowed = MIN(EXPANSION_ALLOWANCE + MAX_EXPANSION * file.size, MAX_UNPACKED_BYTES)};

	if (!archive.zip)
	{
		zip_source_free(source);
		fail(BAD_DATA, "3MF or ZIP file is truncated or damaged: it has no valid directory");
	}
	ensure(read_model, close_archive, &archive);
	return archive.result;
}
