#include "feature/orientation.h"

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
	const Image *image = scale_space_enter(space, &local);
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
