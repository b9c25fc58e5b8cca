#include "catalog/invariants.h"

#include "match/faceting.h"
#include "mesh/spread.h"
#include "mesh/surface.h"

/* A mesh cannot show the slack of every facet, so none is taken to be finer than this. */
#define LEAST_COARSENESS 0.004F

/*
 * How far remeshing moves each value: so many times the coarseness, up to a limit. Both are one and
 * a half times to twice the most that was seen among 259 remeshed CAD parts and generated shapes,
 * whose circles had from 13 sides up.
 */
static const struct
{
	float rate, most;
} leeways[INVARIANTS] = {
	{0.7F, 0.02F},
	{0.7F, 0.04F},
	{0.7F, 0.04F},
	{1.4F, 0.04F},
	[NORMALS] = {0.4F, 0.01F},
	{0.4F, 0.01F},
	{0.4F, 0.01F},
	[FOURTH_MOMENTS] = {1.2F, 0.035F},
	{0.7F, 0.016F},
	{0.35F, 0.008F},
	[THIRD_MOMENTS] = {0.35F, 0.008F},
	{0.35F, 0.008F},
	{0.35F, 0.008F},
	[SKEW] = {0.4F, 0.008F},
	[HEIGHT] = {0.8F, 0.025F},
};

/* The limits widen for a far coarser copy, down to the 9 sides of mesh_diff's roughest circle. */
#define FAR_COARSER 0.06F
#define MOST_WIDENING 1.5F

/* Meshes that are equally coarse are off in much the same way, and get this share of the leeway. */
#define ALIKE 0.5F

/* Past this, doubt that two meshes share is from triangles that both repeat, and moves nothing. */
#define SHARED_DOUBT 0.001F

/* Keeps the logarithm of a flat sheet's third eigenvalue, which is only rounding, steady. */
#define LEAST_FOURTH 0.1

/* Six points that integrate any polynomial of degree 4 over a triangle (Dunavant 1985). */
static const struct
{
	double near_two, weight;
} quadrature[] = {{0.445948490915965, 0.223381589678011}, {0.091576213509771, 0.109951743655322}};

/* Means over the surface. */
typedef struct Moments
{
	Mat3 normals, fourth;
	Mat3 third[3];    /* of x[k] x x' */
	double deviation; /* along the normal; times the area, it is the stretched area */
	double height;    /* the square of n . x, times that deviation */
	double slack;
} Moments;

/* The corners are stretched, and `share` is the triangle's of the area. */
static void
add_points(Moments *sums, const Mat3 *corners, double share)
{
	for (size_t rule = 0; rule < COUNT_OF(quadrature); rule++)
	{
		double near = quadrature[rule].near_two, weight = share * quadrature[rule].weight;
		Vec3 base = mat3_apply_transposed(corners, vec3(near, near, near));

		for (int c = 0; c < 3; c++)
		{
			Vec3 x = vec3_step(base, corners->row[c], 1 - 3 * near);

			mat3_add_square(&sums->fourth, x, weight * vec3_dot(x, x));
			mat3_add_square(&sums->third[0], x, weight * x.x);
			mat3_add_square(&sums->third[1], x, weight * x.y);
			mat3_add_square(&sums->third[2], x, weight * x.z);
		}
	}
}

static Moments
moments_of(const Mesh *mesh, const Spread *spread, const double *lengths, const float *slack)
{
	Moments sums = {0};
	Mat3 stretch, stretch_normal;

	for (int k = 0; k < 3; k++)
	{
		stretch.row[k] = vec3_scale(spread->axes.row[k], 1 / lengths[1 + k]);
		stretch_normal.row[k] = vec3_scale(spread->axes.row[k], lengths[1 + k]);
	}
	for (size_t t = 0; t < mesh->triangle_count; t++)
	{
		Mat3 corners = mesh_corners(mesh, t);
		Vec3 normal = triangle_normal(&corners);
		double share = vec3_length(normal) / (2 * lengths[0] * lengths[0]);

		allow_cancel(t);
		normal = vec3_unit(normal);
		for (int c = 0; c < 3; c++)
			corners.row[c] = mat3_apply(&stretch, vec3_sub(corners.row[c], spread->centroid));
		add_points(&sums, &corners, share);
		mat3_add_square(&sums.normals, normal, share);
		normal = mat3_apply(&stretch_normal, normal);

		double deviation = vec3_length(normal);
		double height = vec3_dot(corners.row[0], vec3_unit(normal));

		sums.deviation += share * deviation;
		sums.height += share * deviation * height * height;
		sums.slack += share * slack[t];
	}
	return sums;
}

static double
trace_of(const Mat3 *m)
{
	return m->row[0].x + m->row[1].y + m->row[2].z;
}

