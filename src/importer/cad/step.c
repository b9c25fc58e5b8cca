/*
 * Makes a scene of a STEP file: a node for each product, with its own shape and its components.
 * A component is placed either by a relationship between two representations or by a mapped item.
 * A product with neither shape nor components may name a file that has them.
 */
#include "importer/cad/readers.h"
#include "importer/cad/step_shape.h"
#include "importer/common/directory.h"
#include "importer/common/scene.h"

#define RELATIONSHIP "REPRESENTATION_RELATIONSHIP"
#define TRANSFORMED "REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION"
#define USAGE "PRODUCT_DEFINITION_RELATIONSHIP"

typedef struct Assembly
{
	StepReading reading;
	Directory files;  /* the node of each other file, by its path */
	const char *path; /* of the file at hand */
	int depth;
	bool has_surface;
} Assembly;

static Node *node_of(Assembly *assembly, Entity *entity);
static void read_file(Assembly *assembly, Bytes text, Node *root);

static void
include(Entities *representations, Entity *representation)
{
	if (!(representation->marks & IN_THIS_SHAPE))
		add_entity(representations, representation);
	representation->marks |= IN_THIS_SHAPE;
}

static bool
places_a_component(const Entity *relationship)
{
	return first_user(relationship, "CONTEXT_DEPENDENT_SHAPE_REPRESENTATION") != NULL;
}

/*
 * A product's own representation often has only axes, and is tied to others that have the bodies.
 * Construction geometry is tied on by a relationship of another type, and so is not reached.
 */
static Entities
with_related(Entities own)
{
	Entities all = {0};

	for (size_t i = 0; i < own.count; i++)
		include(&all, own.items[i]);
	for (size_t i = 0; i < all.count; i++)
		EACH_USER(tie, all.items[i], "SHAPE_REPRESENTATION_RELATIONSHIP")
		{
			if (is_a(tie, TRANSFORMED) || places_a_component(tie))
				continue;

			Entity *other =
				referent(tie, RELATIONSHIP, refers_to(tie, RELATIONSHIP, 2, all.items[i]) ? 3 : 2);

			/* Two products may share the bodies, but not each other's further shapes. */
			if (i < own.count || !owner_of(other))
				include(&all, other);
		}
	for (size_t i = 0; i < all.count; i++)
		all.items[i]->marks = (all.items[i]->marks & ~IN_THIS_SHAPE) | IN_SOME_SHAPE;
	return all;
}

static Affine
placement_in(const Assembly *assembly, const Entity *placement, const Entity *representation)
{
	return placement_of(placement, scale_in(&assembly->reading, representation));
}

static bool
has_item(const Entity *representation, const Entity *item)
{
	for (uint32_t i = 0; i < item->user_count; i++)
		if (item->users[i] == representation)
			return true;
	return false;
}

/* The map from a relationship's first representation into its second. */
static Affine
map_of(const Assembly *assembly, const Entity *tie)
{
	static const char type[] = "ITEM_DEFINED_TRANSFORMATION";

	if (!is_a(tie, TRANSFORMED))
		return IDENTITY_AFFINE;

	const Entity *inner = referent(tie, RELATIONSHIP, 2), *outer = referent(tie, RELATIONSHIP, 3);
	const Entity *change = referent(tie, TRANSFORMED, -1);

	if (!is_a(change, type))
		return placement_in(assembly, change, outer);

	/* Some programs list the two placements in the wrong order. */
	const Entity *first = referent(change, type, 2), *second = referent(change, type, 3);
	bool swapped = has_item(inner, second) && has_item(outer, first) &&
				   !(has_item(inner, first) && has_item(outer, second));
	Affine from = placement_in(assembly, swapped ? second : first, inner);
	Affine to = placement_in(assembly, swapped ? first : second, outer);

	return map_between(&from, &to);
}

static void
place(Assembly *assembly, Node *parent, Entity *child, Affine map)
{
	child->marks |= IS_PLACED;
	add_instance(parent, node_of(assembly, child), map);
}

