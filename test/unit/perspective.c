/* Perspective views of blocks, against the slab test of each pixel's ray. */
#include "support/unit.h"

#include "render/perspective.h"
#include "support/blocks.h"

#define WIDTH 64
#define HEIGHT 48

/* How many times its direction a ray goes before it meets the block's surface, or 0. */
static double
ray_to_block(Vec3 from, Vec3 direction, const Block *block)
{
	double start[] = {from.x, from.y, from.z}, step[] = {direction.x, direction.y, direction.z};
	double in = -INFINITY, out = INFINITY;

	for (int k = 0; k < 3; k++)
	{
		double a = (block->low[k] - start[k]) / step[k], b = (block->high[k] - start[k]) / step[k];

		in = fmax(in, fmin(a, b));
		out = fmin(out, fmax(a, b));
	}
	return in > out ? 0 : in > 0 ? in : fmax(out, 0);
}

/* The camera may be outside the blocks, inside them or past them. They lie far from zero. */
static void
blocks_are_seen_where_rays_meet_them(void **state)
{
	static const Block blocks[] = {{{999, -1, -1}, {1001, 1, 2}},
								   {{1000, -3, 0}, {1000.5, 3, 0.5}}};
	Rng rng = {1};
	int seen = 0;

	for (int trial = 0; trial < 100; trial++)
	{
		Mat3 turn = mat3_random_rotation(&rng);
		Vec3 eye = vec3_step(vec3(1000, 0, 0), turn.row[2], rng_between(&rng, -8, 2));
		Affine pose;
		float pixels[WIDTH * HEIGHT] = {0};
		DepthImage image = {{WIDTH, HEIGHT, pixels},
							PROJECTION_PERSPECTIVE,
							.fx = 50,
							.fy = 40,
							.cx = 30,
							.cy = 25.5F};

		for (int i = 0; i < 3; i++)
		{
			memcpy(pose.m[i], &turn.row[i], sizeof(Vec3));
			pose.m[i][3] = -vec3_dot(turn.row[i], eye);
		}
		for (int b = 0; b < 2; b++)
		{
			Mesh mesh = blocks_mesh(&blocks[b], 1, &MAT3_IDENTITY, &rng);

			render_perspective(&mesh, &pose, &image);
		}
		for (int v = 0; v < HEIGHT; v++)
			for (int u = 0; u < WIDTH; u++)
			{
				Vec3 ray = mat3_apply_transposed(&turn, vec3((u - 30) / 50.0, (v - 25.5) / 40, 1));
				double a = ray_to_block(eye, ray, &blocks[0]),
					   b = ray_to_block(eye, ray, &blocks[1]);

				assert_near(pixels[v * WIDTH + u], a > 0 && b > 0 ? fmin(a, b) : a + b, 1e-5);
				seen += a > 0;
			}
	}
	assert_between(seen, 0.2 * 100 * WIDTH * HEIGHT, 0.8 * 100 * WIDTH * HEIGHT);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(blocks_are_seen_where_rays_meet_them),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
