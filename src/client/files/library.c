#include "client/files/library.h"

#include "client/files/size_limits.h"
#include "client/files/selection.h"

#include <errno.h>
#include <fts.h>

static void
leave_out(Library *library, const char *location, const char *cause)
{
	char *shown = printable(location, false);

	warn("could not list \"%s\": %s", shown, cause);
	free(shown);
	library->incomplete = true;
}

static Source *
new_source(Source fields)
{
	return memcpy(allocated(malloc(sizeof(Source))), &fields, sizeof(Source));
}

/* Adds the file if it is wanted, and takes copies of its name and path. */
static bool
offer_file(Library *library, Folder *folder, File file, const char *path)
{
	const Arguments *arguments = library->arguments;

	file.format = format_of_kind(library->kind, base_name(path));
	if (!file.format && !file.named)
		library->ignored++;
	else if (!is_selected(arguments->include, arguments->exclude, path))
		library->excluded++;
	else
	{
		file.name = text_of("%s", file.name);
		file.path = printable(path, library->ascii_only);
		APPEND(folder->files, folder->count, file);
		return true;
	}
	return false;
}

static bool
offer_member(Library *library, Folder *folder, File file, const char *path)
{
	if (matches_any(library->arguments->exclude, path))
		library->excluded++;
	else if (strncmp(file.name, "../", 3) == 0 || strstr(file.name, "/../"))
		leave_out(library, path, "its name leads out of its ZIP file");
	else if (is_hidden(file.name))
		return false;
	else if (ends_with(path, ".zip"))
		library->nested++;
	else
		return offer_file(library, folder, file, path);
	return false;
}

/* `prefix` is the archive's own path below the folder, with a slash; or empty. */
static void
list_archive(Library *library, Folder *folder, const char *location, const char *prefix)
{
	char *error = NULL;
	Archive *archive = archive_list(location, &error);
	size_t before = folder->count;
	uint64_t unpacked = 0;

	if (!archive)
	{
		leave_out(library, location, error);
		free(error);
		return;
	}

	const Source *source = new_source((Source){.archive = archive});

	for (const Member *member = archive->members; member < archive->members + archive->count;
		 member++)
	{
		char *path = text_of("%s%s", prefix, member->name);
		File file = {source, member->name, .size = member->size,
					 .state = source_state(source, member->name)};

		if (offer_member(library, folder, file, path) &&
			member->size <= unpacking_limit(member->packed_size))
			unpacked += member->size;
		free(path);
	}

	/* Each member may be within its own limit, and all of them share the same packed bytes. */
	if (unpacked > MAX_FILE_BYTES + MAX_EXPANSION * archive->size)
	{
		folder->count = before;
		leave_out(library, location,
				  "the ZIP file unpacks to more than the limit for a file of its size");
	}
}

static void
take_entry(Library *library, Folder *folder, const FTSENT *entry, char *path)
{
	int type = entry->fts_info;
	struct stat facts = type == FTS_F ? *entry->fts_statp : (struct stat){0};

	/* An entry that cannot be examined may be a folder. */
	if (type == FTS_DNR || type == FTS_ERR ||
		(type == FTS_NS && !format_of_kind(library->kind, entry->fts_name)))
		leave_out(library, entry->fts_path, strerror(entry->fts_errno));
	else if (type != FTS_F && type != FTS_SLNONE && type != FTS_NS)
		return;
	else if (ends_with(path, ".zip"))
	{
		char *prefix = text_of("%s/", path);

		list_archive(library, folder, entry->fts_path, prefix);
		free(prefix);
	}
	else
		(void) offer_file(library, folder,
						  (File){folder->source, path, .size = (uint64_t) facts.st_size,
								 .state = state_of_facts(&facts)},
						  path);
}

