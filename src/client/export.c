/* pgshape export: streams a table's values into files, which stay within the folder. */
#include "client/database.h"

#include <errno.h>
#include <fcntl.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_NAME_BYTES 220 /* leaves room for a number and an extension */
#define SEPARATORS "/\\"

typedef struct Export
{
	const Arguments *arguments;
	int folder;
	char *extension;
	void *names; /* a tree of the Names so far */
	size_t written, kept, failed;
} Export;

typedef struct Name
{
	char *stem;
	int uses;
} Name;

static char *
append_part(char *out, const char *part, size_t length)
{
	size_t size = MIN(length, MAX_NAME_BYTES);

	while (size < length && size > 1 && ((uint8_t) part[size] & 0xc0) == 0x80)
		size--;
	for (size_t i = 0; i < size; i++)
		*out++ = (char) ((uint8_t) part[i] < ' ' || (i == 0 && part[i] == '.') ? '_' : part[i]);
	return out;
}

/* A relative path with no old extension, in which no part is empty or starts with a dot. */
static char *
safe_stem(const Kind *kind, const char *name)
{
	char *stem = allocated(malloc(strlen(name) + 2)), *out = stem;

	while (*(name += strspn(name, SEPARATORS)))
	{
		size_t length = strcspn(name, SEPARATORS);

		if (out > stem)
			*out++ = '/';
		out = append_part(out, name, length);
		name += length;
	}
	if (out == stem)
		*out++ = '_';
	*out = '\0';
	if (is_file_of_kind(kind, stem))
		*strrchr(stem, '.') = '\0';
	return stem;
}

static int
compare_names(const void *a, const void *b)
{
	return strcmp(((const Name *) a)->stem, ((const Name *) b)->stem);
}

/* Rows of the same name become "a", "a (2)" and so on. Takes the stem over. */
static const char *
claim_stem(Export *export, char *stem)
{
	Name *name = mem_copy(&(Name){stem, 1}, 1, sizeof(Name));
	Name *first = *(Name **) allocated(tsearch(name, &export->names, compare_names));

	for (const Name *found = first; found != name;)
	{
		free(name->stem);
		name->stem = text_of("%s (%d)", first->stem, ++first->uses);
		found = *(Name **) allocated(tsearch(name, &export->names, compare_names));
	}
	return name->stem;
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

/* The file appears whole or not at all, and replaces a link instead of writing through it. */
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

static void
export_row(Export *export, const PGresult *row)
{
	const char *stem =
		claim_stem(export, safe_stem(export->arguments->kind, PQgetvalue(row, 0, 0)));
	Bytes content = {(const uint8_t *) PQgetvalue(row, 0, 1), (size_t) PQgetlength(row, 0, 1)};
	char *path = text_of("%s.%s", stem, export->extension), *name = path;
	int folder = enter_folders(export->folder, &name);

	if (folder >= 0 && !export->arguments->force &&
		fstatat(folder, name, &(struct stat){0}, AT_SYMLINK_NOFOLLOW) == 0)
		export->kept++;
	else if (folder >= 0 && write_file(folder, name, content))
		export->written++;
	else
	{
		warn("could not write \"%s\": %s", path, strerror(errno));
		export->failed++;
	}
	if (folder >= 0)
		(void) close(folder);
	free(path);
	progress_advance();
}

static int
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

/* Starts a query of names and contents, and returns the number of its rows. */
static size_t
start_query(PGconn *connection, const Arguments *arguments, const char *format)
{
	const Kind *kind = arguments->kind;
	const char *schema = extension_schema(connection);
	const char *rows = text_of("FROM %s WHERE %s IS NOT NULL AND (%s\n)",
							   quoted_name(connection, arguments->table), kind->name,
							   arguments->where ? arguments->where : "true");
	const char *total = first_field(run(connection, text_of("SELECT count(*) %s", rows), NULL));
	const char *argument =
		arguments->thumbnail_size ? text_of("%d", arguments->thumbnail_size) : format;
	const char *sql =
		text_of("SELECT name, %s.%s(value, $1) FROM (SELECT %s::text AS name, %s AS value %s "
				"ORDER BY 1) AS chosen",
				schema, arguments->thumbnail_size ? "thumbnail" : kind->writer,
				quoted_name(connection, arguments->name_column), kind->name, rows);

	if (!PQsendQueryParams(connection, sql, 1, NULL, &argument, NULL, NULL, 1) ||
		!PQsetSingleRowMode(connection))
		die("%s", error_of(connection, NULL));
	return strtoull(total, NULL, 10);
}

int
export_command(const Arguments *arguments)
{
	const char *format = arguments->thumbnail_size ? "png"
						 : arguments->format       ? arguments->format
												   : arguments->kind->format;
	PGconn *connection = connect_to(arguments);
	size_t total = start_query(connection, arguments, format);
	Export export = {arguments, make_folder(arguments->directory),
					 text_of("%.*s", (int) strcspn(format, "-"), format)};

	progress_start(total, arguments->quiet);
	for (PGresult *row; (row = PQgetResult(connection)); PQclear(row))
		if (PQresultStatus(row) == PGRES_SINGLE_TUPLE)
			export_row(&export, row);
		else if (PQresultStatus(row) != PGRES_TUPLES_OK)
			die("%s", error_of(connection, row));
	progress_end();
	PQfinish(connection);
	if (!arguments->quiet)
		printf("%zu written, %zu already there, %zu failed\n%s", export.written, export.kept,
			   export.failed, export.kept > 0 ? "--force overwrites files.\n" : "");
	return export.failed > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
