/* Volume, bodies, centroid and inertia, against closed forms. */
#include "support/mesh_checks.h"

#include "mesh/bodies.h"
#include "mesh/builder.h"
#include "mesh/measure.h"
#include "mesh/volume.h"
#include "support/blocks.h"

#define CUBE(x, y, z, side)                                                                        \
	{                                                                                              \
		{x, y, z},                                                                                 \
		{                                                                                          \
			(x) + (side), (y) + (side), (z) + (side)                                               \
		}                                                                                          \
	}

/* Every other trial is turned. */
static Mesh
trial_mesh(const Block *blocks, size_t count, int trial, Rng *rng)
{
	Mat3 turn = trial % 2 ? mat3_random_rotation(rng) : MAT3_IDENTITY;

	return blocks_mesh(blocks, count, &turn, rng);
}

/* The bodies must share out the triangles and the volume. */
static void
assert_solid(const Mesh *mesh, double volume, uint32_t body_count)
{
	ScratchMark mark = scratch_mark();
	Bodies bodies = mesh_bodies(mesh);
	double sum = 0;

	assert_near(mesh_volume(mesh), volume, 1e-4 * volume);
	assert_int_equal(bodies.count, body_count);
	assert_int_equal(bodies.starts[bodies.count], mesh->triangle_count);
	for (uint32_t b = 0; b < bodies.count; b++)
	{
		Mesh body = body_mesh(&bodies, b);

		sum += mesh_volume(&body);
	}
	assert_near(sum, volume, 1e-4 * volume);
	scratch_release(mark);
}

static void
named_arrangements(void **state)
{
	static const struct
	{
		double volume;
		uint32_t bodies;
		size_t count;
		Block blocks[3];
	} cases[] = {
		{8, 1, 1, {CUBE(1, 2, 3, 2)}},
		{9, 2, 2, {CUBE(0, 0, 0, 2), CUBE(5, 0, 0, 1)}},                              /* apart */
		{125 - 27, 1, 2, {CUBE(0, 0, 0, 5), CUBE(1, 1, 1, 3)}},                       /* hollow */
		{125 - 27 + 1, 2, 3, {CUBE(2, 2, 2, 1), CUBE(0, 0, 0, 5), CUBE(1, 1, 1, 3)}}, /* a rattle */
		{2, 2, 2, {CUBE(0, 0, 0, 1), CUBE(1, 1, 1, 1)}},                   /* one vertex shared */
		{2, 2, 2, {CUBE(0, 0, 0, 1), CUBE(1, 1, 0, 1)}},                   /* one edge shared */
		{3, 3, 3, {CUBE(0, 0, 0, 1), CUBE(1, 0, 0, 1), CUBE(1, 0, 1, 1)}}, /* faces shared */
		{125 - 2,
		 1,
		 3,
		 {CUBE(0, 0, 0, 5), CUBE(1, 1, 1, 1), CUBE(2, 2, 1, 1)}}, /* cavities touch */
		{125 - 2, 1, 3, {CUBE(0, 0, 0, 5), CUBE(1, 1, 1, 1), CUBE(2, 1, 1, 1)}}, /* face to face */
		{27 + 1, 2, 2, {CUBE(0, 0, 0, 3), CUBE(1, 1, 0, 1)}}, /* embedded flush with a face */
		{125 - 27 + 1, 2, 3, {CUBE(0, 0, 0, 5), CUBE(1, 1, 1, 3), CUBE(1, 1, 1, 1)}}, /* at rest */
		{27 + 1, 2, 2, {CUBE(0, 0, 0, 3), CUBE(0, 0, 0, 1)}},   /* embedded in a corner */
		{27 + 1, 2, 2, {CUBE(0, 0, 0, 3), CUBE(1, 1, 3, 1)}},   /* stacked */
		{27 + 1, 2, 2, {CUBE(0, 0, 0, 3), CUBE(1, 1, 2.5, 1)}}, /* overlapping */
		{250 - 1, 2, 3, {CUBE(0, 0, 0, 5), CUBE(1, 1, 1, 5), CUBE(2, 2, 2, 1)}}, /* within both */
		{8, 1, 2, {CUBE(0, 0, 0, 2), CUBE(0, 0, 0, 2)}},                         /* a copy */
		{32,
		 3,
		 3,
		 {{{0, 0, 0}, {2, 2, 4}}, {{0, 0, 0}, {2, 2, 3}}, {{0, 0, 0}, {2, 2, 1}}}}, /* one base */
		{6, 2, 2, {{{0, 0, 0}, {3, 1, 1}}, {{0, 0, 0}, {1, 3, 1}}}},                /* an L */
		{32, 2, 2, {{{0, 0, 0}, {4, 4, 1}}, {{0, 0, 0}, {2, 4, 2}}}},               /* a step */
	};
	Rng rng = {4};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		for (int trial = 0; trial < 40; trial++)
		{
			Mesh mesh = trial_mesh(cases[i].blocks, cases[i].count, trial, &rng);

			assert_solid(&mesh, cases[i].volume, cases[i].bodies);
		}
}