static void
list_tree(Library *library, Folder *folder)
{
	FTS *walk =
		allocated(fts_open((char *[]){folder->location, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL));

	for (FTSENT *entry; (entry = fts_read(walk));)
	{
		char *path = entry->fts_path + strlen(folder->location);

		path += *path == '/';
		if (is_hidden(path))
			(void) fts_set(walk, entry, FTS_SKIP);
		else if (*path && matches_any(library->arguments->exclude, path))
		{
			library->excluded += entry->fts_info != FTS_DP;
			(void) fts_set(walk, entry, FTS_SKIP);
		}
		else
			take_entry(library, folder, entry, path);
	}
	if (errno != 0)
		leave_out(library, folder->location, strerror(errno));
	(void) fts_close(walk);
}

static Folder *
folder_at(Library *library, const char *written)
{
	const char *name = library->arguments->folder;
	char *location = realpath(written, NULL);

	if (!location)
		die("could not open \"%s\": %s", written, strerror(errno));
	for (size_t i = library->count; i-- > 0;)
		if (strcmp(library->folders[i].location, location) == 0)
		{
			free(location);
			return &library->folders[i];
		}
	if (name && library->count > 0)
		misused("--folder names one folder, and the paths are in several");
	APPEND(library->folders, library->count,
		   ((Folder){location, printable(name ? name : location, library->ascii_only),
					 new_source((Source){location})}));
	return &library->folders[library->count - 1];
}

static void
list_whole(Library *library, const char *written, bool is_archive)
{
	Folder *folder = folder_at(library, written);
	size_t before = folder->count;

	if (is_archive)
		list_archive(library, folder, written, "");
	else
		list_tree(library, folder);
	if (folder->count > before)
		APPEND(folder->scopes.items, folder->scopes.count, "");
}

static void
list_argument(Library *library, const char *written)
{
	const char *name = base_name(written);
	struct stat facts;

	if (stat(written, &facts) != 0)
		die("could not open folder or file \"%s\": %s", written, strerror(errno));
	if (S_ISDIR(facts.st_mode))
		list_whole(library, written, false);
	else if (!S_ISREG(facts.st_mode))
		die("\"%s\" is neither a folder nor a regular file", written);
	else if (ends_with(name, ".zip"))
		list_whole(library, written, true);
	else
	{
		char *parent = text_of("%.*s.", (int) (name - written), written);
		Folder *folder = folder_at(library, parent);

		(void) offer_file(library, folder,
						  (File){folder->source, (char *) name, .named = true,
								 .size = (uint64_t) facts.st_size, .state = state_of_facts(&facts)},
						  name);
		free(parent);
	}
}

static int
compare_paths(const void *a, const void *b)
{
	return strcmp(((const File *) a)->path, ((const File *) b)->path);
}

/* An archive that was listed twice has two sources, and so has a folder that joined another. */
static bool
is_same_file(const File *a, const File *b)
{
	return a->source == b->source ? !a->source->archive && strcmp(a->name, b->name) == 0
								  : strcmp(a->state.text, b->state.text) == 0;
}

/* Two files with one path would take turns in one row. */
static void
sort_files(Library *library, Folder *folder)
{
	size_t kept = 0;

	if (folder->count == 0)
		return;
	qsort(folder->files, folder->count, sizeof(File), compare_paths);
	for (const File *file = folder->files; file < folder->files + folder->count; file++)
		if (kept == 0 || compare_paths(file, &folder->files[kept - 1]) != 0)
			folder->files[kept++] = *file;
		else if (!is_same_file(file, &folder->files[kept - 1]))
			leave_out(library, file->path, "two files have this path, and only one is loaded");
	folder->count = kept;
	library->files += kept;
}

Library
list_library(const Arguments *arguments, const Kind *kind, bool ascii_only)
{
	Library library = {arguments, kind, ascii_only};

	for (size_t i = 0; i < arguments->paths.count; i++)
		list_argument(&library, arguments->paths.items[i]);
	for (size_t i = 0; i < library.count; i++)
		sort_files(&library, &library.folders[i]);
	return library;
}

/* The folder of this name, which is `levels` above the location. It may be a new one. */
static Folder *
outer_folder(Library *library, const char *name, const char *location, size_t levels)
{
	for (size_t i = 0; i < library->count; i++)
		if (strcmp(library->folders[i].name, name) == 0)
			return &library->folders[i];

	Folder outer = {text_of("%s", location), text_of("%s", name)};

	while (levels-- > 0)
		*strrchr(outer.location, '/') = '\0';
	APPEND(library->folders, library->count, outer);
	return &library->folders[library->count - 1];
}

static void
move_outwards(Library *library, size_t index, const char *outer_name)
{
	Folder inner = library->folders[index];
	const char *between = inner.name + strlen(outer_name);
	size_t levels = 0;

	for (const char *c = between; *c; c++)
		levels += *c == '/';

	Folder *outer = outer_folder(library, outer_name, inner.location, levels);

	for (File *file = inner.files; file < inner.files + inner.count; file++)
	{
		char *path = file->path;

		file->path = text_of("%s/%s", between + 1, path);
		APPEND(outer->files, outer->count, *file);
		free(path);
	}
	for (size_t i = 0; i < inner.scopes.count; i++)
		APPEND(outer->scopes.items, outer->scopes.count,
			   text_of("%s/%s", between + 1, inner.scopes.items[i]));
	library->folders[index].count = library->folders[index].scopes.count = 0;
}

/* The outermost that was listed whole and holds the folder, or NULL. */
static const char *
listed_around(const Library *library, const char *name)
{
	const char *found = NULL;

	for (const Folder *outer = library->folders; outer < library->folders + library->count; outer++)
	{
		size_t length = outer->scopes.count > 0 ? strlen(outer->name) : 0;

		if (length > 0 && strncmp(name, outer->name, length) == 0 && name[length] == '/' &&
			(!found || length < strlen(found)))
			found = outer->name;
	}
	return found;
}

void
join_folders(Library *library, char *(*outer_name)(void *arg, const char *name), void *arg)
{
	size_t given = library->count;

	for (size_t i = 0; i < given; i++)
	{
		const char *outer = listed_around(library, library->folders[i].name);

		if (outer)
			move_outwards(library, i, outer);
	}
	for (size_t i = 0; i < given; i++)
	{
		char *outer =
			library->folders[i].count > 0 ? outer_name(arg, library->folders[i].name) : NULL;

		if (outer)
			move_outwards(library, i, outer);
		free(outer);
	}
	library->files = 0;
	for (size_t i = 0; i < library->count; i++)
		sort_files(library, &library->folders[i]);
}

const File *
find_file(const Folder *folder, const char *path)
{
	return bsearch(&(File){.path = (char *) path}, folder->files, folder->count, sizeof(File),
				   compare_paths);
}
