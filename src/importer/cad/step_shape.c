#include "importer/cad/step_shape.h"

#include "importer/cad/pieces.h"
#include "importer/cad/step_bodies.h"
#include "importer/cad/step_facets.h"

/*
 * Open surfaces beside a solid mostly mark places on it, such as a datum target or a zone to be
 * painted. They count as shape only above this share of the solids' area.
 */
#define LARGEST_PATCH_SHARE 0.05

typedef enum ItemKind
{
	NO_SURFACE,
	SOLID,
	SHEET,
	FACETS,
	LOOSE_SURFACES, /* a set of points, curves and surfaces without edges */
} ItemKind;

typedef struct Shape
{
	StepReading *reading;
	MeshBuilder *solids, sheets, facets;
} Shape;

/* As units_of(), but with the file's unit of length if the representation has none. */
static Units
units_in(const StepReading *reading, const Entity *representation)
{
	Units units = units_of(representation);

	if (units.metres == 0)
		units.metres = metres_or_millimetre(reading->meshing.metres);
	return units;
}

double
scale_in(const StepReading *reading, const Entity *representation)
{
	return units_in(reading, representation).metres / metres_or_millimetre(reading->meshing.metres);
}

static bool
is_solid(const Entity *item)
{
	return is_a(item, "MANIFOLD_SOLID_BREP") || is_a(item, "BREP_WITH_VOIDS") ||
		   is_a(item, "FACETED_BREP");
}

static ItemKind
kind_of(const Entity *item)
{
	if (is_solid(item))
		return SOLID;
	if (type_contains(item, "_BASED_SURFACE_MODEL") || is_a(item, "ADVANCED_FACE") ||
		is_a(item, "FACE_SURFACE"))
		return SHEET;
	if (is_faceted(item))
		return FACETS;
	if (is_a(item, "GEOMETRIC_SET"))
		return LOOSE_SURFACES;
	if (type_contains(item, "SOLID") || type_contains(item, "_SHELL"))
		unsupported_entity(item);
	return NO_SURFACE;
}

/* Styles and layers may name a surface model's shells and not the model. */
static bool
has_only_hidden_shells(const Entity *item)
{
	static const char type[] = "SHELL_BASED_SURFACE_MODEL";
	const Value *shells = is_a(item, type) ? attribute(item, type, -1) : NULL;

	for (uint32_t i = 0; shells && i < shells->count; i++)
		if (!is_hidden(entity_in(item, &shells->items[i])))
			return false;
	return shells != NULL;
}

static bool
is_shown(StepReading *reading, const Entity *item)
{
	bool hidden = !reading->with_hidden && (is_hidden(item) || has_only_hidden_shells(item));

	reading->hidden_count += hidden;
	return !hidden;
}

static bool
has_surfaces(const Entity *set)
{
	const Value *members = attribute(set, "GEOMETRIC_SET", -1);

	for (uint32_t i = 0; i < members->count; i++)
	{
		const Entity *member = entity_in(set, &members->items[i]);

		if (type_contains(member, "SURFACE") && !is_a(member, "SURFACE_CURVE"))
			return true;
	}
	return false;
}

static void
add_exact(Shape *shape, Entity *const *items, size_t count, Units units, ItemKind kind)
{
	bool closed;
	BodyList bodies = exact_bodies(items, count, units, &closed);
	MeshBuilder *open = kind == SHEET ? &shape->sheets : shape->solids;

	if (!add_bodies(&shape->reading->meshing, bodies, shape->solids, open) && closed &&
		kind == SOLID)
		fail_hint(BAD_DATA, REPAIR_HINT,
				  "STEP solid #%llu is closed in the file, but has a hole once it is read",
				  (unsigned long long) items[0]->id);
}

