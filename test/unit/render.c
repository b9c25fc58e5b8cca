/* The rasteriser, against Embree's rays and closed forms. */
#include "support/unit.h"

#include "formats/image/png.h"
#include "generate/generate.h"
#include "mesh/measure.h"
#include "peers/embree.h"
#include "render/render.h"
#include "render/thumbnail.h"

static Viewpoint
random_viewpoint(uint64_t seed)
{
	ViewPlan plan = view_plan(1, "even", "random", "y", seed);
	Viewpoint viewpoint;

	plan_viewpoints(&plan, &viewpoint);
	return viewpoint;
}

/* Unconnected triangles whose second and third corners lie this far from the first. */
static Mesh
soup(Rng *rng, size_t count, double length, double width)
{
	Vec3 *corners = mem_alloc(3 * count, sizeof(Vec3));
	uint32_t *triangles = mem_alloc(3 * count, sizeof(uint32_t));

	for (uint32_t i = 0; i < 3 * count; i++)
	{
		Vec3 direction = mat3_random_rotation(rng).row[0];

		corners[i] = i % 3 ? vec3_step(corners[i - i % 3], direction, i % 3 == 1 ? length : width)
						   : vec3_scale(direction, rng_uniform(rng));
		triangles[i] = i;
	}
	return mesh_from_arrays(&corners->x, 3 * count, triangles, count);
}

static void
agrees_with_embree(void **state)
{
	static const struct
	{
		size_t count;
		double length, width;
		int size;
	} cases[] = {{1, 1, 1, 1},        {7, 1, 1, 33},           {40, 0.5, 0.5, 250},
				 {300, 2, 0.01, 131}, {5000, 0.04, 0.04, 128}, {210000, 0.005, 0.005, 64}};
	Rng rng = {1};

	for (size_t c = 0; c < COUNT_OF(cases); c++)
	{
		Mesh mesh = soup(&rng, cases[c].count, cases[c].length, cases[c].width);
		Pose pose = pose_from_bounds(&mesh);
		Viewpoint viewpoint = random_viewpoint(c);
		Image rays = scratch_image(cases[c].size, cases[c].size);

		embree_render(&mesh, &pose, &viewpoint, 1, &rays);
		EACH_CPU_LEVEL()
		{
			DepthImage view = render_view(renderer_create(&mesh, &pose), &viewpoint, rays.width);
			size_t wrong = 0, filled = 0;

			for (size_t i = 0; i < image_area(&rays); i++)
			{
				filled += rays.pixels[i] > 0;
				wrong += fabsf(view.distance.pixels[i] - rays.pixels[i]) > 1e-3F * pose.radius;
			}
			assert_between(wrong, 0, 1 + (double) filled / 100); /* centres that graze an edge */
			assert_true(c == 0 || filled > 20);
		}
	}
}

/* The square from -1 to 1 in strips, each cut at its own places, and wound both ways. */
static Mesh
square_with_t_junctions(Rng *rng, int strips, int pieces)
{
	Vec3 *corners = mem_alloc((size_t) 4 * strips * pieces, sizeof(Vec3));
	uint32_t *triangles = mem_alloc((size_t) 9 * strips * pieces, sizeof(uint32_t));
	size_t n = 0;

	for (int strip = 0; strip < strips; strip++)
		for (int piece = 0; piece < pieces; piece++, n++)
		{
			double left = piece ? corners[4 * n - 1].x : -1;
			double right = piece == pieces - 1 ? 1 : 2 * (piece + rng_uniform(rng)) / pieces - 1;

			for (int i = 0; i < 4; i++)
				corners[4 * n + i] =
					vec3(i & 1 ? right : left, 2.0 * (strip + (i > 1)) / strips - 1, 0);
			for (int i = 0; i < 9; i++)
				triangles[9 * n + i] = 4 * n + ("012123033"[i] - '0');
		}
	return mesh_from_arrays(&corners->x, 4 * n, triangles, 3 * n);
}

static void
assert_whole_square(const DepthImage *view, const Viewpoint *from, double radius)
{
	int size = view->distance.width;

	for (int y = 0; y < size; y++)
		for (int x = 0; x < size; x++)
		{
			Vec3 ray = vec3_mix(vec3_load(from->right), (x - (size - 1) / 2.0) * view->pixel_size,
								vec3_load(from->up), ((size - 1) / 2.0 - y) * view->pixel_size);
			double height = -ray.z / from->back[2];
			Vec3 hit = vec3_step(ray, vec3_load(from->back), height);
			double reach = fmax(fabs(hit.x), fabs(hit.y)), got = image_row(&view->distance, y)[x];

			if (reach < 0.999)
				assert_near(got, 2 * radius - height, 2e-3);
			else if (reach > 1.001)
				assert_true(got == 0);
		}
}

static void
leaves_no_cracks(void **state)
{
	static const int cuts[][2] = {{1, 1}, {8, 9}, {90, 70}, {4000, 1}};
	Rng rng = {2};

	for (size_t c = 0; c < COUNT_OF(cuts); c++)
	{
		Mesh mesh = square_with_t_junctions(&rng, cuts[c][0], cuts[c][1]);
		Pose pose = pose_from_bounds(&mesh);
		Viewpoint views[] = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, random_viewpoint(c + 1)};

		EACH_CPU_LEVEL()
			for (int v = 0; v < 2; v++)
			{
				DepthImage view = render_view(renderer_create(&mesh, &pose), &views[v], 201);

				assert_whole_square(&view, &views[v], M_SQRT2);
			}
	}
}

