/* The default recipe sees the shape, and not how it was placed. */
#include "support/unit.h"

#include "feature/depth_view.h"
#include "feature/silhouette.h"
#include "generate/generate.h"
#include "linalg/vector.h"
#include "render/render.h"
#include "support/shapes.h"

#define SHAPES 10

static const Encoder *
default_encoder(void)
{
	static const Encoder *encoder;

	if (!encoder)
		encoder = generated_encoder("samples=12000 words=16 codebook_iterations=5", 60);
	return encoder;
}

static float *
view_vector(uint64_t seed, float roll, int size)
{
	Mesh mesh = generate_mesh(seed, NULL);
	Pose pose = pose_from_bounds(&mesh);
	ViewPlan plan = view_plan(1, "icosahedron", "upright", "y", seed);
	Viewpoint level, rolled;

	plan_viewpoints(&plan, &level);
	rolled = level;
	for (int c = 0; c < 3; c++)
	{
		rolled.right[c] = cosf(roll) * level.right[c] + sinf(roll) * level.up[c];
		rolled.up[c] = cosf(roll) * level.up[c] - sinf(roll) * level.right[c];
	}

	DepthImage depth = render_view(renderer_create(&mesh, &pose), &rolled, size);

	return embedded(default_encoder(), depth_input(&depth));
}

/* Each changed vector is nearer to its own original than to any other. */
static void
assert_matched(float *const *originals, float *const *changed, double least_mean)
{
	size_t dim = default_encoder()->dim;
	double mean = 0;

	for (int i = 0; i < SHAPES; i++)
	{
		double own = cosine(changed[i], originals[i], dim);

		mean += own / SHAPES;
		for (int j = 0; j < SHAPES; j++)
			assert_true(cosine(changed[i], originals[j], dim) <= own);
	}
	assert_between(mean, least_mean, 1.001);
}

static void
a_view_survives_roll_and_resolution(void **state)
{
	float *originals[SHAPES], *changed[SHAPES];
	Rng rng = {1};

	for (int i = 0; i < SHAPES; i++)
	{
		originals[i] = view_vector(300 + i, 0, 256);
		changed[i] = view_vector(300 + i, (float) rng_between(&rng, 0, 2 * M_PI), 150 + 70 * i);
	}
	assert_matched(originals, changed, 0.85);
}

/* Turned, mirrored, scaled and moved, with each triangle split in two and one half reversed. */
static Mesh
disguised(const Mesh *mesh, double angle)
{
	size_t count = mesh->triangle_count;
	double *vertices = mem_alloc(12 * count, sizeof(double));
	uint32_t *triangles = mem_alloc(6 * count, sizeof(uint32_t));

	for (uint32_t t = 0; t < count; t++)
	{
		double(*corners)[3] = (double(*)[3])(vertices + 12UL * t);

		for (size_t k = 0; k < 3; k++)
		{
			const float *p = mesh->vertices + 3UL * mesh->triangles[3UL * t + k];

			corners[k][0] = 40 * p[2] + 900;
			corners[k][1] = 40 * (cos(angle) * p[1] - sin(angle) * p[0]);
			corners[k][2] = 40 * (sin(angle) * p[1] + cos(angle) * p[0]) - 55;
		}
		for (int c = 0; c < 3; c++)
			corners[3][c] = 0.3 * corners[1][c] + 0.7 * corners[2][c];
		memcpy(triangles + 6UL * t,
			   (uint32_t[]){4 * t, 4 * t + 1, 4 * t + 3, 4 * t, 4 * t + 2, 4 * t + 3},
			   6 * sizeof(uint32_t));
	}
	return mesh_from_arrays(vertices, 4 * count, triangles, 2 * count);
}

static void
a_mesh_survives_placement_tessellation_and_winding(void **state)
{
	float *originals[SHAPES], *changed[SHAPES];

	for (int i = 0; i < SHAPES; i++)
	{
		Mesh mesh = generate_mesh(400 + i, NULL), copy = disguised(&mesh, 0.4 + i);

		originals[i] = embedded(default_encoder(), (Input){INPUT_MESH, mesh_encode(&mesh)});
		changed[i] = embedded(default_encoder(), (Input){INPUT_MESH, mesh_encode(&copy)});
	}
	assert_matched(originals, changed, 0.99);
}

