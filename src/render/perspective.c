/*
 * Rasterising in homogeneous coordinates (Olano and Greer 1997), which needs no clipping. A ray d
 * meets the triangle a, b, c if d . (b x c), d . (c x a) and d . (a x b) all have the sign of
 * det(a, b, c), and it does so at the depth det / their sum. Neighbours get exactly opposite values
 * along the edge that they share, so no cracks open.
 */
#include "render/perspective.h"

#include "mesh/measure.h"

/* In pixels: the bounds of a triangle are widened by more than their rounding error. */
#define BOUNDS_MARGIN 1e-6

/* Each vertex as (u z, v z, z), so that the ray of a pixel is (u, v, 1). In scratch memory. */
static const Vec3 *
project_vertices(const Mesh *mesh, const Affine *pose, const DepthImage *image)
{
	Mat3 camera = {{{image->fx, 0, image->cx}, {0, image->fy, image->cy}, {0, 0, 1}}};
	Mat3 linear = affine_linear(pose), map = mat3_product(&camera, &linear);
	Vec3 move = vec3(pose->m[0][3], pose->m[1][3], pose->m[2][3]);
	Vec3 *points = scratch_alloc(mesh->vertex_count, sizeof(Vec3));

	move = mat3_apply(&camera, vec3_add(move, mat3_apply(&linear, mesh_origin(mesh))));
	for (size_t v = 0; v < mesh->vertex_count; v++)
		points[v] = vec3_add(mat3_apply(&map, vec3_load(mesh->vertices + 3 * v)), move);
	return points;
}

/* The first pixel at or after a position, from 0 to `size`. NaN gives 0. */
static int
pixel_from(double position, int size)
{
	return position > 0 ? (int) ceil(MIN(position, size)) : 0;
}

/* The pixels that a triangle may cover: any, if it reaches behind the camera. */
static PixelBox
pixels_under(const Mat3 *corners, const Image *image)
{
	Vec3 low = {INFINITY, INFINITY, INFINITY}, high = vec3_scale(low, -1);

	for (int k = 0; k < 3; k++)
	{
		Vec3 p = corners->row[k], seen = {p.x / p.z, p.y / p.z, p.z};

		low = vec3_min(low, seen);
		high = vec3_max(high, seen);
	}
	if (low.z <= 0)
		return high.z > 0 ? (PixelBox){0, 0, image->width, image->height} : (PixelBox){0};
	return (PixelBox){pixel_from(low.x - BOUNDS_MARGIN, image->width),
					  pixel_from(low.y - BOUNDS_MARGIN, image->height),
					  pixel_from(high.x + BOUNDS_MARGIN, image->width),
					  pixel_from(high.y + BOUNDS_MARGIN, image->height)};
}

static void
draw_triangle(const Mat3 *corners, PixelBox box, const Image *image)
{
	const Vec3 *c = corners->row;
	Mat3 edges = {{vec3_cross(c[1], c[2]), vec3_cross(c[2], c[0]), vec3_cross(c[0], c[1])}};
	double determinant = vec3_dot(c[0], edges.row[0]);

	edges = determinant < 0 ? mat3_reverse_rows(&edges, 7) : edges;
	for (int v = box.top; v < box.bottom; v++)
		for (int u = box.left; u < box.right; u++)
		{
			Vec3 e = mat3_apply(&edges, vec3(u, v, 1));

			if (e.x < 0 || e.y < 0 || e.z < 0)
				continue;

			double z = fabs(determinant) / (e.x + e.y + e.z);
			float *pixel = &image_row(image, v)[u];

			if (z >= MIN_DISTANCE && z <= MAX_DISTANCE && (*pixel == 0 || z < *pixel))
				*pixel = (float) z;
		}
}

void
render_perspective(const Mesh *mesh, const Affine *pose, DepthImage *image)
{
	ScratchMark mark = scratch_mark();
	const Vec3 *points = project_vertices(mesh, pose, image);

	for (size_t t = 0; t < mesh->triangle_count; t++)
	{
		const uint32_t *vertex = mesh->triangles + 3 * t;
		Mat3 corners = {{points[vertex[0]], points[vertex[1]], points[vertex[2]]}};
		PixelBox box = pixels_under(&corners, &image->distance);

		allow_cancel(t);
		if (box.left < box.right && box.top < box.bottom)
		{
			check_interrupts();
			draw_triangle(&corners, box, &image->distance);
		}
	}
	scratch_release(mark);
}
