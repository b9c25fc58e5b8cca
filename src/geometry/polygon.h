/*
 * Cuts a polygon into triangles by clipping ears (Meisters 1975), in the plane that Newell's normal
 * gives. Holes that are joined to the outline by a doubled edge come out right. A polygon that
 * crosses itself has no right answer, and gets some triangles that span its corners.
 */
#pragma once

#include "base/base.h"

#define MAX_CONCAVE_CORNERS 2000000

/*
 * `fan` holds corners - 2 triangles that share the polygon's first corner. They stay if they cover
 * it exactly, and are replaced by as many that do if not. Time is at most in proportion to
 * corners^1.5, and about corners * log(corners) on usual shapes.
 */
void triangulate_fan(const double *vertices, uint32_t *fan, uint32_t corners);
