/* glTF 2 and GLB: the default scene, without skinning or morphing. Assimp reads version 1. */
#include "importer/mesh/gltf_data.h"
#include "importer/mesh/readers.h"
#include "importer/common/scene.h"

#define FORMAT "glTF"
#define GLB_HEADER_BYTES 12
#define CHUNK_HEADER_BYTES 8

enum
{
	MODE_TRIANGLES = 4,
	MODE_STRIP,
	MODE_FAN,
};

typedef struct Import
{
	Gltf gltf;
	Node **nodes, **meshes; /* each is read when it is first needed */
	size_t triangles;       /* in all meshes so far */
	uint32_t vertices;      /* the same */
	uint32_t *taken; /* for each row of positions, what `vertices` became when last it was used */
	size_t taken_capacity;
	Reply result;
} Import;

static const json_t *
array_member(const json_t *object, const char *key)
{
	const json_t *array = json_object_get(object, key);

	if (array && !json_is_array(array))
		fail(BAD_DATA, "invalid " FORMAT " file: \"%s\" is not an array", key);
	return array;
}

static const json_t *
extension_of(const json_t *object, const char *name)
{
	return json_object_get(json_object_get(object, "extensions"), name);
}

/*
 * Many primitives may share one large accessor, so each takes only the vertices that it uses, and
 * in time that does not depend on the others.
 */
static void
read_corners(Import *import, const Accessor *positions, const Accessor *indices, size_t mode,
			 MeshBuilder *builder)
{
	uint32_t before = import->vertices, first = (uint32_t) builder->vertex_count;
	size_t count = indices ? indices->count : positions->count;
	Face face = {0};

	if (positions->count > import->taken_capacity)
	{
		mem_free(import->taken);
		import->taken_capacity = MAX(positions->count, 2 * import->taken_capacity);
		import->taken = mem_zero(import->taken_capacity, sizeof(uint32_t));
	}
	for (size_t i = 0; i < count; i++)
	{
		double index = indices ? accessor_value(indices, i, 0) : (double) i;

		if (!(index >= 0 && index < (double) positions->count))
			fail(BAD_DATA,
				 "invalid " FORMAT " file: vertex index %.0f is out of range, with %zu vertices",
				 index, positions->count);

		uint32_t *taken = &import->taken[(size_t) index];

		if (*taken <= before)
		{
			accessor_row(positions, (size_t) index, 3, builder_vertex(builder));
			*taken = ++import->vertices;
		}
		if (mode == MODE_TRIANGLES && face.corners == 3)
			face = (Face){0};
		(mode == MODE_STRIP ? builder_strip : builder_corner)(builder, &face,
															  first + *taken - before - 1);
	}
	if (mode == MODE_TRIANGLES && count % 3 != 0)
		fail(BAD_DATA, "invalid " FORMAT " file: a list of triangles has %zu corners", count);
}

static void
read_primitive(Import *import, const json_t *primitive, MeshBuilder *builder)
{
	Gltf *gltf = &import->gltf;
	const json_t *position = json_object_get(json_object_get(primitive, "attributes"), "POSITION");
	const json_t *index = json_object_get(primitive, "indices");
	size_t mode = gltf_count(primitive, "mode", MODE_TRIANGLES);

	if (!position || mode < MODE_TRIANGLES || mode > MODE_FAN)
		return;
	if (extension_of(primitive, "KHR_draco_mesh_compression") &&
		!json_object_get(gltf_item(gltf, "accessors", position), "bufferView"))
		gltf_check_extension("KHR_draco_mesh_compression");

	ScratchMark mark = scratch_mark();
	Accessor positions = gltf_accessor(gltf, position, 3);
	Accessor indices = index ? gltf_accessor(gltf, index, 1) : (Accessor){0};

	mesh_check_counts(0, builder->triangle_count + (index ? indices : positions).count / 3);
	read_corners(import, &positions, index ? &indices : NULL, mode, builder);
	scratch_release(mark);
}

static Node *
mesh_node(Import *import, const json_t *index)
{
	const json_t *primitives =
		array_member(gltf_item(&import->gltf, "meshes", index), "primitives");
	Node **node = &import->meshes[(size_t) json_number_value(index)];

	if (*node)
		return *node;
	*node = new_node();
	for (size_t i = 0; i < json_array_size(primitives); i++)
		read_primitive(import, json_array_get(primitives, i), &(*node)->geometry);
	import->triangles += (*node)->geometry.triangle_count;
	mesh_check_counts(import->vertices, import->triangles);
	return *node;
}

