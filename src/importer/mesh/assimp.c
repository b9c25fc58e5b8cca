/* The formats that Assimp reads for us, brought back to their files' own units and axes. */
#include "importer/mesh/readers.h"
#include "importer/common/directory.h"
#include "importer/common/scene.h"
#include "importer/mesh/truncation.h"
#include "importer/mesh/xml.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/scene.h>
#include <float.h>

/* What Assimp does to a format's coordinates. */
typedef enum Conversion
{
	UNCHANGED,
	TURNS_ROOT, /* makes y point up, and scales, in the root's transform */
	MIRRORS_Z,  /* makes a left-handed format right-handed */
} Conversion;

typedef struct Format
{
	const char *extension, *name;
	Conversion conversion;
	bool is_x3d;
	bool (*is_truncated)(Bytes file); /* where Assimp would not notice */
} Format;

static const Format formats[] = {
	{"3ds", "3DS", TURNS_ROOT},
	{"x3d", "X3D", UNCHANGED, true},
	{"lwo", "LightWave", MIRRORS_Z, .is_truncated = lightwave_is_truncated},
	{"x", "DirectX", MIRRORS_Z},
	{"ac", "AC3D", .is_truncated = ac3d_is_truncated},
	{"ms3d", "MilkShape"},
	{"ase", "ASE", TURNS_ROOT, .is_truncated = ase_is_truncated},
	{"gltf", "glTF 1"},
};

typedef struct Import
{
	const Request *request;
	const Format *format;
	const struct aiScene *scene;
	Node *meshes;
	Reply result;
} Import;

static const Format *
find_format(const char *extension)
{
	for (size_t i = 0; i < COUNT_OF(formats); i++)
		if (strcmp(formats[i].extension, extension) == 0)
			return &formats[i];
	fail(SERVER_FAULT, "the importer has no job \"%s\"", extension);
}

static void
read_mesh(const struct aiMesh *mesh, MeshBuilder *builder)
{
	builder_reserve(builder, mesh->mNumVertices, mesh->mNumFaces);
	for (unsigned v = 0; v < mesh->mNumVertices; v++)
		memcpy(builder_vertex(builder),
			   (double[]){mesh->mVertices[v].x, mesh->mVertices[v].y, mesh->mVertices[v].z},
			   3 * sizeof(double));
	for (unsigned f = 0; f < mesh->mNumFaces; f++)
	{
		Face face = {0};

		while (face.corners < mesh->mFaces[f].mNumIndices)
			builder_corner(builder, &face, mesh->mFaces[f].mIndices[face.corners]);
		builder_close(builder, &face);
	}
}

/* Assimp rounds X3D's doubles. Far from the origin, floats are too coarse for the shape, and it
 * would be wrong in silence. */
static void
check_precision(const Import *import)
{
	double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
	double extent = 0, reach = 0;

	for (unsigned m = 0; m < import->scene->mNumMeshes; m++)
		for (size_t i = 0; i < 3 * import->meshes[m].geometry.vertex_count; i++)
		{
			double value = import->meshes[m].geometry.vertices[i];

			low[i % 3] = MIN(low[i % 3], value);
			high[i % 3] = MAX(high[i % 3], value);
			extent = MAX(extent, high[i % 3] - low[i % 3]);
			reach = MAX(reach, fabs(value));
		}
	if (isfinite(reach) && reach * FLT_EPSILON > 1e-3 * extent)
		fail_hint(UNSUPPORTED, "Move it to the origin, or export it as OBJ, PLY or COLLADA.",
				  "%s file is too far from the origin to read: its size is %g, at %g",
				  import->format->name, extent, reach);
}

static Affine
transform_of(const struct aiNode *node)
{
	const struct aiMatrix4x4 *m = &node->mTransformation;

	return (Affine){
		{{m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}}};
}

static Node *
read_node(const Import *import, const struct aiNode *source, int depth)
{
	Node *node = new_node();

	check_nesting(depth, import->format->name);
	for (unsigned i = 0; i < source->mNumMeshes; i++)
		if (source->mMeshes[i] < import->scene->mNumMeshes)
			add_instance(node, &import->meshes[source->mMeshes[i]], IDENTITY_AFFINE);
	for (unsigned i = 0; i < source->mNumChildren; i++)
		add_instance(node, read_node(import, source->mChildren[i], depth + 1),
					 transform_of(source->mChildren[i]));
	return node;
}

