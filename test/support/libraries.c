#include "support/libraries.h"

#include "generate/generate.h"
#include "match/nearest.h"
#include "mesh/affine.h"
#include "mesh/measure.h"

#define FLAT_SHARE 0.25
#define ERROR_POINTS 200

static const char *const kinds[] = {
	"box",    "composition", "rock",     "chessman", "quadruped", "dinosaur", "bird",
	"fish",   "hand",        "head",     "house",    "tower",     "stairs",   "sofa",
	"toilet", "bathtub",     "gear",     "bolt",     "nut",       "flange",   "bracket",
	"pipe",   "housing",     "mushroom", "hammer",   "gun",       "car",      "truck",
	"mug",    "bottle",      "vase",     "bowl",     "teapot",    "hat"};

static Mesh
stretched(const Mesh *mesh, Vec3 factors, const char *unit)
{
	Affine map = affine_scaling(factors.x, factors.y, factors.z);
	ScratchMark mark = scratch_mark();
	Mesh out = mesh_transform(mesh, &map);

	out.unit = unit;
	out = mesh_decode(mesh_encode(&out));
	scratch_release(mark);
	return out;
}

void
generate_library(uint64_t seed, int first, int count, Mesh *out)
{
	uint32_t order[COUNT_OF(kinds)];

	for (uint32_t i = 0; i < COUNT_OF(kinds); i++)
		order[i] = i;
	rng_shuffle(&(Rng){seed}, order, COUNT_OF(kinds));
	for (int i = first; i < first + count; i++)
	{
		Rng rng = {seed * 7919 + (uint64_t) i};
		Mesh mesh = generate_mesh(rng_next(&rng), kinds[order[i % COUNT_OF(kinds)]]);
		Vec3 low, high;

		mesh_extents(&mesh, &MAT3_IDENTITY, &low, &high);

		double scale = rng_between(&rng, 0.11, 0.3) / vec3_length(vec3_sub(high, low));

		Vec3 factors = vec3(scale, scale, scale), size = vec3_sub(high, low);

		/* Some libraries are of plates, as many machine parts are. */
		if (rng_uniform(&(Rng){~seed}) < FLAT_SHARE)
			factors.x *= fmin(rng_between(&rng, 0.12, 0.22) * vec3_length(size) / size.x, 1);
		*out++ = stretched(&mesh, factors, "meter");
	}
}

Locator *
locator_of(const Mesh *meshes, int count)
{
	LocatorDraft draft = {0};

	for (int i = 0; i < count; i++)
		draft_add(&draft, &meshes[i], text_printf("%04d", i), &(Settings){0});

	Locator *locator = locator_decode(draft_finish(&draft));

	locator_prepare(locator);
	return locator;
}

Simulation
simulate_imperfect(const Mesh *meshes, int count, uint64_t seed, const Settings *given)
{
	Mesh *real = scratch_alloc((size_t) count, sizeof(Mesh));
	Rng rng = {~seed};

	for (int i = 0; i < count; i++)
	{
		float factors[3];

		for (int k = 0; k < 3; k++)
			factors[k] = (float) rng_between(&rng, 0.98, 1.02);
		real[i] = stretched(&meshes[i], vec3_load(factors), meshes[i].unit);
	}
	return simulate_scene(real, count, seed, given);
}

double
pose_error(const Sought *item, const Motion *pose, const Motion *truth)
{
	Motion back = motion_inverse(truth), between = motion_product(&back, pose);
	double apart =
		vec3_length(vec3_sub(motion_apply(&between, item->ball.centre), item->ball.centre));
	double sum = 0, count = 0;

	if (apart > item->diameter)
		return INFINITY;

	SurfaceTree *tree = surface_tree_create(&item->mesh);

	for (int i = 0; i < ERROR_POINTS; i++)
	{
		const Look *look = &item->looks[i % ITEM_LOOKS];

		if (i / 2 >= look->face_count)
			continue;
		sum += surface_nearest(tree,
							   motion_apply(&between, look_surfel(look, &look->faces[i / 2]).point),
							   INFINITY)
				   .distance;
		count++;
	}
	surface_tree_free(tree);
	return sum / count / item->diameter;
}
