/* catalog_clusters() and catalog_labels(). */
#include "pg/catalog/table.h"

#include "funcapi.h"
#include "utils/lsyscache.h"

#include "catalog/clusters.h"
#include "catalog/entry.h"
#include "catalog/likeness.h"
#include "catalog/nearest_rows.h"
#include "pg/rows.h"
#include "pg/shapevec_datum.h"

typedef struct Rows
{
	size_t capacities[3];
	int64 *ids;
	Matrix points;
	char **labels;
} Rows;

typedef struct Reading
{
	const Catalog *catalog;
	MemoryContext context;
	const Encoder *encoder;
	int64 last_id;
	Rows labelled, unlabelled;
} Reading;

static void
keep_row(void *arg, int64 id, const Datum *values, const bool *nulls)
{
	Reading *reading = arg;

	if (reading->labelled.points.rows + reading->unlabelled.points.rows > 0 &&
		id == reading->last_id)
		fail_doubled_id(reading->catalog, id);
	reading->last_id = id;

	Sketch sketch = sketch_decode(datum_bytes(values[1]));
	ShapeVec stored = datum_shapevec(values[0]), vec = adapted_vector(reading->encoder, &stored);
	MemoryContext caller = MemoryContextSwitchTo(reading->context);
	Rows *rows = nulls[2] ? &reading->unlabelled : &reading->labelled;
	Matrix *points = &rows->points;
	size_t i = points->rows++;

	rows->ids = mem_grow(rows->ids, &rows->capacities[0], i + 1, sizeof(int64));
	points->data =
		mem_grow(points->data, &rows->capacities[1], i + 1, points->cols * sizeof(float));
	rows->labels = mem_grow(rows->labels, &rows->capacities[2], i + 1, sizeof(char *));
	rows->ids[i] = id;
	shape_point(&vec, sketch.invariants, matrix_row(points, i));
	rows->labels[i] = nulls[2] ? NULL : TextDatumGetCString(values[2]);
	MemoryContextSwitchTo(caller);
}

/*
 * `label` is SQL for a row's label. Rows come in the order of their ids, so that the result does
 * not depend on where they are stored.
 */
static Reading
read_rows(FunctionCallInfo fcinfo, const Catalog *catalog, const char *label)
{
	Reading reading = {catalog, CurrentMemoryContext, ordering_encoder(fcinfo, catalog)};

	reading.labelled.points.cols = reading.encoder->dim + FORM_FEATURES;
	reading.unlabelled = reading.labelled;
	(void) visit_rows(catalog,
					  (RowQuery){psprintf("shape_vec, shape_sketch, %s::pg_catalog.text", label),
								 .rest = "ORDER BY id"},
					  keep_row, &reading);
	return reading;
}

static const Option *
cluster_option(const char *name)
{
	return option_find(cluster_options, name);
}

SQL_FUNCTION(catalog_clusters)
{
	InitMaterializedSRF(fcinfo, 0);
	if (PG_ARGISNULL(0))
		return 0;

	const Settings *settings = options_argument(fcinfo, cluster_option, cluster_options);
	Catalog catalog = catalog_argument(fcinfo);
	Rows rows = read_rows(fcinfo, &catalog, "NULL").unlabelled;
	const uint32_t *clusters = find_clusters(rows.points, settings);

	for (size_t i = 0; i < rows.points.rows; i++)
		put_row(fcinfo, (Datum[]){Int64GetDatum(rows.ids[i]), UInt32GetDatum(clusters[i] + 1)},
				NULL);
	return 0;
}

SQL_FUNCTION(catalog_labels)
{
	InitMaterializedSRF(fcinfo, 0);

	Catalog catalog = catalog_argument(fcinfo);

	if (!get_attnum(catalog.table, "label"))
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN),
				errmsg("catalog %s has no column \"label\"", catalog.name),
				errhint("Add it, or pass a view that gives one of your columns that name."));

	Reading reading = read_rows(fcinfo, &catalog, "label");
	Rows known = reading.labelled, open = reading.unlabelled;

	if (known.points.rows == 0)
		return 0;

	const Shortlist *nearest = nearest_rows(&open.points, &known.points, NULL, LABEL_VOTERS);

	for (size_t i = 0; i < open.points.rows; i++)
	{
		double confidence;
		const char *label = voted_label(&nearest[i], known.labels, &confidence);

		if (label)
			put_row(fcinfo,
					(Datum[]){Int64GetDatum(open.ids[i]), CStringGetTextDatum(label),
							  Float8GetDatum(confidence)},
					NULL);
	}
	return 0;
}
