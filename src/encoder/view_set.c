#include "encoder/view_set.h"

#include "linalg/vector.h"

#define MARK INT8_MIN

static int
grid_length(Subject subject)
{
	return subject == SUBJECT_MESH ? OUTER_GRID_LENGTH : 0;
}

/* Returns the end of what it wrote. */
static float *
fill_byte_range(const float *numbers, int count, float *out)
{
	float largest = 1e-30F;

	for (int i = 0; i < count; i++)
		largest = MAX(largest, fabsf(numbers[i]));
	for (int i = 0; i < count; i++)
		out[i] = numbers[i] / largest * INT8_MAX;
	return out + count;
}

ShapeVec
view_set_create(uint64_t encoder, Subject subject, const ViewSetParts *parts)
{
	ShapeVec set = {encoder, subject,
					(int) parts->views.rows * VIEW_DIMS + grid_length(subject) + 1, BYTE_NUMBERS};
	float *numbers = scratch_alloc(set.dim, sizeof(float)), *next = numbers;

	for (size_t v = 0; v < parts->views.rows; v++)
		next = fill_byte_range(matrix_row(&parts->views, v), VIEW_DIMS, next);
	next = fill_byte_range(parts->grid, grid_length(subject), next);
	*next = MARK;
	shapevec_set_bytes(&set, numbers, 1);
	return set;
}

static const int8_t *
numbers_of(const ShapeVec *set)
{
	return ((const Direction *) set->values)->numbers;
}

static int
count_views(const ShapeVec *set)
{
	int length = set->dim - grid_length(set->subject) - 1;

	if (set->kind != BYTE_NUMBERS || length <= 0 || length % VIEW_DIMS != 0 ||
		numbers_of(set)[set->dim - 1] != MARK)
		fail_hint(MISMATCH, "Pass the result of embed_views(), and not of embed().",
				  "the vector is not a set of views");
	return length / VIEW_DIMS;
}

const int8_t *
view_set_grid(const ShapeVec *set)
{
	size_t views = (size_t) count_views(set);

	return set->subject == SUBJECT_MESH ? numbers_of(set) + views * VIEW_DIMS : NULL;
}

static OpenSet
open_set(const ShapeVec *vec)
{
	int count = count_views(vec);
	OpenSet set = {count, (const int8_t(*)[VIEW_DIMS]) numbers_of(vec)};

	set.scales = scratch_alloc(set.count, sizeof(float));
	set.nearest = scratch_alloc(set.count, sizeof(float));
	for (int v = 0; v < set.count; v++)
	{
		int32_t squares = Kernel(dot_bytes)(set.views[v], set.views[v], VIEW_DIMS);

		set.scales[v] = squares > 0 ? 1 / sqrtf((float) squares) : 0;
		set.nearest[v] = -1;
	}
	return set;
}

/* Blank views do not count. If all are, the cosine is 0. */
static double
mean_nearest(const OpenSet *set)
{
	double sum = 0;
	int count = 0;

	for (int v = 0; v < set->count; v++)
		if (set->scales[v] > 0)
		{
			sum += set->nearest[v];
			count++;
		}
	return sum / MAX(count, 1);
}

double
view_set_distance(const ShapeVec *a, const ShapeVec *b)
{
	ScratchMark mark = scratch_mark();
	OpenSet left = open_set(a), right = open_set(b);

	if (a->encoder != b->encoder)
		shapevec_reject_unlike(a, b, "compare");
	check_interrupts();
	Kernel(match_views)(&left, &right);

	double cosine = a->subject == b->subject     ? (mean_nearest(&left) + mean_nearest(&right)) / 2
					: a->subject == SUBJECT_VIEW ? mean_nearest(&left)
												 : mean_nearest(&right);

	scratch_release(mark);
	return CLAMP(1 - cosine, 0, 2);
}
