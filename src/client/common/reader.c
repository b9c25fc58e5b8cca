#include "client/common/reader.h"

#include <stdio.h>

json_t *
given_options(const Arguments *arguments)
{
	json_t *options = allocated(json_object());

	for (size_t i = 0; i < arguments->options.count; i++)
	{
		const char *name = arguments->options.items[i], *equals = strchr(name, '=');

		if (json_object_setn_new(options, name, (size_t) (equals - name),
								 json_string(equals + 1)) != 0)
			misused("an option is not UTF-8");
	}
	return options;
}

static void
put_quoted(FILE *sql, PGconn *connection, char *(*quote)(PGconn *, const char *, size_t),
		   const char *text)
{
	char *quoted = quote(connection, text, strlen(text));

	if (!quoted)
		die("%s", error_of(connection, NULL));
	(void) fputs(quoted, sql);
	PQfreemem(quoted);
}

static void
put_json_options(FILE *sql, PGconn *connection, const json_t *options, const char *main_name)
{
	char *json = allocated(json_dumps(options, 0));

	(void) fputs(", ", sql);
	put_quoted(sql, connection, PQescapeLiteral, json);
	(void) fputs("::jsonb", sql);
	if (main_name)
		(void) fprintf(sql, " || jsonb_build_object('main', %s::text)", main_name);
	free(json);
}

static void
put_named_options(FILE *sql, PGconn *connection, json_t *options)
{
	const char *name;
	const json_t *value;

	json_object_foreach(options, name, value)
	{
		(void) fputs(", ", sql);
		put_quoted(sql, connection, PQescapeIdentifier, name);
		(void) fputs(" => ", sql);
		put_quoted(sql, connection, PQescapeLiteral, json_string_value(value));
	}
}

char *
reader_call(PGconn *connection, const char *schema, const Kind *kind, json_t *given, FileInSql file)
{
	json_t *options = allocated(json_copy(given));
	const char *format = json_string_value(json_object_get(given, "format"));
	Blob call;
	FILE *sql = allocated(open_memstream(&call.data, &call.size));

	(void) fprintf(sql, "%s.%s(%s", schema, kind->reader, file.data);
	if (kind->takes_format)
	{
		(void) json_object_del(options, "format");
		(void) fputs(", ", sql);
		if (format && !file.main_name)
			put_quoted(sql, connection, PQescapeLiteral, format);
		else
			(void) fputs(file.main_name ? "NULL" : file.name, sql);
		(void) fputs("::text", sql);
	}
	if (!kind->takes_json)
		put_named_options(sql, connection, options);
	else if (file.main_name || json_object_size(options) > 0)
		put_json_options(sql, connection, options, file.main_name);
	(void) fputc(')', sql);
	json_decref(options);
	return allocated(fclose(sql) == 0 ? call.data : NULL);
}

/* With a slash, no name is taken for that of a format. */
char *
format_hint(const char *path)
{
	const char *name = base_name(path);

	return text_of("./%.*s", (int) unpacked_length(name), name);
}
