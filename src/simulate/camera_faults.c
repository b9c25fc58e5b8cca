#include "simulate/camera_faults.h"

#include "image/filter.h"

/* Lengths are in pixels, or in the width of one at the objects' distance. */
typedef struct Faults
{
	float jitter; /* of each pixel's line of sight */
	float blur;   /* the deviation of the Gaussian */
	float tail;   /* the share of a Gaussian that is TAIL_WIDTH times as wide; it varies by place */
	float sharp_step;  /* a higher step than this is not blurred */
	float noise, wave; /* the noise's deviation, and its wavelength */
	float bend;        /* the deviation of an error that changes slowly over the frame */
	float terrace;
	float steepest; /* slope that returns data */
	float baseline; /* as a share of the distance */
	float fringe;   /* how far from a high step data may be lost, on both its sides */
	float holes;    /* data is lost where a field of unit deviation passes this */
} Faults;

/* As a share of an object. With more, one would move the camera closer. */
#define MOST_BLUR 0.035F

#define HIGH_STEP 25
#define TAIL_WIDTH 3
#define BEND_WAVE 50
#define HOLE_WAVE 9

static Faults
random_faults(bool stereo, Rng *rng)
{
	/* The least and the most of each fault, for structured light and for stereo. */
	static const Faults ranges[2][2] = {
		{{0.4F, 0.6F, 0, 6, 0.3F, 2, 0.2F, 0.8F, 3, 0.05F, 0, 1.2F},
		 {2.2F, 2.2F, 0, 14, 1.6F, 6, 1.4F, 2.5F, 8, 0.1F, 5, 3}},
		{{0.5F, 1.5F, 0, 30, 0.4F, 6, 0.3F, 0.5F, 6, 0.04F, 0, 1.8F},
		 {2.5F, 7, 0.5F, 70, 1.8F, 18, 2, 1.5F, 20, 0.12F, 2, 3.5F}}};
	float least[sizeof(Faults) / sizeof(float)], most[COUNT_OF(least)];
	Faults faults;

	memcpy(least, &ranges[stereo][0], sizeof(least));
	memcpy(most, &ranges[stereo][1], sizeof(most));
	for (size_t i = 0; i < COUNT_OF(least); i++)
		least[i] = (float) rng_between(rng, least[i], most[i]);
	return *(Faults *) memcpy(&faults, least, sizeof(faults));
}

/* Smooth noise with a deviation of about 1, in scratch memory. */
static const float *
random_field(const Image *like, float wave, Rng *rng)
{
	Image coarse = scratch_image((int) ((float) like->width / wave) + 2,
								 (int) ((float) like->height / wave) + 2);

	check_interrupts();
	for (size_t i = 0; i < image_area(&coarse); i++)
		coarse.pixels[i] = (float) rng_between(rng, -2.6, 2.6);
	return image_resize(&coarse, like->width, like->height).pixels;
}

static Image
jittered(const Image *image, float jitter, float wave, Rng *rng)
{
	Image out = scratch_image(image->width, image->height);
	const float *across = random_field(image, wave, rng), *down = random_field(image, wave, rng);

	for (int y = 0, i = 0; y < image->height; y++)
		for (int x = 0; x < image->width; x++, i++)
		{
			int column = x + (int) lrintf(jitter * across[i]);

			out.pixels[i] = image_row_clamped(
				image, y + (int) lrintf(jitter * down[i]))[CLAMP(column, 0, image->width - 1)];
		}
	return out;
}

/* One pass of a Gaussian that stops at high steps. It writes the transpose, for the next pass. */
static Image
blurred_across(const Image *image, float sigma, float step)
{
	Image out = scratch_image(image->height, image->width);
	int width = image->width, reach = (int) (2.5F * sigma) + 1;
	float *sums = scratch_alloc(2 * (size_t) width, sizeof(float)), *totals = sums + width;

	for (int y = 0; y < image->height; y++)
	{
		const float *row = image_row(image, y);

		check_interrupts();
		memset(sums, 0, 2 * (size_t) width * sizeof(float));
		for (int k = -reach; k <= reach; k++)
		{
			float tap = expf((float) (-k * k) / (2 * sigma * sigma));

			for (int x = MAX(-k, 0), end = MIN(width - k, width); x < end; x++)
			{
				float weight = fabsf(row[x + k] - row[x]) < step ? tap : 0;

				sums[x] += weight * row[x + k];
				totals[x] += weight;
			}
		}
		for (int x = 0; x < width; x++)
			image_row(&out, x)[y] = sums[x] / totals[x];
	}
	return out;
}

