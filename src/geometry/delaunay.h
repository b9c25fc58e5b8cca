/*
 * A triangulation of a region of the plane that is kept Delaunay by flipping edges (Lawson 1977),
 * as points are added within it. Its border stays as it is.
 */
#pragma once

#include "geometry/space.h"

#define NO_TWIN UINT32_MAX

/* Edges 3t to 3t + 2 go round triangle t, turning left. */
typedef struct HalfEdge
{
	uint32_t from; /* a point's number */
	uint32_t twin; /* the same edge in the neighbouring triangle; NO_TWIN on the border */
	bool checked;  /* for the caller. It is false in each new edge. */
} HalfEdge;

typedef struct Delaunay
{
	Point2 *points;
	HalfEdge *edges;
	uint32_t *suspects; /* edges that may need a flip */
	size_t point_count, point_capacity, edge_count, edge_capacity, suspect_count, suspect_capacity;
} Delaunay;

/* Starts from any triangulation. Triangles that are turned over stay so, and do no harm. */
Delaunay delaunay_open(const Point2 *points, size_t point_count, const uint32_t *triangles,
					   size_t triangle_count);
void delaunay_close(Delaunay *mesh);

/*
 * Makes four triangles of the two at an inner edge, round a new point. Does nothing, and returns
 * false, if one would be turned over, or the point is nearer than `clearance` to a side of theirs
 * that is on the border.
 */
bool delaunay_split(Delaunay *mesh, uint32_t edge, Point2 point, double clearance);

/* The same for a point within a triangle, or on one of its sides. */
bool delaunay_insert(Delaunay *mesh, uint32_t triangle, Point2 point, double clearance);
