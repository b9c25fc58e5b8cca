#include "match/nearest.h"

#include <float.h>

#include "geometry/facet.h"
#include "geometry/quantile.h"
#include "match/nodes.h"
#include "mesh/arrays.h"
#include "mesh/measure.h"

#define SPLIT_SAMPLES 32 /* triangles that decide where a range is split */
#define FRAME_SAMPLES 4  /* the largest of so many gives a box its axes */
#define BATCH 256        /* triangles that are measured at once */

/* Below this depth ranges are split by count alone, which bounds the recursion. */
#define MAX_SPATIAL_DEPTH 12

/* Without leeway, a query at the centre of a sphere would visit every triangle. */
#define LEEWAY 1.02F
#define LEAST_LEEWAY 1.0002F

#define FIRST_BLOCK ((size_t) 64 << 10)
#define LARGEST_BLOCK ((size_t) 8 << 20)

/* No squared distance is looked for past this, which is finite and below that of spare lanes. */
#define FARTHEST 1e36

/* Triangles are told apart by size as well as by place, so that large ones share few boxes. */
typedef struct Entry
{
	float place[4]; /* its centre, and its size */
	uint32_t triangle;
} Entry;

typedef struct Block
{
	struct Block *previous;
} Block;

struct SurfaceTree
{
	Mesh mesh;
	float factor; /* a power of two, from the mesh's vertices to coordinates of about 1 */
	Entry *entries;
	Node *root;
	Block *block;
	size_t block_size, used;
};

static void *
take_room(SurfaceTree *tree, size_t size)
{
	size = ROUND_UP(size, sizeof(Lanes));
	if (tree->used + size > tree->block_size)
	{
		tree->block_size = CLAMP(2 * tree->block_size, FIRST_BLOCK, LARGEST_BLOCK);

		Block *block = mem_alloc(tree->block_size, 1);

		block->previous = tree->block;
		tree->block = block;
		tree->used = sizeof(Lanes);
	}
	tree->used += size;
	return (char *) tree->block + tree->used - size;
}

/* Steps of the golden ratio do not fall in with the rows of a regular mesh. */
static const Entry *
sampled(const Entry *entries, uint32_t count, uint32_t i, uint32_t samples)
{
	return entries + (count <= samples ? i : (uint64_t) (i * 0x9e3779b9) * count >> 32);
}

static void
choose_axes(const SurfaceTree *tree, const Entry *entries, uint32_t count, float axes[3][3])
{
	const Entry *largest = entries;

	for (uint32_t i = 1; i < MIN(count, FRAME_SAMPLES); i++)
		if (sampled(entries, count, i, FRAME_SAMPLES)->place[3] > largest->place[3])
			largest = sampled(entries, count, i, FRAME_SAMPLES);

	Mat3 frame = facet_of(mesh_corners(&tree->mesh, largest->triangle)).axes;

	for (int k = 0; k < 3; k++)
		vec3_store(axes[k], frame.row[k]);
}

static inline float
along(const float direction[4], const Entry *entry)
{
	return direction[0] * entry->place[0] + direction[1] * entry->place[1] +
		   direction[2] * entry->place[2] + direction[3] * entry->place[3];
}

/* Splits at the mean of the direction in which the entries vary most. Counts the first part. */
static uint32_t
split(Entry *entries, uint32_t count, const float directions[4][4])
{
	uint32_t samples = MIN(count, SPLIT_SAMPLES), before = 0;
	double sums[4] = {0}, squares[4] = {0};
	int widest = 0;

	for (uint32_t i = 0; i < samples; i++)
		for (int k = 0; k < 4; k++)
		{
			double place = along(directions[k], sampled(entries, count, i, SPLIT_SAMPLES));

			sums[k] += place;
			squares[k] += place * place;
		}
	for (int k = 0; k < 4; k++)
	{
		squares[k] -= sums[k] * sums[k] / samples;
		widest = squares[k] > squares[widest] ? k : widest;
	}

	float mean = (float) (sums[widest] / samples), direction[4];

	memcpy(direction, directions[widest], sizeof(direction));
	for (uint32_t i = 0; i < count; i++)
	{
		Entry entry = entries[i];
		bool is_before = along(direction, &entries[i]) < mean;

		entries[i] = entries[before];
		entries[before] = entry;
		before += is_before;
	}
	return before == 0 || before == count ? count / 2 : before;
}

