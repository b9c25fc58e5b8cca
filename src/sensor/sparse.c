/*
 * The spacing of the samples is measured across and down. Each sample then reaches that far, with a
 * weight that falls linearly, which on a regular grid is bilinear interpolation. A pixel takes only
 * the samples on the surface of its nearest, so that jumps stay sharp. Last, the outline is worn
 * back to half a spacing beyond the outer samples.
 */
#include "sensor/sparse.h"

#include <stdlib.h>

#include "image/depth_kernels.h"
#include "sensor/noise.h"

/* Of the pixels with data, the share that must lack a neighbour. Every second row alone gives 1. */
#define SPARSE_SHARE 0.4

/* Rows are counted until there are this many of them, and of pixels with data. */
#define SURVEY_ROWS 16
#define SURVEY_PIXELS 2000

#define PROBES 256
#define MAX_SPACING 128

/* This share of the probes have a sample within the reach. Less leaves holes in random scatter. */
#define SPACING_QUANTILE 0.85

/* Fewer pixels cannot be told from a tiny dense object. */
#define MIN_TELLING_PIXELS 16

/* Pixels that touch only at corners are a slanting wire, unless they fill this much of the box. */
#define CROWDED_SHARE 0.15

/*
 * Data is clumped if pixels have a neighbour, on each axis, at least this often, and so many times
 * as often as the other places within CLUMP_REACH have data. Chosen on simulated frames, whole and
 * thinned at random.
 */
#define CLUMPED_SHARE 0.28
#define CLUMPED_RATIO 1.25
#define CLUMP_REACH 4

/* What a sparse image needs to show a shape. */
#define MIN_SAMPLES 64
#define MIN_LINES 4

/* Bounds the work where a part of the image is much denser than the rest. */
#define MAX_SAMPLES_A_PIXEL 64

enum
{
	ACROSS,
	DOWN
};

/* A step that visits all of `count` places, each far from the last few. */
static size_t
scattering_step(size_t count)
{
	for (size_t step = (size_t) (0.618 * (double) count) + 1;; step++)
	{
		size_t a = step, b = count;

		for (size_t rest; b > 0; a = b, b = rest)
			rest = a % b;
		if (a == 1)
			return step;
	}
}

/* Of the pixels with data, the shares whose neighbour has none. A dense image needs no more. */
static void
survey_gaps(const Image *image, PixelBox box, double shares[2])
{
	/* The last row and column have no neighbours in the box. */
	size_t rows = (size_t) (box.bottom - box.top - 1), step = scattering_step(rows);
	size_t filled = 0, gaps[2] = {0};

	for (size_t i = 0; i < rows && (i < SURVEY_ROWS || filled < SURVEY_PIXELS); i++)
	{
		int y = box.top + (int) (i * step % rows);
		const float *row = image_row(image, y), *below = image_row(image, y + 1);
		int here = 0, across = 0, down = 0;

		for (int x = box.left; x < box.right - 1; x++)
		{
			here += row[x] > 0;
			across += (row[x] > 0) & (row[x + 1] == 0);
			down += (row[x] > 0) & (below[x] == 0);
		}
		filled += (size_t) here;
		gaps[ACROSS] += (size_t) across;
		gaps[DOWN] += (size_t) down;
	}
	for (int axis = ACROSS; axis <= DOWN; axis++)
		shares[axis] = filled >= MIN_TELLING_PIXELS ? (double) gaps[axis] / (double) filled : 0;
}

static int
count_around(const Image *image, int x, int y)
{
	int count = 0;

	for (int v = MAX(y - CLUMP_REACH, 0); v <= MIN(y + CLUMP_REACH, image->height - 1); v++)
		for (int u = MAX(x - CLUMP_REACH, 0); u <= MIN(x + CLUMP_REACH, image->width - 1); u++)
			count += image_row(image, v)[u] > 0;
	return count;
}

/*
 * A dense camera's frayed view of twigs or of a blade has as many gaps as a sparse image. But its
 * pixels hang together, where scan lines and scattered samples keep apart or fall at random.
 */
