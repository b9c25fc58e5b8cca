#include "confirm/gallery.h"

#include <stdlib.h>

#include "confirm/sizes.h"

/* So many likenesses are tried at their own size, and so many at any other. */
#define MOST_TRIED 32
#define MOST_RESIZED 4

/* A crop's size over that of the mean view. It is less when the object is hidden or seen end on. */
#define LEAST_RATIO 0.25
#define MOST_RATIO 1.7

/* Where a usual unit suits the crop, any other size is less likely by these log odds. */
#define UNUSUAL_SIZE 2.0

/* The log odds at which a fit proves a wrong scale. */
#define PROOF 0

/* In metres, the likeliest first: millimetres, metres, centimetres, inches. */
static const double usual_units[] = {1e-3, 1, 1e-2, 0.0254};

/* How many times too large distances come out when a file's scale is mistaken for another. */
static const double usual_mistakes[] = {10, 5, 4, 1000, 0.1, 0.2, 1e-3};

typedef struct Candidate
{
	const Likeness *likeness;
	float prior;
} Candidate;

typedef struct Search
{
	const Glimpse *glimpse;
	int count;
	Candidate *candidates; /* the likeliest first */
	bool sizes_known;      /* of all candidates */
	double *odds;          /* or NULL */
} Search;

Gallery
read_gallery(Reader *reader, int labels)
{
	Gallery gallery = {read_int(reader, 1, MAX_LIKENESSES)};

	gallery.likenesses = mem_alloc((size_t) gallery.count, sizeof(Likeness));

	ScratchMark mark = scratch_mark();
	int *counts = scratch_zero((size_t) labels, sizeof(int));

	for (Likeness *each = gallery.likenesses; each < gallery.likenesses + gallery.count;
		 each++, check_interrupts())
	{
		*each = read_likeness(reader, labels);
		each->number = ++counts[each->label];
	}
	scratch_release(mark);
	return gallery;
}

static int
likelier_first(const void *left, const void *right)
{
	const Candidate *a = left, *b = right;

	if (a->prior != b->prior)
		return a->prior > b->prior ? -1 : 1;
	return (a->likeness > b->likeness) - (a->likeness < b->likeness);
}

/* How the crop's distances relate to the likenesses' units. */
typedef struct Scale
{
	double per_metre; /* the crop's units in a metre */
	double unstated;  /* the metres in a unit that is not known */
} Scale;

static double
radius_at(const Likeness *likeness, Scale scale)
{
	return likeness->radius * (likeness->metres > 0 ? likeness->metres : scale.unstated) *
		   scale.per_metre;
}

static double
size_ratio(const Glimpse *glimpse, const Likeness *likeness, Scale scale)
{
	return glimpse->ball.radius / (likeness->view_size * radius_at(likeness, scale));
}

static bool
is_plausible(const Glimpse *glimpse, const Likeness *likeness, Scale scale)
{
	double ratio = size_ratio(glimpse, likeness, scale);

	return ratio >= LEAST_RATIO && ratio <= MOST_RATIO;
}

static bool
any_is_plausible(const Search *search, Scale scale)
{
	for (int i = 0; i < search->count; i++)
		if (is_plausible(search->glimpse, search->candidates[i].likeness, scale))
			return true;
	return false;
}

static double
try_likeness(const Search *search, const Likeness *likeness, double radius, double handicap)
{
	double odds = lay_glimpse(search->glimpse, likeness, radius).odds - handicap;

	if (search->odds)
		search->odds[likeness->label] = fmax(search->odds[likeness->label], odds);
	return odds;
}

/* Tries so many of those whose size could be the crop's. Returns the best odds. */
static double
try_at_scale(const Search *search, Scale scale, int most)
{
	double best = NO_FIT.odds;

	for (int i = 0; i < search->count && most > 0; i++)
	{
		const Likeness *likeness = search->candidates[i].likeness;

		if (!is_plausible(search->glimpse, likeness, scale))
			continue;
		best = fmax(best, try_likeness(search, likeness, radius_at(likeness, scale), 0));
		most--;
	}
	return best;
}

/* For a crop that has the size of no shape. It may still be some other object. */
static void
check_scale(const Search *search)
{
	SizeRange sizes = NO_SIZES;

	for (const Candidate *each = search->candidates; each < search->candidates + search->count;
		 each++)
		sizes_add(&sizes, each->likeness->view_size * radius_at(each->likeness, (Scale){1, 1}));
	for (size_t i = 0; i < COUNT_OF(usual_mistakes); i++)
	{
		Scale scale = {usual_mistakes[i], 1};

		for (int k = 0; k < MIN(search->count, MOST_RESIZED); k++)
		{
			const Likeness *likeness = search->candidates[k].likeness;

			if (is_plausible(search->glimpse, likeness, scale) &&
				lay_glimpse(search->glimpse, likeness, radius_at(likeness, scale)).odds > PROOF)
				fail_size(search->glimpse, sizes, usual_mistakes[i]);
		}
	}
	require_possible_size(search->glimpse, sizes);
}

static Search
start_search(const Gallery *gallery, const Glimpse *glimpse, const float *prior)
{
	Search search = {glimpse, 0, scratch_alloc((size_t) gallery->count, sizeof(Candidate)), true};

	/* Each further shape of a label ranks lower, or one label might take all the trials. */
	for (const Likeness *each = gallery->likenesses; each < gallery->likenesses + gallery->count;
		 each++)
		if (prior[each->label] > 0)
		{
			search.candidates[search.count++] =
				(Candidate){each, prior[each->label] / (float) (each->number * each->number)};
			search.sizes_known &= each->metres > 0 || gallery->unstated_is_metres;
		}
	qsort(search.candidates, (size_t) search.count, sizeof(Candidate), likelier_first);
	return search;
}

double
gallery_probe(const Gallery *gallery, const Glimpse *glimpse, const float *prior)
{
	ScratchMark mark = scratch_mark();
	Search search = start_search(gallery, glimpse, prior);
	double best = try_at_scale(
		&search, (Scale){1, gallery->unstated_is_metres ? 1 : usual_units[0]}, MOST_RESIZED);

	scratch_release(mark);
	return best;
}

void
gallery_search(const Gallery *gallery, const Glimpse *glimpse, bool metric, const float *prior,
			   double *odds)
{
	ScratchMark mark = scratch_mark();
	Search search = start_search(gallery, glimpse, prior);
	bool sizes_known = metric && search.sizes_known;
	double best = NO_FIT.odds;

	search.odds = odds;
	if (sizes_known && search.count > 0 && !any_is_plausible(&search, (Scale){1, 1}))
		check_scale(&search);
	else if (sizes_known)
		try_at_scale(&search, (Scale){1, 1}, MOST_TRIED);
	else
	{
		size_t unit = 0;

		while (unit < COUNT_OF(usual_units) &&
			   !any_is_plausible(&search, (Scale){1, usual_units[unit]}))
			unit++;
		if (unit < COUNT_OF(usual_units))
			best = try_at_scale(&search, (Scale){1, usual_units[unit]}, MOST_TRIED);

		/* The guess may be wrong, and a mesh with no unit may stand for objects of any size. */
		for (int i = 0; i < MIN(search.count, MOST_RESIZED) && best < FAMILIAR_ODDS; i++)
			try_likeness(&search, search.candidates[i].likeness, 0,
						 unit < COUNT_OF(usual_units) ? UNUSUAL_SIZE : 0);
	}
	scratch_release(mark);
}
