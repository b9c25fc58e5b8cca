/*
 * Numbers that a copy of a surface shares, however it was turned, mirrored, scaled or meshed. Each
 * is an exact integral over the triangles, so only faceting and rounding move it, and a mesh shows
 * how much of those it has. Two parts with flat faces must agree to a few thousandths.
 *
 * Most are taken once the surface is stretched to a deviation of 1 along each principal axis. A
 * thin direction then counts as much as a long one, and the shrinking that facets cause mostly
 * cancels. Eigenvalues keep them steady where the axes are not, as on a round part.
 */
#pragma once

#include "catalog/extent.h"

/*
 * Where each group starts among the values. The first are the logarithms of the extent's lengths.
 * x is a stretched point, and n its normal.
 */
enum
{
	NORMALS = EXTENT_LENGTHS, /* the roots of the eigenvalues of the mean of n n', unstretched */
	FOURTH_MOMENTS = NORMALS + 3,       /* the logarithms of those of |x|^2 x x' */
	THIRD_MOMENTS = FOURTH_MOMENTS + 3, /* their singular values */
	SKEW = THIRD_MOMENTS + 3,           /* the length of the mean of |x|^2 x */
	HEIGHT,                             /* the root mean square of n . x */
	INVARIANTS
};

typedef struct Invariants
{
	float values[INVARIANTS];
	float coarseness; /* the facets' mean slack, over the mean deviation along their normals */
	float doubt;      /* how far rounding and repeated triangles may have moved any value */
} Invariants;

/* `millimetres` is the length of the mesh's unit. */
Invariants mesh_invariants(const Mesh *mesh, double millimetres);

/* Whether the second could be a copy of the first, once that has grown by e^growth. */
bool could_be_copy(const Invariants *a, const Invariants *b, double growth);

/* The growth at which their lengths agree best. */
double likeliest_growth(const Invariants *a, const Invariants *b);

/*
 * A box that meets that of any copy. Its first side is for the size, and moves by the growth. The
 * others do not.
 */
void copy_box(const Invariants *invariants, float low[INVARIANTS], float high[INVARIANTS]);
