#include "sensor/simulate_sensor.h"

#include "base/simd.h"

/* From here on, every float is a whole number. */
#define WHOLE_FLOATS 0x1p23F

/* Parts of the tile that are far apart serve as independent fields. */
SIMD_INLINE vf
field_at(const float *field, int x, int y, int part)
{
	return vf_load(field + (ptrdiff_t) ((y + 21 * part) % FIELD_SIDE) * FIELD_STRIDE +
				   (x + 13 * part) % FIELD_SIDE);
}

/* The slope through a pixel, from the neighbour that is likelier to be on its own surface. */
SIMD_INLINE vf
slope_at(const float *pixels, vi at, vf centre, int offset)
{
	vf last = vf_gather(pixels, at - offset), next = vf_gather(pixels, at + offset);
	vf before = centre - last, after = next - centre;

	return vf_select((last > 0) & ((next == 0) | (vf_abs(before) < vf_abs(after))), before,
					 vf_keep(next > 0, after));
}

SIMD_INLINE vf
measure(const DepthImage *view, const Sensor *sensor, vf u, float v, const vf random[4])
{
	const Image *image = &view->distance;
	vi x = vi_from_float(u + sensor->jitter * sensor->step * random[0] + 0.5F);
	vi y = vi_from_float(v + sensor->jitter * sensor->step * random[1] + 0.5F);
	vi inside = (x >= 1) & (y >= 1) & (x < image->width - 1) & (y < image->height - 1);
	vi at = vi_select(inside, y, vi_set(1)) * image->width + vi_select(inside, x, vi_set(1));
	vf centre = vi_bits(inside) ? vf_keep(inside, vf_gather(image->pixels, at)) : vf_set(0);

	if (!vi_bits(centre > 0))
		return centre;

	vf across = slope_at(image->pixels, at, centre, 1);
	vf down = slope_at(image->pixels, at, centre, image->width);
	vf limit = sensor->max_slope * view->pixel_size * (1 + 0.2F * random[2]);
	float width = sensor->step * view->pixel_size;
	float quantum = sensor->quantum * width;

	/* Jitter is meant to fray the edges. On a slope it also changes the distance, so half of that
	 * is undone. */
	vf z = centre + 0.5F * (across * (u - vf_from_int(x)) + down * (v - vf_from_int(y))) +
		   sensor->noise * width * random[3];
	vf quanta = vf_max(z / quantum + 0.5F, vf_set(1));
	vf whole = vf_from_int(vi_from_float(vf_min(quanta, vf_set(WHOLE_FLOATS))));

	return vf_keep((centre > 0) & (across * across + down * down <= limit * limit),
				   quantum * vf_select(quanta < WHOLE_FLOATS, whole, quanta));
}

void
Kernel(sense_view)(const DepthImage *view, PixelBox box, const Sensor *sensor, const float *field,
				   Image *seen)
{
	for (int y = 0; y < seen->height; y++)
		for (int x = 0; x < seen->width; x += LANES)
		{
			vf u = (float) box.left + vf_from_int(vi_iota() + (x - 1)) * sensor->step;
			float v = (float) box.top + (float) (y - 1) * sensor->step;
			vf random[4] = {field_at(field, x, y, 0), field_at(field, x, y, 1),
							field_at(field, x, y, 2), field_at(field, x, y, 3)};

			vf_store_some(image_row(seen, y) + x, measure(view, sensor, u, v, random),
						  seen->width - x);
		}
}