static bool
is_clumped(const Image *image, PixelBox box, size_t filled)
{
	const double places = (2 * CLUMP_REACH + 1) * (2 * CLUMP_REACH + 1) - 1;
	size_t stride = (filled / SURVEY_PIXELS) | 1, seen = 0;
	double probes = 0, across = 0, down = 0, around = 0;

	for (int y = box.top; y < box.bottom; y++, check_interrupts())
		for (int x = box.left; x < box.right; x++)
			if (image_row(image, y)[x] > 0 && seen++ % stride == 0)
			{
				int others = count_around(image, x, y) - 1;

				probes += others > 0; /* a lone pixel may be a stray */
				across += x + 1 < box.right && image_row(image, y)[x + 1] > 0;
				down += y + 1 < box.bottom && image_row(image, y + 1)[x] > 0;
				around += others / places;
			}
	return MIN(across, down) > MAX(CLUMPED_SHARE * probes, CLUMPED_RATIO * around);
}

/* How far along the axis the next data is, within 45 degrees of it. 0 if there is none. */
static int
next_sample(const Image *image, PixelBox box, int x, int y, int axis)
{
	int room = axis == DOWN ? box.bottom - y : box.right - x;

	for (int ahead = 1; ahead < MIN(room, MAX_SPACING + 1); ahead++)
		for (int aside = -ahead; aside <= ahead; aside++)
		{
			int u = x + (axis == DOWN ? aside : ahead), v = y + (axis == DOWN ? ahead : aside);

			if (u >= box.left && u < box.right && v >= box.top && v < box.bottom &&
				image_row(image, v)[u] > 0)
				return ahead;
		}
	return 0;
}

/* The usual distance between samples along the axis, or 0 if under a quarter have a next one. */
static int
find_spacing(const Image *image, PixelBox box, size_t filled, int axis)
{
	size_t stride = (filled / PROBES) | 1, seen = 0;
	int counts[MAX_SPACING + 1] = {0}, found = 0, spacing = 0;

	for (int y = box.top; y < box.bottom; y++, check_interrupts())
		for (int x = box.left; x < box.right; x++)
			if (image_row(image, y)[x] > 0 && seen++ % stride == 0)
				counts[next_sample(image, box, x, y, axis)]++;
	for (int i = 1; i <= MAX_SPACING; i++)
		found += counts[i];
	if (3 * found <= counts[0])
		return 0;
	for (int within = 0; within < SPACING_QUANTILE * found;)
		within += counts[++spacing];
	return spacing;
}

/* Whether the gaps along an axis lie between samples, and not beside a dense image's thin wires. */
static bool
is_spaced(double gaps, int spacing, bool crowded)
{
	/* Half the pixels of a wire frame have a gap below them, and another wire some way off. */
	const int wide_spacing = 5;
	const double nearly_all = 0.75;

	return gaps >= (spacing >= wide_spacing ? nearly_all : SPARSE_SHARE) &&
		   spacing >= (crowded ? 1 : 2);
}

typedef struct Filling
{
	const Image *samples;
	PixelBox box; /* of the samples */
	Lens lens;
	int reach[2];
	Image nearest, weight, sum;
} Filling;

/* The first pass finds each pixel's nearest sample, and the second sums those on its surface. */
static void
spread_sample(Filling *filling, int x, int y, bool summing)
{
	const int *reach = filling->reach;
	float z = image_row(filling->samples, y)[x];
	float jump = surface_jump(0) * (float) MAX(reach[ACROSS], reach[DOWN]) *
				 pixel_width(&filling->lens, z) / 2;
	int left = MAX(x - reach[ACROSS] + 1, 0), right = MIN(x + reach[ACROSS], filling->sum.width);

	check_interrupts();
	for (int v = MAX(y - reach[DOWN] + 1, 0); v < MIN(y + reach[DOWN], filling->sum.height); v++)
	{
		float *nearest = image_row(&filling->nearest, v), *weights = image_row(&filling->weight, v);
		float *sums = image_row(&filling->sum, v);

		for (int u = left; u < right; u++)
		{
			float weight = (float) ((reach[ACROSS] - abs(u - x)) * (reach[DOWN] - abs(v - y)));

			if (!summing && weight > weights[u])
			{
				weights[u] = weight;
				nearest[u] = z;
			}
			else if (summing && fabsf(z - nearest[u]) <= jump)
			{
				weights[u] += weight;
				sums[u] += weight * (z - nearest[u]);
			}
		}
	}
}

