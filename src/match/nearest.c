#include "match/nearest.h"

#include "mesh/arrays.h"
#include "mesh/measure.h"

#define PAUSE_EVERY 4096
#define LEAF_TRIANGLES 4
#define NODES_AT_ONCE 1024
#define SPLIT_SAMPLES 64 /* triangles that decide where a box is split */

/* Below this depth boxes are split by count alone, which bounds the recursion. */
#define MAX_SPATIAL_DEPTH 48

/* Without slack, a query at the centre of a sphere would visit every triangle. */
#define SLACK 1.02

/* Nothing nearer than this is worth looking for: coordinates are floats. */
#define CONTACT 2.5e-13

typedef struct Triangle
{
	float corner[3][3];
} Triangle;

typedef struct Node
{
	float axes[3][3];
	float low[3], high[3];
	uint32_t first, count;
	struct Node *children; /* two, or NULL */
} Node;

struct SurfaceTree
{
	Triangle *triangles;
	double twice_area;
	const Triangle *latest; /* that a search found */
	Node root;
	Node *spare;
	int spare_count;
};

static Mat3
corners_of(const Triangle *triangle)
{
	return (Mat3){{vec3_load(triangle->corner[0]), vec3_load(triangle->corner[1]),
				   vec3_load(triangle->corner[2])}};
}

static double
twice_area(const Triangle *triangle)
{
	Mat3 corners = corners_of(triangle);

	return vec3_length(triangle_normal(&corners));
}

static inline float
along(const float axis[3], const float point[3])
{
	return axis[0] * point[0] + axis[1] * point[1] + axis[2] * point[2];
}

/* The longest edge, the normal, and the direction across both. */
static void
align_with(Node *node, const Triangle *triangle)
{
	Mat3 corners = corners_of(triangle);
	Vec3 longest = {0};

	for (int c = 0; c < 3; c++)
	{
		Vec3 edge = vec3_sub(corners.row[(c + 1) % 3], corners.row[c]);

		if (vec3_dot(edge, edge) > vec3_dot(longest, longest))
			longest = edge;
	}
	longest = vec3_unit(longest);

	Vec3 across = vec3_unit(vec3_cross(triangle_normal(&corners), longest));

	vec3_store(node->axes[0], longest);
	vec3_store(node->axes[1], across);
	vec3_store(node->axes[2], vec3_cross(longest, across));
}

static Node
make_node(const Triangle *triangles, uint32_t first, uint32_t count)
{
	Node node = {.first = first, .count = count};

	check_interrupts();
	align_with(&node, &triangles[first + count / 2]);
	Kernel(point_extents)((const float *) (triangles + first), 3 * (size_t) count, node.axes,
						  node.low, node.high);
	return node;
}

/* Three times the place of the triangle's centre along an axis. */
static inline float
centre_along(const float axis[3], const Triangle *t)
{
	float sum[3];

	for (int k = 0; k < 3; k++)
		sum[k] = t->corner[0][k] + t->corner[1][k] + t->corner[2][k];
	return along(axis, sum);
}

/*
 * The node's axis along which the centres vary most, and their mean there. Steps of the golden
 * ratio do not fall in with the rows of a regular mesh.
 */
static const float *
choose_split(const Triangle *triangles, const Node *node, float *mean)
{
	uint32_t count = MIN(node->count, SPLIT_SAMPLES);
	double sums[3] = {0}, squares[3] = {0};
	int widest = 0;

	for (uint32_t i = 0; i < count; i++)
	{
		uint32_t share = i * 0x9e3779b9;
		const Triangle *t =
			&triangles[count == node->count ? i : (uint64_t) share * node->count >> 32];

		for (int axis = 0; axis < 3; axis++)
		{
			double centre = centre_along(node->axes[axis], t);

			sums[axis] += centre;
			squares[axis] += centre * centre;
		}
	}
	for (int axis = 0; axis < 3; axis++)
	{
		squares[axis] -= sums[axis] * sums[axis] / count;
		widest = squares[axis] > squares[widest] ? axis : widest;
	}
	*mean = (float) (sums[widest] / count);
	return node->axes[widest];
}

/* Moves the triangles on one side of a split to the front, and counts them. */
static uint32_t
partition(Triangle *triangles, const Node *node)
{
	float mean;
	const float *axis = choose_split(triangles, node, &mean);
	Triangle *front = triangles, *back = triangles + node->count - 1;

	for (;;)
	{
		while (front <= back && centre_along(axis, front) < mean)
			front++;
		while (front < back && centre_along(axis, back) >= mean)
			back--;
		if (front >= back)
			return (uint32_t) (front - triangles);

		Triangle moved = *front;

		*front++ = *back;
		*back-- = moved;
	}
}

static void
split(SurfaceTree *tree, Node *node, int depth)
{
	uint32_t before =
		depth < MAX_SPATIAL_DEPTH ? partition(tree->triangles + node->first, node) : 0;

	if (before == 0 || before == node->count)
		before = node->count / 2;
	if (tree->spare_count == 0)
	{
		tree->spare = scratch_alloc(NODES_AT_ONCE, sizeof(Node));
		tree->spare_count = NODES_AT_ONCE;
	}
	tree->spare_count -= 2;
	node->children = tree->spare + tree->spare_count;
	node->children[0] = make_node(tree->triangles, node->first, before);
	node->children[1] = make_node(tree->triangles, node->first + before, node->count - before);
}

