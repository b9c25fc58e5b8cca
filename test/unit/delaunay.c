/* Polygons with holes, and their Delaunay triangulation as points are added, on random regions. */
#include "geometry/delaunay.h"

#include "geometry/holes.h"
#include "geometry/point_tree.h"
#include "support/unit.h"

#define SIDE 4 /* there may be a hole in each of SIDE x SIDE unit squares */

typedef struct Region
{
	Point2 points[1000];
	uint32_t ends[1 + SIDE * SIDE];
	size_t point_count, loop_count;
	double area;
} Region;

/* A star, or a square with points along its sides, since points in line are the hard case. */
static void
add_loop(Region *region, Rng *rng, Point2 centre, double radius, bool is_hole)
{
	bool square = rng_below(rng, 2), backwards = is_hole && rng_below(rng, 2);
	size_t count = square ? 8 : 6 + rng_below(rng, 20);
	Point2 *loop = region->points + region->point_count;

	for (size_t i = 0; i < count; i++)
	{
		double angle = (backwards ? -2 : 2) * M_PI * (double) i / (double) count;
		double reach = square ? radius : radius * rng_between(rng, 0.5, 1);
		Point2 way = {cos(angle), sin(angle)};

		if (square)
			way = (Point2){rint(way.x), rint(way.y)};
		loop[i] = (Point2){centre.x + reach * way.x, centre.y + reach * way.y};
	}
	for (size_t i = 0; i < count; i++)
		region->area += (is_hole ? -0.5 : 0.5) * fabs(turn(centre, loop[i], loop[(i + 1) % count]));
	region->ends[region->loop_count++] = (uint32_t) (region->point_count += count);
}

static Region
random_region(Rng *rng)
{
	Region region = {0};
	size_t outline = rng_below(rng, (size_t) SIDE * SIDE);

	for (size_t i = 0; i < (size_t) SIDE * SIDE; i++)
	{
		size_t row = i / SIDE;

		if (i == outline)
			add_loop(&region, rng, (Point2){SIDE / 2., SIDE / 2.}, 3 * SIDE, false);
		if (rng_below(rng, 2))
			add_loop(&region, rng, (Point2){(double) (i % SIDE), (double) row}, 0.375, true);
	}
	return region;
}

static double
angle_at(Point2 corner, Point2 a, Point2 b)
{
	return atan2(turn(corner, a, b),
				 (a.x - corner.x) * (b.x - corner.x) + (a.y - corner.y) * (b.y - corner.y));
}

static Point2
corner_of(const Delaunay *mesh, uint32_t edge, uint32_t ahead)
{
	return mesh->points[mesh->edges[edge - edge % 3 + (edge + ahead) % 3].from];
}

static double
angle_facing(const Delaunay *mesh, uint32_t edge)
{
	return angle_at(corner_of(mesh, edge, 2), corner_of(mesh, edge, 0), corner_of(mesh, edge, 1));
}

static void
assert_delaunay(const Delaunay *mesh, const Region *region)
{
	double area = 0;
	size_t border = 0;

	for (uint32_t edge = 0; edge < mesh->edge_count; edge++)
	{
		uint32_t twin = mesh->edges[edge].twin;
		double twice =
			turn(corner_of(mesh, edge, 0), corner_of(mesh, edge, 1), corner_of(mesh, edge, 2));

		assert_true(twice > 0);
		area += twice / 6;
		border += twin == NO_TWIN;
		if (twin == NO_TWIN)
			continue;
		assert_int_equal(mesh->edges[twin].twin, edge);
		assert_true(corner_of(mesh, twin, 1).x == corner_of(mesh, edge, 0).x);
		assert_between(angle_facing(mesh, edge) + angle_facing(mesh, twin), 0, M_PI + 1e-6);
	}
	assert_near(area, region->area, 1e-9);
	assert_int_equal(border, region->point_count);
}

static void
regions_are_tiled_and_stay_so(void **state)
{
	Rng rng = {1};
	size_t added = 0;

	for (int round = 0; round < 300; round++)
	{
		ScratchMark mark = scratch_mark();
		Region region = random_region(&rng);
		size_t count;
		uint32_t *triangles =
			triangulate_with_holes(region.points, region.ends, region.loop_count, &count);
		Delaunay mesh = delaunay_open(region.points, region.point_count, triangles, count);

		assert_delaunay(&mesh, &region);
		for (int i = 0; i < 50; i++)
		{
			uint32_t edge = (uint32_t) rng_below(&rng, mesh.edge_count);
			Point2 a = corner_of(&mesh, edge, 0), b = corner_of(&mesh, edge, 1),
				   c = corner_of(&mesh, edge, 2);
			double inward = i % 2 ? 0 : 0.2, along = (1 - inward) / 2;
			Point2 point = {along * (a.x + b.x) + inward * c.x, along * (a.y + b.y) + inward * c.y};

			added += delaunay_insert(&mesh, edge / 3, point, 0.01);
		}
		assert_delaunay(&mesh, &region);
		delaunay_close(&mesh);
		scratch_release(mark);
	}
	assert_between(added, 300 * 30, 300 * 50);
}

int
main(void)
{
	const struct CMUnitTest tests[] = {cmocka_unit_test(regions_are_tiled_and_stay_so)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
