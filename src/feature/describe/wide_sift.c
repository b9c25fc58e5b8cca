#include "feature/describe/wide_sift.h"

#include "feature/cells.h"
#include "feature/describe/sift.h"
#include "image/filter.h"
#include "linalg/vector.h"

/* In cells from the centre: the outer ones take a share of the pixels beyond them. */
#define REACH ((PATCH_SIDE + 1) / 2.0F)

const Option wide_sift_options[] = {
	ORIENTATION_PEAK_OPTION,
	{"wide_blur", OPTION_NUMBER, "0", 0, 20},
	{0},
};

const char *
wide_sift_ignores(const Settings *settings, const char *option)
{
	return strcmp(option, "orientation_peak") == 0 && setting_number(settings, "wide_blur") > 0
			   ? "With option \"wide_blur\", patches are upright."
			   : NULL;
}

/* A pixel's share of a cell, from its distance in cells from the patch's centre. */
static float
tent(float offset, int cell)
{
	return 1 - fabsf(offset + (PATCH_SIDE - 1) / 2.0F - (float) cell);
}

/* The part of the image that a patch draws gradients from. Moves the point into its pixels. */
static Image
crop_to_patch(const Image *image, Keypoint *point)
{
	float reach = REACH * SIFT_CELL_SCALES * point->scale + 2;
	int left = CLAMP((int) (point->x - reach), 0, image->width - 1);
	int top = CLAMP((int) (point->y - reach), 0, image->height - 1);
	int right = CLAMP((int) (point->x + reach), left, image->width - 1);
	int bottom = CLAMP((int) (point->y + reach), top, image->height - 1);

	point->x -= (float) left;
	point->y -= (float) top;
	return image_crop(image, left, top, right - left + 1, bottom - top + 1);
}

/* Sums the votes down each column, into a strip for each row of cells, and then across. */
static void
pool(const Image *image, Keypoint point, float *out)
{
	ScratchMark mark = scratch_mark();
	Image patch = crop_to_patch(image, &point);
	size_t length = (size_t) patch.width * DIRECTIONS;
	float *votes = scratch_alloc(vote_room(&patch, DIRECTIONS), sizeof(float));
	float *carried = scratch_zero(vote_room(&patch, DIRECTIONS), sizeof(float));
	float *strips = scratch_zero(PATCH_SIDE * length, sizeof(float));
	float per_pixel = 1 / (SIFT_CELL_SCALES * point.scale);

	for (int y = 0; y < patch.height; y++)
	{
		float offset = ((float) y - point.y) * per_pixel;

		if (fabsf(offset) >= REACH)
			continue;
		check_interrupts();
		Kernel(vote_gradients)(&patch, (Interval){y, y + 1}, carried,
							   memset(votes, 0, length * sizeof(float)));
		for (int row = 0; row < PATCH_SIDE; row++)
			if (tent(offset, row) > 0)
				Kernel(add_scaled)(strips + row * length, tent(offset, row), votes, length);
	}
	memset(out, 0, SIFT_DIM * sizeof(float));
	for (size_t x = 0; x < (size_t) patch.width; x++)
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