/* Adds what a representation holds of others, and lists the products among them. */
static void
add_mapped(Assembly *assembly, Node *node, const Entity *representation, Entities *products)
{
	const Value *items = attribute(representation, "REPRESENTATION", 1);

	for (uint32_t i = 0; i < items->count; i++)
	{
		const Entity *item = entity_in(representation, &items->items[i]);

		if (!is_a(item, "MAPPED_ITEM"))
			continue;

		const Entity *source = referent(item, "MAPPED_ITEM", -2);
		Entity *inner = referent(source, "REPRESENTATION_MAP", 1), *product = owner_of(inner);
		Affine from = placement_in(assembly, referent(source, "REPRESENTATION_MAP", 0), inner);
		Affine to = placement_in(assembly, referent(item, "MAPPED_ITEM", -1), representation);

		place(assembly, node, product ? product : inner, map_between(&from, &to));
		if (product)
			add_entity(products, product);
	}
	EACH_USER(tie, representation, TRANSFORMED)
		if (refers_to(tie, RELATIONSHIP, 3, representation) && !places_a_component(tie) &&
			!owner_of(referent(tie, RELATIONSHIP, 2)))
			place(assembly, node, referent(tie, RELATIONSHIP, 2), map_of(assembly, tie));
}

static Affine
map_of_usage(const Assembly *assembly, const Entity *usage)
{
	const Entity *tie = placing_of(usage);

	if (!tie)
		return IDENTITY_AFFINE;

	/* The component should come first, but some programs put the assembly there. */
	Affine map = map_of(assembly, tie);
	bool reversed = refers_to(usage, USAGE, 3, owner_of(referent(tie, RELATIONSHIP, 2))) ||
					refers_to(usage, USAGE, 4, owner_of(referent(tie, RELATIONSHIP, 3)));

	return reversed ? map_between(&map, &IDENTITY_AFFINE) : map;
}

/* Those that mapped items have placed already are listed again as usages. */
static void
add_components(Assembly *assembly, Node *node, const Entity *product, const Entities *mapped)
{
	Entities usages = {0};

	for (size_t i = 0; i < mapped->count; i++)
		mapped->items[i]->marks |= PLACED_IN_THIS;
	EACH_USER(usage, product, "NEXT_ASSEMBLY_USAGE_OCCURRENCE")
		if (refers_to(usage, USAGE, 3, product) &&
			!(referent(usage, USAGE, 4)->marks & PLACED_IN_THIS))
			add_entity(&usages, usage);
	for (size_t i = 0; i < mapped->count; i++)
		mapped->items[i]->marks &= ~PLACED_IN_THIS;
	for (size_t i = 0; i < usages.count; i++)
		place(assembly, node, referent(usages.items[i], USAGE, 4),
			  map_of_usage(assembly, usages.items[i]));
}

typedef struct Inclusion
{
	Assembly *assembly;
	Bytes text;
	Node *root;
} Inclusion;

static void
read_included(void *arg)
{
	const Inclusion *inclusion = arg;

	read_file(inclusion->assembly, inclusion->text, inclusion->root);
}

static void
add_external(Assembly *assembly, Node *node, const char *name)
{
	const Request *request = assembly->reading.meshing.request;
	const char *from = assembly->path, *path = companion_path(request, from, name);
	Node **known = (Node **) directory_item(&assembly->files, path, ""), *root = *known;

	if (!root)
	{
		Bytes file = archive_unpack(request->archive, path);
		Failure failure;

		if (!memmem(file.data, MIN(file.size, 4096), "ISO-10303-21", 12))
			fail_hint(UNSUPPORTED, "Export the assembly as one STEP file.",
					  "STEP file refers to \"%.200s\", which is not a STEP file", name);
		*known = root = new_node();
		assembly->path = path;
		if (!attempt(read_included, &(Inclusion){assembly, file, root}, &failure))
			fail_detail(failure.kind, failure.detail, failure.hint, "in \"%.100s\": %s", name,
						failure.message);
		assembly->path = from;
	}
	add_instance(node, root, IDENTITY_AFFINE);
}

