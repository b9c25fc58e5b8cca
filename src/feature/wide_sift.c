#include "feature/wide_sift.h"

#include "base/vector.h"
#include "feature/cells.h"
#include "feature/sift.h"
#include "image/filter.h"

#define CELL_SCALES 3

/* A patch with fewer votes than this holds only rounding errors. */
#define LEAST_MASS 1e-5F

const Option wide_sift_options[] = {
	ORIENTATION_PEAK_OPTION,
	{"wide_blur", OPTION_NUMBER, "0", 0, 20},
	{0},
};

/* A pixel's share of a cell, from its distance in cells from the patch's centre. */
static float
tent(float offset, int cell)
{
	return 1 - fabsf(offset + (PATCH_SIDE - 1) / 2.0F - (float) cell);
}

/* Sums the votes down each column, into a strip for each row of cells, and then across. */
static void
pool(const Image *image, Keypoint point, float *out)
{
	ScratchMark mark = scratch_mark();
	size_t length = (size_t) image->width * DIRECTIONS;
	float *votes = scratch_alloc(length, sizeof(float));
	float *strips = scratch_zero(PATCH_SIDE * length, sizeof(float));
	float per_pixel = 1 / (CELL_SCALES * point.scale);

	for (int y = 0; y < image->height; y++)
	{
		float offset = ((float) y - point.y) * per_pixel;

		if (fabsf(offset) >= (PATCH_SIDE + 1) / 2.0F)
			continue;
		check_interrupts();
		Kernel(vote_gradients)(image, y, memset(votes, 0, length * sizeof(float)));
		for (int row = 0; row < PATCH_SIDE; row++)
			if (tent(offset, row) > 0)
				Kernel(add_scaled)(strips + row * length, tent(offset, row), votes, length);
	}
	memset(out, 0, SIFT_DIM * sizeof(float));
	for (size_t x = 0; x < (size_t) image->width; x++)
		for (size_t column = 0; column < PATCH_SIDE; column++)
		{
			float share = tent(((float) x - point.x) * per_pixel, (int) column);

			for (size_t row = 0; row < PATCH_SIDE && share > 0; row++)
				for (size_t bin = 0; bin < DIRECTIONS; bin++)
					out[(row * PATCH_SIDE + column) * DIRECTIONS + bin] +=
						share * strips[row * length + x * DIRECTIONS + bin];
		}
	scratch_release(mark);
}

Matrix
wide_sift_describe(View *view, const Settings *settings, const Selection *selection,
				   Keypoints *keypoints)
{
	float blur = (float) setting_number(settings, "wide_blur");

	if (blur == 0)
		return sift_describe(view, settings, selection, keypoints);

	Matrix rows = descriptor_rows(keypoints->count, SIFT_DIM);
	Image image = image_blur(&view->grey, blur);
	size_t kept = 0;

	for (size_t i = 0; i < keypoints->count; i++)
	{
		float *row = matrix_row(&rows, kept);

		pool(&image, keypoints->points[i], row);
		Kernel(signed_sqrt)(row, SIFT_DIM);
		if (Kernel(normalise)(row, SIFT_DIM) > sqrtf(LEAST_MASS))
		{
			keypoints->points[kept] = keypoints->points[i];
			keypoints->points[kept++].angle = 0;
		}
	}
	rows.rows = keypoints->count = kept;
	return rows;
}
