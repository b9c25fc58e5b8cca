/* FBX 6 and 7, in doubles and in the file's own unit and axes, without skins or animation. */
#include "importer/common/directory.h"
#include "importer/common/scene.h"
#include "importer/mesh/fbx_records.h"
#include "importer/mesh/readers.h"

#define FORMAT "FBX"

/* How a model takes its parent's rotation R and scale S together with its own r and s. */
enum
{
	INHERIT_SCALES_LAST,    /* R r S s */
	INHERIT_AS_MATRICES,    /* R S r s */
	INHERIT_NO_PARENT_SCALE /* R r s, but with the scales from above the parent */
};

/* The properties that place a model. Those from SCALING on are 1 by default, and the others 0. */
typedef enum Property
{
	TRANSLATION,
	ROTATION_OFFSET,
	ROTATION_PIVOT,
	PRE_ROTATION,
	ROTATION,
	POST_ROTATION,
	SCALING_OFFSET,
	SCALING_PIVOT,
	GEOMETRIC_TRANSLATION,
	GEOMETRIC_ROTATION,
	ROTATION_ORDER,
	SCALING,
	GEOMETRIC_SCALING,
	ROTATION_ACTIVE,
	INHERIT_TYPE,
	UNIT_SCALE, /* of the file, in centimetres */
	PROPERTY_COUNT
} Property;

static const char *const property_names[] = {
	"Lcl Translation",      "RotationOffset",    "RotationPivot", "PreRotation",
	"Lcl Rotation",         "PostRotation",      "ScalingOffset", "ScalingPivot",
	"GeometricTranslation", "GeometricRotation", "RotationOrder", "Lcl Scaling",
	"GeometricScaling",     "RotationActive",    "InheritType",   "UnitScaleFactor"};

typedef struct Properties
{
	double of[PROPERTY_COUNT][3];
} Properties;

/* A model or a geometry. */
typedef struct Object
{
	const Record *record;
	const char *name;
	bool is_model;
	struct Object **children;
	size_t child_count, child_capacity;
	Properties *properties; /* of a model, once it is reached */
	Node *mesh;             /* likewise; in version 6 a model holds its own */
} Object;

/* A model's place in the scene is `unscaled` after `scale`. */
typedef struct Frame
{
	Affine unscaled;
	double scale[3];
	double inherited[3]; /* the part of that scale which is not its own */
} Frame;

typedef struct Fbx
{
	const Request *request;
	Directory objects;
	Properties defaults;
	size_t numbers_left, visits;
	Node top;
} Fbx;

/* A property is its name, two or three words on its type, and its numbers. */
static void
read_properties(const Record *owner, Properties *properties)
{
	const Record *newer = record_child(owner, "Properties70");
	const Record *list = newer ? newer : record_child(owner, "Properties60");

	EACH_RECORD(record, list)
	{
		char *name = record_text(record, 0);

		for (int p = 0; name && p < PROPERTY_COUNT; p++)
			if (strcmp(name, property_names[p]) == 0)
			{
				size_t count;
				double *numbers = record_numbers(record, newer ? 4 : 3, 16, &count);

				for (size_t i = 0; i < MIN(count, 3); i++)
					properties->of[p][i] = numbers[i];
				mem_free(numbers);
			}
		mem_free(name);
	}
}

static Properties
default_properties(const Record *root)
{
	const Record *definitions = record_child(root, "Definitions");
	Properties defaults;

	for (int p = 0; p < PROPERTY_COUNT; p++)
		for (int axis = 0; axis < 3; axis++)
			defaults.of[p][axis] = p >= SCALING;
	EACH_RECORD(type, definitions)
	if (record_is(type, "ObjectType") && record_text_is(type, 0, "Model"))
		read_properties(record_child(type, "PropertyTemplate"), &defaults);
	read_properties(record_child(root, "GlobalSettings"), &defaults);
	read_properties(record_child(record_child(root, "Objects"), "GlobalSettings"), &defaults);
	return defaults;
}