/* Leaves the numbers alone if there is no such member. */
static bool
read_numbers(const json_t *object, const char *key, double *numbers, size_t count)
{
	const json_t *array = array_member(object, key);

	for (size_t i = 0; array && i < count; i++)
	{
		if (json_array_size(array) != count || !json_is_number(json_array_get(array, i)))
			fail(BAD_DATA, "invalid " FORMAT " file: \"%s\" is not %zu numbers", key, count);
		numbers[i] = json_number_value(json_array_get(array, i));
	}
	return array != NULL;
}

static Affine
read_transform(const json_t *node)
{
	double matrix[16], move[3] = {0}, turn[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
	Affine map;

	if (read_numbers(node, "matrix", matrix, 16))
	{
		for (int i = 0; i < 12; i++)
			map.m[i / 4][i % 4] = matrix[4 * (i % 4) + i / 4];
		return map;
	}
	(void) read_numbers(node, "translation", move, 3);
	(void) read_numbers(node, "rotation", turn, 4);
	(void) read_numbers(node, "scale", scale, 3);
	return affine_from_parts(move, turn, scale);
}

/* The copies of a mesh that EXT_mesh_gpu_instancing lists. */
static Node *
copies_of(Gltf *gltf, Node *mesh, const json_t *attributes)
{
	static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
	ScratchMark mark = scratch_mark();
	Accessor lists[3] = {0};
	Node *copies = new_node();
	size_t count = 0;

	for (int k = 0; k < 3; k++)
		if (json_object_get(attributes, names[k]))
		{
			lists[k] = gltf_accessor(gltf, json_object_get(attributes, names[k]), 3 + (k == 1));
			count = MAX(count, lists[k].count);
		}
	mesh_check_counts(0, count * MAX(mesh->geometry.triangle_count, 1));
	for (size_t i = 0; i < count; i++)
	{
		double parts[3][4] = {{0}, {0, 0, 0, 1}, {1, 1, 1}};

		for (int k = 0; k < 3; k++)
			if (i < lists[k].count)
				accessor_row(&lists[k], i, 3 + (k == 1), parts[k]);
		add_instance(copies, mesh, affine_from_parts(parts[0], parts[1], parts[2]));
	}
	scratch_release(mark);
	return copies;
}

static Node *
scene_node(Import *import, const json_t *index, int depth)
{
	const json_t *json = gltf_item(&import->gltf, "nodes", index);
	Node **node = &import->nodes[(size_t) json_number_value(index)];

	if (*node)
		return *node;
	check_nesting(depth, FORMAT);
	*node = new_node();

	const json_t *children = array_member(json, "children");
	const json_t *copies =
		json_object_get(extension_of(json, "EXT_mesh_gpu_instancing"), "attributes");
	Affine map = read_transform(json);

	if (json_object_get(json, "mesh"))
	{
		Node *mesh = mesh_node(import, json_object_get(json, "mesh"));

		add_instance(*node, copies ? copies_of(&import->gltf, mesh, copies) : mesh, map);
	}
	for (size_t i = 0; i < json_array_size(children); i++)
		add_instance(*node, scene_node(import, json_array_get(children, i), depth + 1), map);
	return *node;
}

/* A file without scenes stands for its nodes that have no parent, or else for its meshes. */
static json_t *
implied_roots(const Gltf *gltf)
{
	const json_t *nodes = array_member(gltf->root, "nodes");
	size_t count = json_array_size(nodes ? nodes : array_member(gltf->root, "meshes"));
	bool *is_child = mem_zero(count, sizeof(bool));
	json_t *roots = json_array();

	(void) json_object_set_new(gltf->root, "implied roots", roots);
	for (size_t i = 0; nodes && i < count; i++)
	{
		const json_t *children = array_member(json_array_get(nodes, i), "children");

		for (size_t k = 0; k < json_array_size(children); k++)
		{
			(void) gltf_item(gltf, "nodes", json_array_get(children, k));
			is_child[(size_t) json_number_value(json_array_get(children, k))] = true;
		}
	}
	for (size_t i = 0; i < count; i++)
		if (!is_child[i])
			(void) json_array_append_new(roots, json_integer((json_int_t) i));
	return roots;
}

static Node *
read_scene(Import *import)
{
	const Gltf *gltf = &import->gltf;
	const json_t *chosen = json_object_get(gltf->root, "scene");
	const json_t *scene = chosen ? gltf_item(gltf, "scenes", chosen)
								 : json_array_get(array_member(gltf->root, "scenes"), 0);
	const json_t *roots = scene ? array_member(scene, "nodes") : implied_roots(gltf);
	bool has_nodes = scene || array_member(gltf->root, "nodes");
	Node *top = new_node();

	for (size_t i = 0; i < json_array_size(roots); i++)
	{
		const json_t *index = json_array_get(roots, i);

		add_instance(top, has_nodes ? scene_node(import, index, 1) : mesh_node(import, index),
					 IDENTITY_AFFINE);
	}
	return top;
}

static void *
table_for(const Gltf *gltf, const char *array, size_t size)
{
	return mem_zero(json_array_size(array_member(gltf->root, array)), size);
}

static void
read_version_1(Import *import)
{
	const char *name;
	json_t *buffer;

	if (import->gltf.request->file.data[0] == 'g')
		fail_hint(UNSUPPORTED, "Convert it to version 2.",
				  "GLB files of version 1 are not supported");
	json_object_foreach(json_object_get(import->gltf.root, "buffers"), name, buffer)
		if (json_is_string(json_object_get(buffer, "uri")))
			gltf_check_uri(json_string_value(json_object_get(buffer, "uri")));
	import->result = import_with_assimp(import->gltf.request);
}

static void
read_document(void *arg)
{
	Import *import = arg;
	Gltf *gltf = &import->gltf;
	const json_t *required = json_object_get(gltf->root, "extensionsRequired");

	if (json_is_object(json_object_get(gltf->root, "meshes")))
	{
		read_version_1(import);
		return;
	}
	if (!json_object_get(gltf->root, "asset") && !json_object_get(gltf->root, "meshes"))
		fail(BAD_DATA, "file is JSON, but not in the " FORMAT " format: it has no \"asset\"");
	for (size_t i = 0; i < json_array_size(required); i++)
		if (json_is_string(json_array_get(required, i)))
			gltf_check_extension(json_string_value(json_array_get(required, i)));
	gltf->buffers = table_for(gltf, "buffers", sizeof(Bytes));
	import->nodes = table_for(gltf, "nodes", sizeof(Node *));
	import->meshes = table_for(gltf, "meshes", sizeof(Node *));
	import->result = encode_scene(gltf->request, read_scene(import), FORMAT, 1);
}

static void
free_document(void *arg)
{
	json_decref(((Import *) arg)->gltf.root);
}

/* A chunk is its size, its type and its bytes. */
static Bytes
chunk_at(Bytes file, size_t offset)
{
	uint32_t size = 0;

	if (file.size >= offset + CHUNK_HEADER_BYTES)
		memcpy(&size, file.data + offset, sizeof(size));
	if (file.size < offset + CHUNK_HEADER_BYTES + size)
		fail(BAD_DATA, "GLB file is truncated: it ends within a chunk");
	return (Bytes){file.data + offset + CHUNK_HEADER_BYTES, size};
}

Reply
import_gltf(const Request *request)
{
	Import import = {{request}};
	Bytes file = request->file, text = file;
	json_error_t error;

	if (file.size > 4 && memcmp(file.data, "glTF", 4) == 0)
	{
		text = chunk_at(file, GLB_HEADER_BYTES);

		size_t next = GLB_HEADER_BYTES + CHUNK_HEADER_BYTES + text.size;

		if (file.data[4] > 1 && next < file.size)
			import.gltf.chunk = chunk_at(file, next);
	}

	/* Jansson would look for its seed in a file. Some writers pad the text with NULs. */
	json_object_seed(1);
	import.gltf.root =
		json_loadb((const char *) text.data, text.size,
				   JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
	if (!import.gltf.root && json_error_code(&error) == json_error_stack_overflow)
		fail(PAST_LIMIT, FORMAT " file is nested deeper than the limit of %d levels of JSON",
			 JSON_PARSER_MAX_DEPTH);
	if (!import.gltf.root)
		fail(BAD_DATA, FORMAT " file is %s: %s in line %d of its JSON",
			 (size_t) error.position >= text.size ? "truncated" : "malformed", error.text,
			 error.line);
	ensure(read_document, free_document, &import);
	return import.result;
}
