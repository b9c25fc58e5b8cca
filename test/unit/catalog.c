/* A catalog's search data, against closed forms and pieces of generated shapes. */
#include "support/unit.h"

#include "catalog/box_index.h"
#include "catalog/clusters.h"
#include "catalog/entry.h"
#include "catalog/likeness.h"
#include "catalog/nearest_rows.h"
#include "encoder/builtin.h"
#include "generate/generate.h"
#include "linalg/vector.h"
#include "support/clusters.h"
#include "support/copies.h"
#include "support/meshes.h"
#include "support/pieces.h"
#include "support/tubes.h"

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

/* On a cube's surface from -1 to 1, the mean of x^2 is 5/9, of x^4 7/15, and of x^2 y^2 7/27. */
static void
invariants_of_a_cube(void **state)
{
	double corners[8][3];
	uint32_t faces[] = {0, 1, 3, 0, 3, 2, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
						2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 3, 7, 1, 7, 5};

	for (int i = 0; i < 24; i++)
		corners[i / 3][i % 3] = i / 3 >> i % 3 & 1 ? 1 : -1;

	Mesh cube = mesh_from_arrays(corners[0], 8, faces, 12);
	Invariants found = mesh_invariants(&cube, 1);

	for (int k = 0; k < 3; k++)
	{
		assert_near(found.values[NORMALS + k], sqrt(1.0 / 3), 1e-4);
		assert_near(found.values[FOURTH_MOMENTS + k], log((7.0 / 15 + 14.0 / 27) * 81 / 25 + 0.1),
					1e-4);
		assert_near(found.values[THIRD_MOMENTS + k], 0, 1e-4);
	}
	assert_near(found.values[HEIGHT], sqrt(9.0 / 5), 1e-4);
	assert_true(found.coarseness == 0);
}

/* It also checks that the boxes of a pair that passes meet. */
static bool
is_proposed(Mesh a, Mesh b, double factor)
{
	Invariants both[] = {mesh_invariants(&a, 1), mesh_invariants(&b, 1 / factor)};
	float low[2][INVARIANTS], high[2][INVARIANTS];

	if (!could_be_copy(&both[0], &both[1], 0))
		return false;
	copy_box(&both[0], low[0], high[0]);
	copy_box(&both[1], low[1], high[1]);
	for (int i = 0; i < INVARIANTS; i++)
		assert_true(low[0][i] <= high[1][i] && low[1][i] <= high[0][i]);
	return true;
}

static void
copies_share_their_invariants_and_relatives_do_not(void **state)
{
	Rng rng = {1};
	int relatives = 0;

	for (size_t i = 0; edition_family(LATEST_EDITION, i); i++)
	{
		const char *family = edition_family(LATEST_EDITION, i);
		Mesh mesh = generate_mesh(i, family), cut = retessellated_copy(&mesh, &rng);
		Mesh other = generate_mesh(i + 1000, family);

		assert_true(is_proposed(mesh, moved_copy(&cut, i % 2 ? 25.4 : -25.4, &rng), 25.4));
		relatives += is_proposed(mesh, other, sqrt(mesh_area(&other) / mesh_area(&mesh)));
	}
	assert_in_range(relatives, 0, 2);
	assert_true(is_proposed(knotted_tube(90, 10), knotted_tube(300, 40), 1));
}

#define BOXES 500
#define BOX_DIMS 4

static void
note_box(void *visits, uint32_t box)
{
	((int *) visits)[box]++;
}

static void
the_box_index_finds_what_a_scan_does(void **state)
{
	static float boxes[BOXES][2][BOX_DIMS];
	const double shifts[] = {0, 0.5};
	Rng rng = {1};
	int pairs = 0;

	for (int i = 0; i < BOXES * BOX_DIMS; i++)
	{
		float *low = &boxes[i / BOX_DIMS][0][i % BOX_DIMS];

		low[0] = (float) rng_below(&rng, 16) / 16;
		low[BOX_DIMS] = low[0] + (float) rng_below(&rng, 4) / 16;
	}

	BoxIndex *index = box_index_create(&(Matrix){BOXES, 2 * BOX_DIMS, boxes[0][0]});

	for (uint32_t i = 0; i < BOXES; i++)
	{
		int visits[BOXES] = {0}, shift_count = (int) i % 3;

		box_index_search(index, &(BoxQuery){i, shifts, shift_count, note_box, visits});
		for (uint32_t k = 0; k < BOXES; k++)
		{
			bool meets = shift_count == 0;

			for (int s = 0; s < shift_count; s++)
				meets |= boxes[k][0][0] <= boxes[i][1][0] + shifts[s] &&
						 boxes[k][1][0] >= boxes[i][0][0] + shifts[s];
			for (int d = 1; d < BOX_DIMS; d++)
				meets &= boxes[k][0][d] <= boxes[i][1][d] && boxes[k][1][d] >= boxes[i][0][d];
			assert_int_equal(visits[k], meets && k < i);
			pairs += visits[k];
		}
		box_index_admit(index, i);
	}
	assert_true(pairs > BOXES);
}

