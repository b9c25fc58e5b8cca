/*
 * Cuts a polygon with holes into triangles. Each hole is joined to the outline by a doubled edge
 * (Eberly 2002), and what results is cut as in polygon.h. Time is that of polygon.h, and the
 * number of holes times the number of points.
 */
#pragma once

#include "geometry/space.h"

/*
 * The loops lie one after another, and loop i ends before point loop_ends[i]. The largest is the
 * outline, and the triangles are wound as it is. The others are holes, wound either way. Every edge
 * of a loop is used, even where loops cross, but loops of under three points are ignored.
 *
 * Returns three point numbers for each triangle, in scratch memory.
 */
uint32_t *triangulate_with_holes(const Point2 *points, const uint32_t *loop_ends, size_t loop_count,
								 size_t *triangle_count);
