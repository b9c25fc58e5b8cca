/*
 * What a classifier keeps of a training mesh or scan, so that a crop can be laid on it: points of
 * the surface that a camera can see, with their outward normals, scaled into the unit ball.
 *
 * Stored as: its label, whether it has a twin and is a scan, its radius, unit and view size, and
 * the points and normals as 16-bit fractions.
 */
#pragma once

#include "base/bytes.h"
#include "image/lens.h"
#include "match/votes.h"
#include "mesh/mesh.h"

#define LIKENESS_SPOTS 3000 /* at most */
#define LIKENESS_BYTES (24 + LIKENESS_SPOTS * 6 * sizeof(int16_t))

/* Empty until likeness_prepare(). */
typedef struct LikenessIndex
{
	PairTable *table;
	const uint16_t *nearest; /* for each cell of a grid over the ball, the number of a spot */
} LikenessIndex;

typedef struct Likeness
{
	int label;
	bool twin;       /* another label has its mirror image */
	float radius;    /* in its own unit */
	float metres;    /* in that unit, or 0 if that is not known */
	float view_size; /* the mean depth_object_size() of its views, in radii */
	bool scan;       /* it has only what one view showed */
	int count;
	const int16_t *spots; /* x, y, z and the normal's of each */
	LikenessIndex *index;
	int number; /* among those of its label in a gallery, from 1 */
} Likeness;

/* These append the stored form. A scan has a camera, and shows one object. */
void write_mesh_likeness(Writer *writer, const Mesh *mesh, int label, bool twin);
void write_scan_likeness(Writer *writer, const DepthImage *scan, int label);

/* Validates fully. The result points into the bytes. */
Likeness read_likeness(Reader *reader, int labels);

/*
 * Makes the index of a likeness that has spots, unless it is there. That takes milliseconds and up
 * to 1 MB, which lasts as long as the likeness, so it waits for the first crop that needs it.
 */
void likeness_prepare(const Likeness *likeness);

static inline Surfel
likeness_spot(const Likeness *likeness, int number)
{
	const int16_t *spot = likeness->spots + 6 * (size_t) number;

	return (Surfel){vec3_scale(vec3(spot[0], spot[1], spot[2]), 1.0 / INT16_MAX),
					vec3_scale(vec3(spot[3], spot[4], spot[5]), 1.0 / INT16_MAX)};
}

#define NEAREST_CELLS 44 /* along each side of the grid */
#define NEAREST_REACH 1.1

/* A spot near the surfel. Of a thin wall, it is one on the side that the surfel faces. */
static inline Surfel
likeness_nearest(const Likeness *likeness, Surfel surfel)
{
	const double cell = 2 * NEAREST_REACH / NEAREST_CELLS;
	Vec3 place = vec3_scale(vec3_step(surfel.point, surfel.normal, 0.7 * cell), 1 / cell);
	const double middle = NEAREST_CELLS / 2.0, last = NEAREST_CELLS - 1;
	int x = (int) CLAMP(place.x + middle, 0, last), y = (int) CLAMP(place.y + middle, 0, last);
	int z = (int) CLAMP(place.z + middle, 0, last);

	return likeness_spot(likeness,
						 likeness->index->nearest[(z * NEAREST_CELLS + y) * NEAREST_CELLS + x]);
}
