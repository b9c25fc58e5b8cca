/* catalog_duplicates(). */
#include "pg/catalog/verdicts.h"

#include "funcapi.h"
#include "utils/memutils.h"

#include "pg/rows.h"

typedef struct Job
{
	FunctionCallInfo fcinfo;
	Catalog catalog;
	MemoryContext context;
	Verdicts *verdicts;
	size_t count, capacity;
	CopyRow *rows;
	uint64 compared;
} Job;

static const Option *
duplicate_option(const char *name)
{
	return option_find(duplicate_options, name);
}

static void
keep_row(void *arg, int64 id, const Datum *values, const bool *nulls)
{
	Job *job = arg;
	Sketch sketch = sketch_decode(datum_bytes(values[0]));
	const double *size = size_of(values[2]);
	MemoryContext caller = MemoryContextSwitchTo(job->context);

	job->rows = mem_grow(job->rows, &job->capacity, job->count + 1, sizeof(CopyRow));

	CopyRow *row = &job->rows[job->count++];

	*row = (CopyRow){id,
					 sketch.digest,
					 sketch.millimetres,
					 *sketch.invariants,
					 sketch.all_bodies,
					 sketch.body_count,
					 mem_copy(sketch.bodies, sketch.body_count, sizeof(Extent)),
					 .vec = shapevec_open(kept_bytes(values[1], job->context))};
	log_sides(size, row->sides);
	MemoryContextSwitchTo(caller);
}

static int
oldest_first(const void *left, const void *right)
{
	const CopyRow *a = left, *b = right;

	check_interrupts();
	return (a->id > b->id) - (a->id < b->id);
}

/* Whether the row has the mesh that its sketch was made from. */
static bool
fetch_mesh(const Job *job, const CopyRow *row, Mesh *mesh)
{
	Bytes value;

	if (!fetch_row(&job->catalog, row->id, "mesh", &value, 1))
		return false;
	*mesh = mesh_decode(value);
	return digest_equal(mesh_digest(value), row->digest);
}

static Verdict
judge(void *arg, const Question *question)
{
	Job *job = arg;
	Verdict verdict = {RELATION_DIFFERENT};

	if (verdicts_find(job->verdicts, question, &verdict))
		return verdict;

	MemoryContext own =
		AllocSetContextCreate(CurrentMemoryContext, "pgshape comparison", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(own);
	Mesh original, copy;

	if (fetch_mesh(job, question->original, &original) && fetch_mesh(job, question->copy, &copy))
	{
		verdict = judge_meshes(question, &original, &copy);
		verdicts_add(job->verdicts, question, verdict);
		job->compared++;
		debug_note("rows %lld and %lld are %s", (long long) question->original->id,
				   (long long) question->copy->id, relation_names[verdict.relation]);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(own);
	return verdict;
}

static void
report(void *arg, const Question *question, MeshRelation relation, double scale)
{
	put_row(((Job *) arg)->fcinfo,
			(Datum[]){Int64GetDatum(question->original->id), Int64GetDatum(question->copy->id),
					  CStringGetTextDatum(relation_names[relation]), Float8GetDatum(scale)},
			NULL);
}

SQL_FUNCTION(catalog_duplicates)
{
	InitMaterializedSRF(fcinfo, 0);
	if (PG_ARGISNULL(0))
		return 0;

	const Settings *settings = options_argument(fcinfo, duplicate_option, duplicate_options);
	Job job = {fcinfo, catalog_argument(fcinfo), CurrentMemoryContext};

	/* A remembered verdict takes the same right to the meshes as a new one. */
	(void) visit_rows(
		&job.catalog,
		(RowQuery){"shape_sketch, shape_vec, shape_size", .rest = "AND mesh IS NOT NULL"}, keep_row,
		&job);
	qsort(job.rows, job.count, sizeof(CopyRow), oldest_first);
	for (size_t i = 1; i < job.count; i++)
		if (job.rows[i].id == job.rows[i - 1].id)
			fail_doubled_id(&job.catalog, job.rows[i].id);
	job.verdicts = verdicts_load(&job.catalog);
	verdicts_prune(job.verdicts, job.rows, job.count);
	find_copies(job.rows, job.count, settings, (CopyHost){judge, report, &job});
	debug_note("compared %llu pairs of meshes", (unsigned long long) job.compared);
	return 0;
}
