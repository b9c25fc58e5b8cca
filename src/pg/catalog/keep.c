/* The trigger that keeps a row's search data true to its mesh. */
#include "pg/catalog/table.h"

#include "access/htup_details.h"
#include "commands/trigger.h"
#include "executor/spi.h"
#include "utils/datum.h"
#include "utils/rel.h"

#include "catalog/entry.h"
#include "catalog/likeness.h"
#include "mesh/unit.h"
#include "pg/encoder.h"
#include "pg/rows.h"

/* The mesh, and then what is made of it. */
static const char *const names[] = {"mesh", "shape_size", "shape_vec", "shape_sketch",
									"shape_data"};

#define MADE ((int) COUNT_OF(names) - 1)

typedef struct Job
{
	const Encoder *encoder;
	Bytes mesh;
	double assumed;
	Entry entry;
} Job;

static void
make_entry(void *arg)
{
	Job *job = arg;

	job->entry = entry_of_mesh(job->encoder, job->mesh, job->assumed);
}

/* Whether an update leaves the column as it is, and not NULL. */
static bool
is_kept(const TriggerData *event, int column)
{
	TupleDesc row = RelationGetDescr(event->tg_relation);
	bool was_null, is_null;
	Datum before = heap_getattr(event->tg_trigtuple, column, row, &was_null);
	Datum after = heap_getattr(event->tg_newtuple, column, row, &is_null);

	return !was_null && !is_null &&
		   (datumIsEqual(before, after, false, -1) || datum_image_eq(before, after, false, -1));
}

/* One mesh with nothing to describe must not abort a COPY, or keep a table from being adopted. */
static bool
describe(const TriggerData *event, HeapTuple tuple, Datum mesh, Datum values[MADE])
{
	Job job = {builtin_encoder(CATALOG_ENCODER).decoded, datum_bytes(mesh),
			   1000 * unit_metres(event->tg_trigger->tgargs[TRIGGER_UNIT])};
	Failure failure;

	if (!attempt(make_entry, &job, &failure))
	{
		TupleDesc row = RelationGetDescr(event->tg_relation);
		const char *id = SPI_getvalue(tuple, row, SPI_fnumber(row, "id"));

		if (failure.kind != BAD_DATA && failure.kind != PAST_LIMIT)
			fail_detail(failure.kind, failure.detail, failure.hint, "%s", failure.message);
		ereport(WARNING, errcode(ERRCODE_DATA_EXCEPTION),
				errmsg("row %s of \"%s\" is stored, but no search will find it: %s", id ? id : "?",
					   RelationGetRelationName(event->tg_relation), failure.message));
		return false;
	}
	values[0] = doubles_datum(job.entry.size, 3, 0);
	values[1] = bytes_datum(job.entry.vec);
	values[2] = bytes_datum(job.entry.sketch);
	values[3] = bytes_datum(job.entry.details);
	return true;
}

SQL_FUNCTION(catalog_keep)
{
	const TriggerData *event = (const TriggerData *) fcinfo->context;

	if (!CALLED_AS_TRIGGER(fcinfo) || !TRIGGER_FIRED_BEFORE(event->tg_event) ||
		!TRIGGER_FIRED_FOR_ROW(event->tg_event) || TRIGGER_FIRED_BY_DELETE(event->tg_event) ||
		event->tg_trigger->tgnargs != TRIGGER_ARGUMENTS)
		ereport(ERROR, errcode(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED),
				errmsg("catalog_keep() runs only in the trigger that catalog_create() makes"));

	bool is_update = TRIGGER_FIRED_BY_UPDATE(event->tg_event), unchanged = is_update;
	HeapTuple tuple = is_update ? event->tg_newtuple : event->tg_trigtuple;
	TupleDesc row = RelationGetDescr(event->tg_relation);
	int columns[1 + MADE];

	for (int i = 0; i <= MADE; i++)
	{
		columns[i] = catalog_column(event->tg_relation, names[i], home_of(fcinfo));
		if (!columns[i])
			ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
					errmsg("catalog \"%s\" has no column \"%s\"",
						   RelationGetRelationName(event->tg_relation), names[i]),
					errhint("Give the column its name back, or drop the trigger \"%s\".",
							event->tg_trigger->tgname));
		unchanged = unchanged && is_kept(event, columns[i]);
	}
	if (unchanged)
		return PointerGetDatum(tuple);

	Datum values[MADE] = {0};
	bool no_mesh, nulls[MADE];
	Datum mesh = heap_getattr(tuple, columns[0], row, &no_mesh);

	memset(nulls, no_mesh || !describe(event, tuple, mesh, values), sizeof(nulls));
	return PointerGetDatum(heap_modify_tuple_by_cols(tuple, row, MADE, columns + 1, values, nulls));
}
