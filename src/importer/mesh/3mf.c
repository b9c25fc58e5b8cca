/* 3MF: what its build places, including the Production extension's objects in other parts. */
#include "importer/mesh/xml.h"
#include "importer/common/directory.h"
#include "importer/mesh/readers.h"
#include "importer/common/scene.h"

#include <strings.h>

#define FORMAT "3MF"
#define USUAL_ROOT "3D/3dmodel.model"

typedef struct Object
{
	Node node;
	const char *id;
	struct Part *part;
	bool defined;
	struct Object *next;
} Object;

typedef struct Part
{
	const char *name;
	double metres_per_unit;
	struct Part *next;
} Part;

typedef struct Package
{
	Directory parts, objects;
	Part *first_part, *last_part; /* the root, and then those that are referred to */
	Object *all_objects;
	Node build;

	/* Where the parser is. */
	Part *part;
	Object *object;
	bool in_mesh;
} Package;

static Part *
part_named(Package *package, const char *name)
{
	name += name[0] == '/';

	Part **part = (Part **) directory_item(&package->parts, "", name);

	if (!*part)
	{
		*part = mem_copy(&(Part){copy_text(name), 1e-3}, 1, sizeof(Part));
		*(package->last_part ? &package->last_part->next : &package->first_part) = *part;
		package->last_part = *part;
	}
	return *part;
}

static Object *
object_named(Package *package, Part *part, const char *id)
{
	if (!id)
		fail(BAD_DATA, "invalid " FORMAT " file: an object, item or component has no id");

	Object **object = (Object **) directory_item(&package->objects, part->name, id);

	if (!*object)
		*object = package->all_objects = mem_copy(
			&(Object){.id = copy_text(id), part, false, package->all_objects}, 1, sizeof(Object));
	return *object;
}

/* A transform is three columns and then the translation. */
static void
add_reference(Package *package, Node *parent, const char **attributes)
{
	const char *path = xml_attribute(attributes, "path");
	const char *transform = xml_attribute(attributes, "transform");
	Object *object = object_named(package, path ? part_named(package, path) : package->part,
								  xml_attribute(attributes, "objectid"));
	Affine map = IDENTITY_AFFINE;
	double numbers[12];

	if (transform && transform[0])
	{
		xml_numbers(transform, FORMAT, numbers, 12);
		for (int i = 0; i < 12; i++)
			map.m[i % 3][i / 3] = numbers[i];
	}
	add_instance(parent, &object->node, map);
}

static void
start_in_mesh(MeshBuilder *builder, const char *name, const char **attributes)
{
	static const char *const axes[] = {"x", "y", "z"}, *const corners[] = {"v1", "v2", "v3"};

	if (strcmp(name, "triangle") == 0)
	{
		Face face = {0};

		for (int k = 0; k < 3; k++)
		{
			Scanner scanner = xml_scanner(xml_attribute(attributes, corners[k]), FORMAT);

			builder_corner(builder, &face, scan_count(&scanner, "a vertex index"));
		}
	}
	else if (strcmp(name, "vertex") == 0)
	{
		double *vertex = builder_vertex(builder);

		for (int axis = 0; axis < 3; axis++)
			xml_numbers(xml_attribute(attributes, axes[axis]), FORMAT, vertex + axis, 1);
	}
	else if (strcmp(name, "beam") == 0)
		fail_hint(UNSUPPORTED, "Export it as a plain mesh.",
				  FORMAT " file has a beam lattice, which is not supported");
}

/* Slicers give the type "other" to modifiers and blockers, which are no part of the shape. */
static void
start_object(Package *package, const char **attributes)
{
	const char *type = xml_attribute(attributes, "type");
	Object *object = object_named(package, package->part, xml_attribute(attributes, "id"));

	if (object->defined)
		fail(BAD_DATA, "invalid " FORMAT " file: two objects have the id \"%.40s\"", object->id);
	object->defined = true;
	package->object = type && strcmp(type, "other") == 0 ? NULL : object;
}

