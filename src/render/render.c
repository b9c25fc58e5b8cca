#include "render/render.h"

#include "render/raster.h"

/* A larger mesh is laid out again in each pass, which needs no memory. */
#define MAX_KEPT_TRIANGLES 200000

/* With more than this for each pixel, few triangles cover one. */
#define DENSE_TRIANGLES 8

#define MAX_BATCH_VIEWS 64
#define MAX_BATCH_PIXELS (8 << 20)

struct Renderer
{
	Mesh mesh;
	Pose pose;
	TriangleBlock *blocks; /* or NULL */
};

Renderer *
renderer_create(const Mesh *mesh, const Pose *pose)
{
	Renderer *renderer = scratch_alloc(1, sizeof(Renderer));

	*renderer = (Renderer){*mesh, *pose};
	if (mesh->triangle_count <= MAX_KEPT_TRIANGLES)
	{
		renderer->blocks =
			scratch_alloc(blocks_needed(mesh->triangle_count), sizeof(TriangleBlock));
		for (size_t first = 0; first < mesh->triangle_count; first += CHUNK_TRIANGLES)
			fill_chunk(mesh, pose->centre, pose->radius, first,
					   renderer->blocks + first / BLOCK_TRIANGLES);
	}
	return renderer;
}

static void
check_view_size(int size)
{
	if (size < 1 || size > MAX_VIEW_SIZE)
		fail(BAD_ARGUMENT, "size must be between 1 and %d, not %d", MAX_VIEW_SIZE, size);
}

static ZBuffer
buffer_for(const Pose *pose, const Viewpoint *viewpoint, int size, float *room)
{
	ZBuffer buffer = {.size = size, .nearness = room};
	Mat3 axes = pose_axes(pose);

	vec3_store(buffer.viewpoint.right, mat3_apply_transposed(&axes, vec3_load(viewpoint->right)));
	vec3_store(buffer.viewpoint.up, mat3_apply_transposed(&axes, vec3_load(viewpoint->up)));
	vec3_store(buffer.viewpoint.back, mat3_apply_transposed(&axes, vec3_load(viewpoint->back)));
	return buffer;
}

static void
draw_mesh(const Renderer *renderer, const ZBuffer *buffers, int count)
{
	const Mesh *mesh = &renderer->mesh;

	if (renderer->blocks)
	{
		for (int i = 0; i < count; i++)
			Kernel(rasterise)(renderer->blocks, blocks_needed(mesh->triangle_count), &buffers[i]);
		return;
	}

	ScratchMark mark = scratch_mark();
	TriangleBlock *chunk = scratch_alloc(CHUNK_BLOCKS, sizeof(TriangleBlock));
	TriangleBlock *culled = scratch_alloc(CHUNK_BLOCKS, sizeof(TriangleBlock));
	bool dense = mesh->triangle_count > DENSE_TRIANGLES * zbuffer_floats(buffers->size);

	for (size_t first = 0; first < mesh->triangle_count; first += CHUNK_TRIANGLES)
	{
		size_t blocks =
			fill_chunk(mesh, renderer->pose.centre, renderer->pose.radius, first, chunk);

		for (int i = 0; i < count; i++)
		{
			size_t left =
				dense ? Kernel(cull_triangles)(chunk, blocks, &buffers[i], culled) : blocks;

			Kernel(rasterise)(dense ? culled : chunk, left, &buffers[i]);
		}
	}
	scratch_release(mark);
}

/* In the mesh's unit, if a depth image can hold that. */
static float
reported_radius(float radius)
{
	while (radius < 1e4F * MIN_DISTANCE)
		radius *= 1000;
	while (radius > MAX_DISTANCE / 10)
		radius /= 1000;
	return radius;
}

size_t
render_room(int count, int size)
{
	check_view_size(size);
	return count * zbuffer_floats(size);
}

void
render_batch_in(float *room, const Renderer *renderer, const Viewpoint *viewpoints, int count,
				int size, DepthImage *out)
{
	ZBuffer *buffers = scratch_alloc(count, sizeof(ZBuffer));
	float radius = reported_radius(renderer->pose.radius);
	int passes = 0;

	check_interrupts();
	memset(room, 0, render_room(count, size) * sizeof(float));
	for (int i = 0; i < count; i++)
	{
		float *pixels = room + render_room(i, size);

		if (i > 0 && !buffers[passes - 1].behind &&
			viewpoints_opposite(&viewpoints[i - 1], &viewpoints[i]))
			buffers[passes - 1].behind = pixels;
		else
			buffers[passes++] = buffer_for(&renderer->pose, &viewpoints[i], size, pixels);
		out[i] = (DepthImage){.distance = {size, size, pixels},
							  .projection = PROJECTION_ORTHOGRAPHIC,
							  .pixel_size = 2 * radius / (float) size};
	}
	draw_mesh(renderer, buffers, passes);
	for (int i = 0; i < passes; i++)
		Kernel(zbuffer_to_distances)(&buffers[i], radius);
}

void
render_batch(const Renderer *renderer, const Viewpoint *viewpoints, int count, int size,
			 DepthImage *out)
{
	render_batch_in(scratch_alloc(render_room(count, size), sizeof(float)), renderer, viewpoints,
					count, size, out);
}

DepthImage
render_view(const Renderer *renderer, const Viewpoint *viewpoint, int size)
{
	DepthImage view;

	render_batch(renderer, viewpoint, 1, size, &view);
	return view;
}

/* Enough views to repay laying out the triangles, and no more: they crowd the cache. */
int
render_batch_size(const Mesh *mesh, int size)
{
	size_t pixels = render_room(1, size);
	size_t wanted = MIN(32 * (size_t) mesh->triangle_count / pixels, MAX_BATCH_VIEWS);

	/* An even number keeps opposite views together. */
	return (int) MAX(MIN(MAX(wanted, 2), MAX_BATCH_PIXELS / pixels) / 2 * 2, 1);
}
