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
	MemoryContext context;
	const Encoder *encoder;
	bool with_labels;
	size_t capacities[3];
	int64 *ids;
	Matrix points;
	char **labels;
} Rows;

static void
keep_row(void *arg, int64 id, const Datum *values, const bool *nulls)
{
	Rows *rows = arg;
	Sketch sketch = sketch_decode(datum_bytes(values[1]));
	ShapeVec stored = datum_shapevec(values[0]), vec = adapted_vector(rows->encoder, &stored);
	MemoryContext caller = MemoryContextSwitchTo(rows->context);
	Matrix *points = &rows->points;
	size_t i = points->rows++;

	rows->ids = mem_grow(rows->ids, &rows->capacities[0], i + 1, sizeof(int64));
	points->data =
		mem_grow(points->data, &rows->capacities[1], i + 1, points->cols * sizeof(float));
	rows->labels = mem_grow(rows->labels, &rows->capacities[2], i + 1, sizeof(char *));
	rows->ids[i] = id;
	shape_point(&vec, sketch.invariants, matrix_row(points, i));
	rows->labels[i] = rows->with_labels && !nulls[2] ? TextDatumGetCString(values[2]) : "";
	MemoryContextSwitchTo(caller);
}

/* In the order of their ids, so that the result does not depend on where they are stored. */
static Rows
read_rows(FunctionCallInfo fcinfo, const Catalog *catalog, const char *condition, bool with_labels)
{
	Rows rows = {CurrentMemoryContext, ordering_encoder(fcinfo, catalog), with_labels};

	rows.points.cols = rows.encoder->dim + FORM_FEATURES;
	(void) visit_rows(catalog,
					  (RowQuery){with_labels ? "shape_vec, shape_sketch, label::pg_catalog.text"
											 : "shape_vec, shape_sketch",
								 .rest = psprintf("%s ORDER BY id", condition)},
					  keep_row, &rows);
	return rows;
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
	Rows rows = read_rows(fcinfo, &catalog, "", false);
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

	Rows known = read_rows(fcinfo, &catalog, "AND label::pg_catalog.text IS NOT NULL", true);
	Rows open = read_rows(fcinfo, &catalog, "AND label::pg_catalog.text IS NULL", false);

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
