#include "feature/describe/sift.h"

/* Finds the image for a keypoint, and restates the keypoint in its pixels. */
static const Image *
enter_level(const ScaleSpace *space, Keypoint *point)
{
	float pixel;
	const Image *image = scale_space_nearest(space, point->scale, &pixel);

	point->x /= pixel;
	point->y /= pixel;
	point->scale /= pixel;
	return image;
}

/* Six passes of a mean of three, in one. out[i] is the smoothed bin i - 1, for both ends too. */
static void
smooth_bins(const float *bins, float *restrict out)
{
	static const float taps[] = {1, 6, 21, 50, 90, 126, 141, 126, 90, 50, 21, 6, 1};
	float thrice[3][ORIENTATION_BINS];
	const float *first = (float *) thrice + ORIENTATION_BINS - 1 - COUNT_OF(taps) / 2;

	for (int i = 0; i < 3; i++)
		memcpy(thrice[i], bins, sizeof(thrice[i]));
	for (int i = 0; i < ORIENTATION_BINS + 2; i++)
	{
		float sum = 0;

		for (size_t k = 0; k < COUNT_OF(taps); k++)
			sum += taps[k] * first[i + k];
		out[i] = sum;
	}
}

static void
add_orientations(const ScaleSpace *space, Keypoint point, float share, Keypoints *out)
{
	Keypoint local = point;
	const Image *image = enter_level(space, &local);
	float raw[ORIENTATION_BINS];
	float ring[ORIENTATION_BINS + 2];
	float *bins = ring + 1;
	float highest = 0;

	Kernel(orientation_histogram)(image, local, raw);
	smooth_bins(raw, ring);
	for (int i = 0; i < ORIENTATION_BINS; i++)
		highest = MAX(highest, bins[i]);
	for (int i = 0; i < ORIENTATION_BINS; i++)
		if (bins[i] >= share * highest && bins[i] > bins[i - 1] && bins[i] >= bins[i + 1])
		{
			float peak = (float) i + parabola_peak(bins[i - 1], bins[i], bins[i + 1]);
			float turns = peak / ORIENTATION_BINS;

			point.angle = 2 * (float) M_PI * (turns > 0.5F ? turns - 1 : turns);
			keypoints_add(out, point);
		}
}

void
sift_orient(const ScaleSpace *space, const Settings *settings, Keypoints *keypoints)
{
	float share = (float) setting_number(settings, "orientation_peak");
	Keypoints oriented = {0};

	for (size_t i = 0; i < keypoints->count; i++)
	{
		check_interrupts();
		if (isnan(keypoints->points[i].angle))
			add_orientations(space, keypoints->points[i], share, &oriented);
		else
			keypoints_add(&oriented, keypoints->points[i]);
	}
	mem_free(keypoints->points);
	*keypoints = oriented;
}

/* The SIFT detector's, or else one with the usual parameters that reaches the largest keypoint. */
static const ScaleSpace *
scale_space_for(View *view, const Keypoints *keypoints)
{
	if (view->scale_space)
		return view->scale_space;

	ScaleSpace *space = scratch_alloc(1, sizeof(ScaleSpace));
	float largest = 0;

	*space = (ScaleSpace){.levels = 3, .initial_scale = 1.6F};
	for (size_t i = 0; i < keypoints->count; i++)
		largest = MAX(largest, keypoints->points[i].scale);
	for (int octave = scale_space_octave(space, largest); largest > 0 && octave >= 0; octave--)
		(void) scale_space_grow(space, &view->grey);
	return space;
}

Matrix
sift_describe(View *view, const Settings *settings, const Selection *selection,
			  Keypoints *keypoints)
{
	const ScaleSpace *space = scale_space_for(view, keypoints);

	sift_orient(space, settings, keypoints);

	Matrix rows = descriptor_rows(keypoints->count, SIFT_DIM);
	size_t kept = 0;

	for (size_t i = 0; i < keypoints->count; i++)
	{
		Keypoint local = keypoints->points[i];
		const Image *image = enter_level(space, &local);

		check_interrupts();
		if (Kernel(sift_histograms)(image, local, matrix_row(&rows, kept)))
			keypoints->points[kept++] = keypoints->points[i];
	}
	rows.rows = keypoints->count = kept;
	return rows;
}
