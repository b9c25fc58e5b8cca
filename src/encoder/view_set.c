#include "encoder/view_set.h"

#include "linalg/vector.h"

#define MARK INT8_MIN

ShapeVec
view_set_create(uint64_t encoder, Subject subject, const Matrix *views)
{
	ShapeVec set = {encoder, subject, (int) views->rows * VIEW_DIMS + 1, BYTE_NUMBERS};
	float *numbers = scratch_alloc(set.dim, sizeof(float));

	for (size_t v = 0; v < views->rows; v++)
	{
		const float *view = matrix_row(views, v);
		float largest = 1e-30F;

		for (int i = 0; i < VIEW_DIMS; i++)
			largest = MAX(largest, fabsf(view[i]));
		for (int i = 0; i < VIEW_DIMS; i++)
			numbers[v * VIEW_DIMS + i] = view[i] / largest * INT8_MAX;
	}
	numbers[set.dim - 1] = MARK;
	shapevec_set_bytes(&set, numbers, 1);
	return set;
}

typedef struct OpenSet
{
	int count;
	const int8_t (*views)[VIEW_DIMS];
	float *scales;  /* to unit length; 0 for a blank view */
	float *nearest; /* the largest cosine with a view of the other set */
} OpenSet;

static OpenSet
open_set(const ShapeVec *vec)
{
	const int8_t *numbers = ((const Direction *) vec->values)->numbers;

	if (vec->kind != BYTE_NUMBERS || vec->dim % VIEW_DIMS != 1 || vec->dim == 1 ||
		numbers[vec->dim - 1] != MARK)
		fail_hint(MISMATCH, "Pass the result of embed_views(), and not of embed().",
				  "the vector is not a set of views");

	OpenSet set = {vec->dim / VIEW_DIMS, (const int8_t(*)[VIEW_DIMS]) numbers};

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
	for (int i = 0; i < left.count; i++)
		for (int j = 0; j < right.count; j++)
		{
			float cosine = (float) Kernel(dot_bytes)(left.views[i], right.views[j], VIEW_DIMS) *
						   (left.scales[i] * right.scales[j]);

			left.nearest[i] = MAX(left.nearest[i], cosine);
			right.nearest[j] = MAX(right.nearest[j], cosine);
		}

	double cosine = a->subject == b->subject     ? (mean_nearest(&left) + mean_nearest(&right)) / 2
					: a->subject == SUBJECT_VIEW ? mean_nearest(&left)
												 : mean_nearest(&right);

	scratch_release(mark);
	return CLAMP(1 - cosine, 0, 2);
}