static void
no_row_within_a_distance_is_outside_its_window(void **state)
{
	Rng rng = {1};

	for (int trial = 0; trial < 3000; trial++)
	{
		double query[3] = {10, 4, trial % 2 ? 1 : 0}, row[3], low[3], high[3];
		Subject subject = trial % 3 ? SUBJECT_MESH : SUBJECT_VIEW;

		for (int i = 0; i < 3; i++)
			row[i] = rng_below(&rng, 2) ? query[i] : (query[i] + 1e-3) * exp(rng_normal(&rng) / 4);

		int sides = size_window(query, subject, size_distance(query, row, subject), low, high);

		assert_int_equal(sides, subject == SUBJECT_VIEW ? 1 : 3);
		for (int i = 0; i < MIN(sides, 3); i++)
			assert_between(row[i], low[i], high[i]);
	}
}

static float
half_square(const Matrix *a, size_t i, const Matrix *b, size_t k)
{
	return Kernel(squared_distance)(matrix_row(a, i), matrix_row(b, k), (size_t) a->cols) / 2;
}

/* So many that the trees are used, for the rows themselves and for other queries. */
static void
the_trees_find_nearly_all_nearest_rows(void **state)
{
	Matrix rows = clusters_create(7000, 16, 20, 8, 1).vectors;
	Matrix others = clusters_create(7000, 16, 20, 8, 2).vectors;

	for (int own = 0; own < 2; own++)
	{
		const Matrix *queries = own ? &rows : &others;
		const Shortlist *lists = nearest_rows(queries, &rows, NULL, 5);
		int found = 0;

		for (size_t q = 0; q < 200; q++)
		{
			Shortlist exact = shortlist_create(1);

			for (size_t r = 0; r < rows.rows; r++)
				if (!own || r != q)
					shortlist_offer(&exact, (int64_t) r, half_square(queries, q, &rows, r));
			assert_int_equal(lists[q].count, 5);
			assert_int_not_equal(lists[q].items[0].id, lists[q].items[1].id);
			found += lists[q].items[0].id == exact.items[0].id;
		}
		assert_in_range(found, 196, 200);
	}
}

/* Family k has 2^(k + 2) points around its own axis, and those of the largest are all one. */
static void
clusters_are_families_of_any_size(void **state)
{
	enum
	{
		FAMILIES = 11,
		POINTS = (4 << FAMILIES) - 4
	};
	Matrix points = {POINTS, FAMILIES, mem_zero(POINTS, FAMILIES * sizeof(float))};
	Settings settings = {0};
	Rng rng = {1};

	for (size_t i = 0; i < POINTS; i++)
	{
		int family = ilogb((double) i + 4) - 2;

		for (int d = 0; d < FAMILIES && family < FAMILIES - 1; d++)
			matrix_row(&points, i)[d] = (float) (0.02 * rng_normal(&rng));
		matrix_row(&points, i)[family] += 1;
	}
	settings_resolve(&settings, &(Settings){0}, cluster_options);

	const uint32_t *clusters = find_clusters(points, &settings);

	for (size_t i = 0; i < POINTS; i++)
		assert_int_equal(clusters[i], FAMILIES - 1 - (ilogb((double) i + 4) - 2));
}

static int
rank_of(const PieceCounts *piece, PairCounts wholes[][GRAINS], int own, Grain grain)
{
	double cost = containment_cost(piece, &wholes[own][grain], grain, INFINITY);
	int rank = 0;

	for (int i = 0; i < WHOLES; i++)
	{
		double other = containment_cost(piece, &wholes[i][grain], grain, INFINITY);
		double bounded = containment_cost(piece, &wholes[i][grain], grain, 2 * cost);

		assert_true(bounded == other || (isinf(bounded) && other > 2 * cost));
		rank += other < cost;
	}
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

static bool
is_near(const Invariants *stored, Invariants fresh)
{
	for (int i = 0; i < INVARIANTS; i++)
		if (fabsf(stored->values[i] - fresh.values[i]) > 1e-4F)
			return false;
	return true;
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
	assert_true(extent_gap(sketch.extent, mesh_extent(&mug, 1)) < 0.005);
	assert_true(is_near(sketch.invariants, mesh_invariants(&mug, 1)));
	assert_int_equal(details.views.encoder,
					 encoder_decode(builtin_bytes(builtin_named(CATALOG_ENCODER)))->id);
	count_whole(&mug, 1, fresh);
	count_mesh_piece(&mug, 1, piece);
	for (int grain = 0; grain < GRAINS; grain++)
		assert_float_equal(containment_cost(&piece[grain], stored[grain], grain, INFINITY),
						   containment_cost(&piece[grain], &fresh[grain], grain, INFINITY), 0.02);
}

static void
a_shortlist_keeps_the_least(void **state)
{
	Shortlist list = shortlist_create(4);

	shortlist_offer(&list, 1000, NAN);
	for (int i = 0; i < 200; i++)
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
		cmocka_unit_test(invariants_of_a_cube),
		cmocka_unit_test(copies_share_their_invariants_and_relatives_do_not),
		cmocka_unit_test(the_box_index_finds_what_a_scan_does),
		cmocka_unit_test(no_row_within_a_distance_is_outside_its_window),
		cmocka_unit_test(the_trees_find_nearly_all_nearest_rows),
		cmocka_unit_test(clusters_are_families_of_any_size),
		cmocka_unit_test(a_piece_ranks_its_whole_high),
		cmocka_unit_test(counts_are_the_same_with_every_kernel),
		cmocka_unit_test(stored_search_data_keeps_its_meaning),
		cmocka_unit_test(a_shortlist_keeps_the_least),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
