#include "importer/cad/step_bodies.h"

#define DEFAULT_UNCERTAINTY 1e-7 /* in metres */

/* The entities that go to the kernel. Each one's `number` is its place here, from 1. */
typedef struct Selection
{
	Entity **entities;
	size_t count, capacity;
} Selection;

static void
select_entity(Selection *selection, Entity *entity)
{
	if (entity->number > 0)
		return;
	selection->entities =
		mem_grow(selection->entities, &selection->capacity, selection->count + 1, sizeof(Entity *));
	selection->entities[selection->count++] = entity;
	entity->number = (uint32_t) selection->count;
}

/*
 * An edge lists its traces on the surfaces that it joins, or else just those surfaces. The kernel
 * ignores traces on planes, and they are half of many a file.
 */
static Entity *
without_planar_trace(const Entity *owner, Entity *entity)
{
	if (strcmp(type_of(entity), "PCURVE") != 0 || !is_a(owner, "SURFACE_CURVE"))
		return entity;

	Entity *surface = referent(entity, "PCURVE", 1);

	return is_a(surface, "PLANE") ? surface : entity;
}

static void
select_referents(Selection *selection, const Entity *owner, Value *values, uint32_t count)
{
	for (Value *value = values; value < values + count; value++)
		if (value->kind == VALUE_REFERENCE)
		{
			value->entity = without_planar_trace(owner, entity_in(owner, value));
			select_entity(selection, value->entity);
		}
		else if (value->kind == VALUE_GARBLED)
			(void) number_in(owner, value);
		else if (value->count > 0)
			select_referents(selection, owner, value->items, value->count);
}

/* A representation with no items yet, which states the units in a form that the kernel knows. */
static Entity *
new_representation(Units units)
{
	const char *text = text_printf(
		"ENDSEC; DATA;"
		"#1=SHAPE_REPRESENTATION('',(),#2);"
		"#2=(GEOMETRIC_REPRESENTATION_CONTEXT(3) GLOBAL_UNCERTAINTY_ASSIGNED_CONTEXT((#3))"
		"    GLOBAL_UNIT_ASSIGNED_CONTEXT((#4,#7)) REPRESENTATION_CONTEXT('',''));"
		"#3=UNCERTAINTY_MEASURE_WITH_UNIT(LENGTH_MEASURE(%.16E),#4,'','');"
		"#4=(CONVERSION_BASED_UNIT('',#5) LENGTH_UNIT() NAMED_UNIT(#10));"
		"#5=LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE(%.16E),#6);"
		"#6=(LENGTH_UNIT() NAMED_UNIT(*) SI_UNIT(.MILLI.,.METRE.));"
		"#7=(CONVERSION_BASED_UNIT('',#8) NAMED_UNIT(#10) PLANE_ANGLE_UNIT());"
		"#8=PLANE_ANGLE_MEASURE_WITH_UNIT(PLANE_ANGLE_MEASURE(%.16E),#9);"
		"#9=(NAMED_UNIT(*) PLANE_ANGLE_UNIT() SI_UNIT($,.RADIAN.));"
		"#10=DIMENSIONAL_EXPONENTS(0.,0.,0.,0.,0.,0.,0.);"
		"ENDSEC;",
		(units.uncertainty > 0 ? units.uncertainty : DEFAULT_UNCERTAINTY) / units.metres,
		1e3 * units.metres, units.radians);

	return parse_step((Bytes){(const uint8_t *) text, strlen(text)}).entities;
}

static bool
is_face(const Entity *entity)
{
	return is_a(entity, "ADVANCED_FACE") || is_a(entity, "FACE_SURFACE") || is_a(entity, "FACE") ||
		   is_a(entity, "ORIENTED_FACE") || is_a(entity, "SUBFACE");
}

/* Where an edge is lost, the kernel loses its loop too, unless the edge is a loop by itself. */
static bool
must_transfer(const Entity *entity)
{
	if (is_a(entity, "EDGE_CURVE"))
		return refers_to(entity, "EDGE", 1, referent(entity, "EDGE", 2));
	return is_face(entity) || is_a(entity, "EDGE_LOOP") || is_a(entity, "POLY_LOOP");
}

/* The kernel passes over what is no face. */
static void
check_shell(const Entity *shell)
{
	const Value *faces = attribute(shell, "CONNECTED_FACE_SET", -1);

	for (uint32_t i = 0; i < faces->count; i++)
		if (!is_face(entity_in(shell, &faces->items[i])))
			invalid_entity(shell, "has a member that is no face");
}

BodyList
exact_bodies(Entity *const *items, size_t count, Units units, bool *closed)
{
	Entity *representation = new_representation(units);
	Value *list = &representation->records[0].items[1];
	Selection selection = {0};

	list->items = mem_alloc(count, sizeof(Value));
	for (; list->count < count; list->count++)
		list->items[list->count] =
			(Value){VALUE_REFERENCE, .text = "#", .entity = items[list->count]};
	select_entity(&selection, representation);
	for (size_t i = 0; i < selection.count; i++)
	{
		Entity *entity = selection.entities[i];

		select_referents(&selection, entity, entity->records, entity->record_count);
		entity->marks |= must_transfer(entity) ? MUST_TRANSFER : 0;
		if (is_a(entity, "CLOSED_SHELL") || is_a(entity, "OPEN_SHELL"))
			check_shell(entity);
		if (is_a(entity, "ORIENTED_EDGE"))
			referent(entity, "ORIENTED_EDGE", -2)->marks ^= IS_FREE_EDGE;
	}

	BodyList bodies = kernel_read_step(selection.entities, selection.count);

	if (bodies.count == 0)
		invalid_entity(items[0], "could not be made into faces");
	*closed = true;
	for (size_t i = 0; i < selection.count; i++)
	{
		Entity *entity = selection.entities[i];

		*closed &= !(entity->marks & IS_FREE_EDGE) && !is_a(entity, "POLY_LOOP");
		entity->marks &= ~IS_FREE_EDGE;
		entity->number = 0;
	}
	mem_free(selection.entities);
	return bodies;
}
