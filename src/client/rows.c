#include "client/rows.h"

#include "client/old_options.h"
#include "client/table.h"

typedef struct Recovered
{
	uint64_t hash;
	const Reading *reading;
} Recovered;

typedef struct Recovery
{
	Recovered *items;
	size_t count;
} Recovery;

static const Reading *
old_reading(const Load *load, const Folder *folder, Recovery *recovery, uint64_t hash)
{
	for (size_t i = 0; i < recovery->count; i++)
		if (recovery->items[i].hash == hash)
			return recovery->items[i].reading;

	const Reading *reading =
		recover_reading(load->connection, &load->target, load->arguments, folder->name, hash);

	APPEND(recovery->items, recovery->count, ((Recovered){hash, reading}));
	return reading;
}

static void
identify_encoder(Load *load, Row *row, const char *recorded, const char *digest)
{
	if (row->has_vector)
		row->encoder = encoder_of_vector(&load->encoders, digest, recorded, &row->vector_outdated);
	else if (row->has_error)
		row->encoder = recorded;
	row->encoder_recorded = row->encoder && row->encoder == recorded;
}

Row *
read_rows(Load *load, const Folder *folder, size_t *count)
{
	const PGresult *result = fetch_rows(load->connection, &load->target, folder->name);
	Recovery recovery = {0};

	*count = (size_t) PQntuples(result);

	Row *rows = allocated(calloc(*count + 1, sizeof(Row)));

	for (int i = 0; i < PQntuples(result); i++)
	{
		Row *row = &rows[i];

		*row = (Row){.path = PQgetvalue(result, i, ROW_PATH),
					 .label = field_or_null(result, i, ROW_LABEL),
					 .digest = field_or_null(result, i, ROW_DIGEST),
					 .in_folder = field_is_true(result, i, ROW_IN_FOLDER),
					 .has_value = field_is_true(result, i, ROW_HAS_VALUE),
					 .has_vector = field_is_true(result, i, ROW_HAS_VECTOR),
					 .has_error = field_is_true(result, i, ROW_HAS_ERROR)};
		row->file = row->in_folder ? find_file(folder, row->path) : NULL;
		row->stamp = stamp_parse(field_or_null(result, i, ROW_STAMP), row->file, load->versions);
		if (!row->stamp.reading && row->in_folder && row->has_value)
			row->stamp.reading = old_reading(load, folder, &recovery, row->stamp.old_hash);
		identify_encoder(load, row, field_or_null(result, i, ROW_ENCODER),
						 field_or_null(result, i, ROW_VECTOR_DIGEST));
	}
	free(recovery.items);
	return rows;
}
