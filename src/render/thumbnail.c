#include "render/thumbnail.h"

#include "formats/image/png.h"
#include "image/filter.h"
#include "mesh/measure.h"
#include "mesh/strays.h"
#include "render/relief.h"
#include "render/render.h"
#include "render/shading.h"
#include "render/thicken.h"

#define MARGIN 1.06

/* A layer shows with this weight where an earlier one hides it. */
#define HIDDEN_WEIGHT 0.45F

/* A layer that would be smaller gets a dot of so many pixels across. */
#define DOT_SIZE 3

static void
check_thumbnail_size(int size)
{
	if (size < 1 || size > MAX_THUMBNAIL_SIZE)
		fail(BAD_ARGUMENT, "size must be between 1 and %d, not %d", MAX_THUMBNAIL_SIZE, size);
}

/* The relief is square. */
static Bytes
relief_png(const Relief *relief, int size)
{
	Image cover = relief_cover(relief), light = relief_light(relief, &cover);
	uint8_t *rgba = scratch_alloc((size_t) size * size, 4);

	if (light.width < 2 * size)
	{
		light = image_blur(&light, 0.6F);
		cover = image_blur(&cover, 0.6F);
	}
	light = image_resize(&light, size, size);
	cover = image_resize(&cover, size, size);
	Kernel(paint_row)(light.pixels, cover.pixels, size * size, rgba);
	return png_write(&(Raster){size, size, 4, 8, rgba});
}

/* By default, a tenth of the way round from the front. */
static Viewpoint
camera_for(const char *up, const Vec3 *towards)
{
	ViewPlan plan = view_plan(10, "ring", "upright", up, 0);
	Viewpoint ring[10];

	if (towards)
		return viewpoint_along(vec3_unit(*towards), vec3_load(plan.up), 0);
	plan_viewpoints(&plan, ring);
	return ring[1];
}

static Mat3
camera_axes(const Viewpoint *view)
{
	return (Mat3){{vec3_load(view->right), vec3_load(view->up), vec3_load(view->back)}};
}

/* What to add to a mesh's vertices to measure them from another's origin. */
static Vec3
origin_shift(const Mesh *mesh, const Mesh *other)
{
	return vec3_sub(mesh_origin(mesh), mesh_origin(other));
}

/* For the first layer. Together they fill the picture, unless they would then pass the camera. */
static Pose
fitted_pose(const Layer *layers, int count, const Viewpoint *view)
{
	Mat3 frame = camera_axes(view);
	Vec3 low = {INFINITY, INFINITY, INFINITY}, high = vec3_scale(low, -1);

	(void) first_visible_triangle(layers[0].mesh);
	for (int i = 0; i < count; i++)
	{
		Vec3 least, most, shift = mat3_apply(&frame, origin_shift(layers[i].mesh, layers[0].mesh));

		mesh_extents(layers[i].mesh, &frame, &least, &most);
		low = vec3_min(low, vec3_add(least, shift));
		high = vec3_max(high, vec3_add(most, shift));
	}

	Vec3 half = vec3_mix(high, 0.5, low, -0.5);

	return make_pose(mat3_apply_transposed(&frame, vec3_add(low, half)),
					 MARGIN * fmax(fmax(half.x, half.y), half.z / 1.5), &MAT3_IDENTITY);
}

static DepthImage
fitted_view(const Mesh *mesh, const Viewpoint *viewpoint, int size)
{
	Pose pose = fitted_pose(&(Layer){mesh}, 1, viewpoint);

	return render_view(renderer_create(mesh, &pose), viewpoint, shaded_size(size));
}

Bytes
mesh_thumbnail(const Mesh *mesh, int size, const char *up, const Vec3 *towards)
{
	check_thumbnail_size(size);

	ScratchMark mark = scratch_mark();
	Viewpoint viewpoint = camera_for(up, towards);
	Mesh shape = mesh_without_strays(mesh);
	DepthImage view = fitted_view(&shape, &viewpoint, size);

	if (depth_data_box(&view).right == 0)
	{
		shape = mesh_thickened(&shape);
		view = fitted_view(&shape, &viewpoint, size);
	}

	Bytes png = relief_png(&(Relief){view.distance, view.pixel_size}, size);

	scratch_release(mark);
	return png;
}

/* Red, green and blue are weighted by the cover, which comes fourth. */
typedef struct Canvas
{
	Image planes[4];
	Image nearest; /* the distance to the layers so far, or 0 */
	float pixels;  /* of the planes, across one of the picture */
} Canvas;

static void
blend(const Canvas *canvas, size_t pixel, const uint8_t colour[3], float light, float weight)
{
	for (int c = 0; c < 4; c++)
	{
		float *value = &canvas->planes[c].pixels[pixel];

		*value += weight * ((c < 3 ? fminf(light * (float) colour[c], 255) : 1) - *value);
	}
}

/* At the layer's first vertex, which is in the pose's sphere. */
static void
paint_dot(const Canvas *canvas, const Layer *layer, const Pose *pose, const Viewpoint *viewpoint)
{
	Mat3 frame = camera_axes(viewpoint);
	Vec3 at =
		mat3_apply(&frame, vec3_sub(vec3_load(layer->mesh->vertices), vec3_load(pose->centre)));
	int side = canvas->nearest.width, width = MIN((int) (DOT_SIZE * canvas->pixels), side);
	int left = (int) fmin(fmax(((1 + at.x / pose->radius) * side - width) / 2, 0), side - width);
	int top = (int) fmin(fmax(((1 - at.y / pose->radius) * side - width) / 2, 0), side - width);

	for (int y = top; y < top + width; y++)
		for (int x = left; x < left + width; x++)
			blend(canvas, (size_t) y * side + x, layer->colour, 1, 1);
}

