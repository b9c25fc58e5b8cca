/* The kit's machined solids: sketches that are drawn out or turned. */
#include "generate/kit.h"

#include "geometry/holes.h"

#define ARC_STEP 15 /* degrees, at most */

void
sketch_points(Sketch *sketch, const Point2 *points, int count)
{
	if (sketch->count + count > SKETCH_POINTS || sketch->loops == SKETCH_LOOPS)
		fail(PAST_LIMIT, "a generated shape has too many corners");
	memcpy(sketch->points + sketch->count, points, count * sizeof(Point2));
	sketch->count += count;
}

static void
sketch_polar(Sketch *sketch, Point2 centre, double radius, double degrees)
{
	Point2 p = on_circle(degrees);

	sketch_points(sketch, POINTS({centre.x + radius * p.x, centre.y + radius * p.y}));
}

void
sketch_arc(Sketch *sketch, Point2 centre, double radius, double from, double to)
{
	int steps = (int) ceil(fabs(to - from) / ARC_STEP);

	for (int i = 0; i <= steps; i++)
		sketch_polar(sketch, centre, radius, from + (to - from) * i / steps);
}

void
sketch_close(Sketch *sketch)
{
	sketch->ends[sketch->loops++] = sketch->count;
}

void
sketch_polygon(Sketch *sketch, Point2 centre, double radius, int sides)
{
	for (int i = 0; i < sides; i++)
		sketch_polar(sketch, centre, radius, 360.0 * i / sides);
	sketch_close(sketch);
}

void
sketch_rectangle(Sketch *sketch, Point2 centre, double x, double z, double rounding)
{
	for (int i = 0; i < 4; i++)
	{
		Point2 corner = {centre.x + (i == 0 || i == 3 ? x - rounding : rounding - x),
						 centre.y + (i < 2 ? z - rounding : rounding - z)};

		if (rounding > 0)
			sketch_arc(sketch, corner, rounding, 90 * i, 90 * (i + 1));
		else
			sketch_points(sketch, &corner, 1);
	}
	sketch_close(sketch);
}

void
sketch_mirrored(Sketch *sketch, const Point2 *half, int count)
{
	sketch_points(sketch, half, count);
	for (int i = count - 1; i >= 0; i--)
		sketch_points(sketch, POINTS({-half[i].x, half[i].y}));
	sketch_close(sketch);
}

/* Turns the loop, if need be, to run anticlockwise or not. */
static void
wind_loop(Point2 *loop, uint32_t count, bool anticlockwise)
{
	double area = 0;

	for (uint32_t i = 0, before = count - 1; i < count; before = i++)
		area += loop[before].x * loop[i].y - loop[i].x * loop[before].y;
	for (uint32_t i = 0; (area > 0) != anticlockwise && i < count / 2; i++)
	{
		Point2 kept = loop[i];

		loop[i] = loop[count - 1 - i];
		loop[count - 1 - i] = kept;
	}
}

Part
add_extruded(Kit *kit, Sketch *sketch, double bottom, double top)
{
	ScratchMark mark = scratch_mark();
	Part part = part_begin(kit);
	size_t low = part.first_vertex, high = low + sketch->count, count;

	for (uint32_t loop = 0, first = 0; loop < sketch->loops; first = sketch->ends[loop++])
	{
		uint32_t end = sketch->ends[loop];

		wind_loop(sketch->points + first, end - first, loop == 0);
		for (uint32_t i = first, before = end - 1; i < end; before = i++)
		{
			kit_triangle(kit, low + before, high + i, low + i);
			kit_triangle(kit, low + before, high + before, high + i);
		}
	}
	for (int side = 0; side < 2; side++)
		for (uint32_t i = 0; i < sketch->count; i++)
			kit_vertex(kit, vec3(sketch->points[i].x, side ? top : bottom, sketch->points[i].y));

	const uint32_t *face =
		triangulate_with_holes(sketch->points, sketch->ends, sketch->loops, &count);

	for (; count > 0; count--, face += 3)
	{
		kit_triangle(kit, low + face[0], low + face[1], low + face[2]);
		kit_triangle(kit, high + face[0], high + face[2], high + face[1]);
	}
	sketch->count = sketch->loops = 0;
	scratch_release(mark);
	return part;
}

Part
add_revolved(Kit *kit, const Point2 *outline, int count)
{
	Part part = part_begin(kit);
	int rings = kit->sides + 8;

	for (int ring = 0; ring < rings; ring++)
	{
		Point2 p = on_circle(360.0 * ring / rings);

		for (int i = 0; i < count; i++)
			kit_vertex(kit, vec3(p.x * outline[i].x, outline[i].y, p.y * outline[i].x));
	}
	return kit_skin(kit, part, count, true);
}

Part
add_sleeve(Kit *kit, double bore, double radius, double bottom, double top)
{
	return add_revolved(kit, POINTS({bore, bottom}, {radius, bottom}, {radius, top}, {bore, top}));
}