static void
fit_box(const SurfaceTree *tree, Node *node, int lane)
{
	const Entry *entries = tree->entries + node->first[lane];
	uint32_t count = node->count[lane];
	float axes[3][3], low[3] = {INFINITY, INFINITY, INFINITY},
					  high[3] = {-INFINITY, -INFINITY, -INFINITY};

	choose_axes(tree, entries, count, axes);
	for (uint32_t first = 0; first < count; first += BATCH)
	{
		float corners[3 * BATCH][3], least[3], most[3];
		size_t batch = MIN(count - first, BATCH);

		check_interrupts();
		for (size_t i = 0; i < batch; i++)
		{
			const uint32_t *vertex =
				tree->mesh.triangles + 3 * (size_t) entries[first + i].triangle;

			for (size_t c = 0; c < 3; c++)
				memcpy(corners[3 * i + c], tree->mesh.vertices + 3 * (size_t) vertex[c],
					   sizeof(float[3]));
		}
		Kernel(point_extents)(corners[0], 3 * batch, axes, least, most);
		for (int k = 0; k < 3; k++)
		{
			low[k] = MIN(low[k], least[k]);
			high[k] = MAX(high[k], most[k]);
		}
	}
	for (int k = 0; k < 3; k++)
	{
		for (int axis = 0; axis < 3; axis++)
			node->axes[k][axis][lane] = axes[k][axis];
		node->middle[k][lane] = (high[k] + low[k]) / 2 * tree->factor;
		node->half[k][lane] =
			((high[k] - low[k]) / 2 + FLT_EPSILON * (fabsf(high[k]) + fabsf(low[k]))) *
			tree->factor;
	}
}

/* Splits the fullest range until there are BRANCHES of them, or each fits a leaf. */
static Node *
make_node(SurfaceTree *tree, uint32_t first, uint32_t count, int depth)
{
	Node *node = take_room(tree, sizeof(Node));
	float axes[3][3], directions[4][4] = {[3][3] = 1};
	int used = 1;

	*node = (Node){.first = {first}, .count = {count}, .depth = depth};
	choose_axes(tree, tree->entries + first, count, axes);
	for (int k = 0; k < 3; k++)
		memcpy(directions[k], axes[k], sizeof(axes[k]));
	for (; used < BRANCHES; used++)
	{
		int fullest = 0;

		for (int lane = 1; lane < used; lane++)
			fullest = node->count[lane] > node->count[fullest] ? lane : fullest;
		count = node->count[fullest];
		if (count <= BRANCHES)
			break;
		check_interrupts();
		node->count[fullest] = depth < MAX_SPATIAL_DEPTH
								   ? split(tree->entries + node->first[fullest], count, directions)
								   : count / 2;
		node->first[used] = node->first[fullest] + node->count[fullest];
		node->count[used] = count - node->count[fullest];
	}
	for (int lane = 0; lane < BRANCHES; lane++)
		if (lane < used)
			fit_box(tree, node, lane);
		else
			node->half[0][lane] = -INFINITY;
	return node;
}

static void
put_vector(Lanes lanes[3], int lane, Vec3 v)
{
	lanes[0][lane] = (float) v.x;
	lanes[1][lane] = (float) v.y;
	lanes[2][lane] = (float) v.z;
}

static Vec3
get_vector(const Lanes lanes[3], int lane)
{
	return vec3(lanes[0][lane], lanes[1][lane], lanes[2][lane]);
}

static Leaf *
make_leaf(SurfaceTree *tree, const Entry *entries, int count)
{
	Leaf *leaf = take_room(tree, sizeof(Leaf));
	Facet facet = {0};

	for (int lane = 0; lane < BRANCHES; lane++)
	{
		leaf->triangles[lane] = entries[MIN(lane, count - 1)].triangle;
		if (lane < count)
			facet = facet_of(mesh_corners(&tree->mesh, leaf->triangles[lane]));
		put_vector(leaf->corner, lane, vec3_scale(facet.corner, tree->factor));
		put_vector(leaf->along, lane, facet.axes.row[0]);
		put_vector(leaf->across, lane, facet.axes.row[1]);
		leaf->length[lane] = (float) (facet.length * tree->factor);
		leaf->apex[0][lane] = (float) (facet.apex.x * tree->factor);
		leaf->apex[1][lane] = (float) (facet.apex.y * tree->factor);
	}
	return leaf;
}

static void *
open_child(SurfaceTree *tree, Node *node, int child)
{
	uint32_t first = node->first[child], count = node->count[child];

	if (count <= BRANCHES)
		node->children[child] = make_leaf(tree, tree->entries + first, (int) count);
	else
		node->children[child] = make_node(tree, first, count, node->depth + 1);
	return node->children[child];
}

