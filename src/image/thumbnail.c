/*
 * Shading needs only depth: normals come from its slopes, and hollows are darkened by comparing it
 * with a blurred copy (Luft, Colditz and Deussen 2006). Shrinking the result smooths the edges.
 */
#include "image/thumbnail.h"

#include "image/filter.h"
#include "image/png.h"
#include "image/render.h"
#include "mesh/space.h"

#define MARGIN 1.06
#define HOLLOW_GRID 48
#define STEEPEST 12.0F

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

/*
 * The slope along five pixels in a line, from the side where they run straighter, so that it is not
 * taken across a jump or a crease.
 */
static inline float
slope_at(const float *z, ptrdiff_t step)
{
	float before = z[0] - z[-step], after = z[step] - z[0];
	float bend_before = fabsf(before - (z[-step] - z[-2 * step]));
	float bend_after = fabsf(after - (z[2 * step] - z[step]));
	float straighter = bend_before < bend_after ? before : after;

	return z[-step] > 0 ? (z[step] > 0 ? straighter : before) : (z[step] > 0 ? after : 0);
}

/* The rise towards the camera, per pixel to the right and per pixel down. */
static void
find_slopes(const Relief *relief, Image slopes[2])
{
	int side = relief->distance.width;
	float scale = -1 / relief->pixel_size;

	slopes[0] = scratch_image(side, side);
	slopes[1] = scratch_image(side, side);

	ScratchMark mark = scratch_mark();
	Image padded = image_pad(&relief->distance, 2);

	for (int axis = 0; axis < 2; axis++)
		for (int y = 0; y < side; y++)
		{
			const float *z = image_row(&padded, y + 2) + 2;
			float *restrict out = image_row(&slopes[axis], y);
			ptrdiff_t step = axis ? padded.width : 1;

			check_interrupts();
			for (int x = 0; x < side; x++)
			{
				float slope = slope_at(z + x, step) * scale;

				out[x] = z[x] > 0 ? CLAMP(slope, -STEEPEST, STEEPEST) : 0;
			}
		}
	scratch_release(mark);
	for (int axis = 0; relief->noisy && axis < 2; axis++)
		slopes[axis] = image_blur(&slopes[axis], 1.5F);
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

static inline float
positive(float x)
{
	return (x + fabsf(x)) / 2;
}

/* A key light from the upper left, with a sheen, and a weak one from the right. From 0 to 1. */
static inline float
brightness(float right, float down, float hollow)
{
	float z = 1 / sqrtf(1 + right * right + down * down), x = -right * z, y = down * z;
	float key = -0.45F * x + 0.65F * y + 0.61F * z, fill = 0.8F * x - 0.1F * y + 0.59F * z;
	float sheen = -0.25F * x + 0.36F * y + 0.89F * z;

	for (int i = 0; i < 4; i++)
		sheen *= sheen;

	float light =
		0.08F + 0.12F * z + 0.62F * positive(key) + 0.16F * positive(fill) + 0.12F * sheen;

	return light * (1 - 0.55F * hollow / (1 + hollow));
}

/* Writes the brightness, which is 0 where there is no data, and the cover, which is 0 or 1. */
static void
shade(const Relief *relief, Image *light, Image *cover)
{
	const float *z = relief->distance.pixels;
	int side = relief->distance.width;
	float hollow_scale = 12 / (relief->pixel_size * (float) side);
	size_t area = image_area(&relief->distance);
	Image slopes[2];

	*cover = scratch_image(side, side);

	float *covered = cover->pixels;

	for (size_t i = 0; i < area; i++)
		covered[i] = z[i] > 0 ? 1 : 0;
	find_slopes(relief, slopes);
	*light = surroundings(&relief->distance, cover);
	check_interrupts();

	float *restrict out = light->pixels;
	const float *right = slopes[0].pixels, *down = slopes[1].pixels;

	for (size_t i = 0; i < area; i++)
	{
		float hollow = positive(z[i] - out[i]) * hollow_scale;

		out[i] = covered[i] * brightness(right[i], down[i], hollow);
	}
}

static void
paint(float light, float cover, uint8_t rgba[4])
{
	static const float shadow[] = {18, 32, 62}, middle[] = {84, 138, 200}, lit[] = {232, 243, 255};
	float t = cover > 0 ? MIN(light / cover, 1) : 0, s = 1 - t;

	for (int c = 0; c < 3; c++)
		rgba[c] = (uint8_t) (s * s * shadow[c] + 2 * s * t * middle[c] + t * t * lit[c]);
	rgba[3] = (uint8_t) (255 * MIN(cover, 1) + 0.5F);
}

/* The relief is square. */
static Bytes
relief_png(const Relief *relief, int size)
{
	Image light, cover;
	uint8_t *rgba = scratch_alloc((size_t) size * size, 4);

	shade(relief, &light, &cover);
	if (light.width < 2 * size)
	{
		light = image_blur(&light, 0.6F);
		cover = image_blur(&cover, 0.6F);
	}
	light = image_resize(&light, size, size);
	cover = image_resize(&cover, size, size);
	for (size_t i = 0; i < image_area(&light); i++)
		paint(light.pixels[i], cover.pixels[i], rgba + 4 * i);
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
	Vec3 low = {INFINITY, INFINITY, INFINITY}, high = vec3_scale(low, -1);

	for (size_t v = 0; v < mesh->vertex_count; v++)
	{
		Vec3 p = mat3_apply(&frame, vec3_load(mesh->vertices + 3 * v));

		low = vec3(MIN(low.x, p.x), MIN(low.y, p.y), MIN(low.z, p.z));
		high = vec3(MAX(high.x, p.x), MAX(high.y, p.y), MAX(high.z, p.z));
	}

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
	Pose pose = fitted_pose(mesh, &viewpoint);
	DepthImage view = render_view(renderer_create(mesh, &pose), &viewpoint, shaded_size(size));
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
