/* Meshes from and to files. */
#include "pg/mesh.h"

#include "catalog/pg_type.h"
#include "funcapi.h"
#include "mb/pg_wchar.h"

#include "base/host.h"
#include "base/importer.h"
#include "formats/mesh/files.h"
#include "formats/mesh/import.h"
#include "mesh/unit.h"
#include "pg/options.h"
#include "pg/rows.h"

static const Option read_options[] = {
	{"unit", OPTION_TEXT, ""},
	{"tolerance", OPTION_NUMBER, "0", 1e-12, 1e12},
	{0},
};

static const Option *
find_read_option(const char *name)
{
	return option_find(read_options, name);
}

/* A path may be longer than a setting, so it is taken out of the options first. */
static const char *
take_main(Jsonb **object)
{
	JsonbValue value;

	if (!JB_ROOT_IS_OBJECT(*object) ||
		!getKeyJsonValueFromContainer(&(*object)->root, "main", strlen("main"), &value))
		return NULL;
	*object = DatumGetJsonbP(
		DirectFunctionCall2(jsonb_delete, JsonbPGetDatum(*object), CStringGetTextDatum("main")));
	if (value.type == jbvNull)
		return NULL;
	if (value.type != jbvString || value.val.string.len == 0)
		fail(BAD_ARGUMENT, "option \"main\" must be the path of a file in a ZIP archive");

	char *path = pnstrdup(value.val.string.val, value.val.string.len);

	path = pg_server_to_any(path, value.val.string.len, PG_UTF8);
	if (strlen(path) >= MAX_MEMBER_PATH)
		fail(BAD_ARGUMENT, "option \"main\" is longer than %d bytes", MAX_MEMBER_PATH - 1);
	return path;
}

static MeshOptions
options_from_jsonb(Jsonb *object)
{
	MeshOptions options = {.main = take_main(&object)};
	Settings given = {0};

	settings_from_jsonb(&given, object, find_read_option);

	const Setting *unit = settings_find(&given, "unit");
	const Setting *tolerance = settings_find(&given, "tolerance");

	if (unit)
		options.unit = unit_text(unit_metres(unit->text));
	if (tolerance)
		options.tolerance = option_parse(find_read_option("tolerance"), tolerance->text).number;
	return options;
}

typedef struct Reading
{
	Bytes file;
	const char *format;
	MeshOptions options;
	Datum mesh;
} Reading;

/* The data, and then a format, options or both, as the overload has them. */
static Reading
reading_from_arguments(FunctionCallInfo fcinfo)
{
	Reading reading = {ARG_BYTES(0)};

	for (int n = 1; n < PG_NARGS(); n++)
		if (PG_ARGISNULL(n))
			continue;
		else if (argument_type(fcinfo, n) == JSONBOID)
			reading.options = options_from_jsonb(PG_GETARG_JSONB_P(n));
		else
			reading.format = ARG_STRING(n);

	/* A literal in second place is taken for text, and would pass as a file's name. */
	if (reading.format && reading.format[0] == '{' && strstr(reading.format, "\":"))
		fail_hint(BAD_ARGUMENT, "Pass them by name: options => '{...}'.",
				  "options were given in place of the format");
	return reading;
}

static void
read_mesh(void *arg)
{
	Reading *reading = arg;
	Mesh mesh = mesh_import(reading->file, reading->format, &reading->options);

	reading->mesh = mesh_datum(&mesh);
}

SQL_FUNCTION(mesh_read)
{
	if (PG_ARGISNULL(0))
		PG_RETURN_NULL();

	Reading reading = reading_from_arguments(fcinfo);

	read_mesh(&reading);
	return reading.mesh;
}

/* The message, the detail and the hint, as one line. */
static const char *
failure_text(const Failure *failure)
{
	const char *detail = failure->detail, *hint = failure->hint;

	return psprintf("%s%s%s%s%s", failure->message, detail[0] || hint[0] ? ". " : "", detail,
					detail[0] && hint[0] ? " " : "", hint);
}

SQL_FUNCTION(mesh_try_read)
{
	if (PG_ARGISNULL(0))
		PG_RETURN_NULL();

	Reading reading = reading_from_arguments(fcinfo);
	Failure failure;
	bool read = attempt(read_mesh, &reading, &failure);
	Datum values[2] = {reading.mesh};

	/* These say nothing about the file, and the next would fail as well. */
	if (!read && (failure.kind == SERVER_FAULT || failure.kind == OUT_OF_MEMORY))
		host_fail(&failure);
	if (!read)
		values[1] = CStringGetTextDatum(failure_text(&failure));
	return row_datum(fcinfo, values, (bool[]){!read, read});
}

/* Older programs write names in their machine's code page, which is most often like Latin-1. */
static Datum
name_datum(const char *name)
{
	int size = (int) strlen(name), encoding = GetDatabaseEncoding();
	bool is_utf8 = pg_verify_mbstr(PG_UTF8, name, size, true);

	if (encoding == PG_UTF8 || encoding == PG_SQL_ASCII)
		return CStringGetTextDatum(is_utf8 ? name
										   : (char *) pg_do_encoding_conversion(
												 (unsigned char *) name, size, PG_LATIN1, PG_UTF8));

	/* A character that the database cannot hold must not cost the part. */
	char *plain = pstrdup(name);

	for (char *at = plain; *at; at++)
		*at = IS_HIGHBIT_SET(*at) ? '?' : *at;
	return CStringGetTextDatum(plain);
}

/* A 4x4 matrix for each placement. */
static Datum
placements_datum(const Part *part)
{
	Datum *numbers = mem_alloc(16 * part->quantity, sizeof(Datum));

	for (size_t i = 0; i < 16 * part->quantity; i++)
		numbers[i] = Float8GetDatum(i % 16 < 12 ? part->placements[i / 16].m[i % 16 / 4][i % 4]
												: i % 16 == 15);

	ArrayType *array =
		construct_md_array(numbers, NULL, 3, (int[]){(int) part->quantity, 4, 4}, (int[]){1, 1, 1},
						   FLOAT8OID, sizeof(float8), FLOAT8PASSBYVAL, TYPALIGN_DOUBLE);

	mem_free(numbers);
	return PointerGetDatum(array);
}

SQL_FUNCTION(mesh_parts)
{
	InitMaterializedSRF(fcinfo, 0);
	if (PG_ARGISNULL(0))
		return (Datum) 0;

	Reading reading = reading_from_arguments(fcinfo);
	Parts parts = mesh_import_parts(reading.file, reading.format, &reading.options);

	for (size_t i = 0; i < parts.count; i++)
	{
		const Part *part = &parts.items[i];
		Datum values[] = {Int32GetDatum((int) i + 1), name_datum(part->name),
						  mesh_datum(&part->mesh), Int32GetDatum((int) part->quantity),
						  placements_datum(part)};

		put_row(fcinfo, values, (bool[5]){[1] = !part->name[0]});
		pfree(DatumGetPointer(values[2]));
		pfree(DatumGetPointer(values[4]));
		check_interrupts();
	}
	return (Datum) 0;
}

SQL_FUNCTION(mesh_write)
{
	Mesh mesh = ARG_MESH(0);

	return adopted_datum(mesh_write(&mesh, ARG_STRING(1)));
}
