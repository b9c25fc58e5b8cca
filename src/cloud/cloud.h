/*
 * A point cloud, in its file's own units and axes.
 *
 * Stored as: format version, count, origin, unit, coverage, whether it has normals, the grid's size
 * and camera, the points, their normals, and their cells of the grid.
 */
#pragma once

#include "geometry/motion.h"
#include "image/depth.h"
#include "mesh/affine.h"

#define MAX_POINTS 40000000

typedef enum Coverage
{
	COVERAGE_UNKNOWN,
	COVERAGE_VIEW,  /* what one camera saw */
	COVERAGE_WHOLE, /* an object from all sides */
} Coverage;

/* There is at least one point, and no coordinate is NaN or past MAX_COORDINATE. */
typedef struct Cloud
{
	uint32_t count;
	double origin[3];     /* added to each point, so that far-off clouds keep their detail */
	const float *points;  /* x, y, z of each */
	const float *normals; /* likewise, of length 1 or 0; or NULL */
	const char *unit;     /* "" if it is not known */
	Coverage coverage;

	/*
	 * An organised cloud has a cell of a grid for each point, in rising order, and others have
	 * NULL. The grid has no pixels. If it has a camera, that sees each point at the distance |z|.
	 */
	const uint32_t *cells;
	DepthImage grid;
} Cloud;

/* Rows of x, y and z, as a file has them. A row with a NaN or an infinity stands for no point. */
typedef struct PointRows
{
	size_t count;
	size_t width; /* of the grid that they fill, or 0 */
	double *points;
	double *normals; /* of any length, or NULL */
} PointRows;

/*
 * Uses up the rows. In a grid, a row of zeros also stands for no point. Fails if no point is left.
 * The cloud is from mem_alloc().
 */
Cloud cloud_from_rows(PointRows rows);

/* Fails past the limit. */
void cloud_check_count(size_t count);

/* With the origin added. */
static inline Vec3
cloud_point(const Cloud *cloud, size_t i)
{
	return vec3_add(vec3(cloud->origin[0], cloud->origin[1], cloud->origin[2]),
					vec3_load(cloud->points + 3 * i));
}

static inline Surfel
cloud_surfel(const Cloud *cloud, size_t i)
{
	return (Surfel){cloud_point(cloud, i),
					cloud->normals ? vec3_load(cloud->normals + 3 * i) : vec3(0, 0, 0)};
}

/* The least x, y and z, and then the greatest. */
void cloud_bounds(const Cloud *cloud, double bounds[6]);

/* From mem_alloc(). It keeps its grid but not the camera, and its unit if the map keeps lengths. */
Cloud cloud_transform(const Cloud *cloud, const Affine *map);

/* At most this many bytes hold such a cloud. Fails past the limit, so call it before long work. */
size_t cloud_value_size(uint32_t count, bool has_normals, bool has_cells);

Bytes cloud_encode(const Cloud *cloud);

/* Validates fully. The result points into the bytes. */
Cloud cloud_decode(Bytes bytes);

/* All but the arrays, from the first CLOUD_HEADER_BYTES of a valid value. */
#define CLOUD_HEADER_BYTES (40 + MAX_UNIT_TEXT + DEPTH_HEADER_BYTES)
Cloud cloud_decode_header(Bytes bytes);
