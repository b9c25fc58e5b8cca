/*
 * The parts from which shapes are generated. x is to the side, y up and z forward; angles are in
 * degrees. Every part is closed and wound outwards, and parts may overlap. Only arithmetic and
 * square roots are used, so that a seed gives the same mesh on every machine.
 */
#pragma once

#include "geometry/space.h"
#include "mesh/mesh.h"

#define KIT_SITES 1024

typedef struct Kit
{
	uint64_t seed;
	uint64_t relative; /* 0, or the seed by which a relative's sizes stray from the design's */
	uint32_t draws[KIT_SITES];
	int sides; /* of a round body; a multiple of 8 */
	Vec3 *vertices;
	uint32_t *triangles;
	size_t vertex_count, vertex_capacity;
	size_t triangle_count, triangle_capacity;
} Kit;

/*
 * Random choices, from the variable `kit`. C leaves the order of a call's arguments open, so each
 * place in a file draws from a stream of its own. Adding a place changes the shapes below it.
 */
#define BETWEEN(low, high) kit_draw(kit, __COUNTER__, low, high)
#define ABOUT(size) ((size) *BETWEEN(0.7, 1.35))
#define EITHER_WAY(size) ((size) *BETWEEN(-1, 1))
#define CHANCE(probability) (kit_choice(kit, __COUNTER__) < (probability))
#define COUNT(low, high) ((int) BETWEEN(low, (high) + 1))
#define OFFSET(size) vec3(EITHER_WAY(size), EITHER_WAY(size), EITHER_WAY(size))
#define UP_TO_TIMES(low, factor) kit_skewed(low, factor, BETWEEN(0, 1))

/* Relatives share their choices, from 0 to 1, and differ somewhat in their draws. */
double kit_choice(Kit *kit, int site);
double kit_draw(Kit *kit, int site, double low, double high);

/* From low to low * factor as the share goes from 0 to 1, and nearer to low for most of the way. */
static inline double
kit_skewed(double low, double factor, double share)
{
	return low * (1 + (factor - 1) * share * share * share);
}

typedef enum Axis
{
	X_AXIS,
	Y_AXIS,
	Z_AXIS
} Axis;

/* A place on a tube, with the section's half width (towards x, at first) and half height. */
typedef struct Knot
{
	Vec3 at;
	double width, height; /* a height of 0 means the same as the width */
} Knot;

#define LIST(type, ...) (const type[]){__VA_ARGS__}, (int) COUNT_OF(((const type[]){__VA_ARGS__}))
#define POINTS(...) LIST(Point2, __VA_ARGS__)
#define KNOTS(...) LIST(Knot, __VA_ARGS__)

typedef enum Curve
{
	ANGULAR, /* straight lines between the points */
	SMOOTH,  /* a spline through them */
} Curve;

/* All that has been added since some moment. */
typedef struct Part
{
	size_t first_vertex, first_triangle;
} Part;

static inline Part
part_begin(const Kit *kit)
{
	return (Part){kit->vertex_count, kit->triangle_count};
}

/* The cosine and the sine. */
Point2 on_circle(double degrees);

/* Sizes are half extents. Squareness runs from 0, for an ellipse, to 1, for a rectangle. */
Part add_box(Kit *kit, Vec3 centre, Vec3 size);
Part add_blob(Kit *kit, Vec3 centre, Vec3 size, double squareness);
Part add_ball(Kit *kit, Vec3 centre, double radius);
Part add_tube(Kit *kit, Curve curve, double squareness, const Knot *knots, int count);
Part add_rod(Kit *kit, Vec3 from, Vec3 to, double from_radius, double to_radius);
Part add_bar(Kit *kit, Vec3 from, Vec3 to, double width, double height);

/* An upright plate between two heights, centred on the y axis. */
Part add_slab(Kit *kit, double bottom, double top, double width, double depth, double squareness);

/* A thin tapered blade whose chords lie along z. */
Part add_fin(Kit *kit, Vec3 root, Vec3 tip, double root_chord, double tip_chord, double thickness);

/* These turn about the y axis. A profile is (radius, height), and both its ends are capped. */
Part add_lathe(Kit *kit, Curve curve, int sides, const Point2 *profile, int count);
Part add_ring(Kit *kit, double radius, double width, double height, double squareness);

/* An outline of (z, y), all visible from the mean of its points, drawn out along x. */
Part add_prism(Kit *kit, double width, const Point2 *outline, int count);

/* A flat outline of (x, z) around the y axis, with a round hole. */
Part add_pierced(Kit *kit, double hole, double height, const Point2 *outline, int count);

/* A closed outline of (radius, height), turned about the y axis, which it does not touch. */
Part add_revolved(Kit *kit, const Point2 *outline, int count);

/* A pipe on the y axis, between two heights. */
Part add_sleeve(Kit *kit, double bore, double radius, double bottom, double top);

/* An outline of (x, z) and then its holes, which do not cross. Start one with {0}. */
#define SKETCH_POINTS 2048
#define SKETCH_LOOPS 64

typedef struct Sketch
{
	Point2 points[SKETCH_POINTS];
	uint32_t ends[SKETCH_LOOPS];
	uint32_t count, loops;
} Sketch;

/* These add to the open loop, until sketch_close() ends it. */
void sketch_points(Sketch *sketch, const Point2 *points, int count);
void sketch_arc(Sketch *sketch, Point2 centre, double radius, double from, double to);
void sketch_close(Sketch *sketch);

/* These add a whole loop. Sizes are half extents, and a mirrored loop is given for x >= 0. */
void sketch_polygon(Sketch *sketch, Point2 centre, double radius, int sides);
void sketch_rectangle(Sketch *sketch, Point2 centre, double x, double z, double rounding);
void sketch_mirrored(Sketch *sketch, const Point2 *half, int count);

/* Draws a sketch out between two heights, and empties it. */
Part add_extruded(Kit *kit, Sketch *sketch, double bottom, double top);

/* These change a part in place. */
Part part_move(Kit *kit, Part part, Vec3 by);
Part part_map(Kit *kit, Part part, Mat3 map);
Part part_turn(Kit *kit, Part part, Axis axis, double degrees);
Part part_stretch(Kit *kit, Part part, Vec3 factors);

/* Turns a part inside out, so that it bounds a cavity. */
void part_reverse(Kit *kit, Part part);

/* These add copies, until there are two or `count`. */
Part part_mirror(Kit *kit, Part part, Axis axis);
Part part_repeat(Kit *kit, Part part, int count, Vec3 step);
Part part_around(Kit *kit, Part part, Axis axis, int count);

/* A copy in each of the four quarters around the y axis. */
Part part_corners(Kit *kit, Part part);

/*
 * Joins rings of `sides` vertices, the last that were added, into a surface. It is closed by
 * joining the last ring to the first if `loop` is set, and by two caps otherwise.
 */
Part kit_skin(Kit *kit, Part part, int sides, bool loop);
void kit_vertex(Kit *kit, Vec3 vertex);
void kit_triangle(Kit *kit, size_t a, size_t b, size_t c);
