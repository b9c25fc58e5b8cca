#include "feature/describe/dense.h"

#include "feature/describe/cells.h"
#include "image/filter.h"

/* The thesis's patches are 16 pixels wide. */
#define SIFT_CELL 4

static const Option dense_options[] = {
	{"step", OPTION_INTEGER, "4", 1, 256},
	{"octaves", OPTION_INTEGER, "4", 1, MAX_OCTAVES},
	{0},
};

/* One for each octave, in scratch memory. */
static Level *
sift_levels(const View *view, const Settings *settings)
{
	int octaves = setting_int(settings, "octaves"), step = setting_int(settings, "step");
	Level *levels = scratch_alloc(octaves, sizeof(Level));
	Image image = view->grey;

	for (int octave = 0; octave < octaves; octave++)
	{
		Level *level = &levels[octave];

		if (octave > 0)
			image = image_resize(&image, MAX(image.width / 2, 1), MAX(image.height / 2, 1));
		*level = (Level){cells_within(&image, DIRECTIONS, SIFT_CELL, step),
						 {(float) view->grey.width / (float) image.width,
						  (float) view->grey.height / (float) image.height}};
		Kernel(fill_cells)(&image, Kernel(vote_gradients), &level->cells, 1);
	}
	return levels;
}

Matrix
dense_sift(View *view, const Settings *settings, const Selection *selection, Keypoints *keypoints)
{
	return describe_patches(sift_levels(view, settings), setting_int(settings, "octaves"),
							NORM_SIFT, keypoints);
}

static void
detect_dense(View *view, const Settings *settings, Keypoints *out)
{
	ScratchMark mark = scratch_mark();
	Level *levels = sift_levels(view, settings);

	for (int octave = 0; octave < setting_int(settings, "octaves"); octave++)
		list_patches(&levels[octave], NORM_SIFT, out);
	scratch_release(mark);
}

static PatchNorm
chosen_norm(const Settings *settings)
{
	return setting_flag(settings, "fold") ? NORM_FOLDED : NORM_ROOT;
}

static Matrix
describe_rootsift(View *view, const Settings *settings, const Selection *selection,
				  Keypoints *keypoints)
{
	return describe_centred(&view->grey, Kernel(vote_gradients), DIRECTIONS, chosen_norm(settings),
							settings, keypoints);
}

static Matrix
describe_normals(View *view, const Settings *settings, const Selection *selection,
				 Keypoints *keypoints)
{
	return describe_centred(&view->depth, Kernel(vote_surface), 2 * DIRECTIONS,
							chosen_norm(settings), settings, keypoints);
}

static Matrix
describe_upright(View *view, const Settings *settings, const Selection *selection,
				 Keypoints *keypoints)
{
	return describe_centred(&view->depth, Kernel(vote_surface), 2 * DIRECTIONS, NORM_MIRRORED,
							settings, keypoints);
}

const Detector dense_detector = {"dense", dense_options, detect_dense};

const Descriptor rootsift_descriptor = {.name = "rootsift",
										.options = centred_grid_options,
										.dim = PATCH_CELLS * DIRECTIONS,
										.describe_grid = describe_rootsift};

const Descriptor normals_descriptor = {.name = "normals",
									   .options = centred_grid_options,
									   .needs = NEEDS_DEPTH,
									   .dim = PATCH_CELLS * 2 * DIRECTIONS,
									   .describe_grid = describe_normals};

const Descriptor upright_descriptor = {.name = "upright-normals",
									   .options = centred_grid_options,
									   .needs = NEEDS_DEPTH,
									   .dim = PATCH_CELLS * 2 * DIRECTIONS,
									   .describe_grid = describe_upright};
