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
	MeshBuilder *solids, sheets;
} Shape;

Units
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

static ItemKind
kind_of(const Entity *item)
{
	if (is_a(item, "MANIFOLD_SOLID_BREP") || is_a(item, "BREP_WITH_VOIDS") ||
		is_a(item, "FACETED_BREP"))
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

/* Solids go to the kernel one by one, to bound its memory. Surfaces go together, to be sewn. */
static void
add_items(Shape *shape, const Entities *representations, ItemKind kind, uint32_t taken)
{
	for (size_t r = 0; r < representations->count; r++)
	{
		const Entity *representation = representations->items[r];
		Entities items = take_items(shape, representation, kind, taken);
		MeshBuilder facets = {0};

		if (items.count == 0)
			continue;

		Units units = units_in(shape->reading, representation);

		for (size_t i = 0; i < items.count; i++)
			if (kind == SOLID)
				add_exact(shape, &items.items[i], 1, units, kind);
			else if (kind == FACETS)
				add_facets(&facets, items.items[i]);
		if (kind == FACETS)
			(void) add_welded(shape->solids, &facets, scale_in(shape->reading, representation));
		else if (kind != SOLID)
			add_exact(shape, items.items, items.count, units, kind);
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
		  MeshBuilder *part)
{
	Shape shape = {reading, part};

	add_items(&shape, representations, SOLID, IN_THIS_SHAPE);
	add_items(&shape, features, SOLID, IN_SOME_SHAPE);
	add_items(&shape, representations, SHEET, IN_THIS_SHAPE);

	/* Beside exact geometry, facets are a copy of it, and loose surfaces are datum planes. */
	if (part->triangle_count == 0 && shape.sheets.triangle_count == 0)
		add_items(&shape, representations, FACETS, IN_THIS_SHAPE);
	if (part->triangle_count == 0)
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
