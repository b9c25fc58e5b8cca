#include "feature/describe/hit_counts.h"

#include "base/random.h"
#include "base/simd.h"
#include "render/crossings.h"

#define SAMPLE_PAIRS 12000

/* Where the histograms end: chords in bounding radii, and the rest in root mean square radii. */
#define FARTHEST_PAIR 2.6F
#define FARTHEST_RADIUS 1.5F
#define FARTHEST_PLACE 1.3F
#define GRID_REACH 1.4F
#define LONGEST_CHORD 1.6F

#define MOST_AXES 3
#define MOST_WIDTH (2 * BIN_BLOCK)

/* One index of a histogram, and a value for it from 0 to 1. */
typedef struct Axis
{
	int bins;
	float value;
} Axis;

SIMD_INLINE float
bin_place(Axis axis)
{
	return (axis.value > 0 ? MIN(axis.value, 1) : 0) * (float) (axis.bins - 1);
}

/* The shares of two values in the bins of two indices, which are laid out as one. */
SIMD_INLINE void
fill_block(Axis rows, Axis columns, int width, float *block)
{
	for (int i = 0; i < width; i += LANES)
	{
		vi bin = vi_iota() + i;
		vf down = 1 - vf_abs(vf_from_int(bin / columns.bins) - bin_place(rows));
		vf across = 1 - vf_abs(vf_from_int(bin % columns.bins) - bin_place(columns));

		vf_store(block + i, vf_max(down, vf_set(0)) * vf_max(across, vf_set(0)));
	}
}

/* Shares a block among the bins around the values of the indices that come before it. */
SIMD_INLINE void
add_block(float *bins, const Axis *axes, int count, const float *block, int width)
{
	float shares[MOST_AXES][2];
	size_t strides[MOST_AXES], stride = (size_t) width;

	for (int a = count - 1; a >= 0; a--)
	{
		float place = bin_place(axes[a]);
		int first = MIN((int) place, axes[a].bins - 2);

		shares[a][1] = place - (float) first;
		shares[a][0] = 1 - shares[a][1];
		strides[a] = stride;
		bins += (size_t) first * stride;
		stride *= (size_t) axes[a].bins;
	}
#pragma GCC unroll 8
	for (int corner = 0; corner < 1 << count; corner++)
	{
		float *at = bins, share = 1;

		for (int a = 0; a < count; a++)
		{
			at += (size_t) (corner >> a & 1) * strides[a];
			share *= shares[a][corner >> a & 1];
		}
		for (int i = 0; i < width; i += LANES)
			vf_store(at + i, vf_load(at + i) + share * vf_load(block + i));
	}
}

/* A slope is the cosine between a hit's normal and the line from the other hit. */
typedef struct Pairs
{
	float length[LANES], cosine[LANES], slopes[2][LANES], radius[LANES];
} Pairs;

