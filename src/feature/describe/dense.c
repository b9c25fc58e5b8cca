#include "feature/describe/dense.h"

#include "feature/cells.h"
#include "feature/dense_grid.h"

Matrix
dense_sift(View *view, const Settings *settings, const Selection *selection, Keypoints *keypoints)
{
	return describe_patches(dense_grids(view, settings), setting_int(settings, "octaves"),
							NORM_SIFT, keypoints);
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

/* Its patches are always mirrored, so "fold" reaches only the positions that follow them. */
static const char *
upright_ignores(const Settings *settings, const char *option)
{
	return strcmp(option, "fold") == 0 && setting_number(settings, "position") == 0
			   ? "Descriptor \"upright-normals\" needs option \"position\" for it, which is 0."
			   : NULL;
}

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
									   .describe_grid = describe_upright,
									   .ignores = upright_ignores};
