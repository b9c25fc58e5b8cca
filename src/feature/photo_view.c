#include "feature/photo_view.h"

const Option photo_view_options[] = {
	{"stretch", OPTION_FLAG, "false"},
	{0},
};

/* The input pixels under one output pixel, and the share of it that each covers. */
typedef struct Footprint
{
	int first, count;
	float *weights;
} Footprint;

/* A box at least one input pixel wide averages areas when shrinking, and is linear otherwise. */
static Footprint *
footprints(int from, int to)
{
	double step = (double) from / to, width = MAX(step, 1);
	int most = (int) width + 2;
	Footprint *all = scratch_alloc(to, sizeof(Footprint));
	float *weights = scratch_alloc((size_t) to * most, sizeof(float));

	for (int i = 0; i < to; i++, weights += most)
	{
		double low = MAX((i + 0.5) * step - width / 2, 0);
		double high = MIN((i + 0.5) * step + width / 2, from);
		int first = (int) low;

		all[i] = (Footprint){first, (int) ceil(high) - first, weights};
		for (int j = 0; j < all[i].count; j++)
			weights[j] = (float) ((MIN(first + j + 1, high) - MAX(first + j, low)) / (high - low));
	}
	return all;
}

static void
blend_rows(const Photo *photo, const Footprint *rows, float *restrict out)
{
	size_t length = 3 * (size_t) photo->width;

	memset(out, 0, length * sizeof(float));
	for (int j = 0; j < rows->count; j++)
	{
		const uint8_t *restrict row = photo->rgb + (rows->first + j) * length;
		float weight = rows->weights[j] / 255;

		for (size_t i = 0; i < length; i++)
			out[i] += weight * (float) row[i];
	}
}

static void
resample(const Photo *photo, View *view)
{
	ScratchMark mark = scratch_mark();
	const Footprint *rows = footprints(photo->height, view->grey.height);
	const Footprint *columns = footprints(photo->width, view->grey.width);
	float *line = scratch_alloc(3 * (size_t) photo->width, sizeof(float));

	for (int y = 0; y < view->grey.height; y++)
	{
		check_interrupts();
		blend_rows(photo, &rows[y], line);
		for (int x = 0; x < view->grey.width; x++)
		{
			float rgb[3] = {0};

			for (int j = 0; j < columns[x].count; j++)
				for (int c = 0; c < 3; c++)
					rgb[c] += columns[x].weights[j] * line[3 * (columns[x].first + j) + c];
			image_row(&view->grey, y)[x] = 0.299F * rgb[0] + 0.587F * rgb[1] + 0.114F * rgb[2];
			for (int c = 0; c < 3 && view->colour[c].pixels; c++)
				image_row(&view->colour[c], y)[x] = rgb[c];
		}
	}
	scratch_release(mark);
}

View
photo_view(const Photo *photo, const Settings *settings, bool colour)
{
	int longer = MAX(photo->width, photo->height);
	int size = setting_int(settings, "size");
	int width = photo->width, height = photo->height;

	if (size > 0)
	{
		bool stretch = setting_flag(settings, "stretch");

		width = stretch ? size : MAX((width * size + longer / 2) / longer, 1);
		height = stretch ? size : MAX((height * size + longer / 2) / longer, 1);
	}

	float across = (float) photo->width / (float) width;
	float down = (float) photo->height / (float) height;
	View view = {.grey = scratch_image(width, height),
				 .origin = {(across - 1) / 2, (down - 1) / 2},
				 .axes = {{across, 0}, {0, down}}};

	for (int c = 0; c < 3 && colour; c++)
		view.colour[c] = scratch_image(width, height);
	resample(photo, &view);
	return view;
}
