/*
 * Groups of like shapes, with no threshold and no count to choose. Ward's method (1963) joins the
 * two groups whose union adds least to the sum of squared distances from the groups' means. It
 * stops where that costs more than a group is worth, which, as in the Bayesian information
 * criterion, grows as the logarithm of the number of rows.
 */
#pragma once

#include "base/settings.h"
#include "catalog/invariants.h"
#include "encoder/shapevec.h"

extern const Option cluster_options[];

/* How many numbers follow the vector's in a shape's point. */
#define FORM_FEATURES (INVARIANTS - FOURTH_MOMENTS + 3 + 6)

/*
 * The point that stands for a shape, among clusters and for labels: its vector, and what views show
 * badly. In a view all long bars are the same thin line, and a square one looks like a nearly
 * square.
 */
void shape_point(const ShapeVec *vec, const Invariants *invariants, float *out);

/*
 * The cluster of each point, from mem_alloc(). They are numbered from 0, the largest first. The
 * points are overwritten.
 */
uint32_t *find_clusters(Matrix points, const Settings *settings);