SurfaceTree *
surface_tree_create(const Mesh *mesh, const Pose *pose)
{
	SurfaceTree *tree = scratch_zero(1, sizeof(SurfaceTree));
	Mat3 axes = pose_axes(pose);
	uint32_t count = 0;

	tree->triangles = scratch_alloc(mesh->triangle_count, sizeof(Triangle));
	for (size_t t = 0; t < mesh->triangle_count; t++)
	{
		Mat3 corners = mesh_corners(mesh, t);

		if (t % PAUSE_EVERY == 0)
			check_interrupts();
		if (!triangle_has_area(&corners))
			continue;
		for (int c = 0; c < 3; c++)
			vec3_store(
				tree->triangles[count].corner[c],
				vec3_scale(mat3_apply(&axes, vec3_sub(corners.row[c], vec3_load(pose->centre))),
						   1.0 / pose->radius));

		double area = twice_area(&tree->triangles[count]);

		tree->twice_area += area;
		count += area > 0;
	}
	if (count == 0)
		fail_no_area();
	tree->root = make_node(tree->triangles, 0, count);
	return tree;
}

static inline void
offer(Nearest *nearest, Vec3 query, Vec3 point, Vec3 normal)
{
	Vec3 gap = vec3_sub(query, point);

	if (vec3_dot(gap, gap) < nearest->squared_distance)
		*nearest = (Nearest){point, normal, vec3_dot(gap, gap)};
}

/* The nearest point is on an edge that the query lies outside of, or else right below it. */
static void
search_triangle(SurfaceTree *tree, const Triangle *triangle, const float place[3], Nearest *nearest)
{
	Vec3 query = vec3_load(place);
	Mat3 corners = corners_of(triangle);
	Vec3 normal = triangle_normal(&corners);
	double height = vec3_dot(vec3_sub(query, corners.row[0]), normal);
	double square = vec3_dot(normal, normal), before = nearest->squared_distance;
	bool inside = true;

	if (height * height >= before * square)
		return;
	for (int c = 0; c < 3; c++)
	{
		Vec3 edge = vec3_sub(corners.row[(c + 1) % 3], corners.row[c]);
		Vec3 offset = vec3_sub(query, corners.row[c]);

		if (vec3_dot(vec3_cross(edge, offset), normal) < 0)
		{
			double share = vec3_dot(offset, edge) / vec3_dot(edge, edge);

			offer(nearest, query, vec3_step(corners.row[c], edge, CLAMP(share, 0, 1)), normal);
			inside = false;
		}
	}
	if (inside)
		offer(nearest, query, vec3_step(query, normal, -height / square), normal);
	if (nearest->squared_distance < before)
		tree->latest = triangle;
}

static inline float
squared_distance_to_box(const Node *node, const float query[3])
{
	float sum = 0;

	for (int axis = 0; axis < 3; axis++)
	{
		float place = along(node->axes[axis], query);
		float raised = MAX(place, node->low[axis]);
		float gap = place - MIN(raised, node->high[axis]);

		sum += gap * gap;
	}
	return sum;
}

static void
search_node(SurfaceTree *tree, Node *node, int depth, const float query[3], Nearest *nearest)
{
	if (node->count <= LEAF_TRIANGLES)
	{
		for (uint32_t i = 0; i < node->count && nearest->squared_distance > CONTACT; i++)
			search_triangle(tree, &tree->triangles[node->first + i], query, nearest);
		return;
	}
	if (!node->children)
		split(tree, node, depth);
	if (node->count > PAUSE_EVERY)
		check_interrupts();

	float gaps[2] = {squared_distance_to_box(&node->children[0], query),
					 squared_distance_to_box(&node->children[1], query)};
	int nearer = gaps[1] < gaps[0];

	for (int i = 0; i < 2; i++)
		if (gaps[i ^ nearer] * SLACK + CONTACT < nearest->squared_distance)
			search_node(tree, &node->children[i ^ nearer], depth + 1, query, nearest);
}

Nearest
surface_nearest(SurfaceTree *tree, Vec3 query)
{
	Nearest nearest = {.squared_distance = INFINITY};
	float rounded[3];

	vec3_store(rounded, query);
	if (tree->latest)
		search_triangle(tree, tree->latest, rounded, &nearest);
	if (nearest.squared_distance > CONTACT)
		search_node(tree, &tree->root, 0, rounded, &nearest);
	return nearest;
}

void
surface_samples(const SurfaceTree *tree, int count, Vec3 *out)
{
	const Triangle *triangle = tree->triangles, *last = triangle + tree->root.count - 1;
	double reached = twice_area(triangle);
	Rng rng = {0};

	for (int i = 0; i < count; i++)
	{
		double wanted = tree->twice_area * (i + rng_uniform(&rng)) / count;

		check_interrupts();
		while (reached < wanted && triangle < last)
			reached += twice_area(++triangle);

		Mat3 corners = corners_of(triangle);

		out[sample_in_stratum(i, count)] = random_point_in(&corners, &rng);
	}
}
