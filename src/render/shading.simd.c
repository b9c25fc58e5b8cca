#include "render/shading.h"

#include "base/simd.h"

#define STEEPEST 12.0F

/* Of five pixels in a line, the side where they run straighter is not across a jump or a crease. */
void
Kernel(slope_row)(const float *z, ptrdiff_t step, int width, float pixel_size, float *slopes)
{
	for (int x = 0; x < width; x += LANES)
	{
		vf line[5], slope = {0};

		if (vi_bits(vf_load_some(z + x, width - x) > 0))
		{
			for (int k = 0; k < 5; k++)
				line[k] = vf_load_some(z + x + (k - 2) * step, width - x);

			vf before = line[2] - line[1], after = line[3] - line[2];
			vi straighter =
				vf_abs(before - (line[1] - line[0])) < vf_abs(after - (line[4] - line[3]));

			slope = vf_select((line[1] > 0) & (straighter | (line[3] <= 0)), before,
							  vf_keep(line[3] > 0, after));
			slope = vf_min(vf_max(slope * (-1 / pixel_size), vf_set(-STEEPEST)), vf_set(STEEPEST));
			slope = vf_keep(line[2] > 0, slope);
		}
		vf_store_some(slopes + x, slope, width - x);
	}
}

SIMD_INLINE vf
positive(vf x)
{
	return vf_max(x, vf_set(0));
}

/* A key light from the upper left, with a sheen, and a weak one from the right. */
SIMD_INLINE vf
brightness(vf right, vf down)
{
	vf z = 1 / vf_sqrt(1 + right * right + down * down), x = -right * z, y = down * z;
	vf key = -0.45F * x + 0.65F * y + 0.61F * z, fill = 0.8F * x - 0.1F * y + 0.59F * z;
	vf sheen = -0.25F * x + 0.36F * y + 0.89F * z;

	for (int i = 0; i < 4; i++)
		sheen *= sheen;
	return 0.08F + 0.12F * z + 0.62F * positive(key) + 0.16F * positive(fill) + 0.12F * sheen;
}

void
Kernel(light_row)(const float *z, const float *right, const float *down, int width, float hollow,
				  float *light)
{
	for (int x = 0; x < width; x += LANES)
	{
		int left = width - x;
		vf distance = vf_load_some(z + x, left), lit = {0};

		if (vi_bits(distance > 0))
		{
			vf behind = positive(distance - vf_load_some(light + x, left));

			lit = brightness(vf_load_some(right + x, left), vf_load_some(down + x, left));
			lit = vf_keep(distance > 0, lit * (1 - 0.55F * behind / (hollow + behind)));
		}
		vf_store_some(light + x, lit, left);
	}
}

void
Kernel(paint_row)(const float *light, const float *cover, int width, uint8_t *rgba)
{
	static const float shadow[] = {18, 32, 62}, middle[] = {84, 138, 200}, lit[] = {232, 243, 255};

	for (int x = 0; x < width; x += LANES)
	{
		vf share = vf_load_some(cover + x, width - x);
		vf t = vf_keep(share > 0, vf_min(vf_load_some(light + x, width - x) / share, vf_set(1)));
		vf s = 1 - t;
		vi pixels = vi_from_float(255 * vf_min(share, vf_set(1)) + 0.5F) << 24;

		for (int c = 0; c < 3; c++)
			pixels |= vi_from_float(s * s * shadow[c] + 2 * s * t * middle[c] + t * t * lit[c])
					  << 8 * c;
		vf_store_some((float *) rgba + x, (vf) pixels, width - x);
	}
}
