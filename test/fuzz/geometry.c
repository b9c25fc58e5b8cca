/* Poses, views, thumbnails and comparisons of a few triangles of any size and shape. */
#include <stdlib.h>

#include "base/standalone.h"
#include "image/depth_kernels.h"
#include "match/compare.h"
#include "render/render.h"
#include "render/thumbnail.h"

#define MAX_CORNERS 24

/* Each coordinate is a small whole number and a power of two. */
static Mesh
mesh_from_bytes(const Bytes *input)
{
	double coordinates[3 * MAX_CORNERS];
	uint32_t corners[MAX_CORNERS];
	size_t count = MIN(input->size / 6, MAX_CORNERS);

	for (size_t i = 0; i < 3 * count; i++)
		coordinates[i] =
			ldexp((int8_t) input->data[2 * i], (int8_t) input->data[2 * i + 1] / 2 - 12);
	for (uint32_t i = 0; i < count; i++)
		corners[i] = i;
	return mesh_from_arrays(coordinates, count, corners, count / 3);
}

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
	Mesh mesh = mesh_from_bytes(input), first = mesh;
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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	attempt(look_at, &(Bytes){data, size}, &(Failure){0});
	standalone_reset();
	return 0;
}
