/*
 * Shells are ranked by volume. Each is tried against the larger ones whose boxes hold its own,
 * smallest first. The boxes are aligned with the largest triangle, so they fit a stack of plates or
 * a row of pipes as tightly in any rotation.
 */
#include "mesh/nesting.h"

#include "base/sort_keys.h"
#include "geometry/box_tree.h"
#include "geometry/facet.h"

/*
 * A triangle is moved off its plane by the rounding error, and its edges are drawn in by so many
 * times that. It then stays clear of faces that only its edges touch, down to wedges of 4 degrees.
 */
#define INSET 16

/* But a sliver is shrunk by no more than this share, so that it still spans what it spanned. */
#define MOST_SHRINKING 0.25

/*
 * Tests of triangles that one pair of shells may take: some for each triangle of the two, and some
 * more. Only thousands of slivers that lie against each other use them up. Of the triangles that
 * are then left, a sample is tried.
 */
#define TESTS_PER_TRIANGLE 32
#define SPARE_TESTS 200000
#define LAST_SAMPLES 64

typedef struct Shell
{
	double volume, area; /* the volume is signed, by the winding */
	Bounds bounds;
	uint32_t *triangles, count; /* the largest comes first */
	BoxTree *tree;              /* of the triangles, once it is needed */
	bool cavity;
} Shell;

typedef struct Nest
{
	const Shells *shells;
	Mat3 frame;
	Shell *items;
} Nest;

/* Of whether one shell lies within another. */
typedef struct Trial
{
	const Nest *nest;
	Shell *outer;
	int64_t tests_left;
	Mat3 triangle; /* of the inner shell */
	bool near;     /* to a triangle of the outer */
	Vec3 point, ray;
	bool odd[2]; /* how often the ray, and its opposite, cross the outer shell */
} Trial;

static Mat3
framed_corners(const Nest *nest, uint32_t triangle)
{
	Mat3 corners = shell_corners(nest->shells, triangle);

	for (int k = 0; k < 3; k++)
		corners.row[k] = mat3_apply(&nest->frame, corners.row[k]);
	return corners;
}

static double
area_of(const Shells *shells, uint32_t triangle)
{
	Mat3 corners = surface_corners(&shells->surface, triangle);

	return vec3_length(triangle_normal(&corners)) / 2;
}

/* Lists each shell's triangles, and finds the frame. */
static void
list_triangles(Nest *nest)
{
	const Shells *shells = nest->shells;
	size_t count = shells->surface.triangle_count;
	uint32_t *room = scratch_alloc(count, sizeof(uint32_t));
	double *largest = scratch_zero(shells->count, sizeof(double)), overall = 0;

	for (size_t t = 0; t < count; t++)
		nest->items[shells->shell[t]].count++;
	for (Shell *shell = nest->items; shell < nest->items + shells->count; shell++)
	{
		shell->triangles = room;
		room += shell->count;
		shell->count = 0;
	}
	for (uint32_t t = 0; t < count; t++)
	{
		Shell *shell = &nest->items[shells->shell[t]];
		double area = area_of(shells, t);

		allow_cancel(t);
		shell->area += area;
		shell->triangles[shell->count++] = t;
		if (area > largest[shells->shell[t]])
		{
			largest[shells->shell[t]] = area;
			shell->triangles[shell->count - 1] = shell->triangles[0];
			shell->triangles[0] = t;
		}
		if (area > overall)
		{
			overall = area;
			nest->frame = facet_of(surface_corners(&shells->surface, t)).axes;
		}
	}
}

static void
measure_shell(const Nest *nest, Shell *shell)
{
	Vec3 apex = framed_corners(nest, shell->triangles[0]).row[0];

	shell->bounds = bounds_around(&apex, 1, 0);
	for (uint32_t i = 0; i < shell->count; i++)
	{
		Mat3 corners = framed_corners(nest, shell->triangles[i]);
		Bounds bounds = bounds_around(corners.row, 3, 0);

		allow_cancel(i);
		shell->bounds = bounds_union(&shell->bounds, &bounds);
		shell->volume += vec3_dot(vec3_sub(corners.row[0], apex), triangle_normal(&corners)) / 6;
	}
}

