/*
 * The mode 'part'. A scan of the sketches lists the rows with a body like the query's, and those
 * whose coarse pair counts could hold it. Fine counts put the latter in order. Rows are then
 * aligned from the top of each list, until several in a row have failed.
 */
#include "pg/catalog/search.h"

#include "utils/memutils.h"

#include "pg/affine.h"

#define COARSE_CANDIDATES 400

/* So many misses in a row end a list; fewer once a row is known to hold all of the query. */
#define PATIENCE 16
#define PATIENCE_WHEN_HELD 3
#define HELD 0.98

typedef struct Hit
{
	int64 id;
	Alignment alignment;
} Hit;

typedef struct PartSearch
{
	const Search *search;
	const Sought *sought;
	Shortlist by_body, coarse, fine;

	int tried_count;
	Hit *tried;
	Shortlist best; /* numbers among those */
	int held;       /* how many of them hold all of the query */
} PartSearch;

static void
rank_sketch(void *arg, int64 id, const Datum *values, const bool *nulls)
{
	PartSearch *part = arg;
	Sketch sketch = sketch_decode(datum_bytes(values[0]));

	if (is_own_row(part->search, id))
		return;
	shortlist_offer(&part->by_body, id, body_gap(part->sought, &sketch));
	shortlist_offer(&part->coarse, id,
					containment_cost(&part->sought->counts[COARSE], &sketch.counts, COARSE));
}

static void
rank_details(void *arg, int64 id, const Datum *values, const bool *nulls)
{
	PartSearch *part = arg;
	Details details = details_decode(datum_bytes(values[0]));

	shortlist_offer(&part->fine, id,
					containment_cost(&part->sought->counts[FINE], &details.counts, FINE));
}

/* The overlap is -1 if the row cannot be read. */
static Alignment
align_with_row(const PartSearch *part, int64 id)
{
	MemoryContext own =
		AllocSetContextCreate(CurrentMemoryContext, "pgshape alignment", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(own);
	Alignment alignment = {.overlap = -1};
	Bytes row[2];

	if (fetch_row(&part->search->catalog, id, "mesh, shape_sketch", row, 2))
	{
		Mesh mesh = mesh_decode(row[0]);
		Sketch sketch = sketch_decode(row[1]);

		alignment = lay_on_row(part->sought, &mesh, &sketch);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(own);
	debug_note("row %lld has an overlap of %.3f", (long long) id, alignment.overlap);
	return alignment;
}

static bool
was_tried(const PartSearch *part, int64 id)
{
	for (int i = 0; i < part->tried_count; i++)
		if (part->tried[i].id == id)
			return true;
	return false;
}

static void
confirm_list(PartSearch *part, const Shortlist *list)
{
	const Search *search = part->search;
	double min_overlap = setting_number(search->settings, "min_overlap");
	int least = setting_int(search->settings, "candidates"), misses = 0;

	for (int i = 0; i < list->count; i++)
	{
		int64 id = list->items[i].id;

		if (i >= least && (part->held >= search->top ||
						   misses >= (part->held > 0 ? PATIENCE_WHEN_HELD : PATIENCE)))
			return;
		if (was_tried(part, id))
			continue;

		Alignment alignment = align_with_row(part, id);
		bool is_hit = alignment.overlap >= min_overlap;
		bool had_room = part->best.count < part->best.room;

		if (is_hit)
			shortlist_offer(&part->best, part->tried_count, alignment_distance(&alignment));
		part->tried[part->tried_count++] = (Hit){id, alignment};
		part->held += is_hit && alignment.overlap >= HELD;
		misses = is_hit && (had_room || alignment.overlap >= HELD) ? 0 : misses + 1;
	}
}

void
search_for_part(const Search *search, const Sought *sought)
{
	int room =
		MAX(COARSE_CANDIDATES, MAX(search->top, setting_int(search->settings, "candidates")));
	PartSearch part = {search,
					   sought,
					   shortlist_create(room),
					   shortlist_create(room),
					   shortlist_create(room),
					   .tried = palloc(2 * sizeof(Hit) * room),
					   .best = shortlist_create(search->top)};

	(void) visit_rows(&search->catalog, (RowQuery){"shape_sketch", search->among}, rank_sketch,
					  &part);
	(void) visit_rows(&search->catalog,
					  (RowQuery){"shape_data", shortlist_ids(&part.coarse, part.coarse.count)},
					  rank_details, &part);
	confirm_list(&part, &part.by_body);
	confirm_list(&part, &part.fine);
	for (int i = 0; i < part.best.count; i++)
	{
		const Hit *hit = &part.tried[part.best.items[i].id];
		Affine map = motion_affine(&hit->alignment.motion);

		put_row(search->fcinfo,
				(Datum[]){Int64GetDatum(hit->id), Float8GetDatum(part.best.items[i].score),
						  Float8GetDatum(hit->alignment.overlap), affine_datum(&map)},
				NULL);
	}
}