static bool
holds(const Block *outer, const Block *inner, double wall)
{
	for (int k = 0; k < 3; k++)
		if (inner->low[k] < outer->low[k] + wall || inner->high[k] > outer->high[k] - wall)
			return false;
	return true;
}

static bool
overlap(const Block *a, const Block *b)
{
	for (int k = 0; k < 3; k++)
		if (a->low[k] >= b->high[k] || a->high[k] <= b->low[k])
			return false;
	return true;
}

static bool
neither_holds(const Block *a, const Block *b)
{
	return !holds(a, b, 0) && !holds(b, a, 0);
}

static bool
nested_or_apart(const Block *a, const Block *b)
{
	return !overlap(a, b) || holds(a, b, 1) || holds(b, a, 1);
}

/* Adds blocks until there are `wanted` or none fits. On a small grid, many of them touch. */
static size_t
add_blocks(Block *blocks, size_t count, size_t wanted, size_t grid,
		   bool (*fits)(const Block *, const Block *), Rng *rng)
{
	for (int attempt = 0; attempt < 300 && count < wanted; attempt++)
	{
		bool fit = true;

		for (int k = 0; k < 3; k++)
		{
			size_t low = rng_below(rng, grid);

			blocks[count].low[k] = (double) low;
			blocks[count].high[k] = (double) (low + 1 + rng_below(rng, grid - low));
		}
		for (size_t i = 0; i < count; i++)
			fit &= fits(&blocks[i], &blocks[count]);
		count += fit;
	}
	return count;
}

/* A block is a cavity if an odd number of others hold it. */
static void
assert_blocks(const Block *blocks, size_t count, int trial, Rng *rng)
{
	Mesh mesh = trial_mesh(blocks, count, trial, rng);
	double volume = 0;
	uint32_t bodies = 0;

	for (size_t i = 0; i < count; i++)
	{
		bool cavity = false;

		for (size_t j = 0; j < count; j++)
			cavity ^= j != i && holds(&blocks[j], &blocks[i], 0);
		volume += cavity ? -block_volume(&blocks[i]) : block_volume(&blocks[i]);
		bodies += !cavity;
	}
	assert_solid(&mesh, volume, bodies);
}

static void
random_blocks_that_overlap(void **state)
{
	Rng rng = {5};
	Block blocks[6];

	for (int trial = 0; trial < 3000; trial++)
		assert_blocks(blocks,
					  add_blocks(blocks, 0, 2 + trial % 5, 2 + trial % 3, neither_holds, &rng),
					  trial, &rng);
}

static void
random_blocks_that_nest(void **state)
{
	Rng rng = {6};

	for (int trial = 0; trial < 1000; trial++)
	{
		Block blocks[12] = {CUBE(0, 0, 0, 7), CUBE(1, 1, 1, 5)};

		assert_blocks(blocks, add_blocks(blocks, trial % 3, 12, 7, nested_or_apart, &rng), trial,
					  &rng);
	}
}

static bool
differ(const Block *a, const Block *b)
{
	return !holds(a, b, 0) || !holds(b, a, 0);
}

/* The triangles allow other readings, and only their order tells the blocks apart. */
static void
blocks_that_fill_each_other(void **state)
{
	Rng rng = {9};

	for (int trial = 0; trial < 1200; trial++)
	{
		Block blocks[12];
		size_t count = add_blocks(blocks, 0, 4 + trial % 9, 2, differ, &rng);
		Mat3 turn = trial % 2 ? mat3_random_rotation(&rng) : MAT3_IDENTITY;
		Mesh mesh = blocks_in_order(blocks, count, &turn, &rng);
		double volume = 0;

		for (size_t i = 0; i < count; i++)
			volume += block_volume(&blocks[i]);
		assert_solid(&mesh, volume, (uint32_t) count);
	}
}

