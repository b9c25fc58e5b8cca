#include "locate/ramps.h"

#include "geometry/quantile.h"
#include "image/filter.h"

#define REACH 16 /* of a profile, each way */

/* A ramp ends where its slope is this share of its steepest. A Gaussian is then so wide. */
#define FOOT 0.3F
#define DEVIATIONS_WIDE 3.1F

/* In pixel widths: the least slope that is looked at, and the highest step that cameras blur. */
#define LEAST_SLOPE 0.25F
#define HIGHEST_BLURRED 30

/* Steep faces are ramps too, so the blur is read from the narrower ones. */
#define NARROW_SHARE 0.35
#define FEWEST_RAMPS 30

/* A ramp is made a step if it is at most so many times as wide as the blur explains. */
#define WIDEST 1.8F

typedef struct Ramp
{
	int first, peak, last; /* steps from the pixel, away from the camera */
	float near, far;
} Ramp;

/* Follows the slope through a pixel of an image that has a margin. False if it is no ramp. */
static bool
find_ramp(const Image *padded, const float *pixel, float width, float noise, Ramp *ramp)
{
	ptrdiff_t row = padded->width;
	float across = pixel[2] - pixel[-2], down = pixel[2 * row] - pixel[-2 * row];
	float length = sqrtf(across * across + down * down), profile[2 * REACH + 1],
		  rises[2 * REACH + 1];
	float *z = profile + REACH, *rise = rises + REACH;

	if (*pixel == 0 || length < 4 * LEAST_SLOPE * width)
		return false;
	for (int t = -REACH; t <= REACH; t++)
		z[t] = pixel[(int) ((float) t * down / length + (REACH + 0.5F)) * row +
					 (int) ((float) t * across / length + (REACH + 0.5F)) - REACH * (row + 1)];
	for (int t = 1 - REACH; t < REACH; t++)
		rise[t] = z[t - 1] > 0 && z[t + 1] > 0 ? z[t + 1] - z[t - 1] : 0;

	int first = 0, peak = 0, last = 0;

	for (bool grown = true; grown;)
	{
		bool before = first > 1 - REACH && rise[first] > FOOT * rise[peak];
		bool after = last < REACH - 1 && rise[last] > FOOT * rise[peak];

		first -= before;
		last += after;
		peak = rise[first] > rise[peak] ? first : peak;
		peak = rise[last] > rise[peak] ? last : peak;
		grown = before || after;
	}
	*ramp = (Ramp){first, peak, last, z[first], z[last]};
	return first > 1 - REACH && last < REACH - 1 && z[first - 1] > 0 && z[last + 1] > 0 &&
		   ramp->near > 0 && ramp->far - ramp->near > (3 + 6 * noise) * width;
}

/* Each end is half a pixel past the foot, and the differences make even a step two pixels wide. */
static float
ramp_blur(const Ramp *ramp)
{
	float width = (float) (ramp->last - ramp->first - 1);

	return sqrtf(fmaxf(width * width - 4, 0)) / DEVIATIONS_WIDE;
}

float
estimate_blur(const Image *image, const Lens *lens, float noise)
{
	ScratchMark mark = scratch_mark();
	Image padded = image_pad(image, REACH);
	float *blurs = scratch_alloc(image_area(image), sizeof(float));
	size_t count = 0;

	for (int y = 0; y < image->height; y += 2, check_interrupts())
		for (int x = y % 3; x < image->width; x += 3)
		{
			const float *pixel = image_row(&padded, y + REACH) + REACH + x;
			float width = pixel_width(lens, *pixel);
			Ramp ramp;

			if (find_ramp(&padded, pixel, width, noise, &ramp) && ramp.peak == 0 &&
				ramp.far - ramp.near < HIGHEST_BLURRED * width)
				blurs[count++] = ramp_blur(&ramp);
		}

	float blur = count >= FEWEST_RAMPS ? quantile(blurs, count, NARROW_SHARE) : 0;

	scratch_release(mark);
	return blur;
}

Image
sharpen_ramps(const Image *image, const Lens *lens, float noise, float blur)
{
	Image out = scratch_image(image->width, image->height);
	ScratchMark mark = scratch_mark();
	Image padded = image_pad(image, REACH);

	for (int y = 0; y < image->height; y++, check_interrupts())
		for (int x = 0; x < image->width; x++)
		{
			const float *pixel = image_row(&padded, y + REACH) + REACH + x;
			float z = *pixel;
			Ramp ramp;

			if (find_ramp(&padded, pixel, pixel_width(lens, z), noise, &ramp) &&
				ramp_blur(&ramp) <= WIDEST * blur)
				z = z - ramp.near < ramp.far - z ? ramp.near : ramp.far;
			image_row(&out, y)[x] = z;
		}
	scratch_release(mark);
	return out;
}
