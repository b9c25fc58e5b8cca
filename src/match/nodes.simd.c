#include "match/nodes.h"

#include "base/simd.h"

/* No squared distance below this is worth looking for: coordinates are floats of about 1. */
#define CONTACT 1e-14F

#define FAR 1e37F

SIMD_INLINE vf
dot(const Lanes axis[3], int first, vf x, vf y, vf z)
{
	return vf_load(axis[0] + first) * x + vf_load(axis[1] + first) * y +
		   vf_load(axis[2] + first) * z;
}

/* Never below CONTACT, so that a search ends once it has touched the surface. */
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

/* Replaces the gap by that from the segment (0, 0) to (ex, ey) to the point (x, y), if less. */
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
	return gap[0] * gap[0] + gap[1] * gap[1] + gap[2] * gap[2];
}

SIMD_INLINE void
search_leaf(TreeSearch *search, const Leaf *leaf)
{
	for (int first = 0; first < BRANCHES; first += LANES)
	{
		vf gaps[3], squares = triangle_squares(leaf, first, search->query, gaps);

		if (!vi_bits(squares < search->bound))
			continue;

		float square = -vf_largest(-vf_min(squares, vf_set(FAR)));
		int lane = __builtin_ctz(vi_bits(squares == square));

		search->bound = square;
		search->leaf = leaf;
		search->lane = first + lane;
		for (int k = 0; k < 3; k++)
			search->gap[k] = gaps[k][lane];
	}
}

SIMD_INLINE void *
child_of(const TreeSearch *search, Node *node, int lane)
{
	return node->children[lane] ? node->children[lane]
								: search->open_child(search->tree, node, lane);
}

/* A bit for each of a node's boxes that may hold something nearer than the bound. */
SIMD_INLINE uint32_t
boxes_within(const float squares[BRANCHES], float bound)
{
	uint32_t within = 0;

	for (int first = 0; first < BRANCHES; first += LANES)
		within |= vi_bits(vf_load(squares + first) < bound) << first;
	return within;
}

SIMD_INLINE int
nearest_box(const float squares[BRANCHES], uint32_t among)
{
	vf most = vf_set(-FAR);
	uint32_t nearest = 0;

	for (int first = 0; first < BRANCHES; first += LANES)
		most = vf_max(most, vf_select((vi_set((int) among) >> (vi_iota() + first) & 1) != 0,
									  -vf_load(squares + first), most));

	float least = -vf_largest(most);

	for (int first = 0; first < BRANCHES; first += LANES)
		nearest |= vi_bits(vf_load(squares + first) == least) << first;
	return __builtin_ctz(nearest & among);
}

static void
search_node(TreeSearch *search, Node *node)
{
	float squares[BRANCHES];

	for (int first = 0; first < BRANCHES; first += LANES)
		vf_store(squares + first, box_squares(node, first, search->query) * search->leeway);
	for (uint32_t left = boxes_within(squares, search->bound); left;)
	{
		/* Once a triangle is found, ranking the boxes costs more than it saves. */
		int lane = search->leaf ? __builtin_ctz(left) : nearest_box(squares, left);

		if (node->count[lane] <= BRANCHES)
			search_leaf(search, child_of(search, node, lane));
		else
			search_node(search, child_of(search, node, lane));
		left &= ~(1U << lane) & boxes_within(squares, search->bound);
	}
}

void
Kernel(search_nearest)(TreeSearch *search, Node *root, const Leaf *first)
{
	if (first)
		search_leaf(search, first);
	search_node(search, root);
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
