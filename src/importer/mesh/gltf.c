/* glTF 2 and GLB: the default scene, posed by its skins but not morphed. Assimp reads version 1. */
#include "importer/mesh/gltf_mesh.h"
#include "importer/mesh/readers.h"
#include "importer/common/scene.h"

#define FORMAT "glTF"
#define GLB_HEADER_BYTES 12
#define CHUNK_HEADER_BYTES 8

typedef struct Import
{
	Gltf gltf;
	Node **nodes, **meshes; /* each is read when it is first needed */
	Node top;
	size_t copies;   /* that EXT_mesh_gpu_instancing has asked for */
	size_t *parents; /* of each node, plus one; 0 if it has none */
	Skin *skins;     /* each is read when it is first needed */
	Reply result;
} Import;

static size_t
number_of(const json_t *index)
{
	return (size_t) json_number_value(index);
}

static const char *
name_of(const json_t *object)
{
	return json_string_value(json_object_get(object, "name"));
}

static Node *
read_mesh(Gltf *gltf, const json_t *index, const Skin *skin)
{
	const json_t *json = gltf_item(gltf, "meshes", index);
	Node *node = new_node();

	node->name = name_of(json);
	gltf_read_mesh(gltf, json, skin, &node->geometry);
	return node;
}

static Node *
mesh_node(Import *import, const json_t *index)
{
	(void) gltf_item(&import->gltf, "meshes", index);

	Node **node = &import->meshes[number_of(index)];

	return *node ? *node : (*node = read_mesh(&import->gltf, index, NULL));
}

/* Leaves the numbers alone if there is no such member. */
static bool
read_numbers(const json_t *object, const char *key, double *numbers, size_t count)
{
	const json_t *array = gltf_array(object, key);

	for (size_t i = 0; array && i < count; i++)
	{
		if (json_array_size(array) != count || !json_is_number(json_array_get(array, i)))
			fail(BAD_DATA, "invalid " FORMAT " file: \"%s\" is not %zu numbers", key, count);
		numbers[i] = json_number_value(json_array_get(array, i));
	}
	return array != NULL;
}

static Affine
from_columns(const double matrix[16])
{
	Affine map;

	for (int i = 0; i < 12; i++)
		map.m[i / 4][i % 4] = matrix[4 * (i % 4) + i / 4];
	return map;
}

static Affine
read_transform(const json_t *node)
{
	double matrix[16], move[3] = {0}, turn[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};

	if (read_numbers(node, "matrix", matrix, 16))
		return from_columns(matrix);
	(void) read_numbers(node, "translation", move, 3);
	(void) read_numbers(node, "rotation", turn, 4);
	(void) read_numbers(node, "scale", scale, 3);
	return affine_from_parts(move, turn, scale);
}

