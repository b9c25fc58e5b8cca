/*
 * A box's size, as a function of its rotation, has many minima, each at a sharp corner. We descend
 * from many starts by the ellipsoid method (Shor 1977), which corners do not stall. That is done on
 * a few outermost points, which stand in for the convex hull. A box that is the best on those is
 * checked against all the points, and any that stick out join the few.
 *
 * The starts are fixed to the points' principal axes, so a turned copy is searched in the same way.
 */
#include "geometry/tight_box.h"

#include "geometry/box_fit.h"

/* Added to each side before they are multiplied, as a share of the points' spread. */
#define PADDING 0.01

/* Costs that differ by less than this share differ by the rounding of floats. */
#define SAME_COST 1e-6

/*
 * The first box axis of a start points in one of so many directions, with so many rolls about it.
 */
#define DIRECTIONS 32
#define ROLLS 4
#define STARTS (DIRECTIONS * ROLLS)

/* Starts about each axis of the best box, within a quarter turn. Round parts need them. */
#define SPINS 12

#define FINALISTS 12
#define MAX_CHECKS 48
#define MAX_OUTERMOST (6 * (1 + DIRECTIONS + 3 * MAX_CHECKS))

static const Descent rough = {0.4, 50}, fine = {0.1, 240};

typedef struct Search
{
	Points all, outermost; /* in the principal frame, where a thin direction keeps its precision */
	double padding;
	FittedBox best; /* of those that were checked against all the points */
} Search;

static void
add_point(Points *points, Vec3 p)
{
	PointBlock *block = &points->blocks[points->count / BLOCK_POINTS];
	size_t first = points->count++ % BLOCK_POINTS;

	for (size_t place = first; place < (first == 0 ? BLOCK_POINTS : first + 1); place++)
	{
		block->x[place] = (float) p.x;
		block->y[place] = (float) p.y;
		block->z[place] = (float) p.z;
	}
}

static Vec3
point_at(const Points *points, size_t i)
{
	const PointBlock *block = &points->blocks[i / BLOCK_POINTS];

	return vec3(block->x[i % BLOCK_POINTS], block->y[i % BLOCK_POINTS], block->z[i % BLOCK_POINTS]);
}

static void
descend(const Search *search, Descent descent, FittedBox *boxes, int count)
{
	Kernel(descend_boxes)(&search->outermost, search->padding, descent, boxes, count);
}

static void
add_outermost(Points *outermost, Vec3 p)
{
	for (size_t i = 0; i < outermost->count; i++)
	{
		Vec3 known = point_at(outermost, i);

		if (known.x == p.x && known.y == p.y && known.z == p.z)
			return;
	}
	add_point(outermost, p);
}

static bool
is_gain(const Search *search, double cost)
{
	return cost < search->best.cost * (1 - SAME_COST);
}

/* Tries a box around all the points, and notes those that it touches. */
static void
check_box(Search *search, const Mat3 *axes)
{
	float rounded[3][3];
	int32_t ends[3][2];
	Mat3 spans;
	Vec3 slope;

	check_interrupts();
	for (int i = 0; i < 3; i++)
		vec3_store(rounded[i], axes->row[i]);
	Kernel(farthest_points)(&search->all, rounded, ends);
	for (int i = 0; i < 3; i++)
	{
		Vec3 back = point_at(&search->all, (size_t) ends[i][0]);
		Vec3 forward = point_at(&search->all, (size_t) ends[i][1]);

		add_outermost(&search->outermost, back);
		add_outermost(&search->outermost, forward);
		spans.row[i] = vec3_sub(forward, back);
	}

	double cost = box_cost(axes, &spans, search->padding, &slope);

	if (is_gain(search, cost))
		search->best = (FittedBox){*axes, cost};
}

static FittedBox *
cheapest(FittedBox *boxes, int count)
{
	FittedBox *best = boxes;

	for (FittedBox *box = boxes + 1; box < boxes + count; box++)
		best = box->cost < best->cost ? box : best;
	return best;
}

/* Within 3 degrees, whichever axis is which. */
static bool
same_axes(const Mat3 *a, const Mat3 *b)
{
	for (int i = 0; i < 2; i++)
	{
		Vec3 along = mat3_apply(a, b->row[i]);

		if (fmax(fmax(fabs(along.x), fabs(along.y)), fabs(along.z)) < cos(M_PI / 60))
			return false;
	}
	return true;
}

/* The best few places that rough descents from the starts lead to. */
static int
choose_finalists(const Search *search, const Mat3 *starts, int count, FittedBox *finalists)
{
	FittedBox boxes[STARTS] = {0};
	int chosen = 0;

	for (int i = 0; i < count; i++)
		boxes[i].axes = starts[i];
	descend(search, rough, boxes, count);
	for (; chosen < FINALISTS && cheapest(boxes, count)->cost < INFINITY; chosen++)
	{
		FittedBox *box = cheapest(boxes, count);

		finalists[chosen] = *box;
		box->cost = INFINITY;
		for (int i = 0; i < count; i++)
			if (same_axes(&boxes[i].axes, &box->axes))
				boxes[i].cost = INFINITY;
	}
	return chosen;
}

