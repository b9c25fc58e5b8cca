#include "cloud/cloud.h"

#include "geometry/quantile.h"
#include "mesh/arrays.h"
#include "mesh/measure.h"

#define FORMAT_VERSION 1
#define ORIGIN_SAMPLES 255

/* An axis has an origin of its own if the points are this many times as far off as they spread. */
#define FAR_OFF 16

enum
{
	HAS_NORMALS = 1,
	HAS_CELLS = 2,
	IS_ISOLATED = 4,
};

void
cloud_check_count(size_t count)
{
	if (count > MAX_POINTS)
		fail_hint(PAST_LIMIT, "Thin the cloud, or split it into tiles.",
				  "point cloud has more than the limit of %d points", MAX_POINTS);
}

/* Moves the rows that hold points to the front, and returns how many they are. */
static uint32_t
keep_points(PointRows rows, uint32_t *cells)
{
	size_t kept = 0;

	for (size_t i = 0; i < rows.count; i++)
	{
		const double *p = rows.points + 3 * i;
		double size = MAX(MAX(fabs(p[0]), fabs(p[1])), fabs(p[2]));

		allow_cancel(i);
		if (!isfinite(p[0]) || !isfinite(p[1]) || !isfinite(p[2]) || (cells && size == 0))
			continue;
		if (size > MAX_COORDINATE / 2)
			fail(PAST_LIMIT, "point cloud has the coordinate %g, which is past the limit of %g",
				 size, MAX_COORDINATE / 2);
		memmove(rows.points + 3 * kept, p, sizeof(double[3]));
		if (rows.normals)
			memmove(rows.normals + 3 * kept, rows.normals + 3 * i, sizeof(double[3]));
		if (cells)
			cells[kept] = (uint32_t) i;
		kept++;
	}
	if (kept == 0)
		fail(BAD_DATA, "point cloud is empty: %s",
			 rows.count == 0 ? "it has no points"
			 : cells         ? "each of its points is zero, NaN or infinite"
							 : "each of its points has a coordinate that is NaN or infinite");
	return (uint32_t) kept;
}

/*
 * Floats stay as they are. Doubles are measured from their median, not from their bounds as a
 * mesh's are: a survey often holds a few points at zero.
 */
static double
choose_origin(const double *coordinates, size_t count)
{
	size_t taken = MIN(count, ORIGIN_SAMPLES), exact = 0;
	float sample[ORIGIN_SAMPLES];

	while (exact < count && (float) coordinates[3 * exact] == coordinates[3 * exact])
		exact++;
	if (exact == count)
		return 0;
	for (size_t i = 0; i < taken; i++)
		sample[i] = (float) coordinates[3 * (i * count / taken)];

	float median = quantile(sample, taken, 0.5);
	float spread = quantile(sample, taken, 0.75) - quantile(sample, taken, 0.25);

	return fabsf(median) > FAR_OFF * spread ? median : 0;
}

static const float *
unit_normals(const double *normals, size_t count)
{
	float *units = mem_alloc(count, sizeof(float[3]));
	bool any = false;

	for (size_t i = 0; i < count; i++)
	{
		Vec3 normal = vec3(normals[3 * i], normals[3 * i + 1], normals[3 * i + 2]);
		double length = vec3_length(normal);
		bool sound = length > 1e-100 && isfinite(length);

		/* One that is a unit vector already, as floats go, comes back from a file unchanged. */
		allow_cancel(i);
		vec3_store(units + 3 * i, !sound                    ? vec3(0, 0, 0)
								  : fabs(length - 1) < 2e-7 ? normal
															: vec3_scale(normal, 1 / length));
		any |= sound;
	}
	return any ? units : NULL;
}

