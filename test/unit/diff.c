/* mesh_diff() on pairs whose relation, gap and changed area are known in closed form. */
#include "support/unit.h"

#include "generate/generate.h"
#include "match/compare.h"
#include "match/diff.h"
#include "mesh/measure.h"
#include "support/copies.h"
#include "support/pieces.h"
#include "support/tubes.h"

#define OUTLINE(...) (const Point2[]){__VA_ARGS__}, COUNT_OF(((const Point2[]){__VA_ARGS__}))

static Rng rng = {1};

static uint32_t
add_vertex(MeshBuilder *builder, double x, double y, double z)
{
	memcpy(builder_vertex(builder), (double[]){x, y, z}, sizeof(double[3]));
	return (uint32_t) builder->vertex_count - 1;
}

static void
add_quad(MeshBuilder *builder, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
	builder_triangle(builder, a, b, c);
	builder_triangle(builder, a, c, d);
}

/* The walls of an outline between two heights. Returns the first vertex; odd ones are tops. */
static uint32_t
add_walls(MeshBuilder *builder, const Point2 *outline, uint32_t count, double bottom, double top)
{
	uint32_t first = (uint32_t) builder->vertex_count;

	for (uint32_t i = 0; i < count; i++)
	{
		uint32_t next = first + 2 * ((i + 1) % count);

		(void) add_vertex(builder, outline[i].x, outline[i].y, bottom);
		(void) add_vertex(builder, outline[i].x, outline[i].y, top);
		add_quad(builder, first + 2 * i, next, next + 1, first + 2 * i + 1);
	}
	return first;
}

static void
add_prism(MeshBuilder *builder, const Point2 *outline, uint32_t count, double bottom, double top)
{
	uint32_t first = add_walls(builder, outline, count, bottom, top);

	for (uint32_t level = 0; level < 2; level++)
	{
		Face face = {0};

		for (uint32_t i = 0; i < count; i++)
			builder_corner(builder, &face, first + 2 * i + level);
		builder_close(builder, &face);
	}
}

static Mesh
prism(const Point2 *outline, uint32_t count, double length)
{
	MeshBuilder builder = {0};

	add_prism(&builder, outline, count, 0, length);
	return builder_finish(&builder, "prism");
}

static const Point2 *
circle(Point2 centre, double radius, uint32_t sides)
{
	Point2 *points = mem_alloc(sides, sizeof(Point2));

	for (uint32_t i = 0; i < sides; i++)
		points[i] = (Point2){centre.x + radius * cos(2 * M_PI * (i + 0.5) / sides),
							 centre.y + radius * sin(2 * M_PI * (i + 0.5) / sides)};
	return points;
}

static Mesh
rod(double radius, uint32_t sides, double length)
{
	return prism(circle((Point2){0}, radius, sides), sides, length);
}

/* One open face. */
static Mesh
disc(uint32_t sides)
{
	const Point2 *rim = circle((Point2){0}, 10, sides);
	MeshBuilder builder = {0};
	Face face = {0};

	for (uint32_t i = 0; i < sides; i++)
		builder_corner(&builder, &face, add_vertex(&builder, rim[i].x, rim[i].y, 0));
	builder_close(&builder, &face);
	return builder_finish(&builder, "disc");
}

static Mesh
sheet(double thickness)
{
	return prism(OUTLINE({0, 0}, {1000, 0}, {1000, 600}, {0, 600}), thickness);
}

static const Point2 hole_centre = {310, 140};

/* The same with a hole of 32 sides. With no thickness it is one open face. */
static Mesh
pierced_sheet(double thickness, double radius)
{
	const Point2 corners[] = {{1000, 600}, {0, 600}, {0, 0}, {1000, 0}};
	MeshBuilder builder = {0};
	uint32_t outer = add_walls(&builder, corners, 4, 0, thickness);
	uint32_t inner = add_walls(&builder, circle(hole_centre, radius, 32), 32, 0, thickness);

	for (uint32_t level = 0; level < 2; level++)
		for (uint32_t i = 0; i < 32; i++)
		{
			uint32_t corner = outer + 2 * (i / 8) + level,
					 next = inner + 2 * ((i + 1) % 32) + level;

			builder_triangle(&builder, inner + 2 * i + level, corner, next);
			if (i % 8 == 7)
				builder_triangle(&builder, corner, outer + 2 * ((i / 8 + 1) % 4) + level, next);
		}
	return builder_finish(&builder, "sheet");
}