static void
paint_layer(const Canvas *canvas, const Layer *layer, const Pose *pose, const Viewpoint *viewpoint)
{
	ScratchMark mark = scratch_mark();
	DepthImage view =
		render_view(renderer_create(layer->mesh, pose), viewpoint, canvas->nearest.width);
	Relief relief = {view.distance, view.pixel_size};
	Image cover = relief_cover(&relief), light = relief_light(&relief, &cover);
	float covered = 0, slack = view.pixel_size * canvas->pixels;

	for (size_t i = 0; i < image_area(&cover); i++)
	{
		float z = view.distance.pixels[i], *nearest = &canvas->nearest.pixels[i];

		if (z == 0)
			continue;

		/* Shadows stay light enough to show their colour. */
		blend(canvas, i, layer->colour, 0.3F + 0.85F * light.pixels[i],
			  *nearest == 0 || z < *nearest + slack ? 1 : HIDDEN_WEIGHT);
		*nearest = *nearest == 0 ? z : MIN(*nearest, z);
		covered++;
	}
	if (sqrtf(covered) < DOT_SIZE * canvas->pixels)
		paint_dot(canvas, layer, pose, viewpoint);
	scratch_release(mark);
}

static Bytes
canvas_png(Canvas *canvas, int size)
{
	uint8_t *rgba = scratch_alloc((size_t) size * size, 4);

	for (int c = 0; c < 4; c++)
		canvas->planes[c] = image_resize(&canvas->planes[c], size, size);
	for (size_t i = 0; i < (size_t) size * size; i++)
	{
		float cover = canvas->planes[3].pixels[i];

		for (int c = 0; c < 3; c++)
			rgba[4 * i + c] =
				cover > 0 ? (uint8_t) fminf(canvas->planes[c].pixels[i] / cover, 255) : 0;
		rgba[4 * i + 3] = (uint8_t) lrintf(255 * fminf(cover, 1));
	}
	return png_write(&(Raster){size, size, 4, 8, rgba});
}

static Image
blank_square(int side)
{
	return (Image){side, side, scratch_zero((size_t) side * side, sizeof(float))};
}

Bytes
layers_thumbnail(const Layer *layers, int count, int size, const char *up, const Vec3 *towards)
{
	check_thumbnail_size(size);

	ScratchMark mark = scratch_mark();
	Viewpoint viewpoint = camera_for(up, towards);
	Pose first = fitted_pose(layers, count, &viewpoint);
	int side = shaded_size(size);
	Canvas canvas = {.nearest = blank_square(side), .pixels = (float) side / (float) size};

	for (int c = 0; c < 4; c++)
		canvas.planes[c] = blank_square(side);
	for (int i = 0; i < count; i++)
	{
		Pose pose = first;

		vec3_store(pose.centre,
				   vec3_sub(vec3_load(first.centre), origin_shift(layers[i].mesh, layers[0].mesh)));
		paint_layer(&canvas, &layers[i], &pose, &viewpoint);
	}

	Bytes png = canvas_png(&canvas, size);

	scratch_release(mark);
	return png;
}

/* Every stride-th pixel of the box, in the middle of a square. */
static Image
square_crop(const Image *image, PixelBox box, int stride)
{
	int width = (box.right - box.left + stride - 1) / stride;
	int height = (box.bottom - box.top + stride - 1) / stride;
	int side = (int) (MARGIN * MAX(width, height));
	Image square = blank_square(side);

	for (int y = 0; y < height; y++)
		for (int x = 0; x < width; x++)
			image_row(&square, y + (side - height) / 2)[x + (side - width) / 2] =
				image_row(image, box.top + y * stride)[box.left + x * stride];
	return square;
}

/* A camera that is not known is taken to see about 50 degrees. */
static float
typical_pixel_size(const DepthImage *depth)
{
	double sum = 0, count = 0;

	if (depth_assumed_projection(depth) == PROJECTION_ORTHOGRAPHIC)
		return depth->pixel_size;
	for (size_t i = 0; i < image_area(&depth->distance); i++)
	{
		sum += depth->distance.pixels[i];
		count += depth->distance.pixels[i] > 0;
	}
	return (float) (count > 0 ? sum / count : 1) /
		   (depth_assumed_projection(depth) == PROJECTION_PERSPECTIVE
				? depth->fx
				: (float) MAX(depth->distance.width, depth->distance.height));
}

Bytes
depth_thumbnail(const DepthImage *depth, int size)
{
	check_thumbnail_size(size);

	ScratchMark mark = scratch_mark();
	PixelBox box = depth_data_box(depth);

	if (box.right == 0)
		box = (PixelBox){0, 0, 1, 1};

	int stride = 1 + (MAX(box.right - box.left, box.bottom - box.top) - 1) / shaded_size(size);
	Relief relief = {square_crop(&depth->distance, box, stride),
					 typical_pixel_size(depth) * (float) stride,
					 depth_assumed_projection(depth) != PROJECTION_ORTHOGRAPHIC};
	Bytes png = relief_png(&relief, size);

	scratch_release(mark);
	return png;
}
