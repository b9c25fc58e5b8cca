#include "image/grouping.h"

#define MAX_PLAN_SIDE 1024

/* Smaller pieces join what they are over, but never link two things. */
#define MIN_LINKING_PIXELS 24

/* The support from above. A cell holds 1 + the number of a piece over it, or 0. */
typedef struct Plan
{
	int columns, rows;
	double left, top, cells_per_unit;
	uint32_t *cells;
} Plan;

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
