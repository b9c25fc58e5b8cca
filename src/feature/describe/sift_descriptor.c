#include "feature/describe/sift.h"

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
		const Image *image = scale_space_enter(space, &local);

		check_interrupts();
		if (Kernel(sift_histograms)(image, local, matrix_row(&rows, kept)))
			keypoints->points[kept++] = keypoints->points[i];
	}
	rows.rows = keypoints->count = kept;
	return rows;
}