static void
on_start(void *arg, const char *name, const char **attributes)
{
	Package *package = arg;

	if (package->in_mesh)
		start_in_mesh(&package->object->node.geometry, name, attributes);
	else if (strcmp(name, "model") == 0 && xml_attribute(attributes, "unit"))
		package->part->metres_per_unit = file_unit(xml_attribute(attributes, "unit"), FORMAT);
	else if (strcmp(name, "object") == 0)
		start_object(package, attributes);
	else if (strcmp(name, "item") == 0 && package->part == package->first_part)
		add_reference(package, &package->build, attributes);
	else if (!package->object)
		return;
	else if (strcmp(name, "mesh") == 0)
		package->in_mesh = true;
	else if (strcmp(name, "component") == 0)
		add_reference(package, &package->object->node, attributes);
	else if (strcmp(name, "booleanshape") == 0 || strcmp(name, "displacementmesh") == 0 ||
			 strcmp(name, "levelset") == 0)
		fail_hint(UNSUPPORTED, "Export it as a plain mesh.",
				  FORMAT " file has a <%s>, which is not supported", name);
}

static void
on_end(void *arg, const char *name)
{
	Package *package = arg;

	if (package->in_mesh)
		package->in_mesh = strcmp(name, "mesh") != 0;
	else if (strcmp(name, "object") == 0)
		package->object = NULL;
}

static void
on_relationship(void *arg, const char *name, const char **attributes)
{
	Package *package = arg;
	const char *type = xml_attribute(attributes, "Type");
	const char *target = xml_attribute(attributes, "Target");

	if (!package->first_part && type && target && strrchr(type, '/') &&
		strcasecmp(strrchr(type, '/'), "/3dmodel") == 0)
		(void) part_named(package, target);
}

/* Brings an object whose part has another unit to that of the root. */
static void
finish_object(Object *object, double root_unit)
{
	double factor = object->part->metres_per_unit / root_unit;
	Node *node = &object->node;

	if (!object->defined)
		fail(BAD_DATA, "invalid " FORMAT " file: \"%.100s\" has no object \"%.40s\"",
			 object->part->name, object->id);
	for (size_t i = 0; i < 3 * node->geometry.vertex_count; i++)
		node->geometry.vertices[i] *= factor;
	for (size_t i = 0; i < node->instance_count; i++)
		for (int row = 0; row < 3; row++)
			node->instances[i].map.m[row][3] *= factor;
}

static void
stream_part(Archive *archive, const char *name, const XmlHandlers *handlers)
{
	archive_start(archive, name);
	xml_stream(archive_read, archive, handlers);
}

static Part *
root_part(Package *package, Archive *archive)
{
	if (archive_find(archive, "_rels/.rels"))
		stream_part(archive, "_rels/.rels",
					&(XmlHandlers){FORMAT, NULL, on_relationship, .arg = package});
	return package->first_part;
}

bool
is_3mf(Archive *archive)
{
	return archive_find(archive, USUAL_ROOT) || root_part(&(Package){0}, archive);
}

Reply
import_3mf(const Request *request)
{
	Archive *archive = request->archive;
	Package package = {0};
	Part *root = root_part(&package, archive);

	root = root ? root : part_named(&package, USUAL_ROOT);
	package.part = root;
	do
		stream_part(archive, package.part->name,
					&(XmlHandlers){FORMAT, NULL, on_start, on_end, .arg = &package});
	while ((package.part = package.part->next));
	for (Object *object = package.all_objects; object; object = object->next)
		finish_object(object, root->metres_per_unit);
	if (package.build.instance_count == 0)
		fail_hint(BAD_DATA, "A sliced plate holds only G-code. Save the project instead.",
				  FORMAT " file has no faces: its build is empty");
	return encode_scene(request, &package.build, FORMAT, root->metres_per_unit);
}