/* An object is its id, "Class::name" and its kind. In version 6 its name is its id. */
static void
list_objects(Fbx *fbx, const Record *objects)
{
	EACH_RECORD(record, objects)
	{
		bool is_model = record_is(record, "Model");
		const char *id = is_model || record_is(record, "Geometry") ? record_text(record, 0) : NULL;

		if (!id || (!is_model && !record_child(record, "PolygonVertexIndex")))
			continue;

		const char *name = strstr(id, "::") ? id : record_text(record, 1);

		name = name && strstr(name, "::") ? strstr(name, "::") + 2 : name;
		*directory_item(&fbx->objects, "", id) =
			mem_copy(&(Object){record, name, is_model}, 1, sizeof(Object));
	}
}

static Object *
object_at(Fbx *fbx, const Record *connection, size_t n)
{
	char *id = record_text(connection, n);
	Object *object = id ? *directory_item(&fbx->objects, "", id) : NULL;

	mem_free(id);
	return object;
}

/* Returns the scene, which is object 0, or "Model::Scene" in version 6. */
static Object *
connect_objects(Fbx *fbx, const Record *connections)
{
	Object *scene = mem_copy(&(Object){.is_model = true}, 1, sizeof(Object));

	*directory_item(&fbx->objects, "", "0") = scene;
	*directory_item(&fbx->objects, "", "Model::Scene") = scene;
	EACH_RECORD(connection, connections)
	{
		Object *child = record_text_is(connection, 0, "OO") ? object_at(fbx, connection, 1) : NULL;
		Object *parent = child && child != scene ? object_at(fbx, connection, 2) : NULL;

		if (!parent)
			continue;
		parent->children = mem_grow(parent->children, &parent->child_capacity,
									parent->child_count + 1, sizeof(Object *));
		parent->children[parent->child_count++] = child;
	}
	return scene;
}

static double *
read_list(Fbx *fbx, const Object *object, const char *name, size_t *count)
{
	const Record *record = record_child(object->record, name);

	*count = 0;

	double *numbers = record ? record_numbers(record, 0, fbx->numbers_left, count) : NULL;

	fbx->numbers_left -= *count;
	return numbers;
}

/* A polygon's last index i is written as -i - 1. */
static Node *
mesh_of(Fbx *fbx, Object *object)
{
	if (object->mesh)
		return object->mesh;

	size_t coordinates, count;
	double *vertices = read_list(fbx, object, "Vertices", &coordinates);
	double *indices = read_list(fbx, object, "PolygonVertexIndex", &count);
	Node *node = object->mesh = new_node();
	Face face = {0};

	if (coordinates % 3 != 0)
		fail(BAD_DATA, "invalid " FORMAT " file: a list of vertices ends within one");
	mesh_check_counts(coordinates / 3, 0);
	node->name = object->name;
	node->geometry = (MeshBuilder){vertices, coordinates / 3, coordinates / 3};
	for (size_t i = 0; i < count; i++)
	{
		double index = indices[i] < 0 ? -indices[i] - 1 : indices[i];

		builder_corner(&node->geometry, &face,
					   index >= 0 && index < UINT32_MAX ? (uint32_t) index : UINT32_MAX);
		if (indices[i] < 0 || i == count - 1)
		{
			builder_close(&node->geometry, &face);
			face = (Face){0};
		}
	}
	mem_free(indices);
	return node;
}

static Affine
scaled(const Affine *map, const double scale[3])
{
	Affine scaling = affine_scaling(scale[0], scale[1], scale[2]);

	return affine_product(map, &scaling);
}

/* The pre-rotation, the rotation, and the inverse of the post-rotation. */
static Affine
local_rotation(const Properties *properties)
{
	static const char *const orders[] = {"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"};
	const double *post = properties->of[POST_ROTATION], order = properties->of[ROTATION_ORDER][0];

	if (properties->of[ROTATION_ACTIVE][0] == 0)
		return euler_rotation(properties->of[ROTATION], "xyz");

	Affine before = euler_rotation(properties->of[PRE_ROTATION], "xyz");
	Affine turn =
		euler_rotation(properties->of[ROTATION], orders[order >= 0 && order < 6 ? (int) order : 0]);
	Affine after = euler_rotation((double[]){-post[0], -post[1], -post[2]}, "zyx");

	turn = affine_product(&turn, &after);
	return affine_product(&before, &turn);
}

/*
 * Autodesk's rule is T Roff Rp R Rp^-1 Soff Sp S Sp^-1, for translation, offsets and pivots. This
 * is all of it but the scale S, which can be moved to the end.
 */
