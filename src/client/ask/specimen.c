#include "client/ask/specimen.h"

#include "client/common/reader.h"

#define PICTURE_SIZE 200

/* A cloud comes before a depth image, since any array of points would pass for a narrow image. */
static const char *const kinds_in_turn[] = {"mesh", "cloud", "depth"};

static PGresult *
read_as(Session *session, const Specimen *specimen, const Kind *kind)
{
	char *call =
		reader_call(session->connection, session->target.schema, kind,
					kind->content == HOLDS_DEPTH ? specimen->depth_options : specimen->options,
					(FileInSql){"$1::bytea", "$2", specimen->main_name ? "$3" : NULL});
	char *hint = format_hint(specimen->name), *shown = printable(hint, true);
	Values values = {0};

	add_bytes(&values, specimen->data.data, specimen->data.size);
	add_text(&values, shown);
	add_text(&values, specimen->main_name);

	/* The further columns give a type to the parameters that the call does not use. */
	PGresult *result =
		session_run(session, text_of("SELECT %s, $2::text, $3::text", call), &values, true);

	free(call);
	free(hint);
	free(shown);
	return result;
}

/* A PLY mesh that is cut short would still be a cloud, of its corners, and find the wrong parts. */
static bool
declares_faces(Blob file)
{
	static const char *const elements[] = {"element face ", "element tristrips "};
	const char *end = memmem(file.data, file.size, "end_header", strlen("end_header"));

	for (size_t i = 0; end && i < COUNT_OF(elements); i++)
	{
		const char *line =
			memmem(file.data, (size_t) (end - file.data), elements[i], strlen(elements[i]));

		if (line && strtoull(line + strlen(elements[i]), NULL, 10) > 0)
			return true;
	}
	return false;
}

PGresult *
read_specimen(Session *session, Specimen *specimen, const char *retry)
{
	PGresult *failure = NULL;
	bool known_name = false;

	if (!specimen->kind && declares_faces(specimen->data))
		specimen->kind = kind_named("mesh");
	if (specimen->kind)
		return read_as(session, specimen, specimen->kind);
	for (size_t i = 0; i < COUNT_OF(kinds_in_turn); i++)
		known_name |= format_of_kind(kind_named(kinds_in_turn[i]), specimen->name) != NULL;
	for (size_t i = 0; i < COUNT_OF(kinds_in_turn); i++)
	{
		const Kind *kind = kind_named(kinds_in_turn[i]);

		if (known_name && !format_of_kind(kind, specimen->name))
			continue;
		if (failure && retry)
			PQclear(PQexec(session->connection, retry));

		PGresult *result = read_as(session, specimen, kind);

		if (has_rows(result))
		{
			PQclear(failure);
			specimen->kind = kind;
			return result;
		}

		bool may_be_another = failed_with(result, "22") || failed_with(result, "0A");

		/* A bad option or a limit says more than that the file is not of an earlier kind. */
		if (!failure || !may_be_another || failed_with(result, "22023"))
		{
			PQclear(failure);
			failure = result;
		}
		else
			PQclear(result);
		if (!may_be_another)
			break;
	}
	return failure;
}

char *
specimen_type(const Session *session, const Specimen *specimen)
{
	return text_of("%s.%s", session->target.schema, specimen->kind->type);
}

char *
specimen_picture(Session *session, const Specimen *specimen, const PGresult *value, const char *up)
{
	const char *schema = session->target.schema;
	bool has_up = specimen->kind->content != HOLDS_DEPTH;
	Values values = {0};

	add_field(&values, value);
	if (has_up)
		add_text(&values, up);
	return first_field(session_run(
		session,
		text_of("SELECT translate(encode(%s.thumbnail($1::%s.%s, %d%s), 'base64'), chr(10), '')",
				schema, schema, specimen->kind->type, PICTURE_SIZE, has_up ? ", $2" : ""),
		&values, false));
}
