/*
 * Comparing meshes by where their surface lies. Their poses may order and point their axes
 * differently, so each candidate's outer grid is first turned to fit the query's best. Candidates
 * that are like the query then fit each other too, and a pair takes just one product.
 */
#pragma once

#include "encoder/view_set.h"

/* The cosines between every two meshes' grids, in scratch memory. The query's set is first. */
Matrix grid_cosines(const ShapeVec *sets, int count);
