/*
 * Principal axes leave two things open: the sign of each axis, and its direction among axes that
 * are equally long. Both are settled by maximising a score made of the surface's higher moments. A
 * score ties only between frames that a symmetry of the shape exchanges, and those look the same.
 */
#include "mesh/pose.h"

#include "mesh/moments.h"
#include "mesh/spread.h"

#include <float.h>

/* Every stored vector depends on the numbers in this file, so they cannot change. */

/* Variances that differ by less than this share do not fix their axes firmly. */
#define TIE 0.04

/* A score that varies by less than this is rounding error. */
#define SCORE_NOISE 4e-5

/* Of the term for reach, which is small enough to decide only between peaks that nearly tie. */
#define REACH_WEIGHT 0.05

/* Of an oblique direction's moments, likewise, beside the skewness along an axis. */
#define OBLIQUE_WEIGHT 0.03

/* Both put the starts some 10 degrees apart; peaks of a sixth moment are 60 degrees apart. */
#define CIRCLE_STARTS 36
#define SPHERE_STARTS 400

/* The cosine of 14 degrees: a start's neighbours are those within it. */
#define NEIGHBOUR_COSINE 0.97

/* A climb halves its step, in radians, each time that no neighbour is higher. */
#define FIRST_STEP 0.05
#define LAST_STEP 1e-5
#define MAX_STEPS 200

/*
 * Added to a variance, in squared radii, so that a flat direction does not divide by zero: for the
 * standardised moments, and for whitening, which must not blow up a sheet's rounding errors.
 */
#define LEAST_VARIANCE 1e-8
#define LEAST_WHITENED_VARIANCE 1e-5

/* The k-th moment along a unit vector u is the sum of terms[m] u^m over monomials of degree k. */
typedef struct Moments
{
	double terms[MOMENT_COUNT];
	double variance_weight; /* in direction_score(); 0 unless axes tie */
	const Mesh *mesh;
	Pose pose;
} Moments;

Pose
make_pose(Vec3 centre, double radius, const Mat3 *axes)
{
	Pose pose = {.radius = (float) radius};

	vec3_store(pose.centre, centre);
	for (int i = 0; i < 3; i++)
		vec3_store(pose.axes[i], axes->row[i]);
	return pose;
}

Pose
pose_from_bounds(const Mesh *mesh)
{
	Vec3 low, high;

	(void) first_visible_triangle(mesh);
	mesh_extents(mesh, &MAT3_IDENTITY, &low, &high);
	return make_pose(vec3_mix(low, 0.5, high, 0.5), vec3_length(vec3_sub(high, low)) / 2,
					 &MAT3_IDENTITY);
}

/* In the pose's frame, where thin directions keep their precision. */
static Moments
surface_moments(const Mesh *mesh, const Pose *pose)
{
	static const double factorial[] = {1, 1, 2, 6, 24, 120, 720};
	ScratchMark mark = scratch_mark();
	TriangleBlock *blocks = scratch_alloc(CHUNK_BLOCKS, sizeof(TriangleBlock));
	Moments moments = {.mesh = mesh, .pose = *pose};
	double *term = moments.terms;

	for (size_t first = 0; first < mesh->triangle_count; first += CHUNK_TRIANGLES)
		Kernel(add_moments)(blocks, fill_chunk(mesh, pose->centre, pose->radius, first, blocks),
							pose->axes, term);
	scratch_release(mark);

	double area = fmax(term[0], 1e-300);

	EACH_MONOMIAL(i, j, k)
		*term++ *= factorial[i + j + k] / (factorial[i] * factorial[j] * factorial[k] * area);
	return moments;
}

/*
 * Writes the variance along u to out[2], and above it the standardised moments: skewness, kurtosis
 * and so on. They fade to zero along a direction in which the surface is flat.
 */
static void
moments_along(const Moments *moments, Vec3 u, double out[MOMENT_DEGREE + 1])
{
	double x[MOMENT_DEGREE + 1] = {1}, y[MOMENT_DEGREE + 1] = {1}, z[MOMENT_DEGREE + 1] = {1};
	double sums[MOMENT_DEGREE + 1] = {0};
	const double *term = moments->terms;

	for (int n = 1; n <= MOMENT_DEGREE; n++)
	{
		x[n] = x[n - 1] * u.x;
		y[n] = y[n - 1] * u.y;
		z[n] = z[n - 1] * u.z;
	}
	EACH_MONOMIAL(i, j, k)
		sums[i + j + k] += *term++ * x[i] * y[j] * z[k];
	out[2] = fmax(sums[2], 0) + LEAST_VARIANCE;

	double deviation = sqrt(out[2]), power = out[2];

	for (int n = 3; n <= MOMENT_DEGREE; n++)
	{
		power *= deviation;
		out[n] = sums[n] / power;
	}
}

/*
 * A small term for how far the mesh reaches along u. It tells apart frames that differ only past
 * sixfold symmetry, which the moments cannot see: the spokes of a gear differ in their teeth.
 */
