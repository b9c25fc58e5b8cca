/* What a mesh shows to one camera: a fair sample of its faces, and of its outline. */
#pragma once

#include "render/sprite.h"

#define LOOK_FACES 128
#define LOOK_RIM 48

/*
 * In the mesh's coordinates. Each list has a row for x, y and z, and three more for the normals.
 * Each prefix of a list is spread over the whole, and the rest of its rows is zero.
 */
typedef struct Look
{
	Vec3 origin;     /* added to each point, so that far-off meshes keep their detail */
	double area;     /* within its outline */
	float intricacy; /* the log of the outline's squared length, over that area */
	int face_count, rim_count;
	float faces[6][LOOK_FACES]; /* their normals point to the camera's side */
	float rim[6][LOOK_RIM];     /* theirs point out of the outline, across the line of sight */
	float notches[LOOK_RIM];    /* from 0 to 1: how deep within its convex hull the rim is there */
} Look;

/* The faces are numbered first, and then the rim. */
static inline Surfel
look_surfel(const Look *look, int number)
{
	bool face = number < look->face_count;
	float v[6];

	for (int k = 0; k < 6; k++)
		v[k] = face ? look->faces[k][number] : look->rim[k][number - look->face_count];
	return (Surfel){vec3_add(look->origin, vec3_load(v)), vec3_load(v + 3)};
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