static Affine
local_motion(const Properties *properties)
{
	const double(*of)[3] = properties->of;
	double inner[3], outer[3];

	for (int k = 0; k < 3; k++)
	{
		inner[k] = of[SCALING_OFFSET][k] + of[SCALING_PIVOT][k] * (1 - of[SCALING][k]) -
				   of[ROTATION_PIVOT][k];
		outer[k] = of[TRANSLATION][k] + of[ROTATION_OFFSET][k] + of[ROTATION_PIVOT][k];
	}

	Affine turn = moved_by(local_rotation(properties), outer),
		   shift = moved_by(IDENTITY_AFFINE, inner);

	return affine_product(&turn, &shift);
}

/* However a model inherits, its parent's whole transform applies to where its origin is. */
static Frame
frame_within(const Frame *parent, const Properties *properties)
{
	double type = properties->of[INHERIT_TYPE][0];
	bool as_matrices = type != INHERIT_SCALES_LAST && type != INHERIT_NO_PARENT_SCALE;
	Affine motion = local_motion(properties);
	Affine outer = as_matrices ? scaled(&parent->unscaled, parent->scale) : parent->unscaled;
	Frame frame;

	for (int k = 0; k < 3; k++)
	{
		motion.m[k][3] *= as_matrices ? 1 : parent->scale[k];
		frame.inherited[k] = as_matrices                   ? 1
							 : type == INHERIT_SCALES_LAST ? parent->scale[k]
														   : parent->inherited[k];
		frame.scale[k] = frame.inherited[k] * properties->of[SCALING][k];
	}
	frame.unscaled = affine_product(&outer, &motion);
	return frame;
}

/* The geometric transform moves a model's own mesh, and not its children. */
static void
place_mesh(Fbx *fbx, const Object *model, const Frame *frame, Object *geometry)
{
	const double(*of)[3] = (const double(*)[3]) model->properties->of;
	Affine own = moved_by(euler_rotation(of[GEOMETRIC_ROTATION], "xyz"), of[GEOMETRIC_TRANSLATION]);
	Affine world = scaled(&frame->unscaled, frame->scale);
	Node *mesh = mesh_of(fbx, geometry);

	own = scaled(&own, of[GEOMETRIC_SCALING]);
	mesh->name = mesh->name && mesh->name[0] ? mesh->name : model->name;
	add_instance(&fbx->top, mesh, affine_product(&world, &own));
}

static void
place_children(Fbx *fbx, const Object *parent, const Frame *outer, int depth)
{
	check_nesting(depth, FORMAT);
	fbx->visits += parent->child_count;
	check_instances(fbx->request, fbx->visits, FORMAT);
	for (size_t i = 0; i < parent->child_count; i++)
	{
		Object *child = parent->children[i];

		if (!child->is_model)
		{
			place_mesh(fbx, parent, outer, child);
			continue;
		}
		if (!child->properties)
		{
			child->properties = mem_copy(&fbx->defaults, 1, sizeof(Properties));
			read_properties(child->record, child->properties);
		}

		Frame frame = frame_within(outer, child->properties);

		if (mesh_of(fbx, child)->geometry.triangle_count > 0)
			place_mesh(fbx, child, &frame, child);
		place_children(fbx, child, &frame, depth + 1);
	}
}

Reply
import_fbx(const Request *request)
{
	const Record *root = fbx_records(request->file), *objects = record_child(root, "Objects");
	Fbx fbx = {request, .defaults = default_properties(root),
			   .numbers_left = unpacked_allowance(request->packed_size) / sizeof(float)};

	if (!objects && record_child(root, "Model"))
		fail_hint(UNSUPPORTED, "Convert it to a later version.",
				  FORMAT " files from before version 6 are not supported");
	if (!objects)
		fail(BAD_DATA, "invalid or truncated " FORMAT " file: it has no objects");
	list_objects(&fbx, objects);

	Object *scene = connect_objects(&fbx, record_child(root, "Connections"));

	scene->properties = &fbx.defaults;
	place_children(&fbx, scene, &(Frame){IDENTITY_AFFINE, {1, 1, 1}, {1, 1, 1}}, 0);
	return encode_scene(request, &fbx.top, FORMAT, fbx.defaults.of[UNIT_SCALE][0] / 100);
}
