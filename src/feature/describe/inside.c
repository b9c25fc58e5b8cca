#include "feature/describe/inside.h"

#include "linalg/vector.h"
#include "mesh/pose.h"
#include "mesh/spread.h"
#include "render/crossings.h"

#define DIAGONALS 4
#define SAMPLE_PAIRS 12000

/* Added to each axis's share of the largest variance, so that a flat mesh has a finite stretch. */
#define LEAST_VARIANCE 1e-5

/*
 * Where the histograms end. Distances and places are in root mean square radii, and chords in radii
 * of the bounding sphere.
 */
#define FARTHEST_PAIR 2.6F
#define FARTHEST_PLACE 1.2F
#define LONGEST_CHORD 1.6F

/* Of the whole length. Chords help with machined parts, but loose inner faces easily upset them. */
#define PAIRS_WEIGHT 0.80F
#define PLACES_WEIGHT 0.57F
#define CHORDS_WEIGHT 0.18F

#define DISTANCE_BINS 8
#define ANGLE_BINS 4
#define PLACE_BINS 6
#define LENGTH_BINS 10
#define SLOPE_BINS 3

typedef enum ChordKind
{
	ONLY_CHORD,  /* of its ray */
	OUTER_CHORD, /* the first or last of several: a wall */
	INNER_CHORD,
	CHORD_KINDS
} ChordKind;

typedef struct Histograms
{
	float pairs[DISTANCE_BINS][ANGLE_BINS][ANGLE_BINS * ANGLE_BINS];
	float places[2][PLACE_BINS][PLACE_BINS][PLACE_BINS][3];
	float chords[CHORD_KINDS][LENGTH_BINS][ANGLE_BINS][SLOPE_BINS];
} Histograms;

_Static_assert(sizeof(Histograms) == INSIDE_LENGTH * sizeof(float), "INSIDE_LENGTH");

typedef struct Surfel
{
	float place[3];
	float normal[3]; /* either way */
	bool hidden;
} Surfel;

/* A value from 0 to 1 is shared between two neighbouring bins. */
typedef struct Split
{
	int first;
	float shares[2];
} Split;

static inline Split
split(float value, int bins)
{
	float place = (value > 0 ? MIN(value, 1) : 0) * (float) (bins - 1);
	int first = MIN((int) place, bins - 2);

	return (Split){first, {(float) first + 1 - place, place - (float) first}};
}

