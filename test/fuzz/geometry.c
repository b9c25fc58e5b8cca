/* Poses, views, thumbnails and comparisons of a few triangles of any size and shape. */
#include <stdlib.h>

#include "base/standalone.h"
#include "image/depth_kernels.h"
#include "match/compare.h"
#include "render/render.h"
#include "render/thumbnail.h"
#include "support/meshes.h"

#define MAX_CORNERS 24

static void
check_view(const Mesh *mesh, Pose pose, const Viewpoint *viewpoint, int size)
{
	DepthImage view = render_view(renderer_create(mesh, &pose), viewpoint, size);

	for (size_t i = 0; i < image_area(&view.distance); i++)
		if (view.distance.pixels[i] != 0 && !Kernel(distances_valid)(view.distance.pixels + i, 1))
			abort();
	if (!Kernel(distances_valid)(&view.pixel_size, 1) || !isfinite(pose.axes[2][2]))
		abort();
}

static void
look_at(void *arg)
{
	const Bytes *input = arg;
	Mesh mesh = mesh_from_bytes(*input, MAX_CORNERS), first = mesh;
	ViewPlan plan = view_plan(1, "even", "upright", "y", input->size % 2);
	Viewpoint viewpoint;
	int size = 1 + (int) (input->size % 37);

	plan_viewpoints(&plan, &viewpoint);
	check_view(&mesh, pose_from_bounds(&mesh), &viewpoint, size);
	check_view(&mesh, pose_from_surface(&mesh), &viewpoint, size);
	mesh_thumbnail(&mesh, size, "y", NULL);
	if (input->size % 8 > 0)
		return;
	first.triangle_count = 1;

	Comparison result = mesh_compare(&first, &mesh);

	if (!isfinite(result.deviation) || !isfinite(result.scale))
		abort();
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	attempt(look_at, &(Bytes){data, size}, &(Failure){0});
	standalone_reset();
	return 0;
}
