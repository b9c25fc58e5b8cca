#include "segment/grouping.h"

#include <stdlib.h>

#define MAX_PLAN_SIDE 768
#define RECENT_CONTACTS 16

/* Smaller pieces join what they are over, but never link two things. */
#define MIN_LINKING_PIXELS 24

/* The last piece that was seen over a cell, and the heights between which it was. */
typedef struct Cell
{
	uint32_t owner; /* 1 + its number, or 0 */
	float low, high;
} Cell;

/* The support from above. */
typedef struct Plan
{
	int columns, rows;
	double left, top, cells_per_unit;
	Cell *cells;
} Plan;

void
join_pieces(Tabletop *scene, uint32_t a, uint32_t b)
{
	bool body = scene->bodies[set_of(scene, a)] || scene->bodies[set_of(scene, b)];

	sets_join(&scene->sets, a, b, false);
	scene->bodies[set_of(scene, a)] = body;
}

Contact *
contact_between(Tabletop *scene, uint32_t a, uint32_t b)
{
	Contact contact = {MIN(a, b), MAX(a, b)};

	/* Most repeat one of the last few. gather_contacts() sums up the rest. */
	for (size_t i = scene->contact_count; i-- > 0 && i + RECENT_CONTACTS >= scene->contact_count;)
		if (scene->contacts[i].a == contact.a && scene->contacts[i].b == contact.b)
			return &scene->contacts[i];
	scene->contacts = mem_grow(scene->contacts, &scene->contact_capacity, scene->contact_count + 1,
							   sizeof(Contact));
	scene->contacts[scene->contact_count] = contact;
	return &scene->contacts[scene->contact_count++];
}

static int
by_pieces(const void *left, const void *right)
{
	const Contact *p = left, *q = right;

	return p->a != q->a ? (p->a > q->a) - (p->a < q->a) : (p->b > q->b) - (p->b < q->b);
}

static int
higher_first(const void *left, const void *right)
{
	const Contact *p = left, *q = right;

	return p->rank != q->rank ? (p->rank < q->rank) - (p->rank > q->rank) : by_pieces(left, right);
}

void
rank_contacts(Tabletop *scene)
{
	qsort(scene->contacts, scene->contact_count, sizeof(Contact), higher_first);
}

void
gather_contacts(Tabletop *scene)
{
	Contact *contacts = scene->contacts;
	size_t count = 0, last = 0;

	for (size_t i = 0; i < scene->contact_count; i++)
	{
		uint32_t a = set_of(scene, contacts[i].a), b = set_of(scene, contacts[i].b);

		contacts[count] = contacts[i];
		contacts[count].a = MIN(a, b);
		contacts[count].b = MAX(a, b);
		contacts[count].sums[STEP_DROP] *= a < b ? 1 : -1;
		count += a != b;
	}
	scene->contact_count = 0;
	if (count == 0)
		return;
	qsort(contacts, count, sizeof(Contact), by_pieces);
	for (size_t i = 1; i < count; i++)
		if (by_pieces(&contacts[last], &contacts[i]) == 0)
			for (int sum = 0; sum < CONTACT_SUMS; sum++)
				contacts[last].sums[sum] += contacts[i].sums[sum];
		else
			contacts[++last] = contacts[i];
	scene->contact_count = last + 1;
}

void
join_neighbours(Tabletop *scene)
{
	gather_contacts(scene);
	for (size_t i = 0; i < scene->contact_count; i++)
		scene->contacts[i].rank = scene->contacts[i].sums[NEAR];
	rank_contacts(scene);
	for (const Contact *each = scene->contacts; each < scene->contacts + scene->contact_count;
		 each++)
		if (!scene->bodies[set_of(scene, each->a)] || !scene->bodies[set_of(scene, each->b)])
			join_pieces(scene, each->a, each->b);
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
	plan.cells = scratch_zero((size_t) plan.columns * (size_t) plan.rows, sizeof(Cell));
	return plan;
}

