/* Each lane holds one keypoint. */
#include "feature/describe/pattern.h"

#include "base/simd.h"

/* Fields closer than this in brightness are equal: rounding must not decide a bit. */
#define TIE 1e-4F

typedef uint32_t vu __attribute__((vector_size(4 * LANES)));

typedef struct Frames
{
	vf x, y, scale;
	vf cosine, sine;
} Frames;

/* A field's extent on one axis of the integral image: whole parts and fractions of its ends. */
typedef struct Extent
{
	vi low, high;
	vf low_part, high_part;
	vf length;
} Extent;

/* Cut to the image. A field beyond the edge becomes the edge's pixel. */
SIMD_INLINE Extent
extent_of(vf centre, vf half_side, int size)
{
	vf low = vf_min(vf_max(centre + 0.5F - half_side, vf_set(0)), vf_set((float) size - 1));
	vf high = vf_min(vf_max(centre + 0.5F + half_side, vf_set(1)), vf_set((float) size));
	Extent extent = {vi_from_float(low), vi_from_float(high), .length = high - low};

	extent.low_part = low - vf_from_int(extent.low);
	extent.high_part = high - vf_from_int(extent.high);
	return extent;
}

/* The integral image at a field's corners, each with the next row and column: [row][column]. */
SIMD_INLINE void
load_corners(const Integral *integral, Extent x, Extent y, vu sums[4][4])
{
	int32_t stride = (int32_t) integral->stride;
	vi top = y.low * stride, bottom = y.high * stride;
	uint32_t pairs[8][LANES][2];

	/* Copying pairs of columns is several times faster than the gathers that a compiler prefers. */
	volatile union
	{
		vi all;
		int32_t lanes[LANES];
	} places[4] = {{top + x.low}, {top + x.high}, {bottom + x.low}, {bottom + x.high}};

#pragma GCC unroll 1
	EACH_LANE(i)
		for (int corner = 0; corner < 4; corner++)
		{
			const uint32_t *at = integral->sums + places[corner].lanes[i];
			int first = corner / 2 * 4 + corner % 2;

			memcpy(pairs[first][i], at, sizeof(pairs[0][0]));
			memcpy(pairs[first + 2][i], at + stride, sizeof(pairs[0][0]));
		}
#pragma GCC unroll 8
	for (int p = 0; p < 8; p++)
	{
		uint32_t columns[2][LANES];

#pragma GCC unroll 1
		EACH_LANE(i)
		{
			columns[0][i] = pairs[p][i][0];
			columns[1][i] = pairs[p][i][1];
		}
		for (int c = 0; c < 2; c++)
			sums[p / 2][p % 2 * 2 + c] = (vu) vi_load(columns[c]);
	}
}

/* The sum of the pixels between the first row and column and another. */
SIMD_INLINE vf
box(vu sums[4][4], int row, int column)
{
	return vf_from_int((vi) ((sums[row][column] - sums[row][0]) - (sums[0][column] - sums[0][0])));
}

/* The integral image interpolates bilinearly. */
SIMD_INLINE vf
field_mean(const Integral *integral, Extent x, Extent y)
{
	vu sums[4][4];
	vf strips[4];

	load_corners(integral, x, y, sums);
	for (int c = 1; c < 4; c++)
		strips[c] = -y.low_part * box(sums, 1, c) + (1 - y.high_part) * box(sums, 2, c) +
					y.high_part * box(sums, 3, c);
	return (strips[2] + x.high_part * (strips[3] - strips[2]) - x.low_part * strips[1]) *
		   integral->unit / (x.length * y.length);
}

static void
sample_fields(const PatternSampler *sampler, const Frames *frames, vf *means)
{
	const Pattern *pattern = sampler->pattern;
	const Integral integral = sampler->integral;
	vf cosine = frames->cosine * frames->scale;
	vf sine = frames->sine * frames->scale;

	for (int f = 0; f < pattern->field_count; f++)
	{
		const Field *field = &pattern->fields[f];
		vf x = frames->x + (cosine * field->x - sine * field->y);
		vf y = frames->y + (sine * field->x + cosine * field->y);
		vf half_side = vf_max(frames->scale * field->half_side, vf_set(0.5F));

		means[f] = field_mean(&integral, extent_of(x, half_side, sampler->width),
							  extent_of(y, half_side, sampler->height));
	}
}

