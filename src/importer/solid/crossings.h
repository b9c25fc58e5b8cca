/*
 * Where two surfaces cross. Corners lie on a grid, so that every test is an exact determinant, and
 * ties are broken as if the second surface were moved by (e, e^2, e^3) for a vanishing e
 * (Edelsbrunner and Mucke 1990). So two triangles either miss each other or cross in a segment,
 * each of whose ends is where an edge of one passes through the inside of the other.
 */
#pragma once

#include "base/base.h"

/* No coordinate is past this, so a determinant of differences fits in 128 bits. */
#define GRID_REACH ((int64_t) 1 << 39)

typedef struct GridPoint
{
	int64_t at[3];
} GridPoint;

/* The vertices and triangles of the first surface, and then those of the second. */
typedef struct SurfacePair
{
	const GridPoint *points;
	const uint32_t *triangles;
	size_t point_count, triangle_count;
	size_t first_points, first_triangles; /* how many the first surface has */
} SurfacePair;

/* An edge that passes through a triangle of the other surface. */
typedef struct Crossing
{
	uint32_t low, high; /* the edge's vertices, in the order of their numbers */
	double share;       /* of the way from low to high */
	uint32_t triangle;
	int inwards; /* 1 if that way leads in through the triangle's front, and else -1 */
} Crossing;

/*
 * Seen from the front, the inside of the second surface is to its right in the first's triangle,
 * and the inside of the first is to its left in the second's.
 */
typedef struct Segment
{
	uint32_t triangle;
	uint32_t from, to; /* numbers of crossings */
} Segment;

typedef struct Intersection
{
	Crossing *crossings; /* by edge, and in order along each */
	size_t crossing_count;
	Segment *segments; /* by triangle: each is listed for both of its triangles */
	size_t segment_count;
} Intersection;

/* Both arrays come from mem_alloc(). */
Intersection intersect_surfaces(const SurfacePair *pair);

/* The number of an edge's first crossing. *count is how many it has. */
size_t edge_crossings(const Intersection *found, uint32_t low, uint32_t high, size_t *count);

/* How many times the other surface winds around a vertex: 1 inside it, and 0 outside. */
int winding_number(const SurfacePair *pair, uint32_t vertex);
