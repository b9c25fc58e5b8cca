#include "support/pieces.h"

#include "cloud/sample.h"
#include "geometry/quantile.h"
#include "match/nearest.h"
#include "mesh/measure.h"

#define SAMPLES 2000

Motion
random_motion(double length, Rng *rng)
{
	Mat3 turn = mat3_random_rotation(rng);
	Vec3 direction = mat3_random_rotation(rng).row[0];

	return (Motion){turn, vec3_scale(direction, rng_between(rng, 0, 2 * length)), 1};
}

static Vec3
vertex_of(const Mesh *mesh, size_t v)
{
	return vec3(mesh_coordinate(mesh, v, 0), mesh_coordinate(mesh, v, 1),
				mesh_coordinate(mesh, v, 2));
}

static uint32_t
add_vertex(MeshBuilder *builder, Vec3 point)
{
	memcpy(builder_vertex(builder), &point, sizeof(point));
	return (uint32_t) builder->vertex_count - 1;
}

static MeshBuilder
with_vertices_of(const Mesh *mesh, const Motion *motion)
{
	MeshBuilder builder = {0};

	for (size_t v = 0; v < mesh->vertex_count; v++)
		(void) add_vertex(&builder, motion_apply(motion, vertex_of(mesh, v)));
	return builder;
}

static Mesh
finished(MeshBuilder *builder, const uint32_t *triangles, size_t count)
{
	Mesh mesh = mesh_from_arrays(builder->vertices, builder->vertex_count, triangles, count);

	mem_free(builder->vertices);
	mem_free(builder->triangles);
	return mesh;
}

Mesh
moved_mesh(const Mesh *mesh, const Motion *motion)
{
	MeshBuilder builder = with_vertices_of(mesh, motion);

	return finished(&builder, mesh->triangles, mesh->triangle_count);
}

Mesh
cut_piece(const Mesh *mesh, double share, Rng *rng)
{
	ScratchMark mark = scratch_mark();
	Vec3 normal = mat3_random_rotation(rng).row[0];
	Cloud sample = mesh_sample(mesh, SAMPLES, 0, NULL);
	MeshBuilder builder = with_vertices_of(mesh, &NO_MOTION);
	float heights[SAMPLES];

	for (size_t i = 0; i < SAMPLES; i++)
		heights[i] = (float) vec3_dot(cloud_point(&sample, i), normal);

	double limit = quantile(heights, SAMPLES, share);

	for (size_t t = 0; t < mesh->triangle_count; t++)
	{
		Face face = {0};

		for (size_t c = 0; c < 3; c++)
		{
			uint32_t from = mesh->triangles[3 * t + c], to = mesh->triangles[3 * t + (c + 1) % 3];
			Vec3 a = vertex_of(mesh, from), b = vertex_of(mesh, to);
			double p = vec3_dot(a, normal) - limit, q = vec3_dot(b, normal) - limit;

			if (p < 0)
				builder_corner(&builder, &face, from);
			if ((p < 0) != (q < 0))
				builder_corner(&builder, &face,
							   add_vertex(&builder, vec3_mix(a, q / (q - p), b, p / (p - q))));
		}
	}
	scratch_release(mark);
	return finished(&builder, builder.triangles, builder.triangle_count);
}

Cloud
noisy_cloud(const Mesh *mesh, uint32_t count, double noise, double outliers, Rng *rng)
{
	ScratchMark mark = scratch_mark();

	/* A part of a larger sample is as uneven as independent points are. */
	uint32_t pool = count < 1000000 ? 8 * count : count;
	Cloud sample = mesh_sample(mesh, pool, rng_next(rng), NULL);
	double *rows = scratch_alloc(count, sizeof(double[3])), bounds[6];

	mesh_bounds(mesh, bounds);
	for (size_t i = 0; i < count; i++)
	{
		Vec3 point = cloud_point(&sample, i * (pool / count) + rng_below(rng, pool / count));
		bool outlier = rng_uniform(rng) < outliers;

		memcpy(rows + 3 * i, &point, sizeof(point));
		for (size_t axis = 0; axis < 3; axis++)
			rows[3 * i + axis] = outlier ? rng_between(rng, bounds[axis], bounds[3 + axis])
										 : rows[3 * i + axis] + noise * rng_normal(rng);
	}

	Cloud cloud = cloud_from_rows((PointRows){count, 0, rows});

	scratch_release(mark);
	return cloud;
}

Mesh
pimpled_copy(const Mesh *mesh, double height, double width, Rng *rng, Vec3 *tip)
{
	ScratchMark mark = scratch_mark();
	MeshBuilder builder = with_vertices_of(mesh, &NO_MOTION);
	uint32_t triangles[64], base[3];

	(void) mesh_sample(mesh, COUNT_OF(triangles), rng_next(rng), triangles);
	scratch_release(mark);

	uint32_t chosen = triangles[rng_below(rng, COUNT_OF(triangles))];
	const uint32_t *old = mesh->triangles + 3 * (size_t) chosen;
	Mat3 corners = {{vertex_of(mesh, old[0]), vertex_of(mesh, old[1]), vertex_of(mesh, old[2])}};
	Vec3 centre = random_point_in(&corners, rng);

	*tip = vec3_step(centre, vec3_unit(triangle_normal(&corners)), height);
	for (int c = 0; c < 3; c++)
	{
		Vec3 out = vec3_sub(corners.row[c], centre);

		base[c] =
			add_vertex(&builder, vec3_step(centre, out, fmin(width / 2 / vec3_length(out), 0.9)));
	}

	uint32_t apex = add_vertex(&builder, *tip);

	for (const uint32_t *t = mesh->triangles;
		 t < mesh->triangles + 3 * (size_t) mesh->triangle_count; t += 3)
		if (t != old)
			builder_triangle(&builder, t[0], t[1], t[2]);
	for (int c = 0, next = 1; c < 3; c++, next = (c + 1) % 3)
	{
		builder_triangle(&builder, old[c], old[next], base[next]);
		builder_triangle(&builder, old[c], base[next], base[c]);
		builder_triangle(&builder, base[c], base[next], apex);
	}
	return finished(&builder, builder.triangles, builder.triangle_count);
}

double
mesh_diagonal(const Mesh *mesh)
{
	double b[6];

	mesh_bounds(mesh, b);
	return vec3_length(vec3(b[3] - b[0], b[4] - b[1], b[5] - b[2]));
}

double
motion_error(const Mesh *mesh, const Motion *a, const Motion *b)
{
	double worst = 0;

	for (size_t v = 0; v < mesh->vertex_count; v++)
		worst = fmax(worst, vec3_length(vec3_sub(motion_apply(a, vertex_of(mesh, v)),
												 motion_apply(b, vertex_of(mesh, v)))));
	return worst;
}

double
surface_error(const Mesh *piece, const Motion *motion, const Mesh *target)
{
	ScratchMark mark = scratch_mark();
	SurfaceTree *tree = surface_tree_create(target);
	Cloud sample = mesh_sample(piece, SAMPLES, 7, NULL);
	double worst = 0;

	for (size_t i = 0; i < SAMPLES; i++)
		worst = fmax(worst,
					 surface_nearest(tree, motion_apply(motion, cloud_point(&sample, i)), INFINITY)
						 .distance);
	surface_tree_free(tree);
	scratch_release(mark);
	return worst;
}
