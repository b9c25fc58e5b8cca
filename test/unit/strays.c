/* Strays are left out, sound pieces are not, and what is too thin or small still gets drawn. */
#include "support/mesh_checks.h"

#include "formats/image/png.h"
#include "generate/generate.h"
#include "mesh/affine.h"
#include "mesh/measure.h"
#include "mesh/strays.h"
#include "render/render.h"
#include "render/thicken.h"
#include "render/thumbnail.h"
#include "support/blocks.h"

static Mesh
with_triangle(const Mesh *mesh, Vec3 a, Vec3 b, Vec3 c)
{
	Mesh triangle = mesh_from_arrays((double[]){a.x, a.y, a.z, b.x, b.y, b.z, c.x, c.y, c.z}, 3,
									 (uint32_t[]){0, 1, 2}, 1);

	return joined_mesh(mesh, &triangle);
}

static Mesh
placed(const Mesh *mesh, double scale, Vec3 at)
{
	return mesh_transform(
		mesh, &(Affine){{{scale, 0, 0, at.x}, {0, scale, 0, at.y}, {0, 0, scale, at.z}}});
}

static Mesh
block_mesh(Block block)
{
	return blocks_mesh(&block, 1, &MAT3_IDENTITY, &(Rng){1});
}

static void
assert_kept(const Mesh *mesh, uint32_t triangles)
{
	assert_int_equal(mesh_without_strays(mesh).triangle_count, triangles);
}

static void
specks_lines_and_spikes_are_left_out(void **state)
{
	Rng rng = {1};

	for (uint64_t seed = 0; seed < 300; seed++)
	{
		Mesh clean = generate_mesh(seed, NULL), dirty = clean;
		Pose pose = pose_from_surface(&clean);
		Vec3 start = vec3_add(mesh_origin(&clean), vec3_load(clean.vertices));
		double width = 0.002 * sqrt(mesh_area(&clean));

		assert_ptr_equal(mesh_without_strays(&clean).triangles, clean.triangles);
		for (uint64_t i = 0; i <= seed % 5; i++)
		{
			Mat3 axes = mat3_random_rotation(&rng);
			Vec3 far = vec3_step(start, axes.row[0],
								 pose.radius * exp(rng_between(&rng, log(5), log(1e5))));
			Vec3 base = seed % 3 == 0 ? far : start; /* of a speck, or of a spike or a line */

			dirty =
				with_triangle(&dirty, base, vec3_step(base, axes.row[1], seed % 3 == 2 ? 0 : width),
							  vec3_step(far, axes.row[2], width));
		}
		assert_kept(&dirty, clean.triangle_count);
	}
}

static void
a_misplaced_vertex_takes_only_its_triangles(void **state)
{
	static const float distances[] = {20, 100, 1e4F, 1e9F};

	for (size_t i = 0; i < COUNT_OF(distances); i++)
	{
		Mesh ring = torus_mesh(30);

		((float *) ring.vertices)[300] = distances[i];
		assert_kept(&ring, ring.triangle_count - 6);
	}
}

static void
a_speck_may_have_most_of_the_triangles(void **state)
{
	Mesh ring = torus_mesh(100), speck = placed(&ring, 1e-3, vec3(50, 0, 0));
	Mesh box = block_mesh((Block){{0, 0, 0}, {3, 2, 1}}), both = joined_mesh(&speck, &box);

	assert_kept(&both, 12);
}

static void
sound_pieces_stay(void **state)
{
	static const Block pairs[][2] = {
		{{{0, 0, 0}, {200, 200, 5}}, {{210, 210, 0}, {212, 212, 1}}}, /* a washer beside a plate */
		{{{0, 0, 0}, {100, 60, 40}}, {{300, 0, 0}, {303, 3, 20}}},    /* an exploded view's screw */
		{{{0, 0, 0}, {100, 60, 40}}, {{0, 0, 40}, {1, 1, 600}}},      /* an aerial */
		{{{0, 0, 0}, {1, 1, 1}}, {{1000, 0, 0}, {1001, 1, 1}}},       /* equals, far apart */
		{{{0, 0, 0}, {1, 1, 1}}, {{1, 0, 0}, {5000, 1, 1}}},          /* a wire */
	};
	Mesh point = mesh_read(
		TEXT_BYTES("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 5000\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4"),
		NULL);
	Rng rng = {2};

	assert_kept(&point, 4);
	for (size_t trial = 0; trial < 20 * COUNT_OF(pairs); trial++)
	{
		Mat3 turn = mat3_random_rotation(&rng);
		Mesh mesh = blocks_mesh(pairs[trial % COUNT_OF(pairs)], 2, &turn, &rng);

		assert_kept(&mesh, 24);
	}
}