static inline float
dot3(const float *a, const float *b)
{
	return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/*
 * Takes the mesh, less its centre, into the unit sphere. Each axis is divided by its deviation to
 * the power 7/8, which keeps a trace of the proportions.
 */
static Mat3
stretching(const Mesh *mesh, const Spread *spread)
{
	Pose pose = pose_from_surface(mesh);
	Mat3 map = pose_axes(&pose);
	double farthest = 0;

	for (int axis = 0; axis < 3; axis++)
	{
		double variance = 0;

		for (int i = 0; i < 3; i++)
		{
			double along = vec3_dot(map.row[axis], spread->axes.row[i]);

			variance += along * along * spread->variances[i];
		}

		double deviation = sqrt(fmax(variance / spread->variances[0], 0) + LEAST_VARIANCE);

		map.row[axis] = vec3_scale(map.row[axis], sqrt(sqrt(sqrt(deviation))) / deviation);
	}
	for (size_t v = 0; v < mesh->vertex_count; v++)
	{
		Vec3 at = mat3_apply(&map, vec3_sub(vec3_load(mesh->vertices + 3 * v), spread->centroid));

		allow_cancel(v);
		farthest = MAX(farthest, vec3_dot(at, at));
	}
	for (int axis = 0; axis < 3; axis++)
		map.row[axis] = vec3_scale(map.row[axis], 1 / sqrt(farthest));
	return map;
}

/* Across, down and along. The grid is askew to the axes, so that no edge of a box follows a row. */
static Mat3
diagonal_frame(int number)
{
	double x = number & 1 ? -1 : 1, y = number & 2 ? -1 : 1;
	Vec3 along = vec3_unit(vec3(x, y, 1)), across = vec3_unit(vec3(0.8 * x, -1.1 * y, 0.3));

	return (Mat3){{across, vec3_cross(along, across), along}};
}

static void
add_chord(Histograms *histograms, ChordKind kind, float length, const Surfel *ends, Vec3 along)
{
	float cosine = dot3(ends[0].normal, ends[1].normal), ray[3];

	vec3_store(ray, along);

	Split a = split(sqrtf(length / LONGEST_CHORD), LENGTH_BINS);
	Split b = split(1 - sqrtf(MAX(1 - cosine * cosine, 0)), ANGLE_BINS);
	Split c = split((fabsf(dot3(ends[0].normal, ray)) + fabsf(dot3(ends[1].normal, ray))) / 2,
					SLOPE_BINS);

	for (int i = 0; i < 2; i++)
		for (int j = 0; j < 2; j++)
			for (int k = 0; k < 2; k++)
				histograms->chords[kind][a.first + i][b.first + j][c.first + k] +=
					a.shares[i] * b.shares[j] * c.shares[k];
}

/* Writes the surfels of one direction, counts their chords, and returns the end of the list. */
static Surfel *
sample_along(const Mesh *mesh, Vec3 centre, const Mat3 *map, const Mat3 *frame,
			 Histograms *histograms, Surfel *out)
{
	ScratchMark mark = scratch_mark();
	Mat3 camera = mat3_product(frame, map);
	Mat3 normal_map = {{vec3_cross(map->row[1], map->row[2]), vec3_cross(map->row[2], map->row[0]),
						vec3_cross(map->row[0], map->row[1])}};
	const Ray *ray = cast_rays(mesh, centre, &camera);

	for (int r = 0; r < RAY_GRID * RAY_GRID; r++, ray++)
		for (int i = 0, last = ray->count - 1; i <= last; i++, out++)
		{
			Mat3 corners = mesh_corners(mesh, ray->triangles[i]);
			Vec3 at = {ray_place(r % RAY_GRID), ray_place(r / RAY_GRID), ray->depths[i]};

			vec3_store(out->place, mat3_apply_transposed(frame, at));
			vec3_store(out->normal, vec3_unit(mat3_apply(&normal_map, triangle_normal(&corners))));
			out->hidden = i > 0 && i < last;
			if (i > 0)
				add_chord(histograms,
						  last == 1             ? ONLY_CHORD
						  : i == 1 || i == last ? OUTER_CHORD
												: INNER_CHORD,
						  ray->depths[i] - ray->depths[i - 1], out - 1, frame->row[2]);
		}
	scratch_release(mark);
	return out;
}

/* `unit` is the root mean square radius, here and below. */
static void
add_place(Histograms *histograms, const Surfel *surfel, float unit)
{
	Split at[3];

	for (int axis = 0; axis < 3; axis++)
		at[axis] = split(fabsf(surfel->place[axis]) / (FARTHEST_PLACE * unit), PLACE_BINS);
	for (int i = 0; i < 2; i++)
		for (int j = 0; j < 2; j++)
			for (int k = 0; k < 2; k++)
			{
				float share = at[0].shares[i] * at[1].shares[j] * at[2].shares[k];
				float *bin =
					histograms
						->places[surfel->hidden][at[0].first + i][at[1].first + j][at[2].first + k];

				for (int axis = 0; axis < 3; axis++)
					bin[axis] += share * (surfel->normal[axis] * surfel->normal[axis]);
			}
}

static void
add_pair(Histograms *histograms, const Surfel *a, const Surfel *b, float unit)
{
	float line[3] = {a->place[0] - b->place[0], a->place[1] - b->place[1],
					 a->place[2] - b->place[2]};
	float length = sqrtf(dot3(line, line)) + 1e-6F, cosine = dot3(a->normal, b->normal);
	float slope_a = fabsf(dot3(line, a->normal)), slope_b = fabsf(dot3(line, b->normal));
	Split distance = split(length / (FARTHEST_PAIR * unit), DISTANCE_BINS);
	Split bend = split(cosine * cosine, ANGLE_BINS);
	Split lesser = split(MIN(slope_a, slope_b) / length, ANGLE_BINS);
	Split greater = split(MAX(slope_a, slope_b) / length, ANGLE_BINS);

	for (int i = 0; i < 2; i++)
		for (int j = 0; j < 2; j++)
			for (int k = 0; k < 2; k++)
			{
				float share = distance.shares[i] * bend.shares[j] * lesser.shares[k];
				float *bin = &histograms->pairs[distance.first + i][bend.first + j]
											   [(lesser.first + k) * ANGLE_BINS + greater.first];

				bin[0] += share * greater.shares[0];
				bin[1] += share * greater.shares[1];
			}
}

static float *
finish_histogram(float *out, size_t bytes, float weight)
{
	size_t count = bytes / sizeof(float);

	Kernel(signed_sqrt)(out, count);
	Kernel(normalise)(out, count);
	Kernel(scale)(out, weight, count);
	return out + count;
}

void
describe_inside(const Mesh *mesh, float *out)
{
	ScratchMark mark = scratch_mark();
	Spread spread = surface_spread(mesh);
	Mat3 map = stretching(mesh, &spread);
	Histograms *histograms = memset(out, 0, sizeof(Histograms));
	Surfel *surfels =
		scratch_alloc((size_t) DIAGONALS * RAY_GRID * RAY_GRID * MOST_CROSSINGS, sizeof(Surfel));
	Surfel *end = surfels;
	double squares = 0;
	Rng rng = {1};

	for (int i = 0; i < DIAGONALS; i++)
	{
		Mat3 frame = diagonal_frame(i);

		end = sample_along(mesh, spread.centroid, &map, &frame, histograms, end);
	}

	size_t count = end - surfels;

	for (const Surfel *each = surfels; each < end; each++)
		squares += dot3(each->place, each->place);

	float unit = (float) sqrt(squares / (double) MAX(count, 1));

	for (const Surfel *each = surfels; each < end; each++)
		add_place(histograms, each, unit);
	for (int i = 0; count > 0 && i < SAMPLE_PAIRS; i++)
	{
		const Surfel *first = &surfels[rng_below(&rng, count)];

		add_pair(histograms, first, &surfels[rng_below(&rng, count)], unit);
	}

	float *next = finish_histogram(out, sizeof(histograms->pairs), PAIRS_WEIGHT);

	next = finish_histogram(next, sizeof(histograms->places), PLACES_WEIGHT);
	finish_histogram(next, sizeof(histograms->chords), CHORDS_WEIGHT);
	Kernel(normalise)(out, INSIDE_LENGTH);
	scratch_release(mark);
}
