#include "cloud/normals.h"

#include "cloud/planes.h"
#include "cloud/sample.h"
#include "cloud/view.h"

Cloud
cloud_with_normals(const Cloud *cloud, int neighbours)
{
	if (neighbours < 3 || neighbours > MAX_NEIGHBOURS)
		fail(BAD_ARGUMENT, "neighbours must be between 3 and %d, not %d", MAX_NEIGHBOURS,
			 neighbours);

	Cloud result = *cloud;
	float *normals = scratch_alloc(cloud->count, sizeof(float[3]));
	ScratchMark mark = scratch_mark();
	Cloud sample = cloud_distinct_sample(cloud, cloud->count);

	(void) require_surface(&sample);

	Vec3 middle = sample_ball(&sample).centre;
	bool is_view = cloud_is_view(cloud);
	bool parallel = cloud->grid.projection == PROJECTION_ORTHOGRAPHIC;
	bool repeats = sample.count < cloud->count;
	const KdTree *tree = kd_tree_build(repeats ? sample.points : cloud->points, sample.count);

	for (uint32_t i = 0; i < cloud->count; i++)
	{
		/* In the tree's order, each search finds its nodes in the cache. */
		size_t number = repeats ? i : kd_tree_point(tree, i);
		Vec3 normal = local_plane(tree, cloud->points + 3 * number, neighbours).normal;
		Vec3 point = cloud_point(cloud, number);
		Vec3 outwards = parallel  ? vec3(0, 0, -point.z)
						: is_view ? vec3_scale(point, -1)
								  : vec3_sub(point, middle);

		check_interrupts();
		vec3_store(normals + 3 * number,
				   vec3_scale(normal, vec3_dot(normal, outwards) < 0 ? -1 : 1));
	}
	scratch_release(mark);
	result.normals = normals;
	return result;
}