static Image
blurred(const Image *image, const Faults *faults, Rng *rng)
{
	Image narrow = *image, wide = *image;
	const float *field = random_field(image, BEND_WAVE, rng);

	for (int pass = 0; pass < 2; pass++)
		narrow = blurred_across(&narrow, faults->blur, faults->sharp_step);
	for (int pass = 0; pass < 2 && faults->tail > 0; pass++)
		wide = blurred_across(&wide, TAIL_WIDTH * faults->blur, faults->sharp_step);
	for (size_t i = 0; i < image_area(image); i++)
		narrow.pixels[i] +=
			faults->tail * fmaxf(1 + 0.4F * field[i], 0) * (wide.pixels[i] - narrow.pixels[i]);
	return narrow;
}

/* The gentler of the slopes to a pixel's two neighbours, so that a step is not a slope. */
static float
slope_at(const float *pixel, ptrdiff_t offset)
{
	return fminf(fabsf(pixel[offset] - *pixel), fabsf(pixel[-offset] - *pixel));
}

static bool
is_near_step(const Image *image, int x, int y, int reach)
{
	const float *row = image_row(image, y);
	float across =
		row[CLAMP(x - reach, 0, image->width - 1)] + row[CLAMP(x + reach, 0, image->width - 1)];
	float down = image_row_clamped(image, y - reach)[x] + image_row_clamped(image, y + reach)[x];

	return reach > 0 && fmaxf(fabsf(across - 2 * row[x]), fabsf(down - 2 * row[x])) > HIGH_STEP;
}

void
add_camera_faults(DepthImage *frame, const char *kind, float distance, float size, Rng *rng)
{
	if (strcmp(kind, "exact") == 0)
		return;

	ScratchMark mark = scratch_mark();
	Faults faults = random_faults(strcmp(kind, "stereo") == 0, rng);
	Image *image = &frame->distance;

	/* Disparity, in a unit that is a pixel's width at the objects. */
	float product = frame->fx * distance;

	for (size_t i = 0; i < image_area(image); i++)
		image->pixels[i] = image->pixels[i] > 0 ? product / image->pixels[i] : 0;

	Image exact = image_pad(image, 1), seen = jittered(image, faults.jitter, faults.wave, rng);
	const float *noise = random_field(image, faults.wave, rng);
	const float *bend = random_field(image, BEND_WAVE, rng);
	const float *holes = random_field(image, HOLE_WAVE, rng);

	faults.blur = fminf(faults.blur, MOST_BLUR * size * frame->fx / distance);
	seen = blurred(&seen, &faults, rng);
	for (int y = 0; y < image->height; y++)
	{
		float horizon = INFINITY; /* the leftmost column that the second eye has seen so far */

		for (int x = image->width - 1; x >= 0; x--)
		{
			const float *truth = image_row(&exact, y + 1) + x + 1;
			int i = y * image->width + x;
			float disparity = seen.pixels[i] + faults.noise * noise[i] + faults.bend * bend[i];
			float column = (float) x - faults.baseline * seen.pixels[i];
			float slope = hypotf(slope_at(truth, 1), slope_at(truth, exact.width));
			bool lost = column > horizon + 1 || holes[i] > faults.holes || seen.pixels[i] == 0 ||
						slope > faults.steepest * (1 + 0.2F * holes[i]) ||
						is_near_step(&seen, x, y, (int) (faults.fringe * (0.5F + 0.4F * holes[i])));

			disparity = faults.terrace * roundf(disparity / faults.terrace);
			image->pixels[i] = lost || disparity < 1 ? 0 : product / disparity;
			horizon = fminf(horizon, column);
		}
	}
	scratch_release(mark);
}