/* Where cubes meet only along edges, an empty cell looks like a cube, but the sum is the same. */
static void
random_voxels(void **state)
{
	Rng rng = {7};

	for (int trial = 0; trial < 90; trial++)
	{
		Block blocks[216];
		size_t count = 0;

		for (int cell = 0; cell < 216; cell++)
		{
			int x = cell % 6, y = cell / 6 % 6, z = cell / 36;

			if (trial < 4 ? (x + y + z) % 2 == 0 : rng_below(&rng, 10) <= (size_t) trial / 10)
				blocks[count++] = (Block) CUBE(x, y, z, 1);
		}

		Mesh mesh = trial_mesh(blocks, count, trial, &rng);

		assert_near(mesh_volume(&mesh), count, 1e-3);
	}
}

/* Enough of them that a search of all pairs would hold up the tests. */
static void
many_stacked_and_nested_pieces(void **state)
{
	enum
	{
		COUNT = 6000
	};
	Block *blocks = mem_alloc(COUNT, sizeof(Block));
	Rng rng = {8};

	for (int onion = 0; onion < 2; onion++)
	{
		double volume = 0;

		for (int i = 0; i < COUNT; i++)
		{
			double far = 2 * COUNT - i;

			blocks[i] = (Block){{i, i, i}, {far, far, onion ? far : i + 1}};
			volume += onion && i % 2 ? -block_volume(&blocks[i]) : block_volume(&blocks[i]);
		}

		Mesh mesh = trial_mesh(blocks, COUNT, 1, &rng);

		assert_solid(&mesh, volume, COUNT >> onion);
	}
}

/* All the corners of a bar across a ring are within the ring, but the bar is not. */
static void
a_spoke_is_no_cavity(void **state)
{
	static const Block bars[] = {{{-2, -0.1, -0.1}, {2, 0.1, 0.1}},
								 {{1.8, -0.1, -0.1}, {2, 0.1, 0.1}}};
	Mesh ring = torus_mesh(40);
	Rng rng = {9};

	for (int within = 0; within < 2; within++)
	{
		Mesh bar = blocks_mesh(&bars[within], 1, &MAT3_IDENTITY, &rng),
			 both = joined_mesh(&ring, &bar);

		assert_solid(&both, mesh_volume(&ring) + (1 - 2 * within) * block_volume(&bars[within]),
					 2 - within);
	}
}

/* The ring's triangles are tiny beside the block, whose box holds the ring either way. */
static void
a_fine_small_part_may_stick_out(void **state)
{
	Mesh ring = torus_mesh(150);

	for (int within = 0; within < 2; within++)
	{
		double c = within ? 5 : 2; /* the slanted face is x + y + z = c */
		Mesh block = mesh_from_arrays((double[]){-900, -900, -900, 1800 + c, -900, -900, -900,
												 1800 + c, -900, -900, -900, 1800 + c},
									  4, (uint32_t[]){0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3}, 4);
		Mesh far = blocks_mesh(&(Block) CUBE(3000, 0, 0, 9000), 1, &MAT3_IDENTITY, &(Rng){14});
		Mesh both = joined_mesh(&block, &far), all = joined_mesh(&both, &ring);

		assert_near(mesh_volume(&all) - mesh_volume(&both), (1 - 2 * within) * mesh_volume(&ring),
					0.1);
	}
}

/* Of long slivers, with a fan at each end. */
static Mesh
cylinder_mesh(uint32_t sides, double radius, double bottom, double top)
{
	MeshBuilder builder = {0};

	for (uint32_t i = 0; i < 2 * sides; i++)
	{
		double angle = 2 * M_PI * (i >> 1) / sides;

		memcpy(builder_vertex(&builder),
			   &(Vec3){radius * cos(angle), radius * sin(angle), i & 1 ? top : bottom},
			   sizeof(Vec3));
		builder_triangle(&builder, i, (i + 1) % (2 * sides), (i + 2) % (2 * sides));
		if (i >= 4)
			builder_triangle(&builder, i & 1, i - 2, i);
	}
	return builder_finish(&builder, "cylinder");
}

