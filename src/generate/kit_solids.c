/* The kit's solids. Each is a run of rings with a skin over it. */
#include "generate/kit.h"

#define SPLINE_STEPS 4

/* Sides for a body this thick, in a shape whose size is about 1. */
static int
sides_for(const Kit *kit, double radius)
{
	return radius < 0.04 ? 8 : radius < 0.15 ? 16 : kit->sides;
}

/* A point of the curve that runs from the unit circle to the square around it. */
static Point2
on_section(double degrees, double squareness)
{
	Point2 p = on_circle(degrees);
	double norm = 1 - squareness + squareness * fmax(fabs(p.x), fabs(p.y));

	return (Point2){p.x / norm, p.y / norm};
}

static void
add_section(Kit *kit, Vec3 centre, Vec3 across, Vec3 up, int sides, double squareness)
{
	for (int i = 0; i < sides; i++)
	{
		Point2 p = on_section(45 + 360.0 * i / sides, squareness);

		kit_vertex(kit, vec3_add(centre, vec3_mix(across, p.x, up, p.y)));
	}
}

Part
add_box(Kit *kit, Vec3 centre, Vec3 size)
{
	static const char faces[] = "021123456576014154263367042246135375";
	Part part = part_begin(kit);
	size_t first = part.first_vertex - '0';

	for (int i = 0; i < 8; i++)
		kit_vertex(kit, vec3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1));
	for (const char *face = faces; *face; face += 3)
		kit_triangle(kit, first + face[0], first + face[1], first + face[2]);
	return part_move(kit, part_stretch(kit, part, size), centre);
}

Part
add_blob(Kit *kit, Vec3 centre, Vec3 size, double squareness)
{
	Part part = part_begin(kit);
	int sides = sides_for(kit, fmax(fmax(size.x, size.y), size.z));

	for (int ring = 1; ring < sides / 2; ring++)
	{
		Point2 p = on_section(360.0 * ring / sides, squareness);

		add_section(kit, vec3(0, p.x, 0), vec3(p.y, 0, 0), vec3(0, 0, p.y), sides, squareness);
	}
	kit_skin(kit, part, sides, false);
	kit->vertices[kit->vertex_count - 2].y = 1;
	kit->vertices[kit->vertex_count - 1].y = -1;
	return part_move(kit, part_stretch(kit, part, size), centre);
}

Part
add_ball(Kit *kit, Vec3 centre, double radius)
{
	return add_blob(kit, centre, vec3(radius, radius, radius), 0);
}

/* Catmull and Rom's spline, at `place` between 0 and count - 1. */
static Knot
knot_at(const Knot *knots, int count, double place)
{
	int span = (int) place;
	double t = place - span, s = 1 - t;
	double weights[] = {-t * s * s / 2, 1 + t * t * (1.5 * t - 2.5), 1 + s * s * (1.5 * s - 2.5),
						-s * t * t / 2};
	Knot knot = {0};

	for (int i = 0; i < 4; i++)
	{
		const Knot *near = &knots[CLAMP(span + i - 1, 0, count - 1)];

		knot.at = vec3_step(knot.at, near->at, weights[i]);
		knot.width += weights[i] * near->width;
		knot.height += weights[i] * (near->height > 0 ? near->height : near->width);
	}
	knot.width = fmax(knot.width, 1e-3);
	knot.height = fmax(knot.height, 1e-3);
	return knot;
}

Part
add_tube(Kit *kit, Curve curve, double squareness, const Knot *knots, int count)
{
	Part part = part_begin(kit);
	double step = curve == SMOOTH ? 1.0 / SPLINE_STEPS : 1, thickest = 0, end = count - 1;
	Vec3 across = {0};

	for (int i = 0; i < count; i++)
		thickest = fmax(thickest, fmax(knots[i].width, knots[i].height));

	int sides = squareness == 1 ? 4 : sides_for(kit, thickest);

	for (int ring = 0; ring * step <= end; ring++)
	{
		double place = ring * step;
		Knot knot = knot_at(knots, count, place);
		Vec3 tangent = vec3_unit(vec3_sub(knot_at(knots, count, fmin(place + step, end)).at,
										  knot_at(knots, count, fmax(place - step, 0)).at));

		across = ring ? vec3_unit(vec3_reject(across, tangent)) : vec3_perpendicular(tangent);
		add_section(kit, knot.at, vec3_scale(across, knot.width),
					vec3_scale(vec3_cross(tangent, across), knot.height), sides, squareness);
	}
	return kit_skin(kit, part, sides, false);
}

