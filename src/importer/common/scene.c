#include "importer/common/scene.h"

#include "base/digest.h"
#include "formats/mesh/parts.h"
#include "importer/common/directory.h"
#include "mesh/measure.h"
#include "mesh/unit.h"

#include <stdio.h>

/*
 * Copies take some 40 bytes each here, so the smallest file may cost 40 MB. A plate or an assembly
 * spends a byte or more of its file on each distinct triangle, so each may stand 50 times over.
 */
#define FREE_COPIES ((size_t) 1000000)
#define COPIES_PER_BYTE 50

#define MAX_INSTANCES ((size_t) 4 * MAX_TRIANGLES)

/* An instance in a list that grows costs as much memory as this many triangles. */
#define INSTANCE_COST 5

/* Totals stop here, far past every limit, so that they cannot overflow. */
#define COUNTLESS ((size_t) 1 << 48)

/* A distinct part, or with no mesh, geometry that has no area. */
typedef struct Listed
{
	Part part;
	size_t capacity;
	struct Listed *next;
} Listed;

typedef struct Scene
{
	const Request *request;
	const char *format, *unit;
	Totals distinct; /* each node counted once */

	/* For a list of parts. */
	Directory by_content;
	Listed *first, **last;
	size_t part_count, copies;
} Scene;

void
free_builder(const MeshBuilder *builder)
{
	mem_free(builder->vertices);
	mem_free(builder->triangles);
	mem_free(builder->fans);
}

Node *
new_node(void)
{
	return mem_zero(1, sizeof(Node));
}

void
add_instance(Node *parent, Node *child, Affine map)
{
	/* Most nodes hold one instance, and mem_grow() would start with room for many. */
	if (!parent->instances)
		parent->instances = mem_alloc(parent->instance_capacity = 1, sizeof(Instance));
	parent->instances = mem_grow(parent->instances, &parent->instance_capacity,
								 parent->instance_count + 1, sizeof(Instance));
	parent->instances[parent->instance_count++] = (Instance){child, map};
}

/* Quarter turns are exact, so that faces which were level stay so. */
static Affine
axis_rotation(int axis, double degrees)
{
	double c = cos(degrees * M_PI / 180), s = sin(degrees * M_PI / 180);
	bool is_square = fmod(degrees, 90) == 0;
	int i = (axis + 1) % 3, k = (axis + 2) % 3;
	Affine map = IDENTITY_AFFINE;

	map.m[i][i] = map.m[k][k] = is_square ? rint(c) : c;
	map.m[k][i] = is_square ? rint(s) : s;
	map.m[i][k] = -map.m[k][i];
	return map;
}

Affine
euler_rotation(const double degrees[3], const char *order)
{
	Affine map = IDENTITY_AFFINE;

	for (; *order; order++)
	{
		Affine turn = axis_rotation(*order - 'x', degrees[*order - 'x']);

		map = affine_product(&turn, &map);
	}
	return map;
}

Affine
moved_by(Affine map, const double move[3])
{
	for (int axis = 0; axis < 3; axis++)
		map.m[axis][3] += move[axis];
	return map;
}

void
check_nesting(int depth, const char *format)
{
	if (depth > MAX_NESTING)
		fail(PAST_LIMIT, "%s file is nested deeper than the limit of %d levels", format,
			 MAX_NESTING);
}

void
check_copies(const Request *request, size_t count, const char *format)
{
	size_t limit = MIN(FREE_COPIES + COPIES_PER_BYTE * request->packed_size, MAX_INSTANCES);

	if (count > limit)
		fail_detail(
			PAST_LIMIT,
			text_printf("A file of %zu bytes may repeat %zu triangles, vertices or instances.",
						request->packed_size, limit),
			request->options.parts ? "" : "mesh_parts gives each part once.",
			"%s file repeats more than the limit for a file of its size", format);
}

void
check_instances(const Request *request, size_t count, const char *format)
{
	check_copies(request, INSTANCE_COST * MIN(count, COUNTLESS), format);
}

/* Drops the instances that hold no triangles, since there may be exponentially many of them. */
static void
add_up(Scene *scene, Node *node, int depth)
{
	Totals *totals = &node->totals;
	size_t kept = 0;

	check_nesting(depth + totals->height, scene->format);
	if (node->state == ENTERED)
		fail(BAD_DATA, "invalid %s file: a node of its scene contains itself", scene->format);
	if (node->state == TOTALLED)
		return;
	node->state = ENTERED;
	builder_triangulate(&node->geometry, scene->format);
	*totals = (Totals){node->geometry.vertex_count, node->geometry.triangle_count};
	scene->distinct.vertices += totals->vertices;
	scene->distinct.triangles += totals->triangles;
	for (size_t i = 0; i < node->instance_count; i++)
	{
		const Totals *child = &node->instances[i].node->totals;

		add_up(scene, node->instances[i].node, depth + 1);
		if (child->triangles == 0)
			continue;
		node->instances[kept++] = node->instances[i];
		*totals = (Totals){MIN(totals->vertices + child->vertices, COUNTLESS),
						   MIN(totals->triangles + child->triangles, COUNTLESS),
						   MIN(totals->instances + child->instances + 1, COUNTLESS),
						   MAX(totals->height, child->height + 1)};
	}
	node->instance_count = kept;
	node->state = TOTALLED;
}

