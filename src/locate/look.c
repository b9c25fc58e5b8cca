#include "locate/look.h"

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
take_spots(Spot *out, int room, const uint32_t *pixels, int count, bool rim, const Sprite *sprite,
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
		vec3_store(out[i].point, surfel.point);
		vec3_store(out[i].normal, surfel.normal);
	}
	return taken;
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

	for (int y = sprite->box.top; y < sprite->box.bottom; y++)
		for (int x = sprite->box.left; x < sprite->box.right; x++)
		{
			if (sprite_at(sprite, x, y) == 0)
				continue;

			uint32_t pixel =
				(uint32_t) (y - sprite->box.top) << 16 | (uint32_t) (x - sprite->box.left);

			nearest = fminf(nearest, sprite_at(sprite, x, y));
			faces[face_count++] = pixel;
			if (sprite_on_rim(sprite, x, y))
				rim[rim_count++] = pixel;
		}
	look->origin = motion_apply(
		&back, lens_point(lens, sprite->box.left, sprite->box.top, face_count > 0 ? nearest : 0));
	back.shift = vec3_sub(back.shift, look->origin);
	look->face_count =
		take_spots(look->faces, LOOK_FACES, faces, face_count, false, sprite, &back, lens);
	look->rim_count = take_spots(look->rim, LOOK_RIM, rim, rim_count, true, sprite, &back, lens);
	scratch_release(mark);
}