static double
reach_score(const Moments *moments, Vec3 u)
{
	const Mesh *mesh = moments->mesh;
	Mat3 axes = pose_axes(&moments->pose);
	Vec3 direction = mat3_apply_transposed(&axes, u);
	double reach = -INFINITY;

	check_interrupts();
	for (size_t v = 0; v < mesh->vertex_count; v++)
	{
		double along = vec3_dot(vec3_load(mesh->vertices + 3 * v), direction);

		reach = MAX(reach, along);
	}
	reach -= vec3_dot(vec3_load(moments->pose.centre), direction);
	return REACH_WEIGHT * fmin(reach / moments->pose.radius, 1);
}

/*
 * How good u is as an axis, where the variance leaves a choice. A shape with n-fold symmetry about
 * an axis has the same moments below the n-th in every direction around it, so each moment serves
 * one kind of shape: m[3] a triangle, m[4] a square, m[5] a pentagon and m[6] a hexagon. Low
 * kurtosis, m[4], counts most: it picks the sides of a square, as the principal axes do for a
 * rectangle. Higher moments are larger and noisier, so they get small weights. All of them are huge
 * across a plate with a thin spike, which the divisor keeps from drowning the variance.
 */
static double
direction_score(const Moments *moments, Vec3 u)
{
	double m[MOMENT_DEGREE + 1];

	moments_along(moments, u, m);
	return moments->variance_weight * log(m[2]) +
		   (0.5 * m[3] - m[4] + 0.05 * m[5] - 0.05 * m[6]) / (1 + 0.1 * m[4]);
}

/* Climbs to the nearest peak of the score, keeping perpendicular to `axis` unless it is zero. */
static double
climb(const Moments *moments, Vec3 axis, Vec3 *u)
{
	bool on_circle = vec3_dot(axis, axis) > 0;
	double best = direction_score(moments, *u), step = FIRST_STEP;

	for (int round = 0; round < MAX_STEPS && step > LAST_STEP; round++)
	{
		Vec3 from = *u, along = on_circle ? vec3_cross(axis, from) : vec3_perpendicular(from);
		double before = best;

		for (int way = 0; way < (on_circle ? 2 : 4); way++)
		{
			Vec3 next = vec3_unit(
				vec3_step(from, way < 2 ? along : vec3_cross(from, along), way % 2 ? -step : step));
			double score = direction_score(moments, next);

			if (score > best)
			{
				best = score;
				*u = next;
			}
		}
		if (best == before)
			step /= 2;
	}
	return best;
}

/* The highest peak, on the circle around `axis` or else the sphere. Zero if the score is level. */
static Vec3
best_direction(const Moments *moments, Vec3 axis)
{
	bool on_circle = vec3_dot(axis, axis) > 0;
	int count = on_circle ? CIRCLE_STARTS : SPHERE_STARTS;
	Vec3 starts[SPHERE_STARTS], side = vec3_perpendicular(axis), best = {0};
	double scores[SPHERE_STARTS], lowest = INFINITY, highest = -INFINITY, winning = -INFINITY;

	for (int i = 0; i < count; i++)
	{
		double angle = 2 * M_PI * i / count;

		starts[i] = on_circle ? vec3_mix(side, cos(angle), vec3_cross(axis, side), sin(angle))
							  : spiral_direction(i, count);
		scores[i] = direction_score(moments, starts[i]);
		lowest = fmin(lowest, scores[i]);
		highest = fmax(highest, scores[i]);
	}
	for (int i = 0; i < count && highest - lowest > SCORE_NOISE; i++)
	{
		bool peak = true;
		Vec3 u = starts[i];

		for (int j = 0; j < count && peak; j++)
			peak = scores[j] <= scores[i] || vec3_dot(u, starts[j]) < NEIGHBOUR_COSINE;

		if (!peak)
			continue;

		double score = climb(moments, axis, &u);

		score += reach_score(moments, u);
		if (score > winning)
		{
			winning = score;
			best = u;
		}
	}
	return best;
}

/*
 * The axes, within the principal frame, after ties are broken. As a tie loosens the variance takes
 * over the score, so the frame does not jump at the threshold.
 */
static Mat3
break_ties(const Spread *spread, Moments *moments)
{
	const double *variance = spread->variances;
	double gaps[2] = {1 - variance[1] / variance[0], 1 - variance[2] / variance[1]};
	bool tied[2] = {gaps[0] < TIE, gaps[1] < TIE};
	int fixed = tied[1] ? 0 : 2, first = tied[1] ? 1 : 0;
	Mat3 frame = MAT3_IDENTITY;

	if (!tied[0] && !tied[1])
		return frame;

	/* The weight grows without bound as the widest tied gap nears TIE. */
	moments->variance_weight = 2 / (1 - fmax(tied[0] * gaps[0], tied[1] * gaps[1]) / TIE);
	if (tied[0] && tied[1])
	{
		Vec3 peak = best_direction(moments, (Vec3){0});

		if (vec3_length(peak) > 0)
			frame.row[0] = peak;
	}

	Vec3 axis = frame.row[fixed], peak = best_direction(moments, axis);

	/* Past sixfold symmetry the score is level: point at the farthest tooth or blade. */
	if (vec3_length(peak) == 0)
		peak =
			mat3_apply(&spread->axes, farthest_offset(moments->mesh, spread->centroid,
													  mat3_apply_transposed(&spread->axes, axis)));
	peak = vec3_unit(vec3_reject(vec3_unit(peak), axis));
	frame.row[first] = fabs(vec3_dot(peak, axis)) < 1e-6 && vec3_length(peak) > 0
						   ? peak
						   : vec3_perpendicular(axis);
	frame.row[first + 1] = vec3_cross(axis, frame.row[first]);
	return frame;
}