/* The first mesh is turned and moved, so the changes are where the second has them. */
static Diff
diff_of(Mesh first, Mesh second)
{
	Motion away = random_motion(mesh_diagonal(&first), &rng);
	Mesh moved = moved_mesh(&first, &away);

	return mesh_diff(&moved, &second, &(Settings){0});
}

#define assert_relation(diff, expected)                                                            \
	assert_string_equal(relation_names[(diff).relation], relation_names[expected])

static void
copies_are_known_however_they_are_cut(void **state)
{
	static const char *const families[] = {"hand", "spring", "box", "sphere", "gear", "nut"};

	for (size_t i = 0; i < COUNT_OF(families); i++)
	{
		Mesh mesh = generate_mesh(i, families[i]), cut = retessellated_copy(&mesh, &rng);
		Diff same = diff_of(moved_copy(&cut, 1, &rng), mesh);
		Diff rescaled = diff_of(mesh, moved_copy(&cut, i % 2 ? 25.4 : -1.1, &rng));

		assert_relation(same, RELATION_SAME);
		assert_int_equal(same.added.count + same.removed.count, 0);
		assert_relation(diff_of(mesh, moved_copy(&cut, -1, &rng)),
						i < 2 ? RELATION_MIRRORED : RELATION_SAME);
		assert_relation(rescaled, RELATION_RESCALED);
		assert_near(rescaled.scale / (i % 2 ? 25.4 : 1.1), 1, 2e-3);
	}
}

static bool
mirrors_itself(Mesh mesh)
{
	Mesh moved = moved_copy(&mesh, 1, &rng);

	return has_mirror_plane(whole_create(&moved));
}

static void
a_mirror_plane_must_be_exact(void **state)
{
	Mesh block = prism(OUTLINE({0, 0}, {30, 0}, {30, 20}, {0, 20}), 10), marked = block;
	float *corners = mem_copy(block.vertices, block.vertex_count, sizeof(float[3]));

	corners[0] -= 0.01F;
	marked.vertices = corners;
	assert_true(mirrors_itself(block));
	assert_true(mirrors_itself(rod(10, 13, 80)));
	assert_false(mirrors_itself(generate_mesh(1, "spring")));
	assert_false(mirrors_itself(marked));
	assert_relation(diff_of(marked, moved_copy(&marked, -1, &rng)), RELATION_MIRRORED);
}

static void
the_tolerance_follows_the_faceting(void **state)
{
	Diff coarse = diff_of(rod(10, 12, 80), rod(10, 100, 80));

	assert_relation(coarse, RELATION_SAME);
	assert_between(coarse.largest / (10 * (1 - cos(M_PI / 12))), 0.98, 1.2);
	assert_relation(diff_of(knotted_tube(90, 14), knotted_tube(300, 40)), RELATION_SAME);
	assert_relation(diff_of(disc(24), disc(96)), RELATION_SAME);

	/* A gap that coarse facets would hide shows between fine ones, and on a flat end. */
	assert_true(diff_of(rod(10, 100, 80), rod(10.1, 90, 80)).relation >= RELATION_EDITED);
	assert_relation(diff_of(rod(10, 12, 80), rod(10, 100, 80.2)), RELATION_EDITED);
	assert_true(diff_of(rod(10, 6, 1000), rod(10, 100, 1000)).relation >= RELATION_EDITED);
	assert_true(diff_of(rod(10, 8, 1000), rod(10, 100, 1000)).relation >= RELATION_EDITED);
}

