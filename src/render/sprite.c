/*
 * The rasteriser is orthographic. A perspective view is an orthographic one of the points
 * (column, row, -1 / z), among which planes stay planes.
 */
#include "render/sprite.h"

#include "mesh/measure.h"
#include "render/render.h"

/* The same function takes a distance there and back. */
static float
warp(const Lens *lens, float z)
{
	return lens->spread > 0 ? -1 / z : z;
}

/* Writes each vertex's column, row and warped distance. False if one is behind the camera. */
static bool
project_vertices(const Mesh *mesh, const Motion *pose, const Lens *lens, float *out, Vec3 *low,
				 Vec3 *high)
{
	Motion placed = {pose->turn, motion_apply(pose, mesh_origin(mesh)), pose->scale};

	*low = vec3(INFINITY, INFINITY, INFINITY);
	*high = vec3_scale(*low, -1);
	for (size_t i = 0; i < mesh->vertex_count; i++)
	{
		Vec3 point = motion_apply(&placed, vec3_load(mesh->vertices + 3 * i));

		allow_cancel(i);
		if (!(point.z > MIN_DISTANCE && point.z < MAX_DISTANCE))
			return false;

		Point2 pixel = lens_pixel(lens, point);

		point = vec3(pixel.x, pixel.y, warp(lens, (float) point.z));
		vec3_store(out + 3 * i, point);
		*low = vec3_min(*low, point);
		*high = vec3_max(*high, point);
	}
	return true;
}

Sprite
sprite_draw(const Mesh *mesh, const Motion *pose, const Lens *lens, PixelBox window)
{
	float *vertices = scratch_alloc(mesh->vertex_count, sizeof(float[3]));
	Vec3 low, high;

	if (!project_vertices(mesh, pose, lens, vertices, &low, &high))
		return (Sprite){0};

	PixelBox box = {(int) CLAMP(ceil(low.x), window.left, window.right),
					(int) CLAMP(ceil(low.y), window.top, window.bottom),
					(int) CLAMP(floor(high.x) + 1, window.left, window.right),
					(int) CLAMP(floor(high.y) + 1, window.top, window.bottom)};

	if (box.left >= box.right || box.top >= box.bottom)
		return (Sprite){0};

	/* Into the cube from -1 to 1, which the rasteriser sees from 2 away. */
	int side = MAX(box.right - box.left, box.bottom - box.top);
	float half = (float) side / 2, middle = (float) (low.z + high.z) / 2;
	float depth = (float) (high.z - low.z) + 1e-4F * fabsf(middle);
	float centre[3] = {(float) box.left + half - 0.5F, (float) box.top + half - 0.5F, middle};
	float scale[3] = {1 / half, 1 / half, 1 / depth};

	for (size_t i = 0; i < mesh->vertex_count; i++)
		for (size_t k = 0; k < 3; k++)
			vertices[3 * i + k] = (vertices[3 * i + k] - centre[k]) * scale[k];

	Mesh warped = {mesh->vertex_count, mesh->triangle_count, {0}, vertices, mesh->triangles, ""};
	Pose cube = make_pose(vec3(0, 0, 0), 1, &MAT3_IDENTITY);
	Viewpoint along_z = {{1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
	Image image = render_view(renderer_create(&warped, &cube), &along_z, side).distance;

	for (size_t i = 0; i < image_area(&image); i++)
		image.pixels[i] =
			image.pixels[i] > 0 ? warp(lens, middle + (image.pixels[i] - 2) * depth) : 0;
	return (Sprite){box, image};
}

DepthImage
crop_owned(const DepthImage *frame, const int16_t *owners, int owner, PixelBox *box)
{
	DepthImage masked = *frame;

	masked.distance = scratch_image(frame->distance.width, frame->distance.height);
	masked.isolated = true;
	check_interrupts();
	for (size_t i = 0; i < image_area(&masked.distance); i++)
		masked.distance.pixels[i] = owners[i] == owner ? frame->distance.pixels[i] : 0;
	*box = depth_data_box(&masked);
	return depth_crop(&masked, box->right > 0 ? *box : (PixelBox){0, 0, 1, 1});
}
