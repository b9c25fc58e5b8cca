#include "feature/colour.h"

#include "image/filter.h"

#define SIDE 4
#define STATISTICS 6
#define DIM (SIDE * SIDE * STATISTICS)

static const Option options[] = {
	{"colour_cell", OPTION_INTEGER, "3", 2, 64},
	{0},
};

/* Writes one colour's mean and deviation into each cell's statistics. */
static void
measure_cells(const Image *plane, int columns, int rows, float *cells)
{
	ScratchMark mark = scratch_mark();
	Image squares = scratch_image(plane->width, plane->height);

	for (size_t i = 0; i < image_area(plane); i++)
		squares.pixels[i] = plane->pixels[i] * plane->pixels[i];

	Image means = image_resize(plane, columns, rows);
	Image powers = image_resize(&squares, columns, rows);

	for (size_t i = 0; i < image_area(&means); i++, cells += STATISTICS)
	{
		cells[0] = means.pixels[i];
		cells[1] = sqrtf(MAX(powers.pixels[i] - means.pixels[i] * means.pixels[i], 0));
	}
	scratch_release(mark);
}

static Matrix
describe(View *view, const Settings *settings, const Selection *selection, Keypoints *keypoints)
{
	int cell = setting_int(settings, "colour_cell");
	int columns = MAX(view->grey.width / cell, SIDE), rows = MAX(view->grey.height / cell, SIDE);
	float across = (float) view->grey.width / (float) columns;
	float down = (float) view->grey.height / (float) rows;
	Matrix patches = descriptor_rows((size_t) (columns - SIDE + 1) * (rows - SIDE + 1), DIM);
	float *cells = scratch_alloc((size_t) columns * rows * STATISTICS, sizeof(float));
	float *out = patches.data;

	for (size_t c = 0; c < 3; c++)
		measure_cells(&view->colour[c], columns, rows, cells + 2 * c);
	for (int y = 0; y + SIDE <= rows; y++)
	{
		check_interrupts();
		for (int x = 0; x + SIDE <= columns; x++)
		{
			for (size_t row = y; row < (size_t) y + SIDE; row++, out += DIM / SIDE)
				memcpy(out, cells + (row * columns + x) * STATISTICS, sizeof(float) * DIM / SIDE);
			keypoints_add(keypoints,
						  (Keypoint){((float) x + SIDE / 2.0F) * across - 0.5F,
									 ((float) y + SIDE / 2.0F) * down - 0.5F, across / 3, 0, 1});
		}
	}
	return patches;
}

const Descriptor colour_descriptor = {.name = "colour",
									  .options = options,
									  .needs = NEEDS_COLOUR,
									  .dim = DIM,
									  .describe_grid = describe};
