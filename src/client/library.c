#include "client/library.h"

#include <fts.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

static bool
names_a_split(const char *folder, size_t length)
{
	static const char *const splits[] = {"train", "test", "val", "valid", "validation"};

	for (size_t i = 0; i < COUNT_OF(splits); i++)
		if (strlen(splits[i]) == length && strncasecmp(folder, splits[i], length) == 0)
			return true;
	return false;
}

/* "chair" for both chair/train/1.off and train/chair/1.off. */
static char *
label_of(const char *path)
{
	for (const char *end; (end = strchr(path, '/')); path = end + 1)
		if (!names_a_split(path, (size_t) (end - path)))
			return text_of("%.*s", (int) (end - path), path);
	return NULL;
}

static File
describe_file(const FTSENT *entry, const char *path, uint64_t options_hash, bool ascii_only)
{
	struct stat facts = entry->fts_info == FTS_F ? *entry->fts_statp : (struct stat){0};

	return (File){.location = text_of("%s", entry->fts_path),
				  .path = printable(path + strspn(path, "/"), ascii_only),
				  .size = (size_t) facts.st_size,
				  .stamp =
					  text_of("%jd %jd.%09ld %016" PRIx64, (intmax_t) facts.st_size,
							  (intmax_t) facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec, options_hash),
				  .check = true};
}

static int
compare_paths(const void *a, const void *b)
{
	return strcmp(((const File *) a)->path, ((const File *) b)->path);
}

static bool
is_hidden(const FTSENT *entry)
{
	return entry->fts_level > 0 &&
		   (entry->fts_name[0] == '.' || strcmp(entry->fts_name, "__MACOSX") == 0);
}

Library
list_library(const Arguments *arguments, uint64_t options_hash, bool ascii_only)
{
	FTS *walk = allocated(
		fts_open((char *[]){(char *) arguments->directory, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL));
	Library library = {0};
	size_t capacity = 0, root_length = strlen(arguments->directory);

	for (FTSENT *entry; (entry = fts_read(walk));)
	{
		int type = entry->fts_info;

		if (is_hidden(entry))
			(void) fts_set(walk, entry, FTS_SKIP);
		else if (type == FTS_DNR || type == FTS_ERR)
		{
			warn("could not list \"%s\": %s", printable(entry->fts_path, false),
				 strerror(entry->fts_errno));
			library.incomplete = true;
		}
		else if (type != FTS_F && type != FTS_SLNONE && type != FTS_NS)
			continue;
		else if (!is_file_of_kind(arguments->kind, entry->fts_name))
			library.ignored++;
		else
		{
			library.files = mem_grow(library.files, &capacity, library.count + 1, sizeof(File));

			File *file = &library.files[library.count++];

			*file = describe_file(entry, entry->fts_path + root_length, options_hash, ascii_only);
			file->label = arguments->labels ? label_of(file->path) : NULL;
		}
	}
	(void) fts_close(walk);
	if (library.count > 0)
		qsort(library.files, library.count, sizeof(File), compare_paths);
	return library;
}

File *
find_file(const Library *library, const char *path)
{
	return bsearch(&(File){.path = (char *) path}, library->files, library->count, sizeof(File),
				   compare_paths);
}
