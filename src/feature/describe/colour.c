#include "feature/describe/colour.h"

#include "image/filter.h"

#define DIM 8

/* Keeps the noise in dark pixels from passing for colour. */
#define DARK 0.1F

/* The sigma of a sample's surroundings, in samples. */
#define SURROUNDINGS 2

static const Option options[] = {
	{"colour_step", OPTION_INTEGER, "2", 1, 64},
	{0},
};

static void
to_opponent_colours(const Image planes[3])
{
	for (size_t i = 0; i < image_area(planes); i++)
	{
		float red = planes[0].pixels[i], green = planes[1].pixels[i], blue = planes[2].pixels[i];
		float brightness = (red + green + blue) / 3;

		planes[0].pixels[i] = brightness;
		planes[1].pixels[i] = (red - green) / (brightness + DARK);
		planes[2].pixels[i] = ((red + green) / 2 - blue) / (brightness + DARK);
	}
}

static Matrix
describe(View *view, const Settings *settings, const Selection *selection, Keypoints *keypoints)
{
	int step = setting_int(settings, "colour_step");
	int columns = MAX(view->grey.width / step, 1), rows = MAX(view->grey.height / step, 1);
	float across = (float) view->grey.width / (float) columns;
	float down = (float) view->grey.height / (float) rows;
	Matrix samples = descriptor_rows((size_t) columns * rows, DIM);
	ScratchMark mark = scratch_mark();
	Image planes[DIM];

	for (int c = 0; c < 3; c++)
		planes[c] = image_resize(&view->colour[c], columns, rows);
	to_opponent_colours(planes);
	for (int c = 0; c < 3; c++)
		planes[3 + c] = image_blur(&planes[c], SURROUNDINGS);
	image_gradients(&planes[0], &planes[6], &planes[7]);
	for (int y = 0; y < rows; y++)
	{
		check_interrupts();
		for (int x = 0; x < columns; x++)
		{
			size_t at = (size_t) y * columns + x;

			for (int d = 0; d < DIM; d++)
				samples.data[at * DIM + d] =
					d < 6 ? planes[d].pixels[at] : sqrtf(fabsf(planes[d].pixels[at]));
			keypoints_add(keypoints,
						  (Keypoint){((float) x + 0.5F) * across - 0.5F,
									 ((float) y + 0.5F) * down - 0.5F, across / 2, 0, 1});
		}
	}
	scratch_release(mark);
	return samples;
}

const Descriptor colour_descriptor = {.name = "colour",
									  .options = options,
									  .needs = NEEDS_COLOUR,
									  .dim = DIM,
									  .describe_grid = describe};
