/* 3MF: what its build places, including the Production extension's objects in other parts. */
#include "importer/mesh/xml.h"
#include "importer/common/directory.h"
#include "importer/mesh/readers.h"
#include "importer/mesh/3mf_settings.h"

#include <strings.h>

#define FORMAT "3MF"
#define USUAL_ROOT "3D/3dmodel.model"

typedef struct Object
{
	Node node; /* first, so that a node that is placed is an object */
	const char *id;
	struct Part *part;
	bool defined;
	bool is_helper; /* no part of the shape, unless a slicer's settings give it a role */
	ObjectSettings *settings;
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
	const Request *request;
	size_t items; /* objects and references so far */

	/* Where the parser is. */
	Part *part;
	Object *object;
	bool in_mesh, in_cura_role;
	XmlText text;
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
	check_instances(package->request, ++package->items, FORMAT);
	if (!id)
		fail(BAD_DATA, "invalid " FORMAT " file: an object, item or component has no id");

	Object **object = (Object **) directory_item(&package->objects, part->name, id);

	if (!*object)
		*object = package->all_objects = mem_copy(
			&(Object){.id = copy_text(id), part, .next = package->all_objects}, 1, sizeof(Object));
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
			builder_corner(
				builder, &face,
				xml_count(xml_attribute(attributes, corners[k]), FORMAT, "a vertex index"));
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

/* Bambu Studio gives the type "other" to all but solid volumes. */
static void
start_object(Package *package, const char **attributes)
{
	const char *type = xml_attribute(attributes, "type");
	Object *object = object_named(package, package->part, xml_attribute(attributes, "id"));

	if (object->defined)
		fail(BAD_DATA, "invalid " FORMAT " file: two objects have the id \"%.40s\"", object->id);
	object->defined = true;
	object->is_helper = type && strcmp(type, "other") == 0;
	if (xml_attribute(attributes, "name"))
		object->node.name = copy_text(xml_attribute(attributes, "name"));
	package->object = object;
}

/* Cura marks a helper with one of these settings, whose text is then "True". */
static bool
is_cura_role(const char *name)
{
	static const char *const roles[] = {"cura:anti_overhang_mesh", "cura:cutting_mesh",
										"cura:infill_mesh", "cura:support_mesh"};

	for (size_t i = 0; name && i < COUNT_OF(roles); i++)
		if (strcmp(name, roles[i]) == 0)
			return true;
	return false;
}

static void
on_text(void *arg, Bytes text)
{
	xml_append(&((Package *) arg)->text, text);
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
	else if (strcmp(name, "metadata") == 0)
		package->in_cura_role = is_cura_role(xml_attribute(attributes, "name"));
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
	else if (package->in_cura_role)
	{
		package->object->is_helper |= strcasecmp(xml_text(&package->text), "true") == 0;
		package->in_cura_role = false;
		package->text.size = 0;
	}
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

/*
 * The components of an object as volumes. The settings name each by its object, and where several
 * share one, they are in the same order.
 */
static Volumes
component_volumes(const Node *node, const ObjectSettings *settings)
{
	const Volumes *parts = &settings->parts;
	Volume **later = mem_alloc(parts->count, sizeof(Volume *)); /* the next with the same id */
	Directory unmatched = {0};
	Volumes volumes = {0};

	for (size_t i = parts->count; i-- > 0;)
	{
		void **first = directory_item(&unmatched, "", settings->ids[i]);

		later[i] = *first;
		*first = &parts->items[i];
	}
	for (size_t i = 0; i < node->instance_count; i++)
	{
		const Object *component = (const Object *) node->instances[i].node;
		Volume **part = (Volume **) directory_item(&unmatched, "", component->id);
		Volume *volume = add_volume(&volumes);

		*volume = *part ? **part : (Volume){component->is_helper ? ROLE_HELPER : ROLE_SOLID};
		volume->instance = node->instances[i];
		*part = *part ? later[*part - parts->items] : NULL;
	}
	return volumes;
}

static void
drop_helpers(Node *node)
{
	size_t kept = 0;

	for (size_t i = 0; i < node->instance_count; i++)
		if (!((const Object *) node->instances[i].node)->is_helper)
			node->instances[kept++] = node->instances[i];
	node->instance_count = kept;
}

static void
apply_settings(Package *package, ObjectSettings *list)
{
	Slicing slicing = {package->request, FORMAT};

	for (; list; list = list->next)
	{
		Object *object = *directory_item(&package->objects, package->first_part->name, list->id);

		if (object && !object->settings)
			object->settings = list;
	}
	for (Object *object = package->all_objects; object; object = object->next)
		if (!object->settings || object->settings->parts.count == 0)
			drop_helpers(&object->node);
	for (Object *object = package->all_objects; object; object = object->next)
	{
		ObjectSettings *settings = object->settings;

		if (!settings)
			continue;
		object->node.name = settings->name ? settings->name : object->node.name;
		if (object->node.instance_count == 0)
			apply_ranges(&slicing, &object->node, &settings->ranges);
		else if (settings->parts.count > 0)
		{
			Volumes volumes = component_volumes(&object->node, settings);

			apply_instances(&slicing, &object->node, &volumes);
		}
	}
}

/* A part's name is a URI. Some programs spell it so in the archive, and others decode it. */
static const char *
member_for(Archive *archive, const Part *part)
{
	return archive_find(archive, part->name) ? part->name : uri_path(part->name);
}

static Part *
root_part(Package *package, Archive *archive)
{
	if (archive_find(archive, "_rels/.rels"))
		xml_stream_member(archive, "_rels/.rels",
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
	Package package = {.request = request};
	Part *root = root_part(&package, archive);

	root = root ? root : part_named(&package, USUAL_ROOT);
	package.part = root;
	do
		xml_stream_member(archive, member_for(archive, package.part),
						  &(XmlHandlers){FORMAT, NULL, on_start, on_end, on_text, &package,
										 &package.in_cura_role});
	while ((package.part = package.part->next));
	for (Object *object = package.all_objects; object; object = object->next)
		finish_object(object, root->metres_per_unit);
	apply_settings(&package, read_3mf_settings(archive));
	if (package.build.instance_count == 0)
		fail_hint(BAD_DATA, "A sliced plate holds only G-code. Save the project instead.",
				  FORMAT " file has no faces: its build is empty");
	drop_helpers(&package.build);
	return encode_scene(request, &package.build, FORMAT, root->metres_per_unit);
}