static void
put_roots(const Mat3 *symmetric, double divisor, float out[3])
{
	double eigenvalues[3];

	(void) mat3_eigenvectors(symmetric, eigenvalues);
	for (int k = 0; k < 3; k++)
		out[k] = (float) (sqrt(fmax(eigenvalues[k], 0)) / divisor);
}

static void
put_moments(const Moments *sums, float *values)
{
	double fourth[3], spread = sqrt(trace_of(&sums->fourth));
	Vec3 skew = {trace_of(&sums->third[0]), trace_of(&sums->third[1]), trace_of(&sums->third[2])};
	Mat3 square = {0};

	for (int k = 0; k < 9; k++)
		mat3_add_square(&square, sums->third[k / 3].row[k % 3], 1);
	(void) mat3_eigenvectors(&sums->fourth, fourth);
	for (int k = 0; k < 3; k++)
		values[FOURTH_MOMENTS + k] = (float) log(fourth[k] + LEAST_FOURTH);
	put_roots(&sums->normals, 1, values + NORMALS);
	put_roots(&square, spread, values + THIRD_MOMENTS);
	values[SKEW] = (float) (vec3_length(skew) / spread);
	values[HEIGHT] = (float) sqrt(sums->height / sums->deviation);
}

/* The area of the triangles that have the corners of an earlier one. A copy may lack those. */
static double
repeated_area(const Mesh *mesh)
{
	ScratchMark mark = scratch_mark();
	uint32_t *kept_as;
	Surface surface = surface_of(mesh), single = surface_without_repeats(&surface, &kept_as);
	double area = 0;

	for (size_t t = 0; t < surface.triangle_count; t++)
		if (single.source[kept_as[t]] != surface.source[t])
		{
			Mat3 corners = surface_corners(&surface, t);

			area += vec3_length(triangle_normal(&corners)) / 2;
		}
	scratch_release(mark);
	return area;
}

Invariants
mesh_invariants(const Mesh *mesh, double millimetres)
{
	Spread spread = surface_spread(mesh);
	Faceting faceting = mesh_faceting(mesh);
	double lengths[EXTENT_LENGTHS];

	extent_lengths(mesh, &spread, lengths);

	Moments sums = moments_of(mesh, &spread, lengths, faceting.slack);
	double doubt = faceting.rounding / lengths[3] + repeated_area(mesh) / (lengths[0] * lengths[0]);
	Invariants result = {.coarseness = (float) fmin(sums.slack / sums.deviation, 1),
						 .doubt = (float) fmin(doubt, REMESHED)};

	mem_free(faceting.slack);
	for (int i = 0; i < EXTENT_LENGTHS; i++)
		result.values[i] = (float) (log(lengths[i]) + log(millimetres));
	put_moments(&sums, result.values);
	return result;
}

static float
faceting_leeway(int i, float coarser, float finer)
{
	float share = 1 - (1 - ALIKE) * finer / (coarser + LEAST_COARSENESS);
	float limit = leeways[i].most * CLAMP((coarser - finer) / FAR_COARSER, 1, MOST_WIDENING);

	return share * MIN(leeways[i].rate * (coarser + LEAST_COARSENESS), limit);
}

bool
could_be_copy(const Invariants *a, const Invariants *b, double growth)
{
	float coarser = MAX(a->coarseness, b->coarseness), finer = MIN(a->coarseness, b->coarseness);
	float doubt = fabsf(a->doubt - b->doubt) + MIN(MIN(a->doubt, b->doubt), SHARED_DOUBT);

	for (int i = 0; i < INVARIANTS; i++)
		if (!(fabs(a->values[i] + (i < EXTENT_LENGTHS ? growth : 0) - b->values[i]) <=
			  faceting_leeway(i, coarser, finer) + doubt))
			return false;
	return true;
}

double
likeliest_growth(const Invariants *a, const Invariants *b)
{
	double sum = 0;

	for (int i = 0; i < EXTENT_LENGTHS; i++)
		sum += b->values[i] - a->values[i];
	return sum / EXTENT_LENGTHS;
}

void
copy_box(const Invariants *invariants, float low[INVARIANTS], float high[INVARIANTS])
{
	const float *values = invariants->values;
	float size_leeway = faceting_leeway(0, invariants->coarseness, 0) + invariants->doubt;

	for (int i = 0; i < INVARIANTS; i++)
	{
		/* A proportion is off by at most the sum of what its two lengths are. */
		bool is_proportion = i > 0 && i < EXTENT_LENGTHS;
		float middle = values[i] - (is_proportion ? values[0] : 0);
		float leeway = faceting_leeway(i, invariants->coarseness, 0) + invariants->doubt +
					   (is_proportion ? size_leeway : 0);

		low[i] = middle - leeway;
		high[i] = middle + leeway;
	}
}