static void
cylinders_of_many_slivers(void **state)
{
	Mesh outer = cylinder_mesh(20000, 2, 0, 10);

	for (int bottom = -1; bottom <= 1; bottom++)
	{
		Mesh inner = cylinder_mesh(20000, 1.9, bottom, 9), both = joined_mesh(&outer, &inner);

		assert_near(mesh_volume(&both) / M_PI,
					40 + (bottom > 0 ? -1 : 1) * 1.9 * 1.9 * (9 - bottom), 1e-3);
	}
}

static void
volume_of_a_torus(void **state)
{
	Mesh torus = torus_mesh(200), open = torus, doubled = torus;
	size_t size = 3 * (size_t) torus.triangle_count;
	uint32_t *twice = mem_alloc(2 * size, sizeof(uint32_t));
	double expected = 2 * M_PI * M_PI * 2 * 0.7 * 0.7;

	for (size_t i = 0; i < size; i++)
		twice[i] = twice[2 * size - 1 - i] = torus.triangles[i];
	doubled.triangles = twice;
	doubled.triangle_count *= 2;
	open.triangle_count--;
	assert_near(mesh_volume(&torus), expected, 1e-3 * expected);
	assert_near(mesh_area(&torus), 4 * M_PI * M_PI * 2 * 0.7, 0.02);
	assert_near(mesh_volume(&doubled), mesh_volume(&torus), 1e-9);
	assert_true(isnan(mesh_volume(&open)));
}

static void
seams_close_but_sheets_do_not(void **state)
{
	Mesh seamed = mesh_read(TEXT_BYTES("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 6\nv 1 -2.4e-16 0\n"
									   "f 1 3 2\nf 1 5 4\nf 1 4 3\nf 2 3 4\nf 1 1 2"),
							NULL);
	Mesh sheet = mesh_read(TEXT_BYTES("v 0 0 1\nv 1 0 1\nv 0 1 1\nf 1 2 3\nf 3 2 1"), NULL);

	assert_near(mesh_volume(&seamed), 1, 1e-9);
	assert_true(isnan(mesh_volume(&sheet)));
}

static void
a_soup_with_rounded_corners_closes(void **state)
{
	static const Block blocks[] = {CUBE(0, 0, 0, 5), CUBE(1, 1, 1, 3), CUBE(5, 0, 0, 5)};
	Rng rng = {10};

	for (int trial = 0; trial < 20; trial++)
	{
		Mesh mesh = trial_mesh(blocks, 3, trial, &rng);

		for (size_t i = 0; i < 3 * (size_t) mesh.vertex_count; i++)
			((float *) mesh.vertices)[i] += (float) rng_between(&rng, -5e-6, 5e-6);
		assert_solid(&mesh, 250 - 27, 2);
	}
}

static void
a_far_piece_does_not_blur_the_rest(void **state)
{
	Rng rng = {11};
	Mesh ring = torus_mesh(40),
		 far = blocks_mesh(&(Block) CUBE(1e8, 0, 0, 64), 1, &MAT3_IDENTITY, &rng);
	Mesh both = joined_mesh(&ring, &far);

	assert_solid(&both, mesh_volume(&ring) + 64 * 64 * 64, 2);
}

