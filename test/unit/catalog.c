/* A catalog's search data, against closed forms and pieces of generated shapes. */
#include "support/unit.h"

#include "catalog/entry.h"
#include "catalog/likeness.h"
#include "catalog/shortlist.h"
#include "encoder/builtin.h"
#include "generate/generate.h"
#include "support/meshes.h"
#include "support/pieces.h"

#define WHOLES 60

/* A right triangle with legs of 6 has the area 18, and the variances 3 and 1 in its plane. */
static void
extent_of_a_triangle(void **state)
{
	Mesh mesh =
		mesh_from_arrays((double[]){0, 0, 0, 6, 0, 0, 0, 6, 0}, 3, (uint32_t[]){0, 1, 2}, 1);
	Extent extent = mesh_extent(&mesh, 25.4);
	double squares[] = {18, 3, 1};

	for (int i = 0; i < 3; i++)
		assert_int_equal(extent.logs[i], lround(EXTENT_STEPS * log(25.4 * sqrt(squares[i]))));
}

static int
rank_of(const PieceCounts *piece, PairCounts wholes[][GRAINS], int own, Grain grain)
{
	double cost = containment_cost(piece, &wholes[own][grain], grain);
	int rank = 0;

	for (int i = 0; i < WHOLES; i++)
		rank += containment_cost(piece, &wholes[i][grain], grain) < cost;
	return rank;
}

/* The pieces are turned, and in another unit. */
static void
a_piece_ranks_its_whole_high(void **state)
{
	static PairCounts wholes[WHOLES][GRAINS];
	Mesh meshes[WHOLES];
	Rng rng = {1};
	int firsts = 0;

	for (int i = 0; i < WHOLES; i++)
	{
		meshes[i] = generate_mesh(5000 + (uint64_t) i, NULL);
		count_whole(&meshes[i], 30, wholes[i]);
	}
	for (int i = 0; i < WHOLES; i++)
	{
		Motion motion = random_motion(2, &rng);
		Mesh piece = cut_piece(&meshes[i], 0.3, &rng);
		PieceCounts counts[GRAINS];

		motion.scale = 1000;
		piece = moved_mesh(&piece, &motion);
		count_mesh_piece(&piece, 0.03, counts);
		assert_in_range(rank_of(&counts[COARSE], wholes, i, COARSE), 0, WHOLES / 4);
		firsts += rank_of(&counts[FINE], wholes, i, FINE) == 0;
	}
	assert_in_range(firsts, WHOLES * 9 / 10, WHOLES);
}

static Bytes
counted(const Mesh *mesh)
{
	PairCounts counts[GRAINS];
	Writer writer = {0};

	count_whole(mesh, 1, counts);
	for (int grain = 0; grain < GRAINS; grain++)
		write_pair_counts(&writer, &counts[grain], grain);
	return writer_bytes(&writer);
}

static void
counts_are_the_same_with_every_kernel(void **state)
{
	Mesh mesh = generate_mesh(1, "gear");
	Bytes best = counted(&mesh);

	for (int level = CPU_PORTABLE; level <= (int) cpu_best_level(); level++)
	{
		cpu_level = level;

		Bytes bytes = counted(&mesh);

		assert_int_equal(bytes.size, best.size);
		assert_memory_equal(bytes.data, best.data, best.size);
	}
}

/* The files hold format 1, of this mug. Users' rows do too, so the files must never be renewed. */
static void
stored_search_data_keeps_its_meaning(void **state)
{
	Mesh mug = generate_mesh(1, "mug");
	Sketch sketch = sketch_decode(file_contents("test/fuzz/seeds/catalog_entry/shape_sketch"));
	Details details = details_decode(file_contents("test/fuzz/seeds/catalog_entry/shape_data"));
	const PairCounts *stored[GRAINS] = {&sketch.counts, &details.counts};
	PairCounts fresh[GRAINS];
	PieceCounts piece[GRAINS];

	assert_true(digest_equal(sketch.digest, mesh_digest(mesh_encode(&mug))));
	assert_true(extent_gap(sketch.extent, mesh_extent(&mug, 1), 0) < 0.005);
	assert_int_equal(details.views.encoder,
					 encoder_decode(builtin_bytes(builtin_named(CATALOG_ENCODER)))->id);
	count_whole(&mug, 1, fresh);
	count_mesh_piece(&mug, 1, piece);
	for (int grain = 0; grain < GRAINS; grain++)
		assert_float_equal(containment_cost(&piece[grain], stored[grain], grain),
						   containment_cost(&piece[grain], &fresh[grain], grain), 0.02);
}

static void
a_shortlist_keeps_the_least(void **state)
{
	Shortlist list = shortlist_create(4);

	shortlist_offer(&list, 1000, NAN);
	for (int i = 0; i < 100; i++)
		shortlist_offer(&list, i * 37 % 100, i * 37 % 50);
	assert_int_equal(list.count, 4);
	for (int i = 0; i < 4; i++)
		assert_int_equal(list.items[i].id, i / 2 + i % 2 * 50);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(extent_of_a_triangle),
		cmocka_unit_test(a_piece_ranks_its_whole_high),
		cmocka_unit_test(counts_are_the_same_with_every_kernel),
		cmocka_unit_test(stored_search_data_keeps_its_meaning),
		cmocka_unit_test(a_shortlist_keeps_the_least),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
