#include "cloud/splats.h"

#include "cloud/normals.h"
#include "cloud/sample.h"
#include "geometry/quantile.h"

#define MAX_SPLATS 30000
#define NEIGHBOURS 10
#define CORNERS 6

/* A splat's radius, as a share of its neighbourhood's. Random points then leave 1% uncovered. */
#define COVER 0.75

/* A point whose neighbours are this many times as far off as usual is a stray. */
#define LONELY 2

static void
add_splat(MeshBuilder *builder, Vec3 centre, Vec3 normal, double radius)
{
	Vec3 across = vec3_perpendicular(normal), along = vec3_cross(normal, across);
	Face face = {0};

	for (int corner = 0; corner < CORNERS; corner++)
	{
		double angle = 2 * M_PI * corner / CORNERS;
		Vec3 place = vec3_step(centre, vec3_mix(across, cos(angle), along, sin(angle)), radius);

		builder_corner(builder, &face, (uint32_t) builder->vertex_count);
		memcpy(builder_vertex(builder), &place, sizeof(place));
	}
}

Mesh
cloud_splats(const Cloud *cloud)
{
	Cloud sample = cloud_sample(cloud, MAX_SPLATS, 0);

	require_surface(&sample, "point cloud");

	const KdTree *tree = kd_tree_build(sample.points, sample.count);
	LocalPlane *planes = scratch_alloc(sample.count, sizeof(LocalPlane));
	float *radii = scratch_alloc(sample.count, sizeof(float));

	for (uint32_t i = 0; i < sample.count; i++)
	{
		size_t number = kd_tree_point(tree, i);

		check_interrupts();
		planes[number] = local_plane(tree, sample.points + 3 * number, NEIGHBOURS);
		radii[number] = (float) planes[number].radius;
	}

	double usual = quantile(radii, sample.count, 0.5);
	MeshBuilder builder =
		builder_open((size_t) CORNERS * sample.count, (size_t) CORNERS * sample.count);

	for (uint32_t i = 0; i < sample.count; i++)
	{
		Surfel surfel = cloud_surfel(&sample, i);
		const LocalPlane *plane = &planes[i];

		/* Without a normal of its own, the point is moved onto the plane, which removes noise. */
		if (vec3_length(surfel.normal) == 0)
		{
			Vec3 offset = vec3_sub(vec3_load(sample.points + 3 * (size_t) i), plane->centre);

			surfel.normal = plane->normal;
			surfel.point = vec3_step(surfel.point, plane->normal, -vec3_dot(offset, plane->normal));
		}
		if (plane->radius <= LONELY * usual && vec3_length(surfel.normal) > 0)
			add_splat(&builder, surfel.point, vec3_unit(surfel.normal), COVER * plane->radius);
	}
	if (builder.triangle_count == 0 || usual == 0)
		fail(BAD_DATA,
			 "point cloud is not a surface: its points lie on lines, or repeat each other");

	Mesh splats = builder_finish(&builder, "point cloud");

	splats.unit = cloud->unit;
	return splats;
}
