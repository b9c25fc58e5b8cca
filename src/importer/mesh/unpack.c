#include "importer/mesh/unpack.h"

#include "formats/table.h"
#include "formats/text/scanner.h"
#include "importer/common/directory.h"
#include "importer/common/step_string.h"
#include "importer/mesh/readers.h"

#include <ctype.h>
#include <limits.h>
#include <zlib.h>

#define GZIP_STEP ((size_t) 1 << 20)

static Writer
unpacked_reply(const char *path)
{
	Writer writer = {0};

	if (strlen(path) >= MAX_MEMBER_PATH)
		fail(PAST_LIMIT, "ZIP file has a path of more than %d bytes", MAX_MEMBER_PATH - 1);
	strncpy(write_space(&writer, MAX_MEMBER_PATH), path, MAX_MEMBER_PATH);
	return writer;
}

/* NULL unless it is one that we read. macOS adds a hidden file of the same name for each. */
static const Format *
model_format(const char *path)
{
	const Format *format = format_of_file_name(HOLDS_MESH, base_name(path));
	bool hidden = strncmp(path, "__MACOSX/", 9) == 0 || strncmp(base_name(path), "._", 2) == 0;

	return format && !format->refusal && !hidden ? format : NULL;
}

/* Files of one name share an item, whatever their folders and letter case. */
static void **
name_item(Directory *names, const char *path)
{
	const char *name = base_name(path);
	char key[MAX_MEMBER_PATH] = "";

	for (size_t i = 0; name[i] && i < sizeof(key) - 1; i++)
		key[i] = (char) tolower((uint8_t) name[i]);
	return directory_item(names, "", key);
}

/* Marks the names of the other files that a STEP file refers to. */
static void
note_references(Archive *archive, const char *path, Directory *named)
{
	Bytes file = archive_unpack(archive, path);
	const char *at = (const char *) file.data, *end = at + file.size;
	void *was_named = *name_item(named, path);
	char name[PATH_MAX];

	while ((at = next_step_reference(at, end, name, sizeof(name))))
		*name_item(named, name) = named;
	*name_item(named, path) = was_named;
	mem_free(file.data);
}

static const char *
main_member(Archive *archive)
{
	const char **paths = mem_alloc(archive_count(archive), sizeof(char *)), *found[2] = {0};
	Directory named = {0};
	size_t models = 0, unnamed = 0;

	for (size_t i = 0; i < archive_count(archive); i++)
		if (model_format(archive_path(archive, i)))
			paths[models++] = archive_path(archive, i);
	if (models == 0)
		fail(UNSUPPORTED, "file is a ZIP archive, but holds no model that can be read");
	for (size_t i = 0; models > 1 && i < models; i++)
		if (strcmp(model_format(paths[i])->name, "step") == 0)
			note_references(archive, paths[i], &named);
	for (size_t i = 0; i < models; i++)
		if (!*name_item(&named, paths[i]))
			found[unnamed++ > 0] = paths[i];
	if (unnamed != 1)
		fail_detail(
			UNSUPPORTED,
			unnamed ? text_printf("Among them are \"%.200s\" and \"%.200s\".", found[0], found[1])
					: "",
			"Name one with the option \"main\", or load them all with \"pgshape load\".",
			"file is a ZIP archive of %zu models", models);
	return found[0];
}

typedef struct Unpacking
{
	Request request;
	Reply reply;
} Unpacking;

static void
read_archive(void *arg)
{
	Unpacking *unpacking = arg;
	const Request *request = &unpacking->request;
	const char *path = request->path[0] ? archive_find(request->archive, request->path) : NULL;

	/* One set of options serves many files, and a 3MF package has no need of "main". */
	if (!path && is_3mf(request->archive))
	{
		unpacking->reply = import_3mf(request);
		return;
	}
	if (!path && request->path[0])
		fail(BAD_DATA, "ZIP file has no member \"%.200s\"", request->path);
	path = path ? path : main_member(request->archive);

	Bytes file = archive_unpack(request->archive, path);
	const char *format = model_format(path) ? model_format(path)->name : "";
	bool is_utf16 = starts_with(file, "\xff\xfe") || starts_with(file, "\xfe\xff");

	/*
	 * These two are usually zipped, so they are spared a second process. But UTF-16 goes back to
	 * the backend, since iconv cannot load its converter in the sandbox.
	 */
	if ((strcmp(format, "dae") == 0 || strcmp(format, "amf") == 0) && !is_utf16)
	{
		unpacking->request.file = text_in_utf8(file);
		unpacking->reply = (format[0] == 'd' ? import_collada : import_amf)(request);
		return;
	}

	Writer writer = unpacked_reply(path);

	write_raw(&writer, file.data, file.size);
	unpacking->reply = (Reply){REPLY_UNPACKED, writer_bytes(&writer)};
}

static void
close_archive(void *arg)
{
	archive_close(((Unpacking *) arg)->request.archive);
}

Reply
import_zip(const Request *request)
{
	Unpacking unpacking = {*request};

	/* The path of an archive within another names that archive, and no member of it. */
	if (request->archive)
		unpacking.request.path = "";
	unpacking.request.archive = archive_open(request->file, request->packed_size);
	ensure(read_archive, close_archive, &unpacking);
	return unpacking.reply;
}

typedef struct Inflation
{
	z_stream stream;
	Writer writer;
	uint64_t allowance;
} Inflation;

/* A file may be several streams in a row, as bgzip and "cat" make them. */
static void
inflate_all(void *arg)
{
	Inflation *inflation = arg;
	z_stream *stream = &inflation->stream;

	for (int status = Z_OK; status != Z_STREAM_END;)
	{
		stream->next_out = write_space(&inflation->writer, GZIP_STEP);
		stream->avail_out = GZIP_STEP;
		status = inflate(stream, Z_NO_FLUSH);
		inflation->writer.size -= stream->avail_out;
		if (inflation->writer.size > inflation->allowance)
			fail_expansion(inflation->allowance);
		if (status == Z_STREAM_END && stream->avail_in > 0 && stream->next_in[0] == 0x1f)
			status = inflateReset(stream);
		if (status != Z_OK && status != Z_STREAM_END)
			fail(BAD_DATA, "gzip file is %s", status == Z_BUF_ERROR ? "truncated" : "damaged");
	}
}

static void
end_inflation(void *arg)
{
	(void) inflateEnd(&((Inflation *) arg)->stream);
}

Reply
import_gzip(const Request *request)
{
	Inflation inflation = {
		{.next_in = (uint8_t *) request->file.data, .avail_in = (unsigned) request->file.size},
		unpacked_reply(""),
		unpacked_allowance(request->packed_size)};

	if (inflateInit2(&inflation.stream, MAX_WBITS + 16) != Z_OK)
		fail(OUT_OF_MEMORY, "out of memory in a gzip file");
	ensure(inflate_all, end_inflation, &inflation);
	return (Reply){REPLY_UNPACKED, writer_bytes(&inflation.writer)};
}