Part
add_rod(Kit *kit, Vec3 from, Vec3 to, double from_radius, double to_radius)
{
	return add_tube(kit, ANGULAR, 0, KNOTS({from, from_radius}, {to, to_radius}));
}

Part
add_bar(Kit *kit, Vec3 from, Vec3 to, double width, double height)
{
	return add_tube(kit, ANGULAR, 1, KNOTS({from, width, height}, {to, width, height}));
}

Part
add_slab(Kit *kit, double bottom, double top, double width, double depth, double squareness)
{
	return add_tube(kit, ANGULAR, squareness,
					KNOTS({{0, bottom, 0}, width, depth}, {{0, top, 0}, width, depth}));
}

Part
add_fin(Kit *kit, Vec3 root, Vec3 tip, double root_chord, double tip_chord, double thickness)
{
	Part part = part_begin(kit);
	Vec3 along = vec3(0, 0, 1), normal = vec3_unit(vec3_cross(along, vec3_sub(tip, root)));

	add_section(kit, root, vec3_scale(along, root_chord), vec3_scale(normal, thickness), 8, 0);
	add_section(kit, tip, vec3_scale(along, tip_chord), vec3_scale(normal, thickness / 2), 8, 0);
	return kit_skin(kit, part, 8, false);
}

Part
add_lathe(Kit *kit, Curve curve, int sides, const Point2 *profile, int count)
{
	ScratchMark mark = scratch_mark();
	Part part = part_begin(kit);
	Knot *knots = scratch_alloc(count, sizeof(Knot));
	int steps = curve == SMOOTH ? SPLINE_STEPS : 1;

	for (int i = 0; i < count; i++)
		knots[i] = (Knot){{0, profile[i].y, 0}, profile[i].x};
	for (int ring = 0; ring <= (count - 1) * steps; ring++)
	{
		Knot knot = knot_at(knots, count, (double) ring / steps);

		add_section(kit, knot.at, vec3(knot.width, 0, 0), vec3(0, 0, knot.width), sides, 0);
	}
	scratch_release(mark);
	return kit_skin(kit, part, sides, false);
}

Part
add_ring(Kit *kit, double radius, double width, double height, double squareness)
{
	Part part = part_begin(kit);
	int sides = squareness == 1 ? 4 : sides_for(kit, fmax(width, height));
	int rings = sides_for(kit, radius);

	for (int ring = 0; ring < rings; ring++)
	{
		Point2 p = on_circle(360.0 * ring / rings);
		Vec3 out = vec3(p.x, 0, p.y);

		add_section(kit, vec3_scale(out, radius), vec3_scale(out, width), vec3(0, height, 0), sides,
					squareness);
	}
	return kit_skin(kit, part, sides, true);
}

Part
add_prism(Kit *kit, double width, const Point2 *outline, int count)
{
	Part part = part_begin(kit);

	for (int side = -1; side <= 1; side += 2)
		for (int i = 0; i < count; i++)
			kit_vertex(kit, vec3(side * width, outline[i].y, outline[i].x));
	return kit_skin(kit, part, count, false);
}

Part
add_pierced(Kit *kit, double hole, double height, const Point2 *outline, int count)
{
	Part part = part_begin(kit);

	for (int ring = 0; ring < 4; ring++)
		for (int i = 0; i < count; i++)
		{
			Vec3 vertex = vec3(outline[i].x, 0, outline[i].y);

			if (ring >= 2)
				vertex = vec3_scale(vec3_unit(vertex), hole);
			vertex.y = ring == 1 || ring == 2 ? height : -height;
			kit_vertex(kit, vertex);
		}
	return kit_skin(kit, part, count, true);
}
