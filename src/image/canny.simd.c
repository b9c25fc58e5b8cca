#include "image/canny.h"

#define TAN_22_5 0.41421356F

/* Sobel's operator weighs a gradient by this. */
#define GAIN 8

typedef struct Gradients
{
	float *dx, *dy, *square;
} Gradients;

static void
differentiate(const float *restrict row, ptrdiff_t width, float *restrict dx, float *restrict dy,
			  float *restrict square)
{
	const float *above = row - width, *below = row + width;

	for (ptrdiff_t x = 1; x < width - 1; x++)
	{
		float falling = below[x + 1] - above[x - 1], rising = above[x + 1] - below[x - 1];

		dx[x] = falling + rising + 2 * (row[x + 1] - row[x - 1]);
		dy[x] = falling - rising + 2 * (below[x] - above[x]);
		square[x] = dx[x] * dx[x] + dy[x] * dy[x];
	}
}

/* Of two equal neighbours across a level or upright edge, the first counts. */
static void
grade_row(const Gradients *row, const float *above, const float *below, ptrdiff_t width, float low,
		  float high, int32_t *restrict grades)
{
	const float *dx = row->dx, *dy = row->dy, *square = row->square;

	for (ptrdiff_t x = 1; x < width - 1; x++)
	{
		float own = square[x];
		int across = fabsf(dy[x]) < TAN_22_5 * fabsf(dx[x]);
		int down = fabsf(dx[x]) < TAN_22_5 * fabsf(dy[x]);
		int slanted = !across & !down, falling = dx[x] * dy[x] > 0;
		int peak = (across & (own > square[x - 1]) & (own >= square[x + 1])) |
				   (down & (own > above[x]) & (own >= below[x])) |
				   (slanted & falling & (own > above[x - 1]) & (own > below[x + 1])) |
				   (slanted & !falling & (own > above[x + 1]) & (own > below[x - 1]));

		grades[x] = -(peak & (own > low)) & (EDGE_WEAK + (own > high));
	}
}

void
Kernel(grade_edges)(const Image *padded, float low, float high, uint8_t *restrict grades)
{
	ScratchMark mark = scratch_mark();
	ptrdiff_t width = padded->width;
	int32_t *line = scratch_zero(width, sizeof(int32_t));
	Gradients ring[3];

	for (int i = 0; i < 3; i++)
	{
		float *rows = scratch_zero(3 * width, sizeof(float));

		ring[i] = (Gradients){rows, rows + width, rows + 2 * width};
	}
	memset(grades + (padded->height - 1) * width, EDGE_NONE, width);
	for (int y = 0; y < padded->height - 1; y++, grades += width)
	{
		const Gradients *next = &ring[(y + 1) % 3];

		check_interrupts();
		if (y + 2 < padded->height)
			differentiate(image_row(padded, y + 1), width, next->dx, next->dy, next->square);
		else
			memset(next->square, 0, width * sizeof(float));
		grade_row(&ring[y % 3], ring[(y + 2) % 3].square, next->square, width,
				  GAIN * GAIN * low * low, GAIN * GAIN * high * high, line);
		for (ptrdiff_t x = 0; x < width; x++)
			grades[x] = (uint8_t) line[x];
	}
	scratch_release(mark);
}
