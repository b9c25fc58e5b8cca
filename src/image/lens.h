/*
 * The geometry of either kind of camera, in one form. Pixel (u, v) at distance z is the point
 * ((u - cx) w, (v - cy) w aspect, z), where w = base + spread z is the width of a pixel there.
 * So x points right, y down and z away.
 */
#pragma once

#include "base/cpu.h"
#include "geometry/space.h"
#include "image/depth.h"

typedef struct Lens
{
	float cx, cy;
	float base, spread, aspect;
} Lens;

/* The projection must be known. */
static inline Lens
depth_lens(const DepthImage *depth)
{
	if (depth->projection == PROJECTION_PERSPECTIVE)
		return (Lens){depth->cx, depth->cy, 0, 1 / depth->fx, depth->fx / depth->fy};
	return (Lens){0.5F * (float) (depth->distance.width - 1),
				  0.5F * (float) (depth->distance.height - 1), depth->pixel_size, 0, 1};
}

static inline float
pixel_width(const Lens *lens, float z)
{
	return lens->base + lens->spread * z;
}

static inline Vec3
lens_point(const Lens *lens, int u, int v, float z)
{
	float width = pixel_width(lens, z);

	return vec3(((float) u - lens->cx) * width, ((float) v - lens->cy) * width * lens->aspect, z);
}

/* The inverse of lens_point(), for a point in front of the camera. */
static inline Point2
lens_pixel(const Lens *lens, Vec3 point)
{
	double per_width = 1 / (lens->base + lens->spread * point.z);

	return (Point2){lens->cx + point.x * per_width, lens->cy + point.y * per_width / lens->aspect};
}

/* For each pixel of row y, the dot product of its point with the axis. */
DECLARE_KERNEL(void, project_row,
			   (const Image *image, const Lens *lens, int y, Vec3 axis, float *out));
