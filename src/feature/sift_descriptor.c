#include "feature/sift.h"

#define SMOOTHING_PASSES 6

const Option sift_options[] = {ORIENTATION_PEAK_OPTION, {0}};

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

/* bins[-1] and bins[ORIENTATION_BINS] repeat the other end. */
static void
wrap_bins(float *bins)
{
	bins[-1] = bins[ORIENTATION_BINS - 1];
	bins[ORIENTATION_BINS] = bins[0];
}

static void
smooth_bins(float *bins)
{
	for (int pass = 0; pass < SMOOTHING_PASSES; pass++)
	{
		float means[ORIENTATION_BINS];

		wrap_bins(bins);
		for (int i = 0; i < ORIENTATION_BINS; i++)
			means[i] = (bins[i - 1] + bins[i] + bins[i + 1]) * (1.0F / 3);
		memcpy(bins, means, sizeof(means));
	}
	wrap_bins(bins);
}

static void
add_orientations(const ScaleSpace *space, Keypoint point, float share, Keypoints *out)
{
	Keypoint local = point;
	const Image *image = enter_level(space, &local);
	float ring[ORIENTATION_BINS + 2];
	float *bins = ring + 1;
	float highest = 0;

	KERNEL(orientation_histogram)(image, local, bins);
	smooth_bins(bins);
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
		if (KERNEL(sift_histograms)(image, local, matrix_row(&rows, kept)))
			keypoints->points[kept++] = keypoints->points[i];
	}
	rows.rows = keypoints->count = kept;
	return rows;
}
