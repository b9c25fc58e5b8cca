/*
 * Fingerprints of the border of a set of triangles, which need no table. Each directed edge adds a
 * number that its reverse takes away again, so only the edges of the border remain. Triangles cover
 * a face just if their border is the face's, and they are closed just if it is zero.
 */
#pragma once

#include "base/random.h"

static inline uint64_t
point_print(const double xyz[3])
{
	uint64_t print = 0;

	for (int axis = 0; axis < 3; axis++)
	{
		double coordinate = xyz[axis] + 0.0; /* -0 becomes 0 */
		uint64_t bits;

		memcpy(&bits, &coordinate, sizeof(bits));
		print = rng_next(&(Rng){print + bits});
	}
	return print;
}

static inline uint64_t
edge_print(uint64_t from, uint64_t to)
{
	return rng_next(&(Rng){3 * from + to}) - rng_next(&(Rng){3 * to + from});
}

static inline uint64_t
triangle_print(uint64_t a, uint64_t b, uint64_t c)
{
	return edge_print(a, b) + edge_print(b, c) + edge_print(c, a);
}
