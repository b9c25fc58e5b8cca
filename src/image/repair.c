#include "image/repair.h"

#include "image/depth_kernels.h"
#include "image/pieces.h"

#define NOISE_SAMPLES 768
#define NOISE_REACH 2

/* A larger step is taken for part of the shape. */
#define MAX_QUANTUM 8

/* Noise of a tenth of a pixel width leaves only 3% of the second differences under this. */
#define FLAT_BEND 0.01F

#define MAX_HOLE_SHARE 0.03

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

/* The mean with outliers cut down to three times itself. */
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

/* The height of the terraces that a coarsely quantised surface has, or 0. */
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

/* At every so many pixels with data, away from the border. */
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

typedef void PixelFilter(const float *x, size_t n, ptrdiff_t offset, float limit, float *out);

/* Along the rows, then along the columns. */
static void
filter_both_ways(Image *image, PixelFilter *filter, int reach, float limit)
{
	ScratchMark mark = scratch_mark();
	size_t area = image_area(image);
	size_t margin = (size_t) REPAIR_MARGIN * (size_t) image->width;
	float *between = scratch_alloc(area, sizeof(float));

	memset(between, 0, margin * sizeof(float));
	memset(between + area - margin, 0, margin * sizeof(float));
	filter(image->pixels + margin, area - 2 * margin, reach, limit, between + margin);
	filter(between + margin, area - 2 * margin, (ptrdiff_t) reach * image->width, limit,
		   image->pixels + margin);
	scratch_release(mark);
}

void
close_cracks(Image *image, float width, float noise)
{
	filter_both_ways(image, Kernel(bridge_pixels), 1, surface_jump(noise) * width);
}

void
smooth_surfaces(Image *image, float width, float noise)
{
	static const float noise_for_reach[] = {0.05F, 0.25F, 0.8F};

	for (int reach = 1; reach <= (int) COUNT_OF(noise_for_reach); reach++)
		if (noise > noise_for_reach[reach - 1])
			filter_both_ways(image, Kernel(smooth_pixels), reach, 8 * noise * width);
}

/* An estimate of a missing pixel from the nearest data on two opposite sides. */
typedef struct Bridge
{
	float distance, weight;
} Bridge;

static Bridge
bridge(const float *pixel, ptrdiff_t offset, float jump)
{
	ptrdiff_t back = 1;
	ptrdiff_t forth = 1;

	while (pixel[-back * offset] <= 0)
		back++;
	while (pixel[forth * offset] <= 0)
		forth++;

	float before = pixel[-back * offset];
	float after = pixel[forth * offset];
	float length = (float) (back + forth);

	/* A hole beside a jump is the near surface's shadow on the far one. */
	if (fabsf(after - before) > jump * (1 + 0.4F * length))
		return (Bridge){MAX(before, after), 0.1F / (length * length)};
	return (Bridge){before + (after - before) * (float) back / length, 1 / (length * length)};
}

void
fill_holes(Image *image, float width, float noise)
{
	ScratchMark mark = scratch_mark();
	Pieces gaps = find_gaps(image);
	double largest = MAX_HOLE_SHARE * (double) (image_area(image) - gaps.area[0]);
	float jump = surface_jump(noise) * width;

	/* Piece 0 is the outside. Fills stay negative until all are made, to keep them out of others.
	 */
	for (int pass = 0; pass < 2; pass++)
		for (const Span *span = gaps.spans; span < gaps.spans + gaps.span_count; span++)
		{
			if (span->piece == 0 || gaps.area[span->piece] > largest)
				continue;
			for (int x = span->left; x < span->right; x++)
			{
				float *pixel = image_row(image, span->y) + x;

				if (pass == 0)
				{
					Bridge across = bridge(pixel, 1, jump);
					Bridge down = bridge(pixel, image->width, jump);

					*pixel = (across.distance * across.weight + down.distance * down.weight) /
							 (across.weight + down.weight);
				}
				*pixel = -*pixel;
			}
		}
	scratch_release(mark);
}
