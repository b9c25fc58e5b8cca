#include "sensor/strays.h"

#include "sensor/pieces.h"

/* Smaller pieces are noise wherever they are. */
#define MIN_PIECE_PIXELS 2

/* A piece with less of the object's area does not widen its bounds, or one speck would admit the
 * next. */
#define MIN_GROWING_SHARE 0.002F

#define ROUNDS 6

typedef struct Bounds
{
	float low[3], high[3];
} Bounds;

static void
bounds_add(Bounds *bounds, const float low[3], const float high[3])
{
	for (int axis = 0; axis < 3; axis++)
	{
		bounds->low[axis] = MIN(bounds->low[axis], low[axis]);
		bounds->high[axis] = MAX(bounds->high[axis], high[axis]);
	}
}

/* The gap between a piece and the object, in diagonals of the object. */
static float
relative_gap(const Bounds *piece, const Bounds *object, float least_diagonal)
{
	float gap = 0;
	float diagonal = least_diagonal * least_diagonal;

	for (int axis = 0; axis < 3; axis++)
	{
		float apart =
			MAX(piece->low[axis] - object->high[axis], object->low[axis] - piece->high[axis]);
		float side = object->high[axis] - object->low[axis];

		gap += apart > 0 ? apart * apart : 0;
		diagonal += side * side;
	}
	return sqrtf(gap / diagonal);
}

/* Each piece's box in space, from the ends and the middle of its spans. */
static Bounds *
piece_bounds(const Image *image, const Lens *lens, const Pieces *pieces)
{
	Bounds *bounds = scratch_alloc(pieces->count, sizeof(Bounds));

	for (uint32_t i = 0; i < pieces->count; i++)
		bounds[i] = (Bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
	for (const Span *span = pieces->spans; span < pieces->spans + pieces->span_count; span++)
		for (int half = 0; half <= 2; half++)
		{
			int x = span->left + half * (span->right - 1 - span->left) / 2;
			float point[3];

			vec3_store(point, lens_point(lens, x, span->y, image_row(image, span->y)[x]));
			bounds_add(&bounds[span->piece], point, point);
		}
	return bounds;
}

/*
 * Grows the object from its largest piece. A speck must lie within a tenth of the object's
 * diagonal, a piece with 1% of its area within 0.35 diagonals, and one as large as itself
 * within 2.6.
 */
static bool *
choose_pieces(const Pieces *pieces, const Bounds *bounds, const Lens *lens)
{
	bool *kept = scratch_zero(pieces->count, sizeof(bool));
	uint32_t largest = 0;

	for (uint32_t i = 0; i < pieces->count; i++)
		if (pieces->area[i] > pieces->area[largest])
			largest = i;
	kept[largest] = true;

	Bounds object = bounds[largest];
	float area = (float) pieces->area[largest];
	float least_diagonal = 16 * pixel_width(lens, object.low[2]);
	bool grew = true;

	for (int round = 0; round < ROUNDS && grew; round++)
	{
		grew = false;
		for (uint32_t i = 0; i < pieces->count; i++)
		{
			float share = (float) pieces->area[i] / area;

			if (kept[i] || pieces->area[i] < MIN_PIECE_PIXELS ||
				relative_gap(&bounds[i], &object, least_diagonal) > 0.1F + 2.5F * sqrtf(share))
				continue;
			kept[i] = true;
			if (share >= MIN_GROWING_SHARE)
			{
				bounds_add(&object, bounds[i].low, bounds[i].high);
				area += (float) pieces->area[i];
				grew = true;
			}
		}
	}
	return kept;
}

PixelBox
erase_strays(Image *image, const Lens *lens, float jump)
{
	ScratchMark mark = scratch_mark();
	Pieces pieces = find_surfaces(image, lens, jump);
	const bool *kept = choose_pieces(&pieces, piece_bounds(image, lens, &pieces), lens);
	PixelBox box = NO_PIXELS;

	for (const Span *span = pieces.spans; span < pieces.spans + pieces.span_count; span++)
		if (kept[span->piece])
			box_add_span(&box, span);
		else
			memset(image_row(image, span->y) + span->left, 0,
				   (size_t) (span->right - span->left) * sizeof(float));
	scratch_release(mark);
	return box;
}
