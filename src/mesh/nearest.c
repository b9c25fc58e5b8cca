#include "mesh/nearest.h"

#include "mesh/measure.h"

#define PAUSE_EVERY 4096
#define LEAF_TRIANGLES 4
#define NODES_AT_ONCE 1024

/* Below this depth boxes are split by count alone, which bounds the recursion. */
#define MAX_SPATIAL_DEPTH 48

/* Without slack, a query at the centre of a sphere would visit every triangle. */
#define SLACK 1.02

/* Nothing nearer than this is worth looking for: coordinates are floats. */
#define CONTACT 1e-14

typedef struct Triangle
{
	float corner[3][3];
} Triangle;

typedef struct Node
{
	float axes[3][3];
	float low[3], high[3];
	float split_at; /* the mean of the triangles' centres along split_axis */
	int split_axis;
	uint32_t first, count;
	struct Node *children; /* two, or NULL */
} Node;

struct SurfaceTree
{
	Triangle *triangles;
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
	double widest = -1;

	align_with(&node, &triangles[first + count / 2]);
	for (int axis = 0; axis < 3; axis++)
	{
		float low = INFINITY, high = -INFINITY;
		double sum = 0, squares = 0;

		check_interrupts();
		for (const Triangle *t = triangles + first; t < triangles + first + count; t++)
		{
			float a = along(node.axes[axis], t->corner[0]),
				  b = along(node.axes[axis], t->corner[1]);
			float c = along(node.axes[axis], t->corner[2]);
			float least = MIN(MIN(a, b), c), most = MAX(MAX(a, b), c);
			double centre = a + b + c;

			low = MIN(low, least);
			high = MAX(high, most);
			sum += centre;
			squares += centre * centre;
		}
		node.low[axis] = low;
		node.high[axis] = high;
		if (squares - sum * sum / count > widest)
		{
			widest = squares - sum * sum / count;
			node.split_axis = axis;
			node.split_at = (float) (sum / count / 3);
		}
	}
	return node;
}

/* Moves the triangles before the node's split to the front, and counts them. */
static uint32_t
partition(Triangle *triangles, const Node *node)
{
	const float *axis = node->axes[node->split_axis];
	uint32_t before = 0;

	for (uint32_t i = 0; i < node->count; i++)
	{
		Triangle t = triangles[i];

		triangles[i] = triangles[before];
		triangles[before] = t;
		before += along(axis, t.corner[0]) + along(axis, t.corner[1]) + along(axis, t.corner[2]) <
				  3 * node->split_at;
	}
	return before;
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
		count += twice_area(&tree->triangles[count]) > 0;
	}
	if (count == 0)
		fail_no_area();
	tree->root = make_node(tree->triangles, 0, count);
	return tree;
}

static void
offer(Nearest *nearest, Vec3 query, Vec3 point, Vec3 normal)
{
	Vec3 gap = vec3_sub(query, point);

	if (vec3_dot(gap, gap) < nearest->squared_distance)
		*nearest = (Nearest){point, normal, vec3_dot(gap, gap)};
}

/* The nearest point is on an edge that the query lies outside of, or else right below it. */
static void
search_triangle(const Triangle *triangle, Vec3 query, Nearest *nearest)
{
	Mat3 corners = corners_of(triangle);
	Vec3 normal = triangle_normal(&corners);
	double height = vec3_dot(vec3_sub(query, corners.row[0]), normal);
	double square = vec3_dot(normal, normal);
	bool inside = true;

	if (height * height >= nearest->squared_distance * square)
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
		for (uint32_t i = 0; i < node->count; i++)
			search_triangle(&tree->triangles[node->first + i], vec3_load(query), nearest);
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
	search_node(tree, &tree->root, 0, rounded, &nearest);
	nearest.normal = vec3_unit(nearest.normal);
	return nearest;
}

/* Reversing the bits of a stratum's number spreads each prefix over the whole surface. */
static int
reverse_bits(int value, int count)
{
	int reversed = 0;

	for (; count > 1; count /= 2, value /= 2)
		reversed = 2 * reversed + value % 2;
	return reversed;
}

void
surface_samples(const SurfaceTree *tree, int count, Vec3 *out)
{
	const Triangle *triangle = tree->triangles, *last = triangle + tree->root.count - 1;
	double total = 0, reached = twice_area(triangle);
	Rng rng = {0};

	for (const Triangle *t = triangle; t <= last; t++)
		total += twice_area(t);
	for (int i = 0; i < count; i++)
	{
		double wanted = total * (i + rng_uniform(&rng)) / count;

		check_interrupts();
		while (reached < wanted && triangle < last)
			reached += twice_area(++triangle);

		Mat3 corners = corners_of(triangle);

		out[reverse_bits(i, count)] = random_point_in(&corners, &rng);
	}
}
