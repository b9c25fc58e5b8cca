/*
 * The mode 'part'. A scan of the sketches lists the rows with a body like the query's, and those
 * whose coarse pair counts could hold it. Fine counts put the latter in order. Rows are then
 * aligned from the top of each list in turn, until several in a row have failed.
 */
#include "pg/catalog/search.h"

#include "utils/memutils.h"

#include "pg/affine.h"

#define COARSE_CANDIDATES 400

/* About what a row takes of its page, and a line of the processor's cache. */
#define ROW_BYTES 1408
#define LINE_BYTES 64

/* Of rows whose bodies agree equally well, those whose pair counts fit better go first. */
#define TIE_WEIGHT 0.01
#define WORST_TIE 2.0

/* So many misses in a row end a list; fewer once a row is known to hold all of the query. */
#define MISSES 48
#define MISSES_WHEN_HELD 4
#define HELD 0.98

/*
 * From then on, a row that was searched all over counts as often as it took longer than a small
 * one. One that holds most of the query counts by this share.
 */
#define NEAR_MISS 0.5

/*
 * Most rows that hold a query show it with the first of its keys, and a miss takes as long as it is
 * given. So the first row of a list gets many keys, the second half as many, and so on down to a
 * few.
 */
#define MOST_PATIENCE 48
#define LEAST_PATIENCE 4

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

/* A scan waits mostly for memory. The next row of a page lies just before this one. */
static void
prefetch_around(const char *sketch)
{
	for (int offset = -ROW_BYTES * 3 / 2; offset < ROW_BYTES / 2; offset += LINE_BYTES)
		__builtin_prefetch(sketch + offset);
}

static void
rank_sketch(void *arg, int64 id, const Datum *values, const bool *nulls)
{
	prefetch_around(DatumGetPointer(values[0]));

	PartSearch *part = arg;
	Sketch sketch = sketch_decode(datum_bytes(values[0]));

	if (is_own_row(part->search, id))
		return;

	double gap = body_gap(part->sought, &sketch);
	double cost = containment_cost(&part->sought->counts[COARSE], &sketch.counts, COARSE,
								   isfinite(gap) ? INFINITY : shortlist_bound(&part->coarse));

	shortlist_offer(&part->by_body, id, gap + TIE_WEIGHT * MIN(cost, WORST_TIE));
	shortlist_offer(&part->coarse, id, cost);
}

static void
rank_details(void *arg, int64 id, const Datum *values, const bool *nulls)
{
	PartSearch *part = arg;
	Details details = details_decode(datum_bytes(values[0]));

	shortlist_offer(&part->fine, id,
					containment_cost(&part->sought->counts[FINE], &details.counts, FINE, INFINITY));
}

/* The overlap is 0 if the row cannot be read. *work is that of search_work(). */
static Alignment
align_with_row(const PartSearch *part, int64 id, Trial trial, double *work)
{
	MemoryContext own =
		AllocSetContextCreate(CurrentMemoryContext, "pgshape alignment", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(own);
	Alignment alignment = {0};
	Bytes row[2];

	if (fetch_row(&part->search->catalog, id, "mesh, shape_sketch", row, 2))
	{
		Mesh mesh = mesh_decode(row[0]);
		Sketch sketch = sketch_decode(row[1]);

		alignment = lay_on_row(part->sought, &mesh, &sketch, trial);
		*work = search_work(part->sought, &sketch);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(own);
	debug_note("row %lld has an overlap of %.3f", (long long) id, alignment.overlap);
	return alignment;
}

/* Among those that may be reached. */
static bool
is_near_top(const Shortlist *list, int64 id)
{
	for (int i = 0; i < MIN(list->count, MISSES); i++)
		if (list->items[i].id == id)
			return true;
	return false;
}

static bool
was_tried(const PartSearch *part, int64 id)
{
	for (int i = 0; i < part->tried_count; i++)
		if (part->tried[i].id == id)
			return true;
	return false;
}

/* Aligns the row at that place of a list, unless the list has ended. Returns false if it has. */
static bool
confirm_row(PartSearch *part, const Shortlist *list, int place, double *misses)
{
	const Search *search = part->search;
	bool is_required = place < setting_int(search->settings, "candidates");
	bool is_hopeless = *misses >= (part->held > 0 ? MISSES_WHEN_HELD : MISSES);

	if (place >= list->count || (!is_required && (part->held >= search->top || is_hopeless)))
		return false;

	int64 id = list->items[place].id;

	if (was_tried(part, id))
		return true;

	int patience = is_required ? MOST_PATIENCE : part->held > 0 ? 0 : MOST_PATIENCE / (1 + place);
	Trial trial = {setting_number(search->settings, "min_overlap"), MAX(patience, LEAST_PATIENCE),
				   !is_required && list == &part->by_body && !is_near_top(&part->fine, id)};
	double work = 1;
	Alignment alignment = align_with_row(part, id, trial, &work);
	double miss = part->held > 0 && list == &part->fine ? work : 1;
	bool is_hit = alignment.overlap > 0 && alignment.overlap >= trial.least_overlap;

	if (is_hit && alignment.overlap >= HELD)
	{
		part->held++;
		*misses = 0;
	}
	else if (is_hit && part->best.count < part->best.room)
		*misses = part->held > 0 ? *misses + NEAR_MISS * miss : 0;
	else
		*misses += miss;
	if (is_hit)
		shortlist_offer(&part->best, part->tried_count, alignment_distance(&alignment));
	part->tried[part->tried_count++] = (Hit){id, alignment};
	return true;
}

static void
confirm_rows(PartSearch *part)
{
	const Shortlist *lists[] = {&part->by_body, &part->fine};
	bool open[] = {true, true};
	double misses[] = {0, 0};

	for (int place = 0; open[0] || open[1]; place++)
		for (int i = 0; i < 2; i++)
			open[i] = open[i] && confirm_row(part, lists[i], place, &misses[i]);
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
	confirm_rows(&part);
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
