#include "image/grouping.h"

#define MAX_PLAN_SIDE 1024

/* Smaller pieces join what they are over, but never link two things. */
#define MIN_LINKING_PIXELS 24

#define MAX_LINKS 256
#define SLOPE_PIXELS 12
#define EDGE_PIXELS 2
#define MAX_SPANS_BETWEEN 16

/* The support from above. A cell holds 1 + the number of a piece over it, or 0. */
typedef struct Plan
{
	int columns, rows;
	double left, top, cells_per_unit;
	uint32_t *cells;
} Plan;

/* The rows in which two sets face each other past something nearer, and those where they line up.
 */
typedef struct Link
{
	uint32_t left, right;
	int rows, aligned;
} Link;

bool
is_solid(const Tabletop *scene, const Span *span, int x)
{
	const Image *image = &scene->standing;

	if (x == span->left || x == span->right - 1 || span->y == 0 || span->y == image->height - 1)
		return false;

	const float *pixel = image_row(image, span->y) + x;
	float limit = scene->jump * pixel_width(&scene->lens, *pixel);

	return fabsf(pixel[-image->width] - *pixel) <= limit &&
		   fabsf(pixel[image->width] - *pixel) <= limit;
}

static Plan
plan_create(const Outline *outline, double cell)
{
	double width = outline->high[0] - outline->low[0];
	double height = outline->high[OUTLINE_AXES / 2] - outline->low[OUTLINE_AXES / 2];
	double margin = 0.1 * MAX(width, height);
	Plan plan = {.left = outline->low[0] - margin, .top = outline->low[OUTLINE_AXES / 2] - margin};

	plan.cells_per_unit = fmin(1 / cell, MAX_PLAN_SIDE / (MAX(width, height) + 2 * margin));
	plan.columns = (int) ((width + 2 * margin) * plan.cells_per_unit) + 1;
	plan.rows = (int) ((height + 2 * margin) * plan.cells_per_unit) + 1;
	plan.cells = scratch_zero((size_t) plan.columns * (size_t) plan.rows, sizeof(uint32_t));
	return plan;
}

/* NULL unless the cell has neighbours all round. */
static uint32_t *
plan_cell(const Plan *plan, Vec3 place)
{
	double column = (place.x - plan->left) * plan->cells_per_unit;
	double row = (place.y - plan->top) * plan->cells_per_unit;

	if (!(column >= 1 && column < plan->columns - 1 && row >= 1 && row < plan->rows - 1))
		return NULL;
	return plan->cells + (ptrdiff_t) row * plan->columns + (ptrdiff_t) column;
}

/* Joins a piece to those in and around a cell, or only to the first of them. */
static bool
join_around(Tabletop *scene, const Plan *plan, const uint32_t *cell, uint32_t piece, bool all)
{
	for (ptrdiff_t row = -1; row <= 1; row++)
		for (ptrdiff_t column = -1; column <= 1; column++)
		{
			uint32_t other = cell[row * plan->columns + column];

			if (other == 0 || other == piece + 1)
				continue;
			sets_join(scene->sets, other - 1, piece);
			if (!all)
				return true;
		}
	return false;
}

void
join_neighbours(Tabletop *scene, double gap)
{
	ScratchMark mark = scratch_mark();
	const Pieces *pieces = &scene->pieces;
	const Span *end = pieces->spans + pieces->span_count;
	Plan plan = plan_create(&scene->support.outline, gap / 2);
	bool *placed = scratch_zero(pieces->count, sizeof(bool));

	for (const Span *span = pieces->spans; span < end; span++, check_interrupts())
		for (int x = span->left; x < span->right; x++)
		{
			if (pieces->area[span->piece] < MIN_LINKING_PIXELS || !is_solid(scene, span, x))
				continue;

			uint32_t *cell = plan_cell(&plan, pixel_place(scene, x, span->y));

			if (cell && *cell != span->piece + 1)
			{
				join_around(scene, &plan, cell, span->piece, true);
				*cell = span->piece + 1;
				placed[span->piece] = true;
			}
		}
	for (const Span *span = pieces->spans; span < end; span++, check_interrupts())
		for (int x = span->left; x < span->right && !placed[span->piece]; x++)
		{
			const uint32_t *cell = plan_cell(&plan, pixel_place(scene, x, span->y));

			placed[span->piece] = cell && join_around(scene, &plan, cell, span->piece, false);
		}
	scratch_release(mark);
}