static void
open_pieces_and_films_join_their_solids(void **state)
{
	static const char tetrahedron[] =
		"v 0 0 0\nv 9 0 0\nv 0 9 0\nv 0 0 9\nf 1 3 2\nf 1 2 4\nf 1 4 3\n";
	static const struct
	{
		uint32_t bodies;
		const char *rest;
	} cases[] = {
		{1, "v 4.5 4.5 0\nf 2 5 4\nf 5 3 4"}, /* a T-junction */
		{1, "f 2 3 4\nv -1 -1 0\nf 1 4 5"},   /* a fin */
		{1,
		 "f 2 3 4\nv -1 0 0\nv -1 -1 0\nv 0 -1 0\nf 1 5 6\nf 1 6 7\nf 5 6 7\nf 5 7 1"}, /* a film */
		{2, "f 2 3 4\nv 20 0 0\nv 20 1 0\nv 20 0 1\nf 5 6 7"}, /* a loose sheet */
		{1, "f 2 3 4\nv 20 0 0\nv 21 0 0\nv 22 0 0\nf 5 6 7"}, /* a loose line */
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
	{
		const char *text = text_printf("%s%s", tetrahedron, cases[i].rest);
		Mesh mesh = mesh_read(TEXT_BYTES(text), NULL);

		assert_int_equal(mesh_bodies(&mesh).count, cases[i].bodies);
	}
}

static void
a_cavity_stays_with_a_punctured_solid(void **state)
{
	Rng rng = {12};
	Mesh ring = torus_mesh(40),
		 cavity = blocks_mesh(&(Block) CUBE(-2, 0, 0, 0.2), 1, &MAT3_IDENTITY, &rng);
	Mesh loose = blocks_mesh(&(Block) CUBE(0, 0, 0, 0.2), 1, &MAT3_IDENTITY, &rng);

	ring.triangle_count--;
	cavity = joined_mesh(&ring, &cavity);
	loose = joined_mesh(&ring, &loose);
	assert_int_equal(mesh_bodies(&cavity).count, 1);
	assert_int_equal(mesh_bodies(&loose).count, 2);
}

/* About its own centre, a block's moment about one axis is m (a^2 + b^2) / 12. Steiner adds the
 * rest. */
static double
moment_of_block(const Block *block, Vec3 point, Vec3 axis)
{
	Vec3 low = {block->low[0], block->low[1], block->low[2]};
	Vec3 high = {block->high[0], block->high[1], block->high[2]}, s = vec3_sub(high, low);
	Vec3 along = {s.x * axis.x, s.y * axis.y, s.z * axis.z};
	Vec3 arm = vec3_reject(vec3_sub(vec3_mix(low, 0.5, high, 0.5), point), axis);

	return block_volume(block) *
		   ((vec3_dot(s, s) - vec3_dot(along, along)) / 12 + vec3_dot(arm, arm));
}

static void
centroid_and_inertia_of_a_hollow_block(void **state)
{
	static const Block blocks[] = {{{0, 0, 0}, {6, 4, 3}}, {{1, 1, 1}, {3, 2, 2}}};
	Rng rng = {13};

	for (int trial = 0; trial < 40; trial++)
	{
		int hollow = trial % 2;
		Mat3 turn = mat3_random_rotation(&rng);
		Mesh mesh = blocks_mesh(blocks, 1 + hollow, &turn, &rng);
		Vec3 centroid = vec3_mix(vec3(3, 2, 1.5), 72.0 / (72 - 2 * hollow), vec3(2, 1.5, 1.5),
								 -2.0 * hollow / 70);
		Vec3 axis = mat3_random_rotation(&rng).row[0], turned = mat3_apply(&turn, axis);
		MassProperties solid;

		assert_true(mesh_mass_properties(&mesh, &solid));
		assert_near(vec3_length(vec3_sub(solid.centroid, mat3_apply(&turn, centroid))), 0, 1e-5);
		assert_near(vec3_dot(turned, mat3_apply(&solid.inertia, turned)),
					moment_of_block(&blocks[0], centroid, axis) -
						hollow * moment_of_block(&blocks[1], centroid, axis),
					1e-3);
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(named_arrangements),
		cmocka_unit_test(random_blocks_that_overlap),
		cmocka_unit_test(random_blocks_that_nest),
		cmocka_unit_test(blocks_that_fill_each_other),
		cmocka_unit_test(random_voxels),
		cmocka_unit_test(many_stacked_and_nested_pieces),
		cmocka_unit_test(a_spoke_is_no_cavity),
		cmocka_unit_test(a_fine_small_part_may_stick_out),
		cmocka_unit_test(cylinders_of_many_slivers),
		cmocka_unit_test(volume_of_a_torus),
		cmocka_unit_test(seams_close_but_sheets_do_not),
		cmocka_unit_test(a_soup_with_rounded_corners_closes),
		cmocka_unit_test(a_far_piece_does_not_blur_the_rest),
		cmocka_unit_test(open_pieces_and_films_join_their_solids),
		cmocka_unit_test(a_cavity_stays_with_a_punctured_solid),
		cmocka_unit_test(centroid_and_inertia_of_a_hollow_block),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
