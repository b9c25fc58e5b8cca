/*
 * The short vectors of all views of an input, in one shapevec of bytes: VIEW_DIMS numbers for each
 * view, and then a mark that rounding never gives, so that no other vector passes for one.
 */
#pragma once

#include "encoder/shapevec.h"

#define VIEW_DIMS 128
#define MOST_VIEWS_IN_SET ((MAX_BYTE_DIMENSIONS - 1) / VIEW_DIMS)

/* From a row of VIEW_DIMS numbers for each view. In scratch memory. */
ShapeVec view_set_create(uint64_t encoder, Subject subject, const Matrix *views);

/*
 * The cosine distance from each view to the nearest of the other set, averaged over both sets. If
 * only one is of a whole mesh, just the other's view counts. Fails unless both are sets of views
 * from one encoder.
 */
double view_set_distance(const ShapeVec *a, const ShapeVec *b);