Cloud
cloud_from_rows(PointRows rows)
{
	cloud_check_count(rows.count);
	if (rows.width > 0 && rows.count % rows.width != 0)
		fail(BAD_DATA, "point cloud has %zu points, which do not fill rows of %zu", rows.count,
			 rows.width);
	if (rows.width > MAX_IMAGE_SIDE || (rows.width > 0 && rows.count / rows.width > MAX_IMAGE_SIDE))
		rows.width = 0;

	uint32_t *cells = rows.width > 0 ? mem_alloc(rows.count, sizeof(uint32_t)) : NULL;
	Cloud cloud = {keep_points(rows, cells), .unit = "", .cells = cells};
	float *points = mem_alloc(cloud.count, sizeof(float[3]));

	for (int axis = 0; axis < 3; axis++, check_interrupts())
		cloud.origin[axis] = choose_origin(rows.points + axis, cloud.count);
	Kernel(point_offsets)(rows.points, cloud.count, cloud.origin, points);
	cloud.points = points;
	cloud.normals = rows.normals ? unit_normals(rows.normals, cloud.count) : NULL;
	if (cells)
		cloud.grid.distance = (Image){(int) rows.width, (int) (rows.count / rows.width)};
	return cloud;
}

void
cloud_bounds(const Cloud *cloud, double bounds[6])
{
	float low[3], high[3];

	Kernel(point_extents)(cloud->points, cloud->count, (const float[3][3]){{1}, {0, 1}, {0, 0, 1}},
						  low, high);
	for (int axis = 0; axis < 3; axis++)
	{
		bounds[axis] = cloud->origin[axis] + low[axis];
		bounds[3 + axis] = cloud->origin[axis] + high[axis];
	}
}

/* Normals follow the inverse transpose, which is the matrix of cofactors over the determinant. */
Cloud
cloud_transform(const Cloud *cloud, const Affine *map)
{
	ScratchMark mark = scratch_mark();
	Vec3 *points = scratch_alloc(cloud->count, sizeof(Vec3));
	Vec3 *normals = cloud->normals ? scratch_alloc(cloud->count, sizeof(Vec3)) : NULL;
	Mat3 linear = affine_linear(map);
	const Vec3 *r = linear.row;
	Mat3 cofactors = {{vec3_cross(r[1], r[2]), vec3_cross(r[2], r[0]), vec3_cross(r[0], r[1])}};
	Vec3 shift = {map->m[0][3], map->m[1][3], map->m[2][3]};

	cofactors = mat3_reverse_rows(&cofactors, mat3_determinant(&linear) < 0 ? 7 : 0);
	for (size_t i = 0; i < cloud->count; i++)
	{
		Surfel surfel = cloud_surfel(cloud, i);

		allow_cancel(i);
		points[i] = vec3_add(mat3_apply(&linear, surfel.point), shift);
		if (!isfinite(points[i].x + points[i].y + points[i].z))
			fail(PAST_LIMIT, "the matrix takes a point past the limit of %g", MAX_COORDINATE / 2);
		if (normals)
			normals[i] = mat3_apply(&cofactors, surfel.normal);
	}

	Cloud moved =
		cloud_from_rows((PointRows){cloud->count, 0, (double *) points, (double *) normals});

	scratch_release(mark);
	moved.unit = affine_keeps_lengths(map) ? cloud->unit : "";
	moved.coverage = cloud->coverage == COVERAGE_WHOLE ? COVERAGE_WHOLE : COVERAGE_UNKNOWN;
	moved.cells = cloud->cells;
	moved.grid = (DepthImage){cloud->grid.distance, .isolated = cloud->grid.isolated};
	return moved;
}

size_t
cloud_value_size(uint32_t count, bool has_normals, bool has_cells)
{
	size_t point_size = 12 + (has_normals ? 12 : 0) + (has_cells ? 4 : 0);
	size_t size = CLOUD_HEADER_BYTES + point_size * count;

	if (size > MAX_VALUE_BYTES)
		fail_hint(PAST_LIMIT, "Thin the cloud, or split it into tiles.",
				  "point cloud of %u points, at %zu bytes each, is larger than the limit of %zu MB",
				  count, point_size, MAX_VALUE_BYTES >> 20);
	return size;
}

