/* mesh_compare() on copies whose relation to the original is known. */
#include "support/unit.h"

#include "generate/generate.h"
#include "generate/kit.h"
#include "match/compare.h"
#include "match/nearest.h"
#include "support/copies.h"
#include "support/tubes.h"

static void
assert_copy(const Mesh *mesh, const Mesh *copy, double deviation, double scale, bool mirrored)
{
	Comparison result = mesh_compare(mesh, copy);

	assert_between(result.deviation, 0, deviation);
	assert_near(result.scale / scale, 1, 5 * deviation);
	assert_int_equal(result.mirrored, mirrored);
}

static void
only_handed_shapes_are_mirrored(void **state)
{
	static const char *const families[] = {"hand",   "spring", "propeller", "rock", "box",
										   "sphere", "mug",    "gear",      "nut",  "car"};
	Rng rng = {1};

	for (size_t i = 0; i < COUNT_OF(families); i++)
	{
		Mesh mesh = generate_mesh(i, families[i]), cut = retessellated_copy(&mesh, &rng);
		Mesh moved = moved_copy(&cut, 25.4, &rng), mirrored = moved_copy(&mesh, -0.5, &rng);

		assert_copy(&mesh, &moved, 2e-4, 25.4, false);
		assert_copy(&mesh, &mirrored, 2e-4, 0.5, i < 4);
	}
}

static void
sees_through_decimation(void **state)
{
	Mesh knot = knotted_tube(400, 40), coarse = decimated_copy(&knot, 36);
	Rng rng = {2};
	Mesh moved = moved_copy(&coarse, 2, &rng), mirrored = moved_copy(&coarse, -2, &rng);

	assert_true(coarse.triangle_count < knot.triangle_count / 5);
	assert_copy(&knot, &moved, 0.003, 2, false);
	assert_copy(&knot, &mirrored, 0.003, 2, true);
}

/* A toothed wheel with two small pegs that make it handed, or a die with two pips. */
static Mesh
nearly_symmetric(bool die, double ballast)
{
	Kit kit = {.sides = 24};

	if (die)
		add_box(&kit, vec3(0, -0.9, 0), vec3(1, 1, 1));
	else
	{
		part_around(&kit, add_box(&kit, vec3(1, 0, 0), vec3(0.15, 0.1, 0.05)), Y_AXIS, 24);
		add_slab(&kit, -0.1, 0.1, 1, 1, 0);
	}
	add_box(&kit, vec3(0.8, 0.15, 0), vec3(0.06, 0.08, 0.06));
	add_box(&kit, vec3(0.1, 0.15, 0.4), vec3(0.06, 0.08, 0.06));

	/* Doubling some faces leaves the surface as it is, but turns its principal axes. */
	for (size_t t = 0; t < (size_t) (ballast * (double) kit.triangle_count); t++)
		kit_triangle(&kit, kit.triangles[3 * t], kit.triangles[3 * t + 1],
					 kit.triangles[3 * t + 2]);
	return mesh_adopting((double *) kit.vertices, kit.vertex_count, kit.triangles,
						 kit.triangle_count);
}

static void
finds_a_small_feature_on_a_symmetric_part(void **state)
{
	Rng rng = {3};

	for (int die = 0; die < 2; die++)
		for (int sign = -1; sign <= 1; sign += 2)
		{
			Mesh part = nearly_symmetric(die, 0), uneven = nearly_symmetric(die, die ? 0.03 : 0.1);
			Mesh copy = moved_copy(&uneven, sign, &rng);

			assert_copy(&part, &copy, 2e-5, 1, sign < 0);
			assert_copy(&copy, &part, 2e-5, 1, sign < 0);
		}
}

static void
tells_different_shapes_apart(void **state)
{
	Mesh shapes[] = {generate_mesh(1, "chair"), generate_mesh(2, "chair"),
					 generate_mesh(1, "sphere")};

	for (int i = 1; i < 3; i++)
	{
		Comparison forth = mesh_compare(&shapes[0], &shapes[i]);
		Comparison back = mesh_compare(&shapes[i], &shapes[0]);

		assert_between(forth.deviation, 0.005, 0.3);
		assert_near(back.deviation / forth.deviation, 1, 0.25);
		assert_false(forth.mirrored);
	}
}

static void
nearest_points_of_a_box(void **state)
{
	Kit kit = {0};
	Rng rng = {4};

	add_box(&kit, vec3(0, 0, 0), vec3(1, 1, 1));

	Mesh box = mesh_adopting((double *) kit.vertices, 8, kit.triangles, 12);

	for (int i = 0; i < 12; i++)
		box = retessellated_copy(&box, &rng);

	SurfaceTree *tree = surface_tree_create(&box);

	for (int i = 0; i < 2000; i++)
	{
		Vec3 p = vec3_scale(mat3_random_rotation(&rng).row[0], rng_between(&rng, 0, 3));
		Vec3 out = {fabs(p.x) - 1, fabs(p.y) - 1, fabs(p.z) - 1};
		double distance = vec3_length(vec3(fmax(out.x, 0), fmax(out.y, 0), fmax(out.z, 0))) -
						  fmin(fmax(fmax(out.x, out.y), out.z), 0);

		assert_between(surface_nearest(tree, p, INFINITY).distance, distance - 1e-6,
					   1.01 * distance + 1e-6);
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_handed_shapes_are_mirrored),
		cmocka_unit_test(sees_through_decimation),
		cmocka_unit_test(finds_a_small_feature_on_a_symmetric_part),
		cmocka_unit_test(tells_different_shapes_apart),
		cmocka_unit_test(nearest_points_of_a_box),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