/* More points only make a box larger, so a finalist that is no gain now never will be. */
static void
search_from(Search *search, const Mat3 *starts, int count)
{
	FittedBox finalists[FINALISTS];
	int left = choose_finalists(search, starts, count, finalists), checks = 0;

	for (size_t known = 0; left > 0 && known < search->outermost.count;)
	{
		int kept = 0;

		known = search->outermost.count;
		descend(search, fine, finalists, left);
		for (int i = 0; i < left; i++)
			if (is_gain(search, finalists[i].cost) && checks++ < MAX_CHECKS)
			{
				check_box(search, &finalists[i].axes);
				if (is_gain(search, finalists[i].cost))
					finalists[kept++] = finalists[i];
			}
		left = kept;
	}
}

/* Rolled by a share of a quarter turn about one of its axes. */
static Mat3
rolled(const Mat3 *axes, int axis, double share)
{
	return turned_axes(axes, vec3_scale(axes->row[axis], 2 * tan(share * M_PI / 4)));
}

static Mat3
start_axes(int start)
{
	Vec3 first = spiral_direction(start / ROLLS, 2 * DIRECTIONS),
		 second = vec3_perpendicular(first);

	return rolled(&(Mat3){{first, second, vec3_cross(first, second)}}, 0,
				  (double) (start % ROLLS) / ROLLS);
}

/*
 * The axes are pointed by their skewness. *spread is the root mean square distance from the mean.
 */
static Mat3
principal_axes(const float *points, size_t count, Vec3 *mean, double *spread)
{
	Mat3 squares = {0};
	Vec3 cubes = {0};
	double variances[3];

	*mean = (Vec3){0};
	for (size_t i = 0; i < count; i++)
		*mean = vec3_step(*mean, vec3_load(points + 3 * i), 1.0 / (double) count);
	check_interrupts();
	for (size_t i = 0; i < count; i++)
		mat3_add_square(&squares, vec3_sub(vec3_load(points + 3 * i), *mean), 1.0 / (double) count);

	Mat3 axes = mat3_eigenvectors(&squares, variances);

	check_interrupts();
	for (size_t i = 0; i < count; i++)
	{
		Vec3 p = mat3_apply(&axes, vec3_sub(vec3_load(points + 3 * i), *mean));

		cubes = vec3_add(cubes, vec3(p.x * p.x * p.x, p.y * p.y * p.y, p.z * p.z * p.z));
	}
	*spread = sqrt(variances[0] + variances[1] + variances[2]);
	return mat3_reverse_rows(&axes, (cubes.x < 0) | (cubes.y < 0) << 1 | (cubes.z < 0) << 2);
}

/* Measured on the points as they were given, longest first. Returns the cost. */
static double
measure_sides(const Search *search, const float *points, const Mat3 *axes, double sides[3])
{
	Vec3 low = mat3_apply(axes, vec3_load(points)), high = low;

	check_interrupts();
	for (size_t i = 1; i < search->all.count; i++)
	{
		Vec3 p = mat3_apply(axes, vec3_load(points + 3 * i));

		low = vec3_min(low, p);
		high = vec3_max(high, p);
	}

	Vec3 s = vec3_sub(high, low);

	sides[0] = fmax(fmax(s.x, s.y), s.z);
	sides[1] = fmax(fmin(s.x, s.y), fmin(fmax(s.x, s.y), s.z));
	sides[2] = fmin(fmin(s.x, s.y), s.z);
	return (s.x + search->padding) * (s.y + search->padding) * (s.z + search->padding);
}

void
tight_box_sides(const float *points, size_t count, double sides[3])
{
	ScratchMark mark = scratch_mark();
	Vec3 mean;
	double spread, upright[3];
	Mat3 frame = principal_axes(points, count, &mean, &spread), starts[STARTS];
	Search search = {
		.all = {scratch_alloc(count / BLOCK_POINTS + 1, sizeof(PointBlock))},
		.outermost = {scratch_alloc(MAX_OUTERMOST / BLOCK_POINTS + 1, sizeof(PointBlock))},
		.padding = PADDING * spread,
		.best = {MAT3_IDENTITY, INFINITY}};

	for (size_t i = 0; i < count; i++)
		add_point(&search.all, mat3_apply(&frame, vec3_sub(vec3_load(points + 3 * i), mean)));
	check_box(&search, &MAT3_IDENTITY);
	for (int i = 0; i < STARTS; i++)
	{
		starts[i] = start_axes(i);
		if (i % ROLLS == 0)
			check_box(&search, &starts[i]);
	}

	size_t known = search.outermost.count;

	/* If points were missing, they may have misled the choice of finalists. */
	search_from(&search, starts, STARTS);
	if (search.outermost.count > known)
	{
		for (int i = 0; i < STARTS; i++)
			starts[i] = mat3_product(&starts[i], &search.best.axes);
		search_from(&search, starts, STARTS);
	}
	for (int i = 0; i < 3 * SPINS; i++)
		starts[i] = rolled(&search.best.axes, i / SPINS, (double) (i % SPINS) / SPINS);
	search_from(&search, starts, 3 * SPINS);

	/* A part that was drawn along the axes gets its numbers exactly. */
	frame = mat3_product(&search.best.axes, &frame);
	if (measure_sides(&search, points, &MAT3_IDENTITY, upright) <=
		measure_sides(&search, points, &frame, sides) * (1 + SAME_COST))
		memcpy(sides, upright, sizeof(upright));
	scratch_release(mark);
}