Bytes
cloud_encode(const Cloud *cloud)
{
	size_t size = cloud_value_size(cloud->count, cloud->normals, cloud->cells);
	Writer writer = {.data = mem_alloc(size, 1), .capacity = size};

	write_u32(&writer, FORMAT_VERSION);
	write_u32(&writer, cloud->count);
	for (int axis = 0; axis < 3; axis++)
		write_f64(&writer, cloud->origin[axis]);
	write_string(&writer, cloud->unit);
	write_u32(&writer, cloud->coverage);
	write_u32(&writer, (cloud->normals ? HAS_NORMALS : 0) | (cloud->cells ? HAS_CELLS : 0) |
						   (cloud->grid.isolated ? IS_ISOLATED : 0));
	if (cloud->cells)
		write_depth_header(&writer, &cloud->grid, 0);
	write_array(&writer, cloud->points, cloud->count, sizeof(float[3]));
	if (cloud->normals)
		write_array(&writer, cloud->normals, cloud->count, sizeof(float[3]));
	if (cloud->cells)
		write_array(&writer, cloud->cells, cloud->count, sizeof(uint32_t));
	return writer_bytes(&writer);
}

static Cloud
read_header(Reader *reader, int *flags)
{
	Cloud cloud = {(uint32_t) read_int(reader, 1, MAX_POINTS)};

	for (int axis = 0; axis < 3; axis++)
	{
		cloud.origin[axis] = read_f64(reader);
		if (fabs(cloud.origin[axis]) > MAX_COORDINATE)
			reader_reject(reader, "its origin is out of range");
	}
	cloud.unit = read_unit(reader);
	cloud.coverage = (Coverage) read_int(reader, COVERAGE_UNKNOWN, COVERAGE_WHOLE);
	*flags = read_int(reader, 0, HAS_NORMALS | HAS_CELLS | IS_ISOLATED);
	if (*flags & HAS_CELLS)
		cloud.grid =
			depth_decode_header((Bytes){read_raw(reader, DEPTH_HEADER_BYTES), DEPTH_HEADER_BYTES});
	cloud.grid.isolated = *flags & IS_ISOLATED;
	return cloud;
}

Cloud
cloud_decode_header(Bytes bytes)
{
	Reader reader = reader_open(bytes, "point_cloud", FORMAT_VERSION);
	int flags;

	return read_header(&reader, &flags);
}

static bool
are_unit_or_zero(const float *normals, size_t count)
{
	bool sound = true;

	for (const float *n = normals; n < normals + 3 * count; n += 3)
	{
		float square = n[0] * n[0] + n[1] * n[1] + n[2] * n[2];

		sound &= (square == 0) | (fabsf(square - 1) < 1e-5F);
	}
	return sound;
}

static bool
rise_below(const uint32_t *cells, size_t count, size_t limit)
{
	bool rising = true;

	for (size_t i = 1; i < count; i++)
		rising &= cells[i - 1] < cells[i];
	return rising && cells[count - 1] < limit;
}

Cloud
cloud_decode(Bytes bytes)
{
	Reader reader = reader_open(bytes, "point_cloud", FORMAT_VERSION);
	int flags;
	Cloud cloud = read_header(&reader, &flags);

	cloud.points = read_array(&reader, cloud.count, sizeof(float[3]));
	if (flags & HAS_NORMALS)
		cloud.normals = read_array(&reader, cloud.count, sizeof(float[3]));
	if (flags & HAS_CELLS)
		cloud.cells = read_array(&reader, cloud.count, sizeof(uint32_t));
	reader_close(&reader);
	if (!Kernel(floats_within)(cloud.points, 3 * (size_t) cloud.count, (float) MAX_COORDINATE))
		reader_reject(&reader, "a coordinate is NaN, infinite or out of range");
	check_interrupts();
	if (cloud.normals && !are_unit_or_zero(cloud.normals, cloud.count))
		reader_reject(&reader, "a normal is not of length 1");
	if (cloud.cells && !rise_below(cloud.cells, cloud.count, image_area(&cloud.grid.distance)))
		reader_reject(&reader, "its points are out of order or outside its grid");
	return cloud;
}