/* The items of one kind that are shown, and that are not yet marked as taken. Marks them. */
static Entities
take_items(Shape *shape, const Entity *representation, ItemKind kind, uint32_t taken)
{
	const Value *items = attribute(representation, "REPRESENTATION", 1);
	Entities list = {0};

	for (uint32_t i = 0; i < items->count; i++)
	{
		Entity *item = entity_in(representation, &items->items[i]);

		if (item->marks & taken || kind_of(item) != kind ||
			(kind == LOOSE_SURFACES && !has_surfaces(item)))
			continue;
		item->marks |= IN_THIS_SHAPE | IN_SOME_SHAPE;
		if (is_shown(shape->reading, item))
			add_entity(&list, item);
	}
	return list;
}

/* A file may have a part both ways, for viewers that cannot mesh it. */
static void
add_faceted(Shape *shape, const Entities *items, double scale)
{
	MeshBuilder facets = {0}, welded = {0};

	for (size_t i = 0; i < items->count; i++)
		add_facets(&facets, items->items[i]);
	(void) add_welded(&welded, &facets, scale);
	if (lies_in_box_of(&welded, shape->solids) || lies_in_box_of(&welded, &shape->sheets))
		shape->reading->copy_count++;
	else
		builder_place(&shape->facets, &welded, &IDENTITY_AFFINE);
}

/* Solids go to the kernel one by one, to bound its memory. Surfaces go together, to be sewn. */
static void
add_items(Shape *shape, const Entities *representations, ItemKind kind, uint32_t taken)
{
	for (size_t r = 0; r < representations->count; r++)
	{
		const Entity *representation = representations->items[r];
		Entities items = take_items(shape, representation, kind, taken);
		size_t batch = kind == SOLID ? 1 : items.count;

		for (size_t i = 0; i < items.count; i += batch)
			if (kind == FACETS)
				add_faceted(shape, &items, scale_in(shape->reading, representation));
			else
				add_exact(shape, items.items + i, batch, units_in(shape->reading, representation),
						  kind);
	}
}

static void
forget_items(const Entities *representations)
{
	for (size_t r = 0; r < representations->count; r++)
	{
		const Entity *representation = representations->items[r];
		const Value *items = attribute(representation, "REPRESENTATION", 1);

		for (uint32_t i = 0; i < items->count; i++)
			entity_in(representation, &items->items[i])->marks &= ~IN_THIS_SHAPE;
	}
}

void
add_shape(StepReading *reading, const Entities *representations, const Entities *features,
		  bool has_components, MeshBuilder *part)
{
	Shape shape = {reading, part};

	add_items(&shape, representations, SOLID, IN_THIS_SHAPE);
	add_items(&shape, features, SOLID, IN_SOME_SHAPE);
	add_items(&shape, representations, SHEET, IN_THIS_SHAPE);
	add_items(&shape, representations, FACETS, IN_THIS_SHAPE);
	builder_place(part, &shape.facets, &IDENTITY_AFFINE);

	/* Beside solids or components, loose surfaces are datum planes. */
	if (part->triangle_count == 0 && !has_components)
		add_items(&shape, representations, LOOSE_SURFACES, IN_THIS_SHAPE);
	if (shape.sheets.triangle_count > 0)
	{
		if (builder_area(&shape.sheets) > LARGEST_PATCH_SHARE * builder_area(part))
			builder_place(part, &shape.sheets, &IDENTITY_AFFINE);
		else
			reading->patch_count++;
	}
	forget_items(representations);
	forget_items(features);
}

void
tell_what_is_left_out(const StepReading *reading)
{
	if (reading->hidden_count > 0)
		notice("left out the STEP file's hidden bodies: %zu", reading->hidden_count);
	if (reading->patch_count > 0)
		notice("left out small open surfaces beside the STEP file's solids");
	if (reading->copy_count > 0)
		notice("left out facets that the STEP file has in the same place as exact surfaces");
}

void
tell_of_stray_solids(const StepFile *file)
{
	size_t count = 0;

	for (const Entity *entity = file->entities; entity < file->entities + file->count; entity++)
		count += !(entity->marks & IN_SOME_SHAPE) && is_solid(entity);
	if (count > 0)
		notice("left out the STEP file's solids that are in no product's shape: %zu", count);
}
