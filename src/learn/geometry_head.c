#include "learn/geometry_head.h"

#include "mesh/strays.h"
#include "render/views.h"

/* With these, each histogram varies about equally among shapes. Outer pairs add nothing. */
static const InsideWeights weights = {.pairs = 3, .places = 1.5F, .chords = 1.8F};

/*
 * The powers of the views' probabilities and of the head's odds. They sum to about 1, since the two
 * mostly know the same. Chosen by cross-validation on ModelNet's and PSB's training meshes.
 */
#define VIEWS_POWER 0.65F
#define GEOMETRY_POWER 0.4F

void
describe_geometry(const Recipe *recipe, Bytes mesh, float *out)
{
	ScratchMark mark = scratch_mark();
	Mesh given = mesh_decode(mesh), shape = mesh_without_strays(&given);
	const Settings *settings = &recipe->settings;
	Pose pose =
		setting_flag(settings, "upright")
			? pose_standing(
				  &shape,
				  vec3_load(view_plan(1, "even", "upright", setting_text(settings, "up"), 0).up))
			: pose_from_surface(&shape);
	Probe probe = probe_mesh(&shape, &pose);
	float grid[OUTER_GRID_LENGTH];

	describe_outer_grid(&probe, grid);
	describe_asymmetry(grid, describe_hits(&probe, weights, out));
	scratch_release(mark);
}

void
geometry_head_revise(const KernelRidge *head, const float *geometry, float *probabilities)
{
	ScratchMark mark = scratch_mark();
	float *odds = scratch_alloc((size_t) head->classes, sizeof(float)), best = -INFINITY;

	kernel_ridge_odds(head, geometry, odds);
	for (int c = 0; c < head->classes; c++)
	{
		odds[c] = GEOMETRY_POWER * odds[c] + VIEWS_POWER * logf(probabilities[c]);
		best = MAX(best, odds[c]);
	}
	for (int c = 0; c < head->classes; c++)
		probabilities[c] = expf(odds[c] - best);
	scratch_release(mark);
}
