/* A relief is shaded at a larger size, and then shrunk, which smooths its edges. */
#include "render/thumbnail.h"

#include "formats/image/png.h"
#include "image/filter.h"
#include "mesh/measure.h"
#include "mesh/strays.h"
#include "render/render.h"
#include "render/shading.h"

#define MARGIN 1.06
#define HOLLOW_GRID 48

typedef struct Relief
{
	Image distance;
	float pixel_size; /* at the object's distance */
	bool noisy;
} Relief;

static void
check_thumbnail_size(int size)
{
	if (size < 1 || size > MAX_THUMBNAIL_SIZE)
		fail(BAD_ARGUMENT, "size must be between 1 and %d, not %d", MAX_THUMBNAIL_SIZE, size);
}

static int
shaded_size(int size)
{
	return size * (size <= 256 ? 3 : 2);
}

/* The slopes to the right and down in row y, from a copy of the relief with a margin of two. */
static void
find_slopes(const Relief *relief, const Image *padded, int y, float *right, float *down)
{
	const float *z = image_row(padded, y + 2) + 2;

	check_interrupts();
	Kernel(slope_row)(z, 1, relief->distance.width, relief->pixel_size, right);
	Kernel(slope_row)(z, padded->width, relief->distance.width, relief->pixel_size, down);
}

/* The mean distance of the data around each pixel. */
static Image
surroundings(const Image *distance, const Image *cover)
{
	Image sums = image_resize(distance, HOLLOW_GRID, HOLLOW_GRID);
	Image weights = image_resize(cover, HOLLOW_GRID, HOLLOW_GRID);

	sums = image_blur(&sums, 1.3F);
	weights = image_blur(&weights, 1.3F);
	for (size_t i = 0; i < image_area(&sums); i++)
		sums.pixels[i] /= fmaxf(weights.pixels[i], 1e-12F);
	return image_resize(&sums, distance->width, distance->height);
}

static Image
cover_of(const Image *distance)
{
	Image cover = scratch_image(distance->width, distance->height);
	const float *z = distance->pixels;
	float *covered = cover.pixels;

	for (size_t i = 0, area = image_area(distance); i < area; i++)
		covered[i] = z[i] > 0 ? 1 : 0;
	return cover;
}

/* The brightness. Slopes that need no blurring are used a row at a time. */
static Image
shade(const Relief *relief, const Image *cover)
{
	int side = relief->distance.width, rows = relief->noisy ? side : 1;
	Image light = surroundings(&relief->distance, cover);
	ScratchMark mark = scratch_mark();
	Image padded = image_pad(&relief->distance, 2);
	Image right = scratch_image(side, rows), down = scratch_image(side, rows);

	if (relief->noisy)
	{
		for (int y = 0; y < side; y++)
			find_slopes(relief, &padded, y, image_row(&right, y), image_row(&down, y));
		right = image_blur(&right, 1.5F);
		down = image_blur(&down, 1.5F);
	}
	for (int y = 0; y < side; y++)
	{
		if (!relief->noisy)
			find_slopes(relief, &padded, y, right.pixels, down.pixels);
		Kernel(light_row)(image_row(&relief->distance, y), image_row(&right, y % rows),
						  image_row(&down, y % rows), side, relief->pixel_size * (float) side / 12,
						  image_row(&light, y));
	}
	scratch_release(mark);
	return light;
}

/* The relief is square. */
static Bytes
relief_png(const Relief *relief, int size)
{
	Image cover = cover_of(&relief->distance), light = shade(relief, &cover);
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

/* A tenth of the way round from the front. */
static Viewpoint
three_quarter_view(const char *up)
{
	ViewPlan plan = view_plan(10, "ring", "upright", up, 0);
	Viewpoint ring[10];

	plan_viewpoints(&plan, ring);
	return ring[1];
}

/* The mesh fills the picture, unless it would then reach past the camera. */
static Pose
fitted_pose(const Mesh *mesh, const Viewpoint *view)
{
	Pose pose = pose_from_bounds(mesh);
	Mat3 frame = {{vec3_load(view->right), vec3_load(view->up), vec3_load(view->back)}};
	Vec3 low, high;

	mesh_extents(mesh, &frame, &low, &high);

	Vec3 half = vec3_mix(high, 0.5, low, -0.5);

	vec3_store(pose.centre, mat3_apply_transposed(&frame, vec3_add(low, half)));
	pose.radius = (float) (MARGIN * fmax(fmax(half.x, half.y), half.z / 1.5));
	return pose;
}

Bytes
mesh_thumbnail(const Mesh *mesh, int size, const char *up)
{
	check_thumbnail_size(size);

	ScratchMark mark = scratch_mark();
	Viewpoint viewpoint = three_quarter_view(up);
	Mesh shape = mesh_without_strays(mesh);
	Pose pose = fitted_pose(&shape, &viewpoint);
	DepthImage view = render_view(renderer_create(&shape, &pose), &viewpoint, shaded_size(size));
	Bytes png = relief_png(&(Relief){view.distance, view.pixel_size}, size);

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
	Image square = {side, side, scratch_zero((size_t) side * side, sizeof(float))};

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

	if (depth->projection == PROJECTION_ORTHOGRAPHIC)
		return depth->pixel_size;
	for (size_t i = 0; i < image_area(&depth->distance); i++)
	{
		sum += depth->distance.pixels[i];
		count += depth->distance.pixels[i] > 0;
	}
	return (float) (count > 0 ? sum / count : 1) /
		   (depth->projection == PROJECTION_PERSPECTIVE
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
					 depth->projection != PROJECTION_ORTHOGRAPHIC};
	Bytes png = relief_png(&relief, size);

	scratch_release(mark);
	return png;
}