static void
opposite_views_are_as_if_drawn_alone(void **state)
{
	enum
	{
		VIEWS = 12,
		SIZE = 50
	};
	Mesh mesh = soup(&(Rng){5}, 60, 0.5, 0.5);
	Pose pose = pose_from_bounds(&mesh);
	const Renderer *renderer = renderer_create(&mesh, &pose);
	ViewPlan plan = view_plan(VIEWS, "even", "upright", "y", 0);
	Viewpoint viewpoints[VIEWS];
	DepthImage views[VIEWS];

	plan_viewpoints(&plan, viewpoints);
	pair_viewpoints(viewpoints, VIEWS);
	EACH_CPU_LEVEL()
	{
		render_batch(renderer, viewpoints, VIEWS, SIZE, views);
		for (int v = 0; v < VIEWS; v++)
		{
			DepthImage alone = render_view(renderer, &viewpoints[v], SIZE);

			assert_true(viewpoints_opposite(&viewpoints[v], &viewpoints[v ^ 1]));
			for (int i = 0; i < SIZE * SIZE; i++)
				assert_near(views[v].distance.pixels[i], alone.distance.pixels[i], 1e-4);
		}
	}
}

static void
clips_to_the_image(void **state)
{
	Mesh mesh = square_with_t_junctions(&(Rng){3}, 5, 5);
	Pose pose = pose_from_bounds(&mesh);
	Viewpoint viewpoint = random_viewpoint(4);

	pose.radius = 0.8F;
	EACH_CPU_LEVEL()
	{
		DepthImage view = render_view(renderer_create(&mesh, &pose), &viewpoint, 50);

		assert_whole_square(&view, &viewpoint, pose.radius);
	}
}

static void
layouts_cover_the_sphere(void **state)
{
	static const int counts[] = {12, 20, 32, 50};

	for (size_t c = 0; c < 2 * COUNT_OF(counts); c++)
	{
		ViewPlan plan = view_plan(counts[c / 2], "even", "upright", "-z", c % 2);
		Viewpoint views[50];

		plan_viewpoints(&plan, views);
		for (int i = 0; i < plan.count; i++)
		{
			Mat3 frame = {
				{vec3_load(views[i].right), vec3_load(views[i].up), vec3_load(views[i].back)}};

			assert_near(mat3_determinant(&frame), 1, 1e-6);
			assert_near(frame.row[0].z, 0, 1e-6);
			assert_true(frame.row[1].z <= 0);
			for (int j = 0; j < i; j++)
				assert_between(vec3_length(vec3_sub(frame.row[2], vec3_load(views[j].back))),
							   3 / sqrt(plan.count), 2.001);
		}
	}
}

static void
extents_reach_the_farthest_vertices(void **state)
{
	Rng rng = {5};

	for (size_t count = 1; count < 30; count++)
	{
		Mesh mesh = soup(&rng, count, 0.1, 0.1);
		Mat3 frame = mat3_random_rotation(&rng);
		double least = INFINITY, most = -INFINITY;
		Vec3 low, high;

		for (size_t v = 0; v < mesh.vertex_count; v++)
		{
			Vec3 p = mat3_apply(&frame, vec3_load(mesh.vertices + 3 * v));

			least = fmin(least, p.x);
			most = fmax(most, p.z);
		}
		EACH_CPU_LEVEL()
		{
			mesh_extents(&mesh, &frame, &low, &high);
			assert_near(low.x, least, 1e-6);
			assert_near(high.z, most, 1e-6);
		}
	}
}

/* Its outline is a circle that fills all but the margin. */
static void
a_ball_is_lit_from_the_upper_left(void **state)
{
	Mesh ball = generate_mesh(1, "sphere");

	EACH_CPU_LEVEL()
	{
		const uint8_t(*pixels)[51][4] =
			(const void *) png_read(mesh_thumbnail(&ball, 51, "y", NULL)).samples;
		double area = 0;

		for (int y = 0; y < 51; y++)
			for (int x = 0; x < 51; x++)
				area += pixels[y][x][3] / 255.0;
		assert_near(area / (M_PI * pow(25.5 / 1.06, 2)), 1, 0.02);
		assert_int_equal(pixels[25][25][3], 255);
		assert_true(pixels[12][12][1] > pixels[12][38][1] && pixels[12][38][1] > pixels[38][38][1]);
		assert_true(pixels[25][25][2] > pixels[25][25][0]);
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(agrees_with_embree),
		cmocka_unit_test(leaves_no_cracks),
		cmocka_unit_test(opposite_views_are_as_if_drawn_alone),
		cmocka_unit_test(clips_to_the_image),
		cmocka_unit_test(layouts_cover_the_sphere),
		cmocka_unit_test(extents_reach_the_farthest_vertices),
		cmocka_unit_test(a_ball_is_lit_from_the_upper_left),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