/* Turns the chosen frames, which are upright, to their gradients. */
static void
orient(const PatternSampler *sampler, vi chosen, Frames *frames)
{
	const Pattern *pattern = sampler->pattern;
	vf means[MAX_FIELDS];
	vf dx = {0};
	vf dy = {0};

	sample_fields(sampler, frames, means);
	for (int f = 0; f < pattern->field_count; f++)
	{
		dx += pattern->fields[f].gradient_x * (means[f] - means[0]);
		dy += pattern->fields[f].gradient_y * (means[f] - means[0]);
	}

	vf length = vf_sqrt(dx * dx + dy * dy);

	chosen &= length > TIE;
	frames->cosine = vf_select(chosen, dx / length, frames->cosine);
	frames->sine = vf_select(chosen, dy / length, frames->sine);
}

/* Spare lanes repeat the last keypoint. */
static Frames
frames_of(const PatternSampler *sampler, const Keypoint *points, int count)
{
	Frames frames = {.cosine = vf_set(1)};
	vi unoriented = {0};

	EACH_LANE(i)
	{
		const Keypoint *point = &points[MIN(i, count - 1)];

		frames.x[i] = point->x;
		frames.y[i] = point->y;
		frames.scale[i] = point->scale * sampler->magnification;
		if (isnan(point->angle))
			unoriented[i] = -1;
		else if (point->angle != 0)
		{
			frames.cosine[i] = cosf(point->angle);
			frames.sine[i] = sinf(point->angle);
		}
	}
	if (vi_bits(unoriented))
		orient(sampler, unoriented, &frames);
	return frames;
}

/* Sixteen bits to a word. */
static void
compare_pairs(const Pattern *pattern, const vf *means, vi *words)
{
	for (int start = 0; start < pattern->pair_count; start += 16)
	{
		vi word = {0};

		for (int bit = 0; bit < 16; bit++)
		{
			Pair pair = pattern->pairs[start + bit];

			word |= (means[pair.first] - means[pair.second] > TIE) & (1 << bit);
		}
		words[start / 16] = word;
	}
}

static vi
has_contrast(const vf *means, int count)
{
	vf darkest = means[0];
	vf brightest = means[0];

	for (int f = 1; f < count; f++)
	{
		darkest = vf_min(darkest, means[f]);
		brightest = vf_max(brightest, means[f]);
	}
	return brightest - darkest > TIE;
}

/* May write up to 15 numbers past the row. */
static void
write_row(const vi *words, int lane, int bits, float *row)
{
	vi place = vi_set(1) << vi_iota();

	for (int start = 0; start < bits; start += 16)
		for (int bit = 0; bit < 16; bit += LANES)
			vf_store(row + start + bit,
					 vf_keep(((place << bit) & words[start / 16][lane]) != 0, vf_set(1)));
}

size_t
Kernel(compare_fields)(const PatternSampler *sampler, const Keypoint *points, size_t count,
					   Keypoint *kept, float *rows)
{
	const Pattern *pattern = sampler->pattern;
	size_t written = 0;

	for (size_t start = 0; start < count; start += LANES)
	{
		int lanes = (int) MIN(LANES, count - start);
		Frames frames = frames_of(sampler, points + start, lanes);
		vf means[MAX_FIELDS] = {0};
		vi words[MAX_PAIRS / 16];

		sample_fields(sampler, &frames, means);
		compare_pairs(pattern, means, words);

		vi keep = has_contrast(means, pattern->field_count);

		for (int i = 0; i < lanes; i++)
		{
			Keypoint point = points[start + i];

			if (!keep[i])
				continue;
			if (isnan(point.angle))
				point.angle = atan2f(frames.sine[i], frames.cosine[i]);
			write_row(words, i, pattern->pair_count, rows + written * pattern->pair_count);
			kept[written++] = point;
		}
	}
	return written;
}