/* The size of a typical vertex's coordinates, which a far speck does not change. */
static float
usual_coordinate(const Mesh *mesh)
{
	float largest = 1e-20F, sizes[SPLIT_SAMPLES];

	for (size_t i = 0; i < 3 * (size_t) mesh->vertex_count; i++)
		largest = MAX(largest, fabsf(mesh->vertices[i]));
	for (size_t i = 0; i < SPLIT_SAMPLES; i++)
		sizes[i] = (float) vec3_length(
			vec3_load(mesh->vertices + 3 * (i * mesh->vertex_count / SPLIT_SAMPLES)));
	return fmaxf(quantile(sizes, SPLIT_SAMPLES, 0.75), 1e-12F * largest);
}

SurfaceTree *
surface_tree_create(const Mesh *mesh)
{
	SurfaceTree *tree = mem_alloc(1, sizeof(SurfaceTree));
	uint32_t count = 0;

	*tree = (SurfaceTree){*mesh, ldexpf(0.5F, -ilogbf(usual_coordinate(mesh))),
						  mem_alloc(mesh->triangle_count, sizeof(Entry))};
	for (uint32_t t = 0; t < mesh->triangle_count; t++)
	{
		Mat3 corners = mesh_corners(mesh, t);
		Vec3 centre = mat3_apply_transposed(&corners, vec3(1.0 / 3, 1.0 / 3, 1.0 / 3));
		Entry *entry = &tree->entries[count];
		double squares = 0;

		allow_cancel(t);
		for (int c = 0; c < 3; c++)
			squares += vec3_dot(vec3_sub(corners.row[c], centre), vec3_sub(corners.row[c], centre));
		vec3_store(entry->place, vec3_scale(centre, tree->factor));
		entry->place[3] = (float) (sqrt(squares) * tree->factor);
		entry->triangle = t;
		count += triangle_has_area(&corners);
	}
	if (count == 0)
		fail_no_area();
	tree->root = make_node(tree, 0, count, 0);
	return tree;
}

void
surface_tree_free(SurfaceTree *tree)
{
	while (tree->block)
	{
		Block *block = tree->block;

		tree->block = block->previous;
		mem_free(block);
	}
	mem_free(tree->entries);
	mem_free(tree);
}

static inline TreeSearch
start_search(SurfaceTree *tree, Vec3 query, double reach)
{
	Vec3 place = vec3_scale(vec3_sub(query, mesh_origin(&tree->mesh)), tree->factor);
	double bound = reach * tree->factor * reach * tree->factor;
	TreeSearch search = {tree, open_child, .leeway = LEEWAY};

	if (vec3_dot(place, place) < FARTHEST)
	{
		vec3_store(search.query, place);
		search.bound = (float) MIN(bound, FARTHEST);
	}
	return search;
}

Nearest
surface_nearest_after(SurfaceTree *tree, Vec3 query, double reach, const Nearest *last)
{
	TreeSearch search = start_search(tree, query, reach);

	Kernel(search_nearest)(&search, tree->root, last->leaf);
	if (!search.leaf)
		return (Nearest){INFINITY};

	Mat3 frame = {{get_vector(search.leaf->along, search.lane),
				   get_vector(search.leaf->across, search.lane)}};
	Vec3 gap = vec3_scale(vec3_load(search.gap), 1.0 / tree->factor);

	frame.row[2] = vec3_cross(frame.row[0], frame.row[1]);
	return (Nearest){vec3_length(gap), vec3_sub(query, mat3_apply_transposed(&frame, gap)),
					 frame.row[2], search.leaf->triangles[search.lane], search.leaf};
}

Nearest
surface_nearest(SurfaceTree *tree, Vec3 query, double reach)
{
	return surface_nearest_after(tree, query, reach, &(Nearest){0});
}

double
surface_distance(SurfaceTree *tree, Vec3 query)
{
	TreeSearch search = start_search(tree, query, INFINITY);

	search.leeway = LEAST_LEEWAY;
	Kernel(search_nearest)(&search, tree->root, NULL);
	return search.leaf ? vec3_length(vec3_load(search.gap)) / tree->factor : INFINITY;
}

float
surface_largest_near(SurfaceTree *tree, Vec3 query, double reach, const float *values)
{
	TreeSearch search = start_search(tree, query, reach);

	return Kernel(search_largest)(&search, tree->root, values);
}
