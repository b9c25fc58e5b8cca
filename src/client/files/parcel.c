#include "client/files/parcel.h"

#include "client/common/kind.h"
#include "client/files/size_limits.h"
#include "client/files/references.h"

#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <xxhash.h>

#define MAX_PIECES 100000

typedef struct Gathering
{
	Parcel *parcel;
	const Source *source;
	void *names; /* a tree of those of the pieces */
	uint64_t bytes;
} Gathering;

static int
compare_names(const void *a, const void *b)
{
	return strcmp(a, b);
}

static void
keep_name(void *name)
{
}

/* Takes the name over. A file that is referred to twice, or in a circle, is read once. */
static char *
add_piece(Gathering *gathering, char *name)
{
	Parcel *parcel = gathering->parcel;
	Piece piece = {name};

	if (*(char **) allocated(tsearch(name, &gathering->names, compare_names)) != name)
	{
		free(name);
		return NULL;
	}

	char *error = source_read(gathering->source, name, &piece.content, &piece.state);

	APPEND(parcel->pieces, parcel->count, piece);
	gathering->bytes += piece.content.size;
	if (error && parcel->count > 1)
	{
		char *cause = error;

		error = text_of("in \"%s\", which it refers to: %s", name, cause);
		free(cause);
	}
	if (!error && (gathering->bytes > MAX_FILE_BYTES || parcel->count > MAX_PIECES))
		error = text_of("file and those that it refers to pass the limit of %d MB or %d files",
						(int) (MAX_FILE_BYTES >> 20), MAX_PIECES);
	return error;
}

static char *
find_plain_or_gzipped(const Source *source, const char *from, const char *reference)
{
	char *path = referred_path(from, reference), *gzipped = text_of("%s.gz", path);
	char *found = source_find(source, path);

	found = found ? found : source_find(source, gzipped);
	free(path);
	free(gzipped);
	return found;
}

/*
 * Files get moved, and CAD programs write the paths of their own machine. So the last part of the
 * name is also looked for beside the referring file, as the server does within the archive.
 */
static char *
resolve(const Source *source, const char *from, const char *reference)
{
	const char *last = base_name(reference), *backslash = strrchr(last, '\\');
	char *found = find_plain_or_gzipped(source, from, reference);

	return found ? found : find_plain_or_gzipped(source, from, backslash ? backslash + 1 : last);
}

static char *
add_references(Gathering *gathering, Piece piece)
{
	Strings references =
		find_references((Bytes){(uint8_t *) piece.content.data, piece.content.size});
	char *error = NULL;

	for (size_t i = 0; i < references.count && !error; i++)
	{
		char *name = resolve(gathering->source, piece.name, references.items[i]);

		if (name)
			error = add_piece(gathering, name);
		else
			gathering->parcel->lacks_a_file = true;
	}
	free_strings(references);
	return error;
}

char *
parcel_read(Parcel *parcel, const Source *source, const char *name, bool follow_references)
{
	Gathering gathering = {parcel, source};

	*parcel = (Parcel){0};

	char *error = add_piece(&gathering, text_of("%s", name));

	for (size_t i = 0; follow_references && i < parcel->count && !error; i++)
		error = add_references(&gathering, parcel->pieces[i]);
	tdestroy(gathering.names, keep_name);
	return error;
}

void
parcel_free(Parcel *parcel)
{
	for (size_t i = 0; i < parcel->count; i++)
	{
		free(parcel->pieces[i].name);
		free(parcel->pieces[i].content.data);
	}
	free(parcel->pieces);
	*parcel = (Parcel){0};
}

ContentDigest
parcel_digest(const Parcel *parcel, uint64_t seed)
{
	XXH128_hash_t hash = {seed};
	ContentDigest digest;

	for (const Piece *piece = parcel->pieces; piece < parcel->pieces + parcel->count; piece++)
		hash = XXH3_128bits_withSeed(piece->content.data, piece->content.size, hash.low64);
	(void) snprintf(digest.text, sizeof(digest.text), "%016" PRIx64 "%016" PRIx64, hash.high64,
					hash.low64);
	return digest;
}

/* It is not compressed, since it is unpacked again at once. */
static bool
add_to_zip(zip_t *zip, const Piece *piece)
{
	char *name = text_of("%.*s", (int) unpacked_length(piece->name), piece->name);
	zip_source_t *content =
		allocated(zip_source_buffer(zip, piece->content.data, piece->content.size, 0));
	zip_int64_t index = zip_file_add(zip, name, content, ZIP_FL_OVERWRITE);

	free(name);
	return index >= 0 && zip_set_file_compression(zip, (zip_uint64_t) index, ZIP_CM_STORE, 0) == 0;
}

static Blob
zip_pieces(const Parcel *parcel, char **main_name)
{
	zip_source_t *memory = allocated(zip_source_buffer_create(NULL, 0, 0, NULL));
	zip_t *zip = allocated(zip_open_from_source(memory, ZIP_TRUNCATE, NULL));
	zip_stat_t facts;

	zip_source_keep(memory);
	for (size_t i = 0; i < parcel->count; i++)
		if (!add_to_zip(zip, &parcel->pieces[i]))
			die("could not pack \"%s\": %s", parcel->pieces[i].name, zip_strerror(zip));

	/* libzip gives a name as UTF-8 even if it was not, here as in the server. */
	*main_name = text_of("%s", zip_get_name(zip, 0, 0));
	if (zip_close(zip) != 0 || zip_source_stat(memory, &facts) != 0 || zip_source_open(memory) != 0)
		die("could not pack \"%s\"", *main_name);

	Blob packed = {allocated(malloc(facts.size)), facts.size};

	(void) zip_source_read(memory, packed.data, packed.size);
	zip_source_free(memory);
	return packed;
}

Blob
parcel_pack(Parcel *parcel, char **main_name)
{
	Blob alone = parcel->pieces[0].content;

	if (parcel->count > 1)
		return zip_pieces(parcel, main_name);
	parcel->pieces[0].content = (Blob){0};
	return alone;
}
