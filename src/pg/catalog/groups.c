/* catalog_clusters() and catalog_labels(). */
#include "pg/catalog/table.h"

#include "funcapi.h"

#include "catalog/clusters.h"
#include "catalog/entry.h"
#include "pg/rows.h"

typedef struct Rows
{
	MemoryContext context;
	bool with_labels;
	size_t count, capacities[3];
	int64 *ids;
	Shape *shapes;
	char **labels;
} Rows;

static void
keep_row(void *arg, int64 id, const Datum *values, const bool *nulls)
{
	Rows *rows = arg;
	Extent extent = sketch_decode(datum_bytes(values[1])).extent;
	MemoryContext caller = MemoryContextSwitchTo(rows->context);
	size_t i = rows->count++;

	rows->ids = mem_grow(rows->ids, &rows->capacities[0], rows->count, sizeof(int64));
	rows->shapes = mem_grow(rows->shapes, &rows->capacities[1], rows->count, sizeof(Shape));
	rows->labels = mem_grow(rows->labels, &rows->capacities[2], rows->count, sizeof(char *));
	rows->ids[i] = id;
	rows->shapes[i] = (Shape){shapevec_open(kept_bytes(values[0], rows->context)), extent};
	rows->labels[i] = rows->with_labels && !nulls[2] ? TextDatumGetCString(values[2]) : "";
	MemoryContextSwitchTo(caller);
}

/* In the order of their ids, so that the result does not depend on where they are stored. */
static Rows
read_rows(const Catalog *catalog, const char *condition, bool with_labels)
{
	Rows rows = {CurrentMemoryContext, with_labels};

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
	Rows rows = read_rows(&catalog, "", false);
	const uint32_t *clusters = find_clusters(rows.shapes, rows.count, settings);

	for (size_t i = 0; i < rows.count; i++)
		put_row(fcinfo, (Datum[]){Int64GetDatum(rows.ids[i]), UInt32GetDatum(clusters[i] + 1)},
				NULL);
	return 0;
}

SQL_FUNCTION(catalog_labels)
{
	InitMaterializedSRF(fcinfo, 0);

	Catalog catalog = catalog_argument(fcinfo);
	Rows known = read_rows(&catalog, "AND label::pg_catalog.text IS NOT NULL", true);
	Rows open = read_rows(&catalog, "AND label::pg_catalog.text IS NULL", false);

	if (known.count == 0)
		return 0;

	const Shortlist *nearest =
		nearest_rows(open.shapes, open.count, known.shapes, known.count, LABEL_VOTERS);

	for (size_t i = 0; i < open.count; i++)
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
