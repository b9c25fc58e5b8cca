/* A placed mesh, as a frame's own camera sees it. */
#pragma once

#include "geometry/motion.h"
#include "image/lens.h"
#include "mesh/mesh.h"

typedef struct Sprite
{
	PixelBox box;   /* of the frame; it has no width if the mesh is out of sight */
	Image distance; /* from the box's top left corner; 0 beside the mesh */
} Sprite;

/*
 * Draws the part that is in the window, which is at most MAX_VIEW_SIZE wide and high. A mesh that
 * reaches behind the camera is not drawn. Returns scratch memory.
 */
Sprite sprite_draw(const Mesh *mesh, const Motion *pose, const Lens *lens, PixelBox window);

static inline bool
box_holds(PixelBox box, int x, int y)
{
	return x >= box.left && x < box.right && y >= box.top && y < box.bottom;
}

/* At any pixel of the frame. */
static inline float
sprite_at(const Sprite *sprite, int x, int y)
{
	return box_holds(sprite->box, x, y)
			   ? image_row(&sprite->distance, y - sprite->box.top)[x - sprite->box.left]
			   : 0;
}

/* Whether the sprite covers the pixel, but not all four beside it. */
static inline bool
sprite_on_rim(const Sprite *sprite, int x, int y)
{
	return sprite_at(sprite, x, y) > 0 &&
		   (sprite_at(sprite, x - 1, y) == 0 || sprite_at(sprite, x + 1, y) == 0 ||
			sprite_at(sprite, x, y - 1) == 0 || sprite_at(sprite, x, y + 1) == 0);
}

/* The unit vector along which the camera sees a point. */
static inline Vec3
lens_ray(const Lens *lens, Vec3 point)
{
	return lens->spread > 0 ? vec3_unit(point) : vec3(0, 0, 1);
}

/* The pixels of a frame whose owner is this one, cut to their box. Returns scratch memory. */
DepthImage crop_owned(const DepthImage *frame, const int16_t *owners, int owner, PixelBox *box);