/* Erases `by` pixels at both ends of each run of data in a line, except at the line's own ends. */
static void
wear_line(float *line, ptrdiff_t step, int length, int by)
{
	for (int start = 0, end; start < length; start = end + 1)
	{
		for (end = start; end < length && line[end * step] > 0;)
			end++;
		for (int i = start; i < end; i++)
			if ((start > 0 && i < start + by) || (end < length && i >= end - by))
				line[i * step] = 0;
	}
}

static Image
fill_between(Filling *filling)
{
	const Image *samples = filling->samples;
	size_t bytes = image_area(samples) * sizeof(float);
	Image filled = filling->nearest = scratch_image(samples->width, samples->height);
	ScratchMark mark = scratch_mark();

	filling->weight = scratch_image(filled.width, filled.height);
	filling->sum = scratch_image(filled.width, filled.height);
	memset(filled.pixels, 0, bytes);
	memset(filling->sum.pixels, 0, bytes);
	for (int summing = 0; summing < 2; summing++)
	{
		memset(filling->weight.pixels, 0, bytes);
		for (int y = filling->box.top; y < filling->box.bottom; y++)
			for (int x = filling->box.left; x < filling->box.right; x++)
				if (image_row(samples, y)[x] > 0)
					spread_sample(filling, x, y, summing);
	}
	for (size_t i = 0; i < image_area(samples); i++)
		filled.pixels[i] += filling->sum.pixels[i] / MAX(filling->weight.pixels[i], 1);
	scratch_release(mark);
	for (int y = 0; y < filled.height; y++, check_interrupts())
		wear_line(image_row(&filled, y), 1, filled.width, filling->reach[ACROSS] / 2);
	for (int x = 0; x < filled.width; x++, check_interrupts())
		wear_line(filled.pixels + x, filled.width, filled.height, filling->reach[DOWN] / 2);
	return filled;
}

static __attribute__((noreturn)) void
refuse(size_t filled)
{
	fail_hint(
		BAD_DATA, "Scan the object from nearer, or join several scans into one point cloud.",
		"depth image is too sparse: its %zu samples are too few or too far apart to show a surface",
		filled);
}

DepthImage
depth_densify(const DepthImage *depth, PixelBox *box)
{
	const Image *image = &depth->distance;
	double gaps[2];

	survey_gaps(image, *box, gaps);
	if (gaps[ACROSS] < SPARSE_SHARE && gaps[DOWN] < SPARSE_SHARE)
		return *depth;

	size_t filled = Kernel(count_filled)(image->pixels, image_area(image));

	if (is_clumped(image, *box, filled))
		return *depth;

	int sides[2] = {box->right - box->left, box->bottom - box->top};
	Filling filling = {image, *box, depth_lens(depth)};
	int *reach = filling.reach;
	bool crowded = (double) filled >= CROWDED_SHARE * sides[ACROSS] * sides[DOWN];
	bool sparse = false, scattered = true, few = filled < MIN_SAMPLES;

	for (int axis = ACROSS; axis <= DOWN; axis++)
	{
		int spacing = find_spacing(image, *box, filled, axis);
		bool spaced = is_spaced(gaps[axis], spacing, crowded);

		reach[axis] = MAX(spacing, spaced ? 2 : 1);
		sparse |= spaced;
		scattered &= spacing == 0;
		few |= spaced && sides[axis] <= (MIN_LINES - 1) * spacing;
	}
	if (scattered || (sparse && few))
		refuse(filled);
	if (!sparse)
		return *depth;
	while (4 * filled * (size_t) reach[ACROSS] * (size_t) reach[DOWN] >
		   MAX_SAMPLES_A_PIXEL * image_area(image))
		reach[reach[DOWN] > reach[ACROSS] ? DOWN : ACROSS]--;

	DepthImage dense = *depth;

	dense.distance = fill_between(&filling);
	*box = depth_data_box(&dense);
	return dense;
}
