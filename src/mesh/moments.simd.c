#include "mesh/moments.h"

#include "base/simd.h"

#define NODES 12

/* Dunavant's (1985) rule of degree 6: a weight, and two barycentric coordinates. */
static const float rule[NODES][3] = {
	{0.1167862757F, 0.2492867452F, 0.2492867452F}, {0.1167862757F, 0.2492867452F, 0.5014265097F},
	{0.1167862757F, 0.5014265097F, 0.2492867452F}, {0.0508449064F, 0.0630890145F, 0.0630890145F},
	{0.0508449064F, 0.0630890145F, 0.8738219710F}, {0.0508449064F, 0.8738219710F, 0.0630890145F},
	{0.0828510756F, 0.0531450498F, 0.3103524510F}, {0.0828510756F, 0.3103524510F, 0.0531450498F},
	{0.0828510756F, 0.0531450498F, 0.6365024991F}, {0.0828510756F, 0.6365024991F, 0.0531450498F},
	{0.0828510756F, 0.3103524510F, 0.6365024991F}, {0.0828510756F, 0.6365024991F, 0.3103524510F},
};

SIMD_INLINE void
add_point(vf weight, const vf point[3], vf sums[MOMENT_COUNT])
{
	vf powers[3][MOMENT_DEGREE + 1] = {{weight}, {vf_set(1)}, {vf_set(1)}};

	for (int axis = 0; axis < 3; axis++)
		for (int n = 1; n <= MOMENT_DEGREE; n++)
			powers[axis][n] = powers[axis][n - 1] * point[axis];
	EACH_MONOMIAL(i, j, k)
		*sums++ += powers[0][i] * powers[1][j] * powers[2][k];
}

SIMD_INLINE void
add_triangles(const TriangleBlock *block, int lane, const float axes[3][3], vf sums[MOMENT_COUNT])
{
	vf p[3][3], turned[3][3], square = {0};

	for (int axis = 0; axis < 3; axis++)
	{
		p[0][axis] = vf_load(block->corner[0][axis] + lane);
		p[1][axis] = vf_load(block->corner[1][axis] + lane) - p[0][axis];
		p[2][axis] = vf_load(block->corner[2][axis] + lane) - p[0][axis];
	}
	for (int axis = 0; axis < 3; axis++)
	{
		vf normal = p[1][axis] * p[2][(axis + 1) % 3] - p[2][axis] * p[1][(axis + 1) % 3];

		square += normal * normal;
		for (int c = 0; c < 3; c++)
			turned[c][axis] =
				p[c][0] * axes[axis][0] + p[c][1] * axes[axis][1] + p[c][2] * axes[axis][2];
	}

	vf area = vf_sqrt(square) / 2;

	for (int node = 0; node < NODES; node++)
	{
		vf point[3];

		for (int axis = 0; axis < 3; axis++)
			point[axis] =
				turned[0][axis] + turned[1][axis] * rule[node][1] + turned[2][axis] * rule[node][2];
		add_point(area * rule[node][0], point, sums);
	}
}

void
Kernel(add_moments)(const TriangleBlock *blocks, size_t count, const float axes[3][3],
					double moments[MOMENT_COUNT])
{
	vf sums[WIDE_PARTS][MOMENT_COUNT] = {0};

	for (size_t b = 0; b < count; b++)
		for (int lane = 0; lane < BLOCK_TRIANGLES; lane += LANES)
			add_triangles(&blocks[b], lane, axes, sums[lane / LANES]);
	for (int m = 0; m < MOMENT_COUNT; m++)
	{
		WideSum sum;

		for (int p = 0; p < WIDE_PARTS; p++)
			sum.parts[p] = sums[p][m];
		moments[m] += wide_total(sum);
	}
}
