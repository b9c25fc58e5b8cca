#include "match/nearest_nodes.h"

#include "base/simd.h"

#define VECTORS (BRANCHES / LANES)

/* No squared distance below this is worth looking for: coordinates are floats of about 1. */
#define CONTACT 1e-14F

#define FAR 1e37F

/* Squared distances with each one's lane in its last bits, so that the least names its lane. */
typedef struct Ranks
{
	vf negated[VECTORS];
} Ranks;

SIMD_INLINE vf
ranked(vf squares, int first)
{
	return -(vf) (((vi) vf_min(squares, vf_set(FAR)) & ~(BRANCHES - 1)) | (vi_iota() + first));
}

SIMD_INLINE float
least(const Ranks *ranks, int *lane)
{
	vf most = ranks->negated[0];
	int32_t bits;

	for (int v = 1; v < VECTORS; v++)
		most = vf_max(most, ranks->negated[v]);

	float square = -vf_largest(most);

	memcpy(&bits, &square, sizeof(bits));
	*lane = bits & (BRANCHES - 1);
	return square;
}

SIMD_INLINE vf
dot(const Lanes axis[3], int first, vf x, vf y, vf z)
{
	return vf_load(axis[0] + first) * x + vf_load(axis[1] + first) * y +
		   vf_load(axis[2] + first) * z;
}

/* The squares start above zero, since a lane's number in a zero would make a slow denormal. */
SIMD_INLINE vf
box_squares(const Node *node, int first, const float query[3])
{
	vf sum = vf_set(CONTACT);

	for (int k = 0; k < 3; k++)
	{
		vf place = dot(node->axes[k], first, vf_set(query[0]), vf_set(query[1]), vf_set(query[2]));
		vf gap = vf_abs(place - vf_load(node->middle[k] + first)) - vf_load(node->half[k] + first);

		gap = vf_max(gap, vf_set(0));
		sum += gap * gap;
	}
	return sum;
}

/* Replaces the gap by that from the segment (0, 0) to (ex, ey) to the point (x, y), if it is less.
 */
SIMD_INLINE void
offer_edge(vf gap[2], vf x, vf y, vf ex, vf ey)
{
	vf share = (x * ex + y * ey) / (ex * ex + ey * ey + 1e-36F);

	share = vf_min(vf_max(share, vf_set(0)), vf_set(1));
	x -= share * ex;
	y -= share * ey;

	vi nearer = x * x + y * y < gap[0] * gap[0] + gap[1] * gap[1];

	gap[0] = vf_select(nearer, x, gap[0]);
	gap[1] = vf_select(nearer, y, gap[1]);
}

SIMD_INLINE vf
triangle_squares(const Leaf *leaf, int first, const float query[3], vf gap[3])
{
	vf offset[3], u[3], v[3];

	for (int k = 0; k < 3; k++)
	{
		offset[k] = query[k] - vf_load(leaf->corner[k] + first);
		u[k] = vf_load(leaf->along[k] + first);
		v[k] = vf_load(leaf->across[k] + first);
	}

	vf x = u[0] * offset[0] + u[1] * offset[1] + u[2] * offset[2];
	vf y = v[0] * offset[0] + v[1] * offset[1] + v[2] * offset[2];
	vf length = vf_load(leaf->length + first);
	vf ax = vf_load(leaf->apex[0] + first), ay = vf_load(leaf->apex[1] + first);
	vi outside = (y < 0) | (x * ay <= y * ax) | ((length - x) * ay <= y * (length - ax));

	gap[0] = x - vf_min(vf_max(x, vf_set(0)), length);
	gap[1] = y;
	offer_edge(gap, x, y, ax, ay);
	offer_edge(gap, x - length, y, ax - length, ay);
	gap[0] = vf_keep(outside, gap[0]);
	gap[1] = vf_keep(outside, gap[1]);
	gap[2] = (u[1] * v[2] - u[2] * v[1]) * offset[0] + (u[2] * v[0] - u[0] * v[2]) * offset[1] +
			 (u[0] * v[1] - u[1] * v[0]) * offset[2];
	return gap[0] * gap[0] + gap[1] * gap[1] + gap[2] * gap[2] + CONTACT / 2;
}

SIMD_INLINE void
search_leaf(TreeSearch *search, const Leaf *leaf)
{
	Ranks ranks;
	vf gaps[VECTORS][3];
	int lane;

	for (int v = 0; v < VECTORS; v++)
		ranks.negated[v] =
			ranked(triangle_squares(leaf, v * LANES, search->query, gaps[v]), v * LANES);

	float square = least(&ranks, &lane);

	if (square < search->bound)
	{
		search->bound = square;
		search->leaf = leaf;
		search->lane = lane;
		for (int k = 0; k < 3; k++)
			search->gap[k] = gaps[lane / LANES][k][lane % LANES];
	}
}

SIMD_INLINE void *
child_of(const TreeSearch *search, Node *node, int lane)
{
	return node->children[lane] ? node->children[lane] : open_child(search->tree, node, lane);
}

void
Kernel(search_nearest)(TreeSearch *search, Node *node)
{
	Ranks ranks;
	int lane;

	for (int v = 0; v < VECTORS; v++)
		ranks.negated[v] = ranked(box_squares(node, v * LANES, search->query), v * LANES);
	while (least(&ranks, &lane) * search->leeway < search->bound)
	{
		for (int v = 0; v < VECTORS; v++)
			ranks.negated[v] =
				vf_select(vi_iota() + v * LANES == lane, vf_set(-FAR), ranks.negated[v]);
		if (node->count[lane] <= BRANCHES)
			search_leaf(search, child_of(search, node, lane));
		else
			Kernel(search_nearest)(search, child_of(search, node, lane));
	}
}

SIMD_INLINE float
largest_in_leaf(const TreeSearch *search, const Leaf *leaf, const float *values)
{
	vf most = {0}, gap[3];

	for (int first = 0; first < BRANCHES; first += LANES)
		most =
			vf_max(most, vf_keep(triangle_squares(leaf, first, search->query, gap) < search->bound,
								 vf_gather(values, vi_load(leaf->triangles + first))));
	return vf_largest(most);
}

float
Kernel(search_largest)(const TreeSearch *search, Node *node, const float *values)
{
	uint32_t within = 0;
	float most = 0;

	for (int first = 0; first < BRANCHES; first += LANES)
		within |= vi_bits(box_squares(node, first, search->query) < search->bound) << first;
	for (; within; within &= within - 1)
	{
		int lane = __builtin_ctz(within);
		void *child = child_of(search, node, lane);
		float found = node->count[lane] <= BRANCHES ? largest_in_leaf(search, child, values)
													: Kernel(search_largest)(search, child, values);

		most = MAX(most, found);
	}
	return most;
}