SIMD_INLINE vf
dot_lanes(const vf a[3], const vf b[3])
{
	return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Lengths are multiplied by `scales` along each axis. */
SIMD_INLINE Pairs
draw_pairs(const RayHit *hits, size_t count, const float scales[3], Rng *rng)
{
	int32_t drawn[2][LANES];
	vf places[2][3], normals[2][3], line[3], sizes[2], radius = {0};
	Pairs pairs;

	EACH_LANE(i)
	{
		uint64_t bits = rng_next(rng);

		drawn[0][i] = (int32_t) ((bits >> 32) * count >> 32);
		drawn[1][i] = (int32_t) ((bits & UINT32_MAX) * count >> 32);
	}
	for (int end = 0; end < 2; end++)
	{
		vi at = vi_load(drawn[end]) * (int) (sizeof(RayHit) / sizeof(float));

		for (int axis = 0; axis < 3; axis++)
		{
			places[end][axis] = vf_gather(hits->place + axis, at) * scales[axis];
			normals[end][axis] = vf_gather(hits->normal + axis, at) * (1 / scales[axis]);
		}
		sizes[end] = vf_sqrt(dot_lanes(normals[end], normals[end])) + 1e-12F;
		radius += vf_sqrt(dot_lanes(places[end], places[end])) / 2;
	}
	for (int axis = 0; axis < 3; axis++)
		line[axis] = places[0][axis] - places[1][axis];

	vf length = vf_sqrt(dot_lanes(line, line)) + 1e-6F;

	vf_store(pairs.length, length);
	vf_store(pairs.cosine, dot_lanes(normals[0], normals[1]) / (sizes[0] * sizes[1]));
	vf_store(pairs.slopes[0], dot_lanes(line, normals[0]) / (length * sizes[0]));
	vf_store(pairs.slopes[1], -dot_lanes(line, normals[1]) / (length * sizes[1]));
	vf_store(pairs.radius, radius);
	return pairs;
}

void
Kernel(count_hit_pairs)(const Probe *probe, PairBins bins)
{
	Rng rng = {1};

	for (int done = 0; done < SAMPLE_PAIRS; done += LANES)
	{
		Pairs pairs = draw_pairs(probe->hits, probe->count, (const float[]){1, 1, 1}, &rng);

		EACH_LANE(i)
		{
			float a = fabsf(pairs.slopes[0][i]), b = fabsf(pairs.slopes[1][i]), block[BIN_BLOCK];
			Axis axes[] = {{DISTANCE_BINS, pairs.length[i] * (1 / FARTHEST_PAIR)},
						   {ANGLE_BINS, pairs.cosine[i] * pairs.cosine[i]}};

			fill_block((Axis){ANGLE_BINS, MIN(a, b)}, (Axis){ANGLE_BINS, MAX(a, b)}, BIN_BLOCK,
					   block);
			add_block(&bins[0][0][0], axes, COUNT_OF(axes), block, BIN_BLOCK);
		}
	}
}

/* What gives the outer hits their true proportions, and a root mean square radius of 1 again. */
static void
true_scales(const Probe *probe, float scales[3])
{
	float squares[3] = {0}, total = 1e-12F;

	for (const RayHit *hit = probe->outer; hit < probe->outer + probe->outer_count; hit++)
		for (int axis = 0; axis < 3; axis++)
			squares[axis] += hit->place[axis] * hit->place[axis];
	for (int axis = 0; axis < 3; axis++)
		total += squares[axis] * probe->shrinking[axis] * probe->shrinking[axis];
	for (int axis = 0; axis < 3; axis++)
		scales[axis] = probe->shrinking[axis] * sqrtf((float) probe->outer_count / total);
}

void
Kernel(count_outer_pairs)(const Probe *probe, OuterPairBins bins)
{
	Rng rng = {1};
	float scales[3];

	true_scales(probe, scales);
	for (int done = 0; done < SAMPLE_PAIRS; done += LANES)
	{
		Pairs pairs = draw_pairs(probe->outer, probe->outer_count, scales, &rng);

		EACH_LANE(i)
		{
			float a = (pairs.slopes[0][i] + 1) / 2, b = (pairs.slopes[1][i] + 1) / 2;
			float block[MOST_WIDTH];
			Axis axes[] = {{DISTANCE_BINS, pairs.length[i] * (1 / FARTHEST_PAIR)},
						   {SIGNED_BINS, (pairs.cosine[i] + 1) / 2},
						   {RADIUS_BINS, pairs.radius[i] * (1 / FARTHEST_RADIUS)}};

			fill_block((Axis){SIGNED_BINS, MIN(a, b)}, (Axis){SIGNED_BINS, MAX(a, b)}, MOST_WIDTH,
					   block);
			add_block(&bins[0][0][0][0], axes, COUNT_OF(axes), block, MOST_WIDTH);
		}
	}
}

SIMD_INLINE void
add_place(float *bins, const RayHit *hit, bool hidden, bool folded)
{
	Axis axes[3];
	float block[BIN_BLOCK];
	int channels[3];

	for (int axis = 0; axis < 3; axis++)
	{
		float place = hit->place[axis];

		axes[axis] = folded ? (Axis){PLACE_BINS, fabsf(place) * (1 / FARTHEST_PLACE)}
							: (Axis){GRID_SIDE, place * (0.5F / GRID_REACH) + 0.5F};
		channels[axis] = axis + 3 * (hidden ? 2 : hit->normal[axis] * place < 0);
	}
	for (int i = 0; i < BIN_BLOCK; i += LANES)
	{
		vf facing = {0};

		for (int axis = 0; axis < 3; axis++)
			facing += vf_keep(vi_iota() + i == channels[axis],
							  vf_set(hit->normal[axis] * hit->normal[axis]));
		vf_store(block + i, facing);
	}
	add_block(bins, axes, COUNT_OF(axes), block, BIN_BLOCK);
}

SIMD_INLINE void
add_places(float *bins, const Probe *probe, bool folded)
{
	for (const RayHit *hit = probe->outer; hit < probe->outer + probe->outer_count; hit++)
		add_place(bins, hit, false, folded);
	for (const RayHit *hit = probe->hits; hit < probe->hits + probe->count; hit++)
		if (hit->before > 0 && hit->after > 0)
			add_place(bins, hit, true, folded);
}

void
Kernel(count_places)(const Probe *probe, PlaceBins bins)
{
	add_places(&bins[0][0][0][0], probe, true);
}

void
Kernel(count_grid)(const Probe *probe, GridBins bins)
{
	add_places(&bins[0][0][0][0], probe, false);
}

void
Kernel(count_chords)(const Probe *probe, ChordBins bins)
{
	float rays[RAY_CAMERAS][3];

	for (int i = 0; i < RAY_CAMERAS; i++)
		vec3_store(rays[i], probe_diagonal(i));
	for (const RayHit *hit = probe->hits; hit < probe->hits + probe->count; hit++)
	{
		if (hit->before == 0)
			continue;

		const float *ray = rays[hit->diagonal];
		float cosine = dot3(hit[-1].normal, hit->normal), block[BIN_BLOCK];
		float slope = (fabsf(dot3(hit[-1].normal, ray)) + fabsf(dot3(hit->normal, ray))) / 2;
		bool first = hit->before == 1, last = hit->after == 0;
		ChordKind kind = first && last ? ONLY_CHORD : first || last ? OUTER_CHORD : INNER_CHORD;

		fill_block((Axis){ANGLE_BINS, 1 - sqrtf(MAX(1 - cosine * cosine, 0))},
				   (Axis){SLOPE_BINS, slope}, BIN_BLOCK, block);
		add_block(&bins[kind][0][0], &(Axis){LENGTH_BINS, sqrtf(hit->chord / LONGEST_CHORD)}, 1,
				  block, BIN_BLOCK);
	}
}
