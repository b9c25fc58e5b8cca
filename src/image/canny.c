#include "image/canny.h"

#include "image/filter.h"

/* Promotes the weak pixels that are linked to a strong one. */
static void
link_edges(uint8_t *grades, int32_t width, size_t area)
{
	const int32_t around[] = {-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1};
	int32_t *stack = scratch_alloc(area, sizeof(int32_t));

	/* Weak pixels are the fewer, so chains start from those that touch a strong one. */
	for (uint8_t *weak = grades; (weak = memchr(weak, EDGE_WEAK, grades + area - weak)); weak++)
	{
		size_t depth = 0;
		int touched = 0;

		for (int i = 0; i < 8; i++)
			touched |= weak[around[i]];
		if (!(touched & EDGE_STRONG))
			continue;
		*weak = EDGE_STRONG;
		for (stack[depth++] = (int32_t) (weak - grades); depth > 0;)
		{
			int32_t at = stack[--depth];

			check_interrupts();
			for (int i = 0; i < 8; i++)
				if (grades[at + around[i]] == EDGE_WEAK)
				{
					grades[at + around[i]] = EDGE_STRONG;
					stack[depth++] = at + around[i];
				}
		}
	}
}

Image
canny_edges(const Image *image, float sigma, float low, float high)
{
	Image edges = scratch_image(image->width, image->height);
	ScratchMark mark = scratch_mark();

	image_blur_into(image, sigma, &edges);

	Image padded = image_pad(&edges, 1);
	uint8_t *grades = scratch_alloc(image_area(&padded), 1);

	Kernel(grade_edges)(&padded, low, high, grades);
	link_edges(grades, padded.width, image_area(&padded));
	for (int y = 0; y < edges.height; y++)
	{
		const uint8_t *from = grades + (ptrdiff_t) (y + 1) * padded.width + 1;
		float *restrict to = image_row(&edges, y);

		for (int x = 0; x < edges.width; x++)
			to[x] = (float) (from[x] == EDGE_STRONG);
	}
	scratch_release(mark);
	return edges;
}