/* The copies of a mesh that EXT_mesh_gpu_instancing lists. */
static Node *
copies_of(Import *import, Node *mesh, const json_t *attributes)
{
	Gltf *gltf = &import->gltf;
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
	import->copies += count;
	check_instances(gltf->request, import->copies, FORMAT);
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

static void *
table_for(const Gltf *gltf, const char *array, size_t size)
{
	return mem_zero(json_array_size(gltf_array(gltf->root, array)), size);
}

static const size_t *
parents_of_nodes(Import *import)
{
	const json_t *nodes = gltf_array(import->gltf.root, "nodes");

	if (import->parents)
		return import->parents;
	import->parents = table_for(&import->gltf, "nodes", sizeof(size_t));
	for (size_t i = 0; i < json_array_size(nodes); i++)
	{
		const json_t *children = gltf_array(json_array_get(nodes, i), "children");

		for (size_t k = 0; k < json_array_size(children); k++)
		{
			(void) gltf_item(&import->gltf, "nodes", json_array_get(children, k));
			import->parents[number_of(json_array_get(children, k))] = i + 1;
		}
	}
	return import->parents;
}

static Affine
place_in_scene(Import *import, const json_t *index)
{
	const size_t *parents = parents_of_nodes(import);
	Affine map = read_transform(gltf_item(&import->gltf, "nodes", index));
	int depth = 0;

	for (size_t above = parents[number_of(index)]; above > 0; above = parents[above - 1])
	{
		Affine outer =
			read_transform(json_array_get(gltf_array(import->gltf.root, "nodes"), above - 1));

		check_nesting(++depth, FORMAT);
		gltf_spend(&import->gltf, 1);
		map = affine_product(&outer, &map);
	}
	return map;
}

static const Skin *
skin_of(Import *import, const json_t *index)
{
	const json_t *json = gltf_item(&import->gltf, "skins", index),
				 *joints = gltf_array(json, "joints");
	const json_t *matrices = json_object_get(json, "inverseBindMatrices");
	Skin *skin = &import->skins[number_of(index)];

	if (skin->joints)
		return skin;

	ScratchMark mark = scratch_mark();
	Accessor inverses = matrices ? gltf_accessor(&import->gltf, matrices, 16) : (Accessor){0};

	*skin = (Skin){mem_alloc(json_array_size(joints), sizeof(Affine)), json_array_size(joints)};
	for (size_t i = 0; i < skin->count; i++)
	{
		double matrix[16] = {[0] = 1, [5] = 1, [10] = 1};

		if (i < inverses.count)
			accessor_row(&inverses, i, 16, matrix);

		Affine joint = place_in_scene(import, json_array_get(joints, i)),
			   inverse = from_columns(matrix);

		skin->joints[i] = affine_product(&joint, &inverse);
	}
	scratch_release(mark);
	return skin;
}

/* A mesh with no joints is placed like any other, though its node names a skin. */
static bool
is_skinned(const Gltf *gltf, const json_t *node)
{
	const json_t *mesh = gltf_item(gltf, "meshes", json_object_get(node, "mesh"));
	const json_t *first = json_array_get(gltf_array(mesh, "primitives"), 0);

	return json_object_get(node, "skin") &&
		   json_object_get(json_object_get(first, "attributes"), "JOINTS_0");
}

/* Its joints alone place a skinned mesh, so it hangs from the top and not from its node. */
static void
add_skinned(Import *import, const json_t *node)
{
	Node *mesh = read_mesh(&import->gltf, json_object_get(node, "mesh"),
						   skin_of(import, json_object_get(node, "skin")));

	mesh->name = mesh->name ? mesh->name : name_of(node);
	add_instance(&import->top, mesh, IDENTITY_AFFINE);
}

static Node *
scene_node(Import *import, const json_t *index, int depth)
{
	const json_t *json = gltf_item(&import->gltf, "nodes", index);
	Node **node = &import->nodes[number_of(index)];

	if (*node)
		return *node;
	check_nesting(depth, FORMAT);
	*node = new_node();
	(*node)->name = name_of(json);

	const json_t *children = gltf_array(json, "children");
	const json_t *copies =
		json_object_get(gltf_extension(json, "EXT_mesh_gpu_instancing"), "attributes");
	Affine map = read_transform(json);

	if (json_object_get(json, "mesh") && is_skinned(&import->gltf, json))
		add_skinned(import, json);
	else if (json_object_get(json, "mesh"))
	{
		Node *mesh = mesh_node(import, json_object_get(json, "mesh"));

		add_instance(*node, copies ? copies_of(import, mesh, copies) : mesh, map);
	}
	for (size_t i = 0; i < json_array_size(children); i++)
		add_instance(*node, scene_node(import, json_array_get(children, i), depth + 1), map);
	return *node;
}

/* A file without scenes stands for its nodes that have no parent, or else for its meshes. */
static json_t *
implied_roots(Import *import)
{
	const json_t *nodes = gltf_array(import->gltf.root, "nodes");
	size_t count = json_array_size(nodes ? nodes : gltf_array(import->gltf.root, "meshes"));
	json_t *roots = json_array();

	(void) json_object_set_new(import->gltf.root, "implied roots", roots);
	for (size_t i = 0; i < count; i++)
		if (!nodes || parents_of_nodes(import)[i] == 0)
			(void) json_array_append_new(roots, json_integer((json_int_t) i));
	return roots;
}

static Node *
read_scene(Import *import)
{
	const Gltf *gltf = &import->gltf;
	const json_t *chosen = json_object_get(gltf->root, "scene");
	const json_t *scene = chosen ? gltf_item(gltf, "scenes", chosen)
								 : json_array_get(gltf_array(gltf->root, "scenes"), 0);
	const json_t *roots = scene ? gltf_array(scene, "nodes") : implied_roots(import);
	bool has_nodes = scene || gltf_array(gltf->root, "nodes");
	Node *top = &import->top;

	for (size_t i = 0; i < json_array_size(roots); i++)
	{
		const json_t *index = json_array_get(roots, i);

		add_instance(top, has_nodes ? scene_node(import, index, 1) : mesh_node(import, index),
					 IDENTITY_AFFINE);
	}
	return top;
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
	{
		const char *uri = json_string_value(json_object_get(buffer, "uri"));

		if (uri && strncmp(uri, "data:", 5) != 0)
			fail_hint(UNSUPPORTED, "Convert it to version 2.",
					  "the outside file \"%.100s\" of a " FORMAT
					  " file of version 1 cannot be read",
					  uri);
	}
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
	import->skins = table_for(gltf, "skins", sizeof(Skin));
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
