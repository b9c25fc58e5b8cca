#include "locate/look.h"

/* As a share of the root of a look's area. */
#define DEEP_NOTCH 0.4F

/* The gentler of the steps to the two neighbours, which is likelier to be on the same face. */
static float
gentler_step(float before, float z, float after)
{
	if (before == 0 || after == 0)
		return before > 0 ? z - before : after > 0 ? after - z : 0;
	return fabsf(z - before) < fabsf(after - z) ? z - before : after - z;
}

Vec3
sprite_normal(const Sprite *sprite, const Lens *lens, int x, int y)
{
	float z = sprite_at(sprite, x, y);

	return slope_normal(lens, x, y, z,
						gentler_step(sprite_at(sprite, x - 1, y), z, sprite_at(sprite, x + 1, y)),
						gentler_step(sprite_at(sprite, x, y - 1), z, sprite_at(sprite, x, y + 1)));
}

/* Towards the empty pixels nearby. It is zero on a line that is one pixel wide. */
static Vec3
outward_direction(const Sprite *sprite, int x, int y)
{
	Vec3 sum = {0};

	for (int dy = -2; dy <= 2; dy++)
		for (int dx = -2; dx <= 2; dx++)
			if (sprite_at(sprite, x + dx, y + dy) == 0)
				sum = vec3_add(sum, vec3(dx, dy, 0));
	return vec3_unit(sum);
}

/* Steps of the golden ratio spread each prefix evenly over the pixels. */
static int
take_spots(float *out, int room, const uint32_t *pixels, int count, bool rim, const Sprite *sprite,
		   const Motion *back, const Lens *lens)
{
	int taken = MIN(room, count);

	for (int i = 0; i < taken; i++)
	{
		uint32_t pixel = pixels[(uint64_t) (uint32_t) (i * 2654435769U + 0x40000000) * count >> 32];
		int x = sprite->box.left + (int) (pixel & 0xffff),
			y = sprite->box.top + (int) (pixel >> 16);
		Surfel surfel = {lens_point(lens, x, y, sprite_at(sprite, x, y))};

		if (rim)
		{
			surfel.normal = vec3_unit(
				vec3_reject(outward_direction(sprite, x, y), lens_ray(lens, surfel.point)));

			/* The outline runs between this pixel and the next. */
			surfel.point = vec3_step(surfel.point, surfel.normal,
									 0.5 * pixel_width(lens, (float) surfel.point.z));
		}
		else
			surfel.normal = sprite_normal(sprite, lens, x, y);
		surfel = motion_apply_surfel(back, surfel);

		float column[6];

		vec3_store(column, surfel.point);
		vec3_store(column + 3, surfel.normal);
		for (int k = 0; k < 6; k++)
			out[k * room + i] = column[k];
	}
	return taken;
}

static void
find_notches(Look *look)
{
	for (int i = 0; i < look->rim_count; i++)
	{
		float deepest = 0;

		for (int j = 0; j < look->rim_count; j++)
		{
			float beyond = 0;

			for (int k = 0; k < 3; k++)
				beyond += (look->rim[k][j] - look->rim[k][i]) * look->rim[3 + k][i];
			deepest = MAX(deepest, beyond);
		}
		look->notches[i] = fminf(deepest / (DEEP_NOTCH * (float) sqrt(look->area)), 1);
	}
}

void
look_of_sprite(Look *look, const Sprite *sprite, const Motion *pose, const Lens *lens)
{
	ScratchMark mark = scratch_mark();
	uint32_t *faces = scratch_alloc(image_area(&sprite->distance), sizeof(uint32_t));
	uint32_t *rim = scratch_alloc(image_area(&sprite->distance), sizeof(uint32_t));
	int face_count = 0, rim_count = 0;
	Motion back = motion_inverse(pose);
	float nearest = INFINITY;

	*look = (Look){0};
	for (int y = sprite->box.top; y < sprite->box.bottom; y++)
		for (int x = sprite->box.left; x < sprite->box.right; x++)
		{
			if (sprite_at(sprite, x, y) == 0)
				continue;

			uint32_t pixel =
				(uint32_t) (y - sprite->box.top) << 16 | (uint32_t) (x - sprite->box.left);
			float z = sprite_at(sprite, x, y);

			nearest = MIN(nearest, z);
			look->area += pixel_width(lens, z) * pixel_width(lens, z) * lens->aspect;
			faces[face_count++] = pixel;
			if (sprite_on_rim(sprite, x, y))
				rim[rim_count++] = pixel;
		}
	look->origin = motion_apply(
		&back, lens_point(lens, sprite->box.left, sprite->box.top, face_count > 0 ? nearest : 0));
	back.shift = vec3_sub(back.shift, look->origin);
	look->face_count = take_spots((float *) look->faces, LOOK_FACES, faces, face_count, false,
								  sprite, &back, lens);
	look->rim_count =
		take_spots((float *) look->rim, LOOK_RIM, rim, rim_count, true, sprite, &back, lens);
	look->intricacy =
		logf((float) (rim_count + 1) * (float) (rim_count + 1) / (float) (face_count + 1));
	find_notches(look);
	scratch_release(mark);
}