static void
thin_and_long_parts_are_told_apart(void **state)
{
	Mesh ell = prism(OUTLINE({0, 0}, {20, 0}, {20, 3}, {3, 3}, {3, 20}, {0, 20}), 1000);
	Mesh tee =
		prism(OUTLINE({0, 0}, {20, 0}, {20, 3}, {11.5, 3}, {11.5, 20}, {8.5, 20}, {8.5, 3}, {0, 3}),
			  1000);
	Mesh thicker = prism(OUTLINE({0, 0}, {20, 0}, {20, 3.1}, {3, 3.1}, {3, 20}, {0, 20}), 1000);
	Diff sheets = diff_of(sheet(1), sheet(1.5)), legs = diff_of(ell, thicker);

	assert_true(sheets.relation >= RELATION_EDITED);
	assert_near(sheets.largest, 0.5, 0.01);
	assert_true(diff_of(ell, tee).relation >= RELATION_EDITED);
	assert_relation(legs, RELATION_EDITED);
	assert_near(legs.largest, 0.1, 0.005);
	assert_near(legs.added.area / 17000, 1, 0.02);
}

static void
assert_all_near(const Changes *changes, Point2 centre, double radius)
{
	for (size_t i = 0; i < 3 * changes->count; i++)
	{
		Vec3 corner = changes->triangles[i / 3].row[i % 3];

		assert_between(hypot(corner.x - centre.x, corner.y - centre.y), 0, radius);
	}
}

static void
a_hole_is_its_wall_added_and_two_discs_removed(void **state)
{
	Diff diff = diff_of(sheet(4), pierced_sheet(4, 3)),
		 open = diff_of(sheet(0), pierced_sheet(0, 3));

	assert_relation(diff, RELATION_EDITED);
	assert_near(diff.largest, 3, 0.03);
	assert_near(diff.added.area / (2 * M_PI * 3 * 4), 1, 0.05);
	assert_near(diff.removed.area / (2 * M_PI * 9), 1, 0.08);
	assert_all_near(&diff.added, hole_centre, 3.15);
	assert_all_near(&diff.removed, hole_centre, 3.15);

	/* Here no vertex of either mesh is off the other. */
	assert_relation(open, RELATION_EDITED);
	assert_int_equal(open.added.count, 0);
	assert_near(open.largest, 3, 0.03);
	assert_all_near(&open.removed, hole_centre, 3.15);
}

static void
pimples_and_dents_are_edits(void **state)
{
	static const char *const families[] = {"bracket", "housing", "gear"};

	for (size_t i = 0; i < 12; i++)
	{
		Mesh mesh = generate_mesh(i, families[i % 3]);
		double height = (i % 2 ? 0.005 : -0.005) * mesh_diagonal(&mesh);
		Vec3 tip;
		Diff diff = diff_of(
			mesh, pimpled_copy(&mesh, height, i < 6 ? 6 * fabs(height) : INFINITY, &rng, &tip));

		assert_relation(diff, RELATION_EDITED);
		assert_between(diff.largest / fabs(height), 0.3, 1.01);
		if (i < 6)
			assert_between(vec3_length(vec3_sub(diff.added.farthest, tip)), 0, 4 * fabs(height));
	}
}

/* The rod's facets fall short of its curve by more than these are high. */
static void
a_bump_on_one_coarse_facet_is_an_edit(void **state)
{
	Mesh coarse = rod(10, 12, 300);
	Vec3 tip;

	for (int i = 0; i < 8; i++)
		assert_relation(diff_of(coarse, pimpled_copy(&coarse, i % 2 ? 0.2 : -0.2,
													 i < 4 ? 2 : INFINITY, &rng, &tip)),
						RELATION_EDITED);
}

static Mesh
block(double length, double cavity)
{
	MeshBuilder builder = {0};

	add_prism(&builder, OUTLINE({0, 0}, {length, 0}, {length, 10}, {30, 10}, {20, 30}, {0, 25}), 0,
			  12);
	if (cavity > 0)
		add_prism(&builder,
				  OUTLINE({5, 5}, {5 + cavity, 5}, {5 + cavity, 5 + cavity}, {5, 5 + cavity}), 5,
				  5 + cavity);
	return builder_finish(&builder, "block");
}

static void
hidden_faces_count(void **state)
{
	Diff diff = diff_of(block(50, 0), block(50, 2));

	assert_relation(diff, RELATION_EDITED);
	assert_near(diff.added.area, 24, 1e-3);
	assert_int_equal(diff.removed.count, 0);
}

/* Blocks in a row along x, each from one number to the next. */
static Mesh
blocks(const double *ends, size_t count)
{
	MeshBuilder builder = {0};

	for (const double *x = ends; x < ends + count; x += 2)
		add_prism(&builder, OUTLINE({x[0], 0}, {x[1], 0}, {x[1], 20}, {x[0], 20}), 0, 12);
	return builder_finish(&builder, "blocks");
}

