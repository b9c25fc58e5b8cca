#include "sensor/repair.h"

#include "image/depth_kernels.h"
#include "sensor/noise.h"
#include "sensor/pieces.h"

#define MAX_HOLE_SHARE 0.03 /* of the object's area */

typedef void PixelFilter(const float *x, size_t n, ptrdiff_t offset, float limit, float *out);

/* Along the rows, then along the columns. */
static void
filter_both_ways(Image *image, PixelFilter *filter, int reach, float limit)
{
	ScratchMark mark = scratch_mark();
	size_t area = image_area(image);
	size_t margin = (size_t) REPAIR_MARGIN * (size_t) image->width;
	float *between = scratch_alloc(area, sizeof(float));

	memset(between, 0, margin * sizeof(float));
	memset(between + area - margin, 0, margin * sizeof(float));
	filter(image->pixels + margin, area - 2 * margin, reach, limit, between + margin);
	filter(between + margin, area - 2 * margin, (ptrdiff_t) reach * image->width, limit,
		   image->pixels + margin);
	scratch_release(mark);
}

void
close_cracks(Image *image, float width, float noise)
{
	filter_both_ways(image, Kernel(bridge_pixels), 1, surface_jump(noise) * width);
}

void
smooth_surfaces(Image *image, float width, float noise)
{
	/* Past each of these levels of noise, one more pass reaches one pixel farther. */
	static const float noise_for_reach[] = {0.05F, 0.25F, 0.8F};

	for (int reach = 1; reach <= (int) COUNT_OF(noise_for_reach); reach++)
		if (noise > noise_for_reach[reach - 1])
			filter_both_ways(image, Kernel(smooth_pixels), reach, 8 * noise * width);
}

/* An estimate of a missing pixel from the nearest data on two opposite sides. */
typedef struct Bridge
{
	float distance, weight;
} Bridge;

static Bridge
bridge(const float *pixel, ptrdiff_t offset, float jump)
{
	ptrdiff_t back = 1;
	ptrdiff_t forth = 1;

	while (pixel[-back * offset] <= 0)
		back++;
	while (pixel[forth * offset] <= 0)
		forth++;

	float before = pixel[-back * offset];
	float after = pixel[forth * offset];
	float length = (float) (back + forth);

	/*
	 * If the two sides are too far apart for one slope, the hole is the near surface's shadow on
	 * the far one. That is a guess, so it gets a tenth of the weight.
	 */
	if (fabsf(after - before) > jump * (1 + 0.4F * length))
		return (Bridge){MAX(before, after), 0.1F / (length * length)};
	return (Bridge){before + (after - before) * (float) back / length, 1 / (length * length)};
}

void
fill_holes(Image *image, float width, float noise)
{
	ScratchMark mark = scratch_mark();
	Pieces gaps = find_gaps(image);
	double largest = MAX_HOLE_SHARE * (double) (image_area(image) - gaps.area[0]);
	float jump = surface_jump(noise) * width;

	/*
	 * Piece 0 is the outside. The first pass stores its estimates negated, so that bridge() does
	 * not take them for data, and the second makes them positive.
	 */
	for (int pass = 0; pass < 2; pass++)
		for (const Span *span = gaps.spans; span < gaps.spans + gaps.span_count; span++)
		{
			if (span->piece == 0 || gaps.area[span->piece] > largest)
				continue;
			for (int x = span->left; x < span->right; x++)
			{
				float *pixel = image_row(image, span->y) + x;

				if (pass == 0)
				{
					Bridge across = bridge(pixel, 1, jump);
					Bridge down = bridge(pixel, image->width, jump);

					*pixel = (across.distance * across.weight + down.distance * down.weight) /
							 (across.weight + down.weight);
				}
				*pixel = -*pixel;
			}
		}
	scratch_release(mark);
}