/*
 * How good a choice of the axes' signs is. It prefers axes that point along the shape's long tails,
 * which is positive skewness. Where that is zero, as in a propeller or a letter Z, moments along
 * oblique directions decide: reversing an axis moves those to other parts of the shape. They lie in
 * no plane of symmetry, and are taken after whitening, so that a thin axis counts as a long one
 * does. The higher moments are weighted down and bounded as in direction_score().
 */
static double
sign_score(const Moments *moments, const Mat3 *frame)
{
	static const Vec3 obliques[] = {{0.3, 0.5, 0.8}, {0.8, 0.45, 0.35}, {0.4, 0.85, 0.2}};
	double score = 0, m[MOMENT_DEGREE + 1];
	Mat3 whitened;

	for (int i = 0; i < 3; i++)
	{
		moments_along(moments, frame->row[i], m);
		score += m[3];
		whitened.row[i] = vec3_scale(frame->row[i], 1 / sqrt(m[2] + LEAST_WHITENED_VARIANCE));
	}
	for (size_t i = 0; i < COUNT_OF(obliques); i++)
	{
		moments_along(moments, vec3_unit(mat3_apply_transposed(&whitened, obliques[i])), m);
		score +=
			OBLIQUE_WEIGHT * (m[3] + (0.5 * m[4] + 0.1 * m[5] + 0.02 * m[6]) / (1 + 0.2 * m[4]));
		if (moments->variance_weight > 0)
			score += reach_score(moments, mat3_apply_transposed(frame, obliques[i]));
	}
	return score;
}

/* Only the first `free_axes` may be reversed. */
static Mat3
point_axes(const Moments *moments, const Mat3 *frame, int free_axes)
{
	Mat3 best = *frame;
	double highest = -INFINITY;

	for (int signs = 0; signs < 1 << free_axes; signs++)
	{
		Mat3 pointed = mat3_reverse_rows(frame, signs);
		double score = sign_score(moments, &pointed);

		if (score > highest)
		{
			highest = score;
			best = pointed;
		}
	}
	return best;
}

static double
covariance_along(const Spread *spread, Vec3 a, Vec3 b)
{
	double sum = 0;

	for (int i = 0; i < 3; i++)
		sum += vec3_dot(a, spread->axes.row[i]) * vec3_dot(b, spread->axes.row[i]) *
			   spread->variances[i];
	return sum;
}

/* The frame starts from the axes of `choice`, which is the spread or a part of it. */
static Pose
pose_from_spread(const Mesh *mesh, const Spread *spread, const Spread *choice, int free_axes)
{
	double radius = vec3_length(farthest_offset(mesh, spread->centroid, (Vec3){0}));
	Pose principal = make_pose(spread->centroid, radius, &choice->axes);
	Moments moments = surface_moments(mesh, &principal);
	Mat3 frame = break_ties(choice, &moments);

	frame = point_axes(&moments, &frame, free_axes);
	frame = mat3_product(&frame, &choice->axes);

	Pose pose = make_pose(spread->centroid, radius, &frame);

	for (int i = 0; i < 3; i++)
		pose.deviations[i] = (float) sqrt(
			fmax(covariance_along(spread, frame.row[i], frame.row[i]) / spread->variances[0], 0));
	return pose;
}

Pose
pose_from_surface(const Mesh *mesh)
{
	Spread spread = surface_spread(mesh);

	return pose_from_spread(mesh, &spread, &spread, 3);
}

/* The two level axes are the principal ones of the mesh's shadow. */
Pose
pose_standing(const Mesh *mesh, Vec3 up)
{
	Spread spread = surface_spread(mesh);
	Vec3 a = vec3_perpendicular(up), b = vec3_cross(up, a);
	double turn = atan2(2 * covariance_along(&spread, a, b),
						covariance_along(&spread, a, a) - covariance_along(&spread, b, b)) /
				  2;
	Vec3 longer = vec3_mix(a, cos(turn), b, sin(turn)), shorter = vec3_cross(up, longer);
	double least = DBL_EPSILON * spread.variances[0];
	Spread level = {spread.centroid,
					{{longer, shorter, up}},
					{fmax(covariance_along(&spread, longer, longer), least),
					 fmax(covariance_along(&spread, shorter, shorter), least), 0}};

	return pose_from_spread(mesh, &spread, &level, 2);
}

Pose
pose_without_reflection(Pose pose)
{
	vec3_store(pose.axes[2], vec3_cross(vec3_load(pose.axes[0]), vec3_load(pose.axes[1])));
	return pose;
}
