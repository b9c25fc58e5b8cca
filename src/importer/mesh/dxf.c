/* DXF: the faces and meshes of model space, and of the blocks that it inserts. */
#include "geometry/space.h"
#include "importer/common/directory.h"
#include "importer/common/scene.h"
#include "importer/mesh/dxf_groups.h"
#include "importer/mesh/readers.h"

#include <ctype.h>
#include <stdlib.h>

#define FORMAT "DXF"

/* Bits of group 70. */
enum
{
	POLYLINE_CLOSED_IN_M = 1,
	POLYLINE_GRID = 16,
	POLYLINE_CLOSED_IN_N = 32,
	POLYLINE_POLYFACE = 64,
	VERTEX_CONTROL_POINT = 16,
	VERTEX_OF_GRID = 64,
	BLOCK_IS_OUTSIDE = 4,
};

typedef struct Block
{
	Node node; /* first, so that a node that is inserted is a block */
	double base[3];
	bool defined, checked;
	const char *unreadable; /* what it holds that we cannot read */
} Block;

/* The groups of an entity that matter here. Their meaning depends on its type. */
typedef struct Entity
{
	Bytes name;          /* 2 */
	double points[4][3]; /* 10 to 33 */
	bool has_point[4];
	double reals[6];     /* 40 to 45 */
	double angle;        /* 50 */
	bool on_paper;       /* 67 */
	int integers[6];     /* 70 to 75 */
	double extrusion[3]; /* 210 to 230 */
} Entity;

typedef struct Drawing
{
	const Request *request;
	Groups groups;
	Directory blocks;
	Block model, paper; /* what is on paper is read and left out */
	Block *block;       /* that entities go to */
	size_t inserts;
} Drawing;

static bool
next_in_entity(Groups *groups)
{
	dxf_next(groups);
	return !groups->ended && groups->code != 0;
}

/* Reads up to the next entity. */
static Entity
read_entity(Groups *groups)
{
	Entity entity = {.reals = {0, 1, 1, 1}, .extrusion = {0, 0, 1}};

	while (next_in_entity(groups))
	{
		int code = groups->code;

		if (code >= 10 && code < 40 && code % 10 < 4)
		{
			entity.points[code % 10][code / 10 - 1] = dxf_number(groups);
			entity.has_point[code % 10] = true;
		}
		else if (code >= 70 && code <= 75)
			entity.integers[code - 70] = dxf_integer(groups);
		else if (code >= 40 && code <= 45)
			entity.reals[code - 40] = dxf_number(groups);
		else if (code == 210 || code == 220 || code == 230)
			entity.extrusion[code / 10 - 21] = dxf_number(groups);
		else if (code == 50)
			entity.angle = dxf_number(groups);
		else if (code == 67)
			entity.on_paper = dxf_integer(groups) != 0;
		else if (code == 2)
			entity.name = groups->value;
	}
	return entity;
}

static Block *
owner_of(Drawing *drawing, bool on_paper)
{
	return on_paper ? &drawing->paper : drawing->block;
}

/* Names are the same in any letter case. */
static Block *
block_named(Drawing *drawing, Bytes name)
{
	char *text = text_printf("%.*s", (int) name.size, name.size ? (const char *) name.data : "");
	char *key = copy_text(text);

	for (char *at = key; *at; at++)
		*at = (char) toupper((uint8_t) *at);

	Block **block = (Block **) directory_item(&drawing->blocks, "", key);

	mem_free(key);
	if (*block)
		mem_free(text);
	else
		*block = mem_copy(&(Block){{text}}, 1, sizeof(Block));
	return *block;
}

static void
read_block(Drawing *drawing)
{
	Entity entity = read_entity(&drawing->groups);
	Block *block = drawing->block = block_named(drawing, entity.name);

	memcpy(block->base, entity.points[0], sizeof(block->base));
	block->defined = true;
	if (entity.integers[0] & BLOCK_IS_OUTSIDE)
		block->unreadable = "a reference to another drawing";
}

static void
end_block(Drawing *drawing)
{
	drawing->block = &drawing->model;
	dxf_next(&drawing->groups);
}