static const uint8_t *
pixel_of(Bytes png, int x, int y)
{
	Raster raster = png_read(png);

	return (const uint8_t *) raster.samples + 4 * ((size_t) y * raster.width + x);
}

static void
the_thinnest_meshes_can_be_seen(void **state)
{
	Mesh chair = generate_mesh(1, "chair"), twin = placed(&chair, 1, vec3(1e4, 0, 0));
	Mesh meshes[] = {block_mesh((Block){{0, 0, 0}, {1, 1e-6, 1e-6}}),
					 mesh_read(TEXT_BYTES("v 0 0 0\nv 1 0 0\nv 0.5 1e-20 0\nf 1 2 3"), NULL),
					 joined_mesh(&chair, &twin)};
	Viewpoint viewpoint = viewpoint_along(vec3(0.36, 0.48, 0.8), vec3(0, 1, 0), 0);

	for (size_t i = 0; i < COUNT_OF(meshes); i++)
	{
		Mesh thick = mesh_thickened(&meshes[i]);
		Pose pose = pose_from_bounds(&thick);
		DepthImage view = render_view(renderer_create(&thick, &pose), &viewpoint, 128);
		Bytes png = mesh_thumbnail(&meshes[i], 16, "y", NULL);
		int seen = 0, painted = 0;

		for (size_t p = 0; p < image_area(&view.distance); p++)
			seen += view.distance.pixels[p] > 0;
		for (int p = 0; p < 16 * 16; p++)
			painted += pixel_of(png, p % 16, p / 16)[3] > 0;
		assert_between(seen, 30, 2000);
		assert_between(painted, 1, 100);
	}
}

/* Seen along z, 100 pixels show 10.6 units. The small blocks have origins of their own. */
static void
layers_show_in_their_colours(void **state)
{
	Mesh plate = block_mesh((Block){{0, 0, 0}, {10, 10, 1}});
	Mesh front = block_mesh((Block){{8, 8, 1}, {9, 9, 2}}),
		 hidden = block_mesh((Block){{1, 8, -2}, {2, 9, -1}});
	Mesh grain = block_mesh((Block){{5, 2, 1}, {5.001, 2.001, 1.001}});
	Layer layers[] = {{&plate, {200, 200, 200}},
					  {&front, {255, 0, 0}},
					  {&hidden, {255, 0, 0}},
					  {&grain, {0, 0, 255}}};
	Bytes png = layers_thumbnail(layers, 4, 100, "y", &(Vec3){0, 0, 1});
	const uint8_t *grey = pixel_of(png, 50, 50), *red = pixel_of(png, 83, 17);
	const uint8_t *faint = pixel_of(png, 17, 17), *dot = pixel_of(png, 50, 78);

	assert_int_equal(pixel_of(png, 0, 0)[3], 0);
	assert_true(grey[0] == grey[1] && grey[0] > 100 && grey[3] == 255);
	assert_true(red[0] > 150 && red[1] == 0);
	assert_true(faint[0] > faint[1] + 50 && faint[1] > 50);
	assert_true(dot[2] > 200 && dot[0] < 50);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(specks_lines_and_spikes_are_left_out),
		cmocka_unit_test(a_misplaced_vertex_takes_only_its_triangles),
		cmocka_unit_test(a_speck_may_have_most_of_the_triangles),
		cmocka_unit_test(sound_pieces_stay),
		cmocka_unit_test(the_thinnest_meshes_can_be_seen),
		cmocka_unit_test(layers_show_in_their_colours),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