/* NULL unless the cell has neighbours all round. */
static Cell *
plan_cell(const Plan *plan, Vec3 place)
{
	double column = (place.x - plan->left) * plan->cells_per_unit;
	double row = (place.y - plan->top) * plan->cells_per_unit;

	if (!(column >= 1 && column < plan->columns - 1 && row >= 1 && row < plan->rows - 1))
		return NULL;
	return plan->cells + (ptrdiff_t) row * plan->columns + (ptrdiff_t) column;
}

/* The cell itself for 0, and its neighbours for 1 to 8. */
static const Cell *
around(const Plan *plan, const Cell *cell, int i)
{
	return cell + (ptrdiff_t) ((i / 3 + 1) % 3 - 1) * plan->columns + ((i + 1) % 3 - 1);
}

static void
note_overlap(Tabletop *scene, uint32_t a, uint32_t b)
{
	for (int i = scene->overlap_count - 1; i >= 0; i--)
		if (scene->overlaps[i].a == a && scene->overlaps[i].b == b)
			return;
	if (scene->overlap_count < MAX_OVERLAPS)
		scene->overlaps[scene->overlap_count++] = (Overlap){a, b};
}

/* Puts a point of a piece in its cell, and notes the pieces that it comes near. */
static void
occupy(Tabletop *scene, const Plan *plan, Cell *cell, uint32_t piece, float height, float gap)
{
	if (cell->owner == piece + 1 && height >= cell->low - gap / 2 && height <= cell->high + gap / 2)
		return;
	for (int i = 0; i < 9; i++)
	{
		const Cell *other = around(plan, cell, i);

		if (other->owner == 0 || other->owner == piece + 1)
			continue;
		if (height >= other->low - gap && height <= other->high + gap)
			contact_between(scene, other->owner - 1, piece)->sums[NEAR]++;
		else
			note_overlap(scene, other->owner - 1, piece);
	}
	if (cell->owner != piece + 1)
		*cell = (Cell){piece + 1, height, height};
	cell->low = MIN(cell->low, height);
	cell->high = MAX(cell->high, height);
}

/* Puts a piece in contact with the first in or around a cell, if there is one. */
static bool
attach(Tabletop *scene, const Plan *plan, const Cell *cell, uint32_t piece)
{
	for (int i = 0; i < 9; i++)
	{
		uint32_t owner = around(plan, cell, i)->owner;

		if (owner != 0)
		{
			contact_between(scene, owner - 1, piece)->sums[NEAR]++;
			return true;
		}
	}
	return false;
}

void
find_neighbours(Tabletop *scene, double gap, int stride)
{
	ScratchMark mark = scratch_mark();
	const Pieces *pieces = &scene->pieces;
	const Span *end = pieces->spans + pieces->span_count;
	Plan plan = plan_create(&scene->support.outline, gap / 2);
	bool *placed = scratch_zero(pieces->count, sizeof(bool));

	for (const Span *span = pieces->spans; span < end; span++, check_interrupts())
		for (int x = span->left + span->y % stride; x < span->right; x += stride)
		{
			if (pieces->area[span->piece] < MIN_LINKING_PIXELS || !is_solid(scene, span, x))
				continue;

			Vec3 place = pixel_place(scene, x, span->y);
			Cell *cell = plan_cell(&plan, place);

			if (cell)
			{
				occupy(scene, &plan, cell, span->piece, (float) place.z, (float) gap);
				placed[span->piece] = true;
			}
		}
	for (const Span *span = pieces->spans; span < end; span++, check_interrupts())
		for (int x = span->left; x < span->right && !placed[span->piece]; x++)
		{
			const Cell *cell = plan_cell(&plan, pixel_place(scene, x, span->y));

			placed[span->piece] = cell && attach(scene, &plan, cell, span->piece);
		}
	scratch_release(mark);
}
