#include "sensor/noise.h"

#include "image/depth_kernels.h"

#define NOISE_SAMPLES 768
#define NOISE_REACH 2

/* A larger step is taken for part of the shape. */
#define MAX_QUANTUM 8

/* Noise of a tenth of a pixel width leaves only 3% of the second differences under this. */
#define FLAT_BEND 0.01F

typedef struct NoiseSamples
{
	int count;
	float step[2 * NOISE_SAMPLES]; /* first differences */
	float bend[2 * NOISE_SAMPLES]; /* second differences */
} NoiseSamples;

static void
add_sample(NoiseSamples *samples, const float *pixel, ptrdiff_t offset, float width)
{
	float before = pixel[-NOISE_REACH * offset];
	float after = pixel[NOISE_REACH * offset];

	samples->step[samples->count] = fabsf(pixel[offset] - *pixel) / width;
	samples->bend[samples->count] = fabsf((before - *pixel) + (after - *pixel)) / width;
	samples->count += (before > 0) & (after > 0) & (pixel[offset] > 0);
}

/*
 * A mean that edges do not sway: each round caps the values at three times the last round's mean.
 * It sums in fixed point, which is exact in any order and so can be vectorised.
 */
static float
winsorised_mean(const float *values, int count)
{
	float mean = 4;

	for (int round = 0; round < 5; round++)
	{
		int32_t sum = 0;

		for (int i = 0; i < count; i++)
			sum += (int32_t) (256 * MIN(values[i], 3 * mean));
		mean = (float) sum / (256.0F * (float) count);
	}
	return mean;
}

/*
 * The height of the terraces of a coarsely quantised surface, or 0. Such a surface has many level
 * steps, and a fair number of steps of just one terrace.
 */
static float
quantum(const float *steps, int count)
{
	float least = MAX_QUANTUM;
	int level = 0;
	int single = 0;

	for (int i = 0; i < count; i++)
	{
		level += steps[i] == 0;
		least = steps[i] > 0 && steps[i] < least ? steps[i] : least;
	}
	for (int i = 0; i < count; i++)
		single += (steps[i] > 0) & (steps[i] < 1.5F * least);
	return level > count / 4 && single > count / 25 ? least : 0;
}

/* Takes about NOISE_SAMPLES evenly spaced pixels with data, away from the border. */
static void
take_samples(const Image *image, const Lens *lens, NoiseSamples *samples)
{
	size_t stride =
		(Kernel(count_filled)(image->pixels, image_area(image)) / NOISE_SAMPLES + 1) | 1;
	size_t end = (size_t) MAX(image->width - NOISE_REACH, 0);
	size_t skip = 0;

	samples->count = 0;
	for (int y = NOISE_REACH; y < image->height - NOISE_REACH; y++)
	{
		const float *row = image_row(image, y);

		for (size_t x = NOISE_REACH;
			 x < end && (x += Kernel(run_length)(row + x, end - x, false)) < end;)
		{
			size_t length = Kernel(run_length)(row + x, end - x, true);

			for (; skip < length; skip += stride)
			{
				const float *pixel = row + x + skip;

				add_sample(samples, pixel, 1, pixel_width(lens, *pixel));
				add_sample(samples, pixel, image->width, pixel_width(lens, *pixel));
			}
			skip -= length;
			x += length;
		}
	}
}

float
estimate_noise(const Image *image, const Lens *lens)
{
	NoiseSamples samples;

	take_samples(image, lens, &samples);
	if (samples.count < 16)
		return 0;

	/* For Gaussian noise, the mean size of a second difference is 1.95 deviations. */
	return fmaxf(winsorised_mean(samples.bend, samples.count) / 1.95F,
				 quantum(samples.step, samples.count) / sqrtf(12));
}

bool
is_noiseless(const Image *image, const Lens *lens)
{
	NoiseSamples samples;
	int flat = 0;

	take_samples(image, lens, &samples);
	for (int i = 0; i < samples.count; i++)
		flat += samples.bend[i] < FLAT_BEND;
	return flat > samples.count / 12 && quantum(samples.step, samples.count) < FLAT_BEND * 10;
}