static void
fill_node(Assembly *assembly, Node *node, Entity *entity)
{
	bool product = is_product(entity);
	Entities representations =
		with_related(product ? representations_of(entity) : (Entities){&entity, 1});
	Entities features = product ? feature_representations_of(entity) : (Entities){0};
	Entities mapped = {0};
	Meshing *meshing = &assembly->reading.meshing;

	/* The walk starts at the top, so the result has the unit of the whole assembly. */
	for (size_t i = 0; i < representations.count && meshing->metres == 0; i++)
		meshing->metres = units_of(representations.items[i]).metres;
	for (size_t i = 0; i < representations.count; i++)
		add_mapped(assembly, node, representations.items[i], &mapped);
	if (product)
	{
		node->name = product_name(entity);
		add_components(assembly, node, entity, &mapped);
	}
	add_shape(&assembly->reading, &representations, &features, node->instance_count > 0,
			  &node->geometry);
	assembly->has_surface |= node->geometry.triangle_count > 0;

	bool is_empty = node->geometry.triangle_count == 0 && node->instance_count == 0;
	const char *file = product && is_empty ? external_file_of(entity) : NULL;

	if (file)
		add_external(assembly, node, file);
}

/* Of a product, or of a representation that belongs to none. */
static Node *
node_of(Assembly *assembly, Entity *entity)
{
	if (entity->marks & IS_BEING_READ)
		invalid_entity(entity, "contains itself");
	if (!entity->made)
	{
		check_nesting(++assembly->depth, "STEP");
		entity->marks |= IS_BEING_READ;
		entity->made = new_node();
		fill_node(assembly, entity->made, entity);
		entity->marks &= ~IS_BEING_READ;
		assembly->depth--;
	}
	return entity->made;
}

static bool
is_component(const Entity *product)
{
	EACH_USER(usage, product, "NEXT_ASSEMBLY_USAGE_OCCURRENCE")
		if (refers_to(usage, USAGE, 4, product))
			return true;
	return false;
}

static bool
is_top_product(const Entity *entity)
{
	return is_product(entity) && !is_component(entity) && !is_document(entity);
}

/* One that the top products do not reach is in a circle, which reading it will report. */
static bool
is_unread_product(const Entity *entity)
{
	return is_product(entity) && !entity->made && !is_document(entity);
}

static bool
is_unread_representation(const Entity *entity)
{
	return type_contains(entity, "SHAPE_REPRESENTATION") &&
		   !type_contains(entity, "RELATIONSHIP") && !type_contains(entity, "CONTEXT_DEPENDENT") &&
		   !(entity->marks & IN_SOME_SHAPE);
}

static void
add_tops(Assembly *assembly, const StepFile *file, bool (*is_top)(const Entity *), Node *root)
{
	Entities tops = {0};

	for (Entity *entity = file->entities; entity < file->entities + file->count; entity++)
		if (is_top(entity))
		{
			add_entity(&tops, entity);
			(void) node_of(assembly, entity);
		}
	for (size_t i = 0; i < tops.count; i++)
		if (!(tops.items[i]->marks & IS_PLACED))
			add_instance(root, tops.items[i]->made, IDENTITY_AFFINE);
}

static void
read_file(Assembly *assembly, Bytes text, Node *root)
{
	StepFile file = parse_step(text);

	if (strncmp(type_of(file.entities), "IFC", 3) == 0)
		fail_hint(UNSUPPORTED, "Export it as STEP, GLB or OBJ.",
				  "IFC files cannot be read as meshes");
	add_tops(assembly, &file, is_top_product, root);
	add_tops(assembly, &file, is_unread_product, root);
	if (root->instance_count == 0 || !assembly->has_surface)
		add_tops(assembly, &file, is_unread_representation, root);
	tell_of_stray_solids(&file);
}

static Node *
read_assembly(Assembly *assembly, const Request *request, bool with_hidden)
{
	Node *root = new_node();

	*assembly = (Assembly){{{request, "STEP"}, with_hidden}, .path = request->path};
	read_file(assembly, request->file, root);
	return root;
}

Reply
import_step(const Request *request)
{
	Assembly assembly;
	const StepReading *reading = &assembly.reading;
	Node *root = read_assembly(&assembly, request, false);

	/* Someone who exports nothing but hidden bodies means them. */
	if (!assembly.has_surface && reading->hidden_count > 0)
		root = read_assembly(&assembly, request, true);
	if (!assembly.has_surface)
		fail_hint(BAD_DATA, NO_SURFACES_HINT, "STEP file has no solids or surfaces");
	tell_what_is_left_out(reading);
	return encode_scene(request, root, "STEP", reading->meshing.metres);
}
