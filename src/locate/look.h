/* What a mesh shows to one camera: a fair sample of its faces, and of its outline. */
#pragma once

#include "locate/sprite.h"

#define LOOK_FACES 128
#define LOOK_RIM 48

/* A surfel in floats. */
typedef struct Spot
{
	float point[3], normal[3];
} Spot;

/* In the mesh's coordinates. Each prefix of either list is spread over the whole. */
typedef struct Look
{
	Vec3 origin; /* added to each point, so that far-off meshes keep their detail */
	int face_count, rim_count;
	Spot faces[LOOK_FACES]; /* their normals point to the camera's side */
	Spot rim[LOOK_RIM];     /* their normals point out of the outline, across the line of sight */
} Look;

static inline Surfel
look_surfel(const Look *look, const Spot *spot)
{
	return (Surfel){vec3_add(look->origin, vec3_load(spot->point)), vec3_load(spot->normal)};
}

/* A normal that was a float is a little off, and a motion that is built on it must be rigid. */
static inline Surfel
unit_surfel(Surfel surfel)
{
	return (Surfel){surfel.point, vec3_unit(surfel.normal)};
}

/* The unit normal of a surface whose distance changes by these steps from pixel to pixel. */
static inline Vec3
slope_normal(const Lens *lens, int x, int y, float z, float across, float down)
{
	float width = pixel_width(lens, z);
	float outwards =
		lens->spread * (across * ((float) x - lens->cx) + down * ((float) y - lens->cy));

	return vec3_unit(vec3(across, down / lens->aspect, -width - outwards));
}

/* At a pixel that the sprite covers. */
Vec3 sprite_normal(const Sprite *sprite, const Lens *lens, int x, int y);

/* The sprite was drawn at this pose. */
void look_of_sprite(Look *look, const Sprite *sprite, const Motion *pose, const Lens *lens);