/* The size of each open element and of each that has a name, with USE spelled out. */
typedef struct Expansion
{
	const Request *request;
	size_t sizes[MAX_NESTING + 1];
	const char *names[MAX_NESTING + 1];
	int depth;
	Directory named;
} Expansion;

/* Assimp spends about a triangle's memory on 8 bytes of a list, and 16 times that on an element. */
static void
open_x3d_element(void *arg, const char *name, const char **attributes)
{
	Expansion *expansion = arg;
	const char *defined = xml_attribute(attributes, "DEF"),
			   *used = xml_attribute(attributes, "USE");
	const size_t *copy = used ? *directory_item(&expansion->named, "", used) : NULL;
	size_t size = copy ? *copy : 16;

	for (; attributes[0]; attributes += 2)
		size += strlen(attributes[1]) / 8;
	expansion->sizes[++expansion->depth] = size;
	expansion->names[expansion->depth] = defined ? copy_text(defined) : NULL;
}

static void
close_x3d_element(void *arg, const char *name)
{
	Expansion *expansion = arg;
	const char *defined = expansion->names[expansion->depth];
	size_t size = expansion->sizes[expansion->depth--];

	if (defined)
		*directory_item(&expansion->named, "", defined) = mem_copy(&size, 1, sizeof(size));
	check_copies(expansion->request, expansion->sizes[expansion->depth] += size, "X3D");
}

/* Assimp recurses and copies without a limit, so our parser goes first. */
static void
check_x3d(const Request *request)
{
	xml_stream_bytes(request->file,
					 &(XmlHandlers){"X3D", ANY_BYTES, open_x3d_element, close_x3d_element,
									.arg = &(Expansion){request}});
}

static void
read_scene(void *arg)
{
	Import *import = arg;
	const Format *format = import->format;
	const struct aiScene *scene = import->scene;
	Affine map =
		format->conversion == TURNS_ROOT ? IDENTITY_AFFINE : transform_of(scene->mRootNode);
	Affine mirror = affine_scaling(1, 1, format->conversion == MIRRORS_Z ? -1 : 1);
	Node top = {0};

	import->meshes = mem_zero(scene->mNumMeshes, sizeof(Node));
	for (unsigned i = 0; i < scene->mNumMeshes; i++)
		read_mesh(scene->mMeshes[i], &import->meshes[i].geometry);
	if (format->is_x3d)
		check_precision(import);
	add_instance(&top, read_node(import, scene->mRootNode, 1), affine_product(&mirror, &map));

	/* Assimp parts its meshes by material, so they are no parts: the backend finds the bodies. */
	Request whole = *import->request;

	whole.options.parts = false;
	import->result = encode_scene(&whole, &top, format->name, 0);
}

static void
release_scene(void *arg)
{
	aiReleaseImport(((Import *) arg)->scene);
}

static const struct aiScene *
load_scene(Bytes file, const char *extension)
{
	struct aiPropertyStore *settings = aiCreatePropertyStore();

	/* Or a file with no mesh would get one of its skeleton. */
	aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
	aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_AC_EVAL_SUBDIVISION, false);
	aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_AC_SEPARATE_BFCULL, false);

	const struct aiScene *scene = aiImportFileFromMemoryWithProperties(
		(const char *) file.data, (unsigned) file.size, 0, extension, settings);

	aiReleasePropertyStore(settings);
	return scene;
}

Reply
import_with_assimp(const Request *request)
{
	const Format *format = find_format(request->job);
	Import import = {request, format};

	if (format->is_x3d)
		check_x3d(request);
	if (format->is_truncated && format->is_truncated(request->file))
		fail(BAD_DATA, "%s file is truncated", format->name);
	import.scene = load_scene(request->file, request->job);
	if (!import.scene && strstr(aiGetErrorString(), "bad_alloc"))
		fail(OUT_OF_MEMORY, "out of memory in a %s file", format->name);
	if (!import.scene || !import.scene->mRootNode)
		fail(BAD_DATA, "%s file is truncated, damaged or unsupported: %s", format->name,
			 aiGetErrorString());
	ensure(read_scene, release_scene, &import);
	return import.result;
}
