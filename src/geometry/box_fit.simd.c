#include "geometry/box_fit.h"

#include "base/simd.h"

/* In each lane, the largest value so far and the number of its point. */
typedef struct Record
{
	vf value;
	vi number;
} Record;

SIMD_INLINE void
keep_larger(Record *record, vf value, vi number)
{
	record->number = vi_select(value > record->value, number, record->number);
	record->value = vf_max(value, record->value);
}

SIMD_INLINE int32_t
first_largest(Record record)
{
	int32_t first = INT32_MAX;

	for (uint32_t lanes = vi_bits(record.value == vf_largest(record.value)); lanes;
		 lanes &= lanes - 1)
		first = MIN(first, record.number[__builtin_ctz(lanes)]);
	return first;
}

void
Kernel(farthest_points)(const Points *points, const float axes[3][3], int32_t ends[3][2])
{
	for (int i = 0; i < 3; i++)
	{
		Record back = {vf_set(-INFINITY)}, forward = back;
		vi number = vi_iota();

		for (size_t first = 0; first < points->count; first += LANES, number += LANES)
		{
			const PointBlock *block = &points->blocks[first / BLOCK_POINTS];
			size_t place = first % BLOCK_POINTS;
			vf along = axes[i][0] * vf_load(block->x + place) +
					   axes[i][1] * vf_load(block->y + place) +
					   axes[i][2] * vf_load(block->z + place);

			keep_larger(&back, -along, number);
			keep_larger(&forward, along, number);
		}
		ends[i][0] = first_largest(back);
		ends[i][1] = first_largest(forward);
	}
}

/* A matrix for each lane. */
typedef double Matrices[3][3][LANES];

/* Descents that step together, one in each lane: a single one would wait for every result. */
typedef struct Walkers
{
	Matrices axes, spans, best_axes;
	Matrices ellipsoids; /* their shape matrices, over the square of the radius */
	double best_costs[LANES];
} Walkers;

SIMD_INLINE Mat3
matrix_in(Matrices all, int lane)
{
	Mat3 m;

	for (int i = 0; i < 3; i++)
		m.row[i] = vec3(all[i][0][lane], all[i][1][lane], all[i][2][lane]);
	return m;
}

SIMD_INLINE void
put_matrix(Matrices all, int lane, const Mat3 *m)
{
	for (int i = 0; i < 3; i++)
	{
		all[i][0][lane] = m->row[i].x;
		all[i][1][lane] = m->row[i].y;
		all[i][2][lane] = m->row[i].z;
	}
}

/* In each lane, from the point that lies farthest back along the direction to that forward. */
SIMD_INLINE void
find_spans(const Points *points, double directions[3][LANES], double spans[3][LANES])
{
	const float *floats = points->blocks->x;
	vf axis[3], low = vf_set(INFINITY), high = -low, back = {0}, forward = {0};

	for (int k = 0; k < 3; k++)
		EACH_LANE(lane)
			axis[k][lane] = (float) directions[k][lane];
	for (size_t i = 0; i < points->count; i++)
	{
		size_t at = i + i / BLOCK_POINTS * 2 * BLOCK_POINTS;
		vf along = axis[0] * floats[at] + axis[1] * floats[at + BLOCK_POINTS] +
				   axis[2] * floats[at + 2 * BLOCK_POINTS];

		/* Places only rise, and a maximum is quicker than a choice. */
		back = vf_max(back, vf_keep(along < low, vf_set((float) (int) at)));
		forward = vf_max(forward, vf_keep(along > high, vf_set((float) (int) at)));
		low = vf_min(low, along);
		high = vf_max(high, along);
	}
	for (int k = 0; k < 3; k++, floats += BLOCK_POINTS)
	{
		vf from = vf_gather(floats, vi_from_float(back)),
		   to = vf_gather(floats, vi_from_float(forward));

		EACH_LANE(lane)
			spans[k][lane] = (double) to[lane] - from[lane];
	}
}

/* The minimum stays within an ellipsoid of turns, of which each slope rules out one half. */
SIMD_INLINE void
step_down(Walkers *walkers, double padding, double radius)
{
	EACH_LANE(lane)
	{
		Mat3 axes = matrix_in(walkers->axes, lane), spans = matrix_in(walkers->spans, lane);
		Mat3 ellipsoid = matrix_in(walkers->ellipsoids, lane);
		Mat3 best = matrix_in(walkers->best_axes, lane);
		Vec3 slope;
		double cost = box_cost(&axes, &spans, padding, &slope);
		Vec3 uphill = mat3_apply(&ellipsoid, slope);
		double square = vec3_dot(uphill, slope);

		best = cost < walkers->best_costs[lane] ? axes : best;
		walkers->best_costs[lane] = MIN(cost, walkers->best_costs[lane]);
		square = square > 0 ? square : INFINITY; /* with no slope left, it stays */

		/* The smallest ellipsoid around the half that is left, in three dimensions. */
		axes = turned_axes(&axes, vec3_scale(uphill, -radius / (4 * sqrt(square))));
		mat3_add_square(&ellipsoid, uphill, -0.5 / square);
		put_matrix(walkers->axes, lane, &axes);
		put_matrix(walkers->ellipsoids, lane, &ellipsoid);
		put_matrix(walkers->best_axes, lane, &best);
	}
}

void
Kernel(descend_boxes)(const Points *points, double padding, Descent descent, FittedBox *boxes,
					  int count)
{
	for (; count > 0; boxes += LANES, count -= LANES)
	{
		Walkers walkers;
		double radius = descent.radius;

		check_interrupts();
		EACH_LANE(lane)
		{
			put_matrix(walkers.axes, lane, &boxes[MIN(lane, count - 1)].axes);
			put_matrix(walkers.best_axes, lane, &boxes[MIN(lane, count - 1)].axes);
			put_matrix(walkers.ellipsoids, lane, &MAT3_IDENTITY);
			walkers.best_costs[lane] = INFINITY;
		}
		for (int step = 0; step < descent.steps; step++, radius *= sqrt(9.0 / 8))
		{
			for (int i = 0; i < 3; i++)
				find_spans(points, walkers.axes[i], walkers.spans[i]);
			step_down(&walkers, padding, radius);
		}
		for (int lane = 0; lane < MIN(count, LANES); lane++)
			boxes[lane] = (FittedBox){matrix_in(walkers.best_axes, lane), walkers.best_costs[lane]};
	}
}
