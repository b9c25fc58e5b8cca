#include "feature/describe/probe.h"

#include "mesh/measure.h"
#include "render/crossings.h"

#define RAYS_PER_CAMERA (RAY_GRID * RAY_GRID)

/* Added to each axis's share of the largest variance, so that a flat mesh has a finite stretch. */
#define LEAST_VARIANCE 1e-5

/*
 * Takes the mesh, less its centre, into the unit sphere. Each axis is divided by its deviation to
 * the power 7/8, which keeps a trace of the proportions.
 */
static Mat3
stretching(const Mesh *mesh, const Pose *pose, float shrinking[3])
{
	Mat3 map = pose_axes(pose);
	Vec3 centre = vec3_load(pose->centre);
	double gains[3], farthest = 0;

	for (int axis = 0; axis < 3; axis++)
	{
		double deviation = sqrt(pose->deviations[axis] * pose->deviations[axis] + LEAST_VARIANCE);

		gains[axis] = sqrt(sqrt(sqrt(deviation))) / deviation;
		map.row[axis] = vec3_scale(map.row[axis], gains[axis]);
	}
	for (size_t v = 0; v < mesh->vertex_count; v++)
	{
		Vec3 at = mat3_apply(&map, vec3_sub(vec3_load(mesh->vertices + 3 * v), centre));

		allow_cancel(v);
		farthest = MAX(farthest, vec3_dot(at, at));
	}
	for (int axis = 0; axis < 3; axis++)
	{
		map.row[axis] = vec3_scale(map.row[axis], 1 / sqrt(farthest));
		shrinking[axis] = (float) (MIN(gains[0], MIN(gains[1], gains[2])) / gains[axis]);
	}
	return map;
}

Vec3
probe_diagonal(int number)
{
	return vec3_scale(vec3(number & 1 ? -1 : 1, number & 2 ? -1 : 1, 1), 1 / sqrt(3));
}

/* Across, down and along. The grid is askew to the axes, so that no edge of a box follows a row. */
static Mat3
diagonal_frame(int number)
{
	Vec3 along = probe_diagonal(number);
	Vec3 across = vec3_unit(vec3(0.8 * along.x, -1.1 * along.y, 0.3 * along.z));

	return (Mat3){{across, vec3_cross(along, across), along}};
}

/* Writes the hits of one camera's rays, and returns the end of the list. */
static RayHit *
list_hits(const Mesh *mesh, const Mat3 *map, const Ray *ray, int diagonal, RayHit *out)
{
	Mat3 frame = diagonal_frame(diagonal);
	Mat3 normal_map = {{vec3_cross(map->row[1], map->row[2]), vec3_cross(map->row[2], map->row[0]),
						vec3_cross(map->row[0], map->row[1])}};

	for (int r = 0; r < RAYS_PER_CAMERA; r++, ray++)
		for (int i = 0; i < ray->count; i++, out++)
		{
			const Crossing *crossing = &ray->crossings[i];
			Mat3 corners = mesh_corners(mesh, crossing->triangle);
			Vec3 at = {ray_place(r % RAY_GRID), ray_place(r / RAY_GRID), crossing->depth};

			*out = (RayHit){.chord = i > 0 ? crossing->depth - crossing[-1].depth : 0,
							.diagonal = (uint8_t) diagonal,
							.before = (uint8_t) i,
							.after = (uint8_t) (ray->count - 1 - i)};
			vec3_store(out->place, mat3_apply_transposed(&frame, at));
			vec3_store(out->normal, vec3_unit(mat3_apply(&normal_map, triangle_normal(&corners))));
		}
	return out;
}

/* `way` is -1 for the near end of its ray, and 1 for the far one. */
static RayHit
facing_out(RayHit hit, float way)
{
	double outwards = way * vec3_dot(vec3_load(hit.normal), probe_diagonal(hit.diagonal));

	for (int axis = 0; axis < 3; axis++)
		hit.normal[axis] *= outwards < 0 ? -1 : 1;
	return hit;
}

/* Loose inner faces are common, so only the outer hits say where the middle is. */
static void
standardise(RayHit *hits, size_t count, const RayHit *outer, size_t outer_count)
{
	Vec3 sum = {0};
	double squares = 0;

	for (const RayHit *hit = outer; hit < outer + outer_count; hit++)
	{
		sum = vec3_add(sum, vec3_load(hit->place));
		squares += dot3(hit->place, hit->place);
	}

	Vec3 mean = vec3_scale(sum, 1 / (double) outer_count);
	double scale = 1 / sqrt(fmax(squares / (double) outer_count - vec3_dot(mean, mean), 1e-6));

	for (RayHit *hit = hits; hit < hits + count; hit++)
		vec3_store(hit->place, vec3_scale(vec3_sub(vec3_load(hit->place), mean), scale));
}

Probe
probe_mesh(const Mesh *mesh, const Pose *pose)
{
	Probe probe = {0};
	Mat3 map = stretching(mesh, pose, probe.shrinking), cameras[RAY_CAMERAS];

	for (int i = 0; i < RAY_CAMERAS; i++)
	{
		Mat3 frame = diagonal_frame(i);

		cameras[i] = mat3_product(&frame, &map);
	}

	const Ray *rays = cast_rays(mesh, vec3_load(pose->centre), cameras);

	for (int r = 0; r < RAY_CAMERAS * RAYS_PER_CAMERA; r++)
	{
		probe.count += rays[r].count;
		probe.outer_count += rays[r].count > 0 ? 2 : 0;
	}
	if (probe.count == 0)
		return probe;

	/* The outer hits follow the others. */
	RayHit *hits = scratch_alloc(probe.count + probe.outer_count, sizeof(RayHit)), *end = hits;

	for (int i = 0; i < RAY_CAMERAS; i++)
		end = list_hits(mesh, &map, rays + (size_t) i * RAYS_PER_CAMERA, i, end);
	probe.hits = hits;
	probe.outer = end;
	for (const RayHit *hit = hits; hit < probe.outer; hit++)
	{
		if (hit->before == 0)
			*end++ = facing_out(*hit, -1);
		if (hit->after == 0)
			*end++ = facing_out(*hit, 1);
	}
	standardise(hits, probe.count + probe.outer_count, probe.outer, probe.outer_count);
	return probe;
}