static void
kernel_levels_agree(void **state)
{
	const float *best = view_vector(77, 0, 200);

	EACH_CPU_LEVEL()
		assert_between(cosine(view_vector(77, 0, 200), best, default_encoder()->dim), 0.999, 1.001);
}

/* The axis of a filled rectangle, modulo its symmetry. */
static double
axis_error(double angle, double half_height, double symmetry)
{
	Image image = scratch_image(121, 121);
	float axes[2][2];

	for (int y = 0; y < image.height; y++)
		for (int x = 0; x < image.width; x++)
			image_row(&image, y)[x] =
				(float) (fabs((x - 63) * cos(angle) + (y - 58) * sin(angle)) < 35 &&
						 fabs((y - 58) * cos(angle) - (x - 63) * sin(angle)) < half_height);

	Silhouette silhouette = silhouette_of(&image);

	silhouette_axes(&silhouette, axes);
	return remainder(atan2((double) axes[0][1], axes[0][0]) - angle, symmetry);
}

static void
bars_and_squares_lie_along_their_sides(void **state)
{
	for (int step = 0; step < 20; step++)
	{
		assert_near(axis_error(step * 0.17, 10, M_PI), 0, 0.02);
		assert_near(axis_error(step * 0.17, 35, M_PI / 2), 0, 0.03);
	}
}

/* Folding undoes an exchange of x and y, so each patch has an equal in the transposed view. */
static void
folded_patches_ignore_a_transposition(void **state)
{
	DepthImage depth = generated_view(9, 128);
	View view = depth_view(&depth, FRAME_SILHOUETTE, 97, (Distortion){0}), turned = view;
	const Recipe *recipe = &default_encoder()->recipe;

	turned.depth = scratch_image(97, 97);
	for (int y = 0; y < 97; y++)
		for (int x = 0; x < 97; x++)
			image_row(&turned.depth, x)[y] = image_row(&view.depth, y)[x];
	EACH_CPU_LEVEL()
	{
		Keypoints here = {0}, there = {0};
		Matrix a = recipe_describe(recipe, 0, NULL, &view, &here);
		Matrix b = recipe_describe(recipe, 0, NULL, &turned, &there);
		size_t equal = 0;

		for (size_t i = 0; i < a.rows; i++)
			for (size_t j = 0; j < b.rows; j++)
				equal +=
					here.points[i].x == there.points[j].y &&
					here.points[i].y == there.points[j].x &&
					Kernel(squared_distance)(matrix_row(&a, i), matrix_row(&b, j), a.cols) < 1e-3F;
		/* A patch with one cell of votes on a diagonal has two equally good folds. */
		assert_between((double) equal / (double) a.rows, 0.9, 1.05);
	}
}

static void
only_the_upright_recipe_minds_being_upside_down(void **state)
{
	const Encoder *upright =
		generated_encoder("upright=true samples=6000 words=8 codebook_iterations=3", 30);
	DepthImage depth = generated_view(305, 200), inverted = depth;

	inverted.distance = scratch_image(200, 200);
	for (int y = 0; y < 200; y++)
		memcpy(image_row(&inverted.distance, y), image_row(&depth.distance, 199 - y),
			   200 * sizeof(float));
	for (int i = 0; i < 2; i++)
	{
		const Encoder *encoder = i ? upright : default_encoder();
		double likeness = cosine(embedded(encoder, depth_input(&depth)),
								 embedded(encoder, depth_input(&inverted)), encoder->dim);

		assert_between(likeness, i ? 0.5 : 0.98, i ? 0.95 : 1.001);
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_view_survives_roll_and_resolution),
		cmocka_unit_test(a_mesh_survives_placement_tessellation_and_winding),
		cmocka_unit_test(kernel_levels_agree),
		cmocka_unit_test(only_the_upright_recipe_minds_being_upside_down),
		cmocka_unit_test(bars_and_squares_lie_along_their_sides),
		cmocka_unit_test(folded_patches_ignore_a_transposition),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