static bool
is_long(const Span *span)
{
	return span->right - span->left > 2 * EDGE_PIXELS + 2;
}

/* Whether the pixels between two spans are mostly nearer than both, and hardly any are farther. */
static bool
is_hidden_between(const Tabletop *scene, const Span *left, const Span *right)
{
	const float *row = image_row(scene->frame, left->y);
	float from = row[left->right - 1];
	float to = row[right->left];
	float slope = (to - from) / (float) (right->left - left->right + 1);
	float jump = scene->jump * pixel_width(&scene->lens, from);
	int nearer = 0;
	int others = 0;

	for (int x = left->right; x < right->left && others <= 2 * EDGE_PIXELS; x++)
		if (row[x] > 0)
			*(row[x] < from + slope * (float) (x - left->right) - jump ? &nearer : &others) += 1;
	return others <= 2 * EDGE_PIXELS && 3 * nearer > right->left - left->right;
}

/* Whether a flat or gently bulging surface could run from one span to the other. */
static bool
line_up(const Tabletop *scene, const Span *left, const Span *right)
{
	const float *row = image_row(scene->frame, left->y);
	int from = left->right - 1 - EDGE_PIXELS;
	int to = right->left + EDGE_PIXELS;
	int before = MAX(left->left + 1, from - SLOPE_PIXELS);
	int after = MIN(right->right - 2, to + SLOPE_PIXELS);
	float width = pixel_width(&scene->lens, row[from]);
	float chord = atanf((row[to] - row[from]) / (width * (float) (to - from)));
	float entry = chord - atanf((row[from] - row[before]) / (width * (float) (from - before)));
	float exit = atanf((row[after] - row[to]) / (width * (float) (after - to))) - chord;

	return MIN(entry, exit) > -0.35F && fabsf(entry - exit) < 0.6F;
}

static Link *
find_link(Link *links, int *count, uint32_t left, uint32_t right)
{
	for (int i = 0; i < *count; i++)
		if (links[i].left == left && links[i].right == right)
			return &links[i];
	if (*count == MAX_LINKS)
		return NULL;
	links[*count] = (Link){left, right};
	return &links[(*count)++];
}

/* The height of each set's highest span, by its middle. */
static float *
set_heights(Tabletop *scene)
{
	const Pieces *pieces = &scene->pieces;
	float *heights = scratch_zero(pieces->count, sizeof(float));

	for (const Span *span = pieces->spans; span < pieces->spans + pieces->span_count; span++)
	{
		float *height = &heights[sets_find(scene->sets, span->piece)];

		*height =
			fmaxf(*height, (float) pixel_place(scene, (span->left + span->right) / 2, span->y).z);
	}
	return heights;
}

void
join_occluded(Tabletop *scene)
{
	ScratchMark mark = scratch_mark();
	const Span *end = scene->pieces.spans + scene->pieces.span_count;
	const float *heights = set_heights(scene);
	Link links[MAX_LINKS];
	int count = 0;

	for (const Span *left = scene->pieces.spans; left < end; left++, check_interrupts())
		for (const Span *right = left + 2; is_long(left) && right < end && right->y == left->y &&
										   right - left <= MAX_SPANS_BETWEEN;
			 right++)
		{
			uint32_t a = sets_find(scene->sets, left->piece);
			uint32_t b = sets_find(scene->sets, right->piece);

			if (a == b || !is_long(right) || !is_hidden_between(scene, left, right))
				continue;

			Link *link = find_link(links, &count, a, b);

			if (link)
			{
				link->rows++;
				link->aligned += line_up(scene, left, right);
			}
		}
	for (const Link *link = links; link < links + count; link++)
	{
		float lower = MIN(heights[link->left], heights[link->right]);
		float higher = MAX(heights[link->left], heights[link->right]);

		if (link->aligned >= 5 && 2 * link->aligned > link->rows && lower > 0.75F * higher)
			sets_join(scene->sets, link->left, link->right);
	}
	scratch_release(mark);
}