static BoxTree *
triangle_tree(const Nest *nest, const Shell *shell)
{
	Boxed *boxes = scratch_alloc(shell->count, sizeof(Boxed));

	for (uint32_t i = 0; i < shell->count; i++)
	{
		Mat3 corners = framed_corners(nest, shell->triangles[i]);

		allow_cancel(i);
		boxes[i] = (Boxed){bounds_around(corners.row, 3, nest->shells->surface.rounding),
						   shell->triangles[i]};
	}
	return box_tree_create(boxes, shell->count);
}

static bool
edge_pierces(const Mat3 *edges, const Mat3 *triangle)
{
	for (int k = 0; k < 3; k++)
	{
		double s =
			line_meets(edges->row[k], vec3_sub(edges->row[(k + 1) % 3], edges->row[k]), triangle);

		if (s > 0 && s < 1)
			return true;
	}
	return false;
}

static bool
crosses_triangle(uint32_t triangle, void *arg)
{
	Trial *trial = arg;
	Mat3 corners = framed_corners(trial->nest, triangle);

	trial->tests_left--;
	trial->near = true;
	return edge_pierces(&trial->triangle, &corners) || edge_pierces(&corners, &trial->triangle);
}

static bool
count_crossing(uint32_t triangle, void *arg)
{
	Trial *trial = arg;
	Mat3 corners = framed_corners(trial->nest, triangle);
	double s = line_meets(trial->point, trial->ray, &corners);

	trial->tests_left--;
	trial->odd[0] ^= s > 0;
	trial->odd[1] ^= s < 0;
	return false;
}

/* The line is all but parallel to an axis: its box is thin, yet it lies in no face of a block. */
static bool
is_inside(Trial *trial, int axis)
{
	const float *reach = trial->outer->bounds.reach;
	const Vec3 *unit = MAT3_IDENTITY.row;

	/* The weights put the point on no diagonal. */
	trial->point =
		mat3_apply_transposed(&trial->triangle, vec3(0.2360679775, 0.3166247904, 0.4473072321));
	trial->ray = vec3_step(unit[axis], vec3(M_1_PI, M_LOG10E, M_LN2), 1e-4);
	trial->odd[0] = trial->odd[1] = false;

	double length = 2.0 * (reach[axis] + reach[axis + 3]);
	Vec3 ends[] = {vec3_step(trial->point, trial->ray, length),
				   vec3_step(trial->point, trial->ray, -length)};
	Bounds line = bounds_around(ends, 2, 0);

	(void) box_tree_search(trial->outer->tree, &line, count_crossing, trial);
	return trial->odd[0] && trial->odd[1];
}

/* Moves a triangle against its normal, and draws in its edges. */
static void
sink_triangle(Mat3 *corners, double depth)
{
	Vec3 normal = triangle_normal(corners), *c = corners->row;
	Vec3 sides = {vec3_length(vec3_sub(c[1], c[2])), vec3_length(vec3_sub(c[2], c[0])),
				  vec3_length(vec3_sub(c[0], c[1]))};
	double perimeter = sides.x + sides.y + sides.z, inradius = vec3_length(normal) / perimeter;
	Vec3 incentre = mat3_apply_transposed(corners, vec3_scale(sides, 1 / perimeter));
	double share = fmin(INSET * fabs(depth) / inradius, MOST_SHRINKING);

	for (int k = 0; k < 3; k++)
		c[k] = vec3_step(vec3_mix(c[k], 1 - share, incentre, share), vec3_unit(normal), -depth);
}

/* Whether a shell's faces are moved a little out or in. That decides for those that lie flush. */
typedef enum Fit
{
	SWOLLEN = -1,
	SHRUNK = 1,
} Fit;

/*
 * If one point is inside, the inner shell can get out only where it comes near the outer. An open
 * shell must surround that point along every axis, or it may be a mere cup.
 */