#define BLOCKS(...) blocks((const double[]){__VA_ARGS__}, COUNT_OF(((const double[]){__VA_ARGS__})))

/* Without the triangles that have an edge in the plane at x, and do not reach past `before`. */
static Mesh
without_seam(Mesh mesh, double x, double before)
{
	uint32_t *kept = mem_alloc(mesh.triangle_count, sizeof(uint32_t)), count = 0;

	for (uint32_t t = 0; t < mesh.triangle_count; t++)
	{
		int on_seam = 0, past = 0;

		for (size_t c = 0; c < 3; c++)
		{
			on_seam += mesh_coordinate(&mesh, mesh.triangles[3 * (size_t) t + c], 0) == x;
			past += mesh_coordinate(&mesh, mesh.triangles[3 * (size_t) t + c], 0) > before;
		}
		if (on_seam < 2 || past > 0)
			kept[count++] = t;
	}
	return mesh_subset(&mesh, kept, count, mem_zero(mesh.vertex_count, sizeof(uint32_t)));
}

static void
merging_bodies_is_no_edit(void **state)
{
	Mesh whole = BLOCKS(0, 50), touching = BLOCKS(0, 30, 30, 50);
	Diff fused = diff_of(touching, whole);

	assert_relation(fused, RELATION_SAME);
	assert_near(fused.removed.area, 2 * 240, 1);
	assert_relation(diff_of(whole, touching), RELATION_SAME);
	assert_relation(diff_of(BLOCKS(0, 30, 22, 50), whole), RELATION_SAME);
	assert_relation(diff_of(touching, without_seam(touching, 30, INFINITY)), RELATION_SAME);

	/* A seam that has moved, a body that is gone, a gap that was filled, and a hole of its own. */
	assert_relation(diff_of(touching, BLOCKS(0, 35, 35, 50)), RELATION_EDITED);
	assert_relation(diff_of(BLOCKS(0, 50, 50, 50.5), whole), RELATION_EDITED);
	assert_relation(diff_of(BLOCKS(0, 30, 30.1, 50), whole), RELATION_EDITED);
	assert_relation(diff_of(touching, without_seam(touching, 0, 0)), RELATION_EDITED);
}

static void
the_motion_follows_what_did_not_change(void **state)
{
	Diff diff = diff_of(block(50, 0), block(90, 0));

	assert_relation(diff, RELATION_EDITED);
	assert_near(diff.largest, 40, 0.01);
	assert_near(diff.removed.area, 120, 0.1);
	assert_near(diff.added.area, 40 * 44 + 120, 1);
	assert_relation(diff_of(generate_mesh(1, "chair"), generate_mesh(1, "mug")),
					RELATION_DIFFERENT);
}

/* From the mesh to this share of its triangles, which are the first. */
static Diff
diff_with_first(Mesh mesh, double share)
{
	Mesh start = mesh;

	start.triangle_count = (uint32_t) (share * mesh.triangle_count);
	start = moved_mesh(&start, &NO_MOTION);
	return mesh_diff(&mesh, &start, &(Settings){0});
}

static void
deleting_facets_of_a_curved_part_adds_none(void **state)
{
	Diff diff = diff_with_first(generate_mesh(1, "hand"), 0.8);

	assert_relation(diff, RELATION_EDITED);
	assert_int_equal(diff.added.count, 0);
}

/* This fish's last triangles are its fins, and over half of each is buried in the trunk. */
static void
a_body_that_is_gone_was_not_merged(void **state)
{
	assert_relation(diff_with_first(generate_mesh(16, NULL), 0.8), RELATION_EDITED);
}

static void
a_file_with_few_decimals_is_the_same(void **state)
{
	Motion small = random_motion(0.01, &rng);

	small.scale = 0.003;

	Mesh nut = generate_mesh(1, "nut"), exact = moved_mesh(&nut, &small);
	double *vertices = mem_alloc(exact.vertex_count, sizeof(double[3]));

	for (size_t i = 0; i < 3 * (size_t) exact.vertex_count; i++)
		vertices[i] = round(mesh_coordinate(&exact, i / 3, (int) (i % 3)) * 1e6) / 1e6;
	assert_relation(diff_of(exact, mesh_from_arrays(vertices, exact.vertex_count, exact.triangles,
													exact.triangle_count)),
					RELATION_SAME);
}