static void
place(MeshBuilder *builder, const Node *node, const Affine *map)
{
	builder_place(builder, &node->geometry, map);
	for (size_t i = 0; i < node->instance_count; i++)
	{
		Affine inner = affine_product(map, &node->instances[i].map);

		place(builder, node->instances[i].node, &inner);
	}
}

/* A node with all that is below it. What is past the file's distinct geometry counts as copies. */
static MeshBuilder
flatten(Scene *scene, const Node *node)
{
	MeshBuilder builder = {0};

	mesh_check_counts(node->totals.vertices, node->totals.triangles);
	scene->copies += MAX(node->totals.vertices, node->totals.triangles);

	size_t distinct = scene->distinct.vertices + scene->distinct.triangles;

	check_copies(scene->request, MAX(scene->copies, distinct) - distinct, scene->format);
	check_copies(scene->request, node->totals.instances, scene->format);
	builder_reserve(&builder, node->totals.vertices, node->totals.triangles);
	place(&builder, node, &IDENTITY_AFFINE);
	return builder;
}

static bool
has_area(const Mesh *mesh)
{
	for (size_t i = 0; i < mesh->triangle_count; i++)
	{
		Mat3 corners = mesh_corners(mesh, i);

		if (triangle_has_area(&corners))
			return true;
	}
	return false;
}

/* Nodes of one name and equal geometry are one part: some programs write each copy in full. */
static Listed *
list_part(Scene *scene, const Node *node, const char *name)
{
	MeshBuilder builder = node->is_one_part ? flatten(scene, node) : node->geometry;
	Mesh mesh = mesh_from_arrays(builder.vertices, builder.vertex_count, builder.triangles,
								 builder.triangle_count);
	Bytes bytes = mesh_encode(&mesh);
	char digest[40];

	(void) snprintf(digest, sizeof(digest), "%zx %llx", bytes.size,
					(unsigned long long) hash64(bytes.data, bytes.size, 0));
	mem_free(bytes.data);

	Listed **listed = (Listed **) directory_item(&scene->by_content, digest, name);

	if (*listed)
		return *listed;
	*listed = mem_zero(1, sizeof(Listed));
	if (!has_area(&mesh))
		return *listed;
	(void) first_visible_triangle(&mesh); /* fails if it is too small to view */
	if (++scene->part_count > MAX_PARTS)
		fail(PAST_LIMIT, "%s file has more than the limit of %d parts", scene->format, MAX_PARTS);
	mesh.unit = scene->unit;
	(*listed)->part = (Part){name, mesh};
	*scene->last = *listed;
	scene->last = &(*listed)->next;
	return *listed;
}

static void
add_placement(const Scene *scene, Listed *listed, const Affine *map)
{
	Part *part = &listed->part;

	for (int k = 0; k < 12; k++)
		if (!isfinite(map->m[k / 4][k % 4]))
			fail(BAD_DATA, "invalid %s file: a transform is NaN or infinite", scene->format);
	part->placements =
		mem_grow(part->placements, &listed->capacity, part->quantity + 1, sizeof(Affine));
	part->placements[part->quantity++] = *map;
}

static void
list_placements(Scene *scene, Node *node, const Affine *map, const char *name)
{
	name = node->name && node->name[0] ? node->name : name;
	if (node->is_one_part || node->geometry.triangle_count > 0)
	{
		node->listed = node->listed ? node->listed : list_part(scene, node, name);
		add_placement(scene, node->listed, map);
	}
	for (size_t i = 0; !node->is_one_part && i < node->instance_count; i++)
	{
		Affine inner = affine_product(map, &node->instances[i].map);

		list_placements(scene, node->instances[i].node, &inner, name);
	}
}

static Parts
distinct_parts(Scene *scene, Node *root)
{
	size_t placements = 0;

	check_instances(scene->request, root->totals.instances, scene->format);
	scene->last = &scene->first;
	list_placements(scene, root, &IDENTITY_AFFINE, "");

	Parts parts = {0, mem_alloc(scene->part_count, sizeof(Part))};

	for (const Listed *listed = scene->first; listed; listed = listed->next)
	{
		parts.items[parts.count++] = listed->part;
		placements += listed->part.quantity;
	}
	if (placements > MAX_PLACEMENTS)
		fail(PAST_LIMIT, "%s file has more than the limit of %d placements", scene->format,
			 MAX_PLACEMENTS);
	return parts;
}

/* One nameless part, placed once, tells nothing: the backend then finds the mesh's bodies. */
static bool
has_structure(const Parts *parts)
{
	return parts->count > 1 ||
		   (parts->count == 1 && (parts->items[0].quantity > 1 || parts->items[0].name[0]));
}

Reply
encode_scene(const Request *request, Node *root, const char *format, double metres_per_unit)
{
	Scene scene = {request, format, unit_text(metres_per_unit)};

	add_up(&scene, root, 0);
	if (request->options.parts && root->totals.triangles > 0)
	{
		Parts parts = distinct_parts(&scene, root);

		if (has_structure(&parts))
			return (Reply){REPLY_PARTS, parts_encode(&parts)};
		scene.copies = 0;
	}

	MeshBuilder builder = flatten(&scene, root);
	Mesh mesh = builder_finish(&builder, format);

	mesh.unit = scene.unit;
	return (Reply){REPLY_VALUE, mesh_encode(&mesh)};
}

double
file_unit(const char *name, const char *format)
{
	double metres = unit_find(name);

	if (!(metres > 0))
		fail(BAD_DATA, "invalid %s file: unknown unit \"%.40s\"", format, name);
	return metres;
}