static bool
lies_within(const Nest *nest, uint32_t inner_number, uint32_t outer_number, Fit fit)
{
	const Shell *inner = &nest->items[inner_number];
	Shell *outer = &nest->items[outer_number];
	Trial trial = {nest, outer,
				   TESTS_PER_TRIANGLE * ((int64_t) inner->count + outer->count) + SPARE_TESTS};
	uint32_t sample_step = inner->count / LAST_SAMPLES + 1;
	double thickness = nest->shells->open[inner_number] ? 0 : fabs(inner->volume) / inner->area;
	double depth = fmin(nest->shells->surface.rounding, thickness / (2 * INSET));

	if (!outer->tree)
		outer->tree = triangle_tree(nest, outer);
	for (uint32_t i = 0; i < inner->count; i += (trial.tests_left > 0) ? 1 : sample_step)
	{
		trial.triangle = framed_corners(nest, inner->triangles[i]);
		allow_cancel(i);

		Bounds bounds = bounds_around(trial.triangle.row, 3, depth);

		if (!triangle_has_area(&trial.triangle))
			continue;
		sink_triangle(&trial.triangle, fit * copysign(depth, inner->volume));
		if (i == 0 && (!is_inside(&trial, 2) || (nest->shells->open[outer_number] &&
												 !(is_inside(&trial, 0) && is_inside(&trial, 1)))))
			return false;
		trial.near = false;
		if (box_tree_search(outer->tree, &bounds, crosses_triangle, &trial) ||
			(trial.near && !nest->shells->open[outer_number] && !is_inside(&trial, 2)))
			return false;
	}
	return true;
}

/* The shells' numbers from the smallest up. An open one has no volume, so its box stands in. */
static uint32_t *
rank_shells(const Nest *nest)
{
	uint32_t count = nest->shells->count, *ranked = scratch_alloc(count, sizeof(uint32_t));
	uint64_t *keys = scratch_alloc(count, sizeof(uint64_t));

	for (uint32_t s = 0; s < count; s++)
	{
		const float *reach = nest->items[s].bounds.reach;
		double size = nest->shells->open[s] ? ((double) reach[0] + reach[3]) *
												  (reach[1] + reach[4]) * (reach[2] + reach[5])
											: fabs(nest->items[s].volume);

		keys[s] = falling_key((float) -cbrt(size)) << 32 | s;
	}
	sort_keys(keys, count);
	for (uint32_t rank = 0; rank < count; rank++)
		ranked[rank] = (uint32_t) keys[rank];
	return ranked;
}

/* Of the shells, numbered by rank. */
static BoxTree *
shell_tree(const Nest *nest, const uint32_t *ranked)
{
	Boxed *boxes = scratch_alloc(nest->shells->count, sizeof(Boxed));

	for (uint32_t rank = 0; rank < nest->shells->count; rank++)
	{
		boxes[rank] = (Boxed){nest->items[ranked[rank]].bounds, rank};
		for (int side = 0; side < 6; side++)
			boxes[rank].bounds.reach[side] += (float) nest->shells->surface.rounding;
	}
	return box_tree_create(boxes, nest->shells->count);
}

/* Returns false if the one shell is not within the other. */
static bool
place_within(const Nest *nest, Role *roles, uint32_t inner, uint32_t outer)
{
	Shell *shell = &nest->items[inner];
	const Shell *around = &nest->items[outer];
	double between = fabs(around->volume) - fabs(shell->volume);
	bool copy = fabs(between) < nest->shells->surface.rounding * shell->area;
	bool clear = lies_within(nest, inner, outer, SWOLLEN);

	if (!clear && !lies_within(nest, inner, outer, SHRUNK))
		return false;
	shell->cavity = copy ? around->cavity : clear && !around->cavity;
	roles[inner].sign *= copy ? 0 : shell->cavity ? -1 : 1;
	if (copy || shell->cavity)
		roles[inner].solid = roles[outer].solid;
	return true;
}

Role *
nest_shells(const Shells *shells)
{
	Role *roles = scratch_alloc(shells->count, sizeof(Role));

	if (shells->count == 1)
		roles[0] = (Role){0, 1};
	if (shells->count <= 1)
		return roles;

	ScratchMark mark = scratch_mark();
	Nest nest = {shells, MAT3_IDENTITY, scratch_zero(shells->count, sizeof(Shell))};

	list_triangles(&nest);
	for (uint32_t s = 0; s < shells->count; s++)
		measure_shell(&nest, &nest.items[s]);

	const uint32_t *ranked = rank_shells(&nest);
	BoxTree *tree = shell_tree(&nest, ranked);

	for (uint32_t rank = shells->count; rank-- > 0;)
	{
		uint32_t s = ranked[rank], around = rank;
		const Shell *shell = &nest.items[s];

		roles[s] = (Role){s, shell->volume < 0 ? -1 : 1,
						  !shells->open[s] &&
							  2 * fabs(shell->volume) <= shells->surface.rounding * shell->area};
		do
			around = box_tree_first_around(tree, &shell->bounds, around + 1);
		while (around != NO_BOX && !place_within(&nest, roles, s, ranked[around]));
	}
	scratch_release(mark);
	return roles;
}