static Mesh
with_speck(Mesh mesh, double distance)
{
	MeshBuilder builder = {0};

	for (size_t v = 0; v < mesh.vertex_count; v++)
		(void) add_vertex(&builder, mesh_coordinate(&mesh, v, 0), mesh_coordinate(&mesh, v, 1),
						  mesh_coordinate(&mesh, v, 2));
	for (const uint32_t *t = mesh.triangles; t < mesh.triangles + 3 * (size_t) mesh.triangle_count;
		 t += 3)
		builder_triangle(&builder, t[0], t[1], t[2]);
	add_prism(&builder, OUTLINE({distance, 0}, {distance + 0.002, 0}, {distance, 0.002}), 0, 0.002);
	return builder_finish(&builder, "speck");
}

static void
a_far_speck_is_a_small_edit_and_no_more(void **state)
{
	Mesh chair = generate_mesh(1, "chair"), mug = generate_mesh(1, "mug");
	double apart = mesh_compare(&chair, &mug).deviation;

	for (int power = 1; power <= 3; power++)
	{
		double distance = pow(10, power);
		Mesh specked[] = {with_speck(chair, distance), with_speck(mug, distance)};
		Diff diff = diff_of(chair, specked[0]);

		assert_near(mesh_compare(&specked[0], &specked[1]).deviation / apart, 1, 0.01);
		assert_between(mesh_compare(&chair, &specked[0]).deviation, 0, 1e-5);
		assert_relation(diff, RELATION_EDITED);
		assert_all_near(&diff.added, (Point2){distance, 0}, 0.01);
		assert_int_equal(diff.removed.count, 0);
		assert_relation(diff_of(specked[0], specked[0]), RELATION_SAME);
		assert_relation(diff_of(specked[0], specked[1]), RELATION_DIFFERENT);
	}
}

/* As a screw in a building's coordinates is, or a model in a map's. */
static void
distance_from_the_origin_changes_nothing(void **state)
{
	Mesh hand = generate_mesh(1, "hand"), piece = cut_piece(&hand, 0.7, &rng);

	for (int power = 4; power <= 8; power += 2)
	{
		Motion motions[] = {random_motion(pow(10, power), &rng),
							random_motion(pow(10, power), &rng)};
		Mesh whole = moved_mesh(&hand, &motions[0]), copy = moved_mesh(&hand, &motions[1]);
		Mesh part = moved_mesh(&piece, &motions[1]);
		Diff cut = mesh_diff(&whole, &part, &(Settings){0});

		assert_between(mesh_compare(&whole, &copy).deviation, 0, 1e-5);
		assert_relation(mesh_diff(&whole, &copy, &(Settings){0}), RELATION_SAME);
		assert_relation(cut, RELATION_EDITED);
		assert_int_equal(cut.added.count, 0);
		assert_near(cut.removed.area / mesh_area(&hand), 0.3, 0.02);
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(copies_are_known_however_they_are_cut),
		cmocka_unit_test(a_mirror_plane_must_be_exact),
		cmocka_unit_test(the_tolerance_follows_the_faceting),
		cmocka_unit_test(thin_and_long_parts_are_told_apart),
		cmocka_unit_test(a_hole_is_its_wall_added_and_two_discs_removed),
		cmocka_unit_test(pimples_and_dents_are_edits),
		cmocka_unit_test(a_bump_on_one_coarse_facet_is_an_edit),
		cmocka_unit_test(hidden_faces_count),
		cmocka_unit_test(merging_bodies_is_no_edit),
		cmocka_unit_test(the_motion_follows_what_did_not_change),
		cmocka_unit_test(deleting_facets_of_a_curved_part_adds_none),
		cmocka_unit_test(a_body_that_is_gone_was_not_merged),
		cmocka_unit_test(a_file_with_few_decimals_is_the_same),
		cmocka_unit_test(a_far_speck_is_a_small_edit_and_no_more),
		cmocka_unit_test(distance_from_the_origin_changes_nothing),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