static bool
same_point(const double a[3], const double b[3])
{
	return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

/* A triangle repeats a corner, or leaves out the fourth. */
static void
read_face(Drawing *drawing)
{
	Entity entity = read_entity(&drawing->groups);
	MeshBuilder *builder = &owner_of(drawing, entity.on_paper)->node.geometry;
	const double *last = entity.points[3];
	bool is_quad = entity.has_point[3] && !same_point(last, entity.points[2]) &&
				   !same_point(last, entity.points[0]);
	Face face = {0};

	for (int k = 0; k < 3 + is_quad; k++)
	{
		builder_corner(builder, &face, (uint32_t) builder->vertex_count);
		memcpy(builder_vertex(builder), entity.points[k], sizeof(entity.points[k]));
	}
	builder_close(builder, &face);
}

/* Indices start at 1, and a minus sign only hides the edge that starts there. */
static void
add_polyface(MeshBuilder *mesh, const int indices[4])
{
	Face face = {0};

	for (int k = 0; k < 4 && indices[k] != 0; k++)
	{
		uint32_t vertex = (uint32_t) abs(indices[k]) - 1;

		if (k < 3 || (vertex != face.last && vertex != face.first))
			builder_corner(mesh, &face, vertex);
	}
	builder_close(mesh, &face);
}

/* M rows of N vertices. A smoothed grid has its own counts, and its control points are left out. */
static void
add_grid(MeshBuilder *mesh, const Entity *polyline)
{
	const int *integers = polyline->integers;
	bool smoothed =
		integers[5] != 0 && (int64_t) integers[3] * integers[4] == (int64_t) mesh->vertex_count;
	int rows = integers[smoothed ? 3 : 1], columns = integers[smoothed ? 4 : 2];

	if (rows < 0 || (int64_t) rows * columns != (int64_t) mesh->vertex_count)
		fail(BAD_DATA, "invalid " FORMAT " file: a mesh of %d by %d has %zu vertices", rows,
			 columns, mesh->vertex_count);
	for (int i = 0; columns > 0 && i < rows - !(integers[0] & POLYLINE_CLOSED_IN_M); i++)
		for (int k = 0; k < columns - !(integers[0] & POLYLINE_CLOSED_IN_N); k++)
		{
			int row = i * columns + 1, next_row = (i + 1) % rows * columns + 1,
				next = (k + 1) % columns;

			add_polyface(mesh, (int[]){row + k, next_row + k, next_row + next, row + next});
		}
}

static void
add_mesh(Block *block, MeshBuilder *mesh)
{
	builder_triangulate(mesh, FORMAT);
	if (mesh->triangle_count > 0)
		builder_place(&block->node.geometry, mesh, &IDENTITY_AFFINE);
	free_builder(mesh);
}

static void
read_polyline(Drawing *drawing)
{
	Groups *groups = &drawing->groups;
	Entity polyline = read_entity(groups);
	MeshBuilder mesh = {0};

	while (!groups->ended && dxf_is(groups, "vertex"))
	{
		Entity vertex = read_entity(groups);
		int flags = vertex.integers[0];

		if (polyline.integers[0] & POLYLINE_POLYFACE && vertex.integers[1] != 0 &&
			!(flags & VERTEX_OF_GRID))
			add_polyface(&mesh, vertex.integers + 1);
		else if (!(flags & VERTEX_CONTROL_POINT))
			memcpy(builder_vertex(&mesh), vertex.points[0], sizeof(vertex.points[0]));
	}
	if (polyline.integers[0] & POLYLINE_GRID && !groups->ended)
		add_grid(&mesh, &polyline);
	add_mesh(owner_of(drawing, polyline.on_paper), &mesh);
}

/* Each face is its number of corners and then their indices, and all take `size` groups. */
static void
read_mesh_faces(Groups *groups, MeshBuilder *mesh, int size)
{
	Face face = {0};

	for (int left = 0; size > 0 || left > 0; size--)
	{
		if (!next_in_entity(groups) || groups->code != 90 || dxf_integer(groups) < 0)
			fail(BAD_DATA, "invalid or truncated " FORMAT " file: a MESH lacks some of its faces");
		if (left == 0)
		{
			left = dxf_integer(groups);
			face = (Face){0};
			continue;
		}
		builder_corner(mesh, &face, (uint32_t) dxf_integer(groups));
		if (--left == 0)
			builder_close(mesh, &face);
	}
}

/*
 * A MESH as it is stored, before any smoothing. Later groups use the same codes for other things.
 */
static void
read_mesh(Drawing *drawing)
{
	Groups *groups = &drawing->groups;
	MeshBuilder mesh = {0};
	bool on_paper = false;

	while (next_in_entity(groups))
		if (groups->code == 67)
			on_paper = dxf_integer(groups) != 0;
		else if (mesh.triangle_count > 0)
			continue;
		else if (groups->code == 10)
			memcpy(builder_vertex(&mesh), (double[3]){dxf_number(groups)}, 3 * sizeof(double));
		else if ((groups->code == 20 || groups->code == 30) && mesh.vertex_count > 0)
			mesh.vertices[3 * mesh.vertex_count - 4 + groups->code / 10] = dxf_number(groups);
		else if (groups->code == 93 && mesh.vertex_count > 0)
			read_mesh_faces(groups, &mesh, dxf_integer(groups));
	add_mesh(owner_of(drawing, on_paper), &mesh);
}

/* The axes of an entity's own coordinates, by the reference's "arbitrary axis algorithm". */
static Affine
object_axes(const double extrusion[3])
{
	Vec3 z = vec3_unit(vec3(extrusion[0], extrusion[1], extrusion[2]));
	bool is_upright = fabs(z.x) < 1.0 / 64 && fabs(z.y) < 1.0 / 64;
	Vec3 x = vec3_unit(vec3_cross(is_upright ? vec3(0, 1, 0) : vec3(0, 0, 1), z));
	Vec3 y = vec3_cross(z, x);

	return vec3_length(z) == 0 ? IDENTITY_AFFINE
							   : (Affine){{{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}};
}

/* The columns and rows of an array turn with the block, but are not scaled with it. */
static void
read_insert(Drawing *drawing)
{
	Entity entity = read_entity(&drawing->groups);
	Block *block = block_named(drawing, entity.name);
	size_t columns = (size_t) MAX(entity.integers[0], 1),
		   rows = (size_t) MAX(entity.integers[1], 1);
	Affine axes = object_axes(entity.extrusion);
	Affine turn = moved_by(euler_rotation((double[]){0, 0, entity.angle}, "xyz"), entity.points[0]);
	Affine frame = affine_product(&axes, &turn);

	drawing->inserts += columns * rows;
	check_instances(drawing->request, drawing->inserts, FORMAT);
	for (size_t row = 0; row < rows; row++)
		for (size_t column = 0; column < columns; column++)
		{
			Affine cell = moved_by(
				affine_scaling(entity.reals[1], entity.reals[2], entity.reals[3]),
				(double[]){(double) column * entity.reals[4], (double) row * entity.reals[5], 0});

			add_instance(&owner_of(drawing, entity.on_paper)->node, &block->node,
						 affine_product(&frame, &cell));
		}
}

static void
read_acis(Drawing *drawing)
{
	owner_of(drawing, read_entity(&drawing->groups).on_paper)->unreadable =
		"an ACIS solid or surface";
}

/* Each reads up to the next group of code 0, or at least one group. */
static const struct
{
	const char *type;
	void (*read)(Drawing *drawing);
} entities[] = {
	{"3dface", read_face},        {"polyline", read_polyline},
	{"mesh", read_mesh},          {"insert", read_insert},
	{"block", read_block},        {"endblk", end_block},
	{"3dsolid", read_acis},       {"body", read_acis},
	{"surface", read_acis},       {"extrudedsurface", read_acis},
	{"loftedsurface", read_acis}, {"nurbsurface", read_acis},
	{"planesurface", read_acis},  {"revolvedsurface", read_acis},
	{"sweptsurface", read_acis},
};

static void
read_sections(Drawing *drawing)
{
	Groups *groups = &drawing->groups;
	bool in_section = false;

	while (!groups->ended && !(groups->code == 0 && dxf_is(groups, "eof")))
	{
		size_t i = groups->code == 0 ? 0 : COUNT_OF(entities);

		while (i < COUNT_OF(entities) && !dxf_is(groups, entities[i].type))
			i++;
		if (i < COUNT_OF(entities))
		{
			entities[i].read(drawing);
			continue;
		}
		if (groups->code == 0 && (dxf_is(groups, "section") || dxf_is(groups, "endsec")))
		{
			in_section = dxf_is(groups, "section");
			drawing->block = &drawing->model;
		}
		dxf_next(groups);
	}
	if (groups->ended && in_section)
		fail(BAD_DATA, FORMAT " file is truncated: it ends within a section");
}

/* Checks what is really inserted, and puts each block's base point on its place. */
static void
finish_block(Block *block, int depth)
{
	if (block->checked)
		return;
	block->checked = true;
	check_nesting(depth, FORMAT);
	if (!block->defined)
		fail(BAD_DATA, "invalid " FORMAT " file: it has no block \"%.60s\"", block->node.name);
	if (block->unreadable)
		fail_hint(UNSUPPORTED, "Export it as STEP or STL.",
				  FORMAT " file has %s, which is not supported", block->unreadable);
	for (size_t i = 0; i < block->node.instance_count; i++)
	{
		Instance *instance = &block->node.instances[i];
		Block *inner = (Block *) instance->node;
		Affine back = moved_by(IDENTITY_AFFINE,
							   (double[]){-inner->base[0], -inner->base[1], -inner->base[2]});

		instance->map = affine_product(&instance->map, &back);
		finish_block(inner, depth + 1);
	}
}

Reply
import_dxf(const Request *request)
{
	Drawing drawing = {request, dxf_open(request->file), .model.defined = true,
					   .block = &drawing.model};

	read_sections(&drawing);
	finish_block(&drawing.model, 0);
	return encode_scene(request, &drawing.model.node, FORMAT, 0);
}
