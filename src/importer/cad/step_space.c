#include "importer/cad/step_space.h"

#define MAX_CONVERSIONS 8 /* a foot may be stated in inches, and so on; more is a circle */

static double
si_prefix(const Entity *unit)
{
	static const struct
	{
		const char *name;
		double factor;
	} prefixes[] = {{".KILO.", 1e3},   {".HECTO.", 1e2},  {".DECA.", 10},
					{".DECI.", 0.1},   {".CENTI.", 1e-2}, {".MILLI.", 1e-3},
					{".MICRO.", 1e-6}, {".NANO.", 1e-9},  {".PICO.", 1e-12}};
	const Value *prefix = attribute(unit, "SI_UNIT", -2);

	if (prefix->kind != VALUE_ENUMERATION)
		return 1;
	for (size_t i = 0; i < COUNT_OF(prefixes); i++)
		if (strcmp(prefix->text, prefixes[i].name) == 0)
			return prefixes[i].factor;
	invalid_entity(unit, "has a prefix that is not supported");
}

/* How many metres or radians a unit is. 0 if it does not derive from them. */
static double
size_of_unit(const Entity *unit)
{
	double size = 1;

	for (int step = 0; is_a(unit, "CONVERSION_BASED_UNIT"); step++)
	{
		const Entity *measure = referent(unit, "CONVERSION_BASED_UNIT", -1);

		size *= number_in(measure, attribute(measure, "MEASURE_WITH_UNIT", 0));
		if (step == MAX_CONVERSIONS || !(size > 1e-12 && size < 1e12))
			invalid_entity(unit, "is not a usable unit");
		unit = referent(measure, "MEASURE_WITH_UNIT", 1);
	}
	return is_a(unit, "SI_UNIT") ? size * si_prefix(unit) : 0;
}

static bool
measures(const Entity *unit, const char *type, const char *si_name)
{
	return is_a(unit, type) ||
		   (is_a(unit, "SI_UNIT") && strcmp(attribute(unit, "SI_UNIT", -1)->text, si_name) == 0);
}

static bool
is_length(const Entity *unit)
{
	return measures(unit, "LENGTH_UNIT", ".METRE.");
}

static const Value *
assigned(const Entity *context, const char *type)
{
	static const Value none;

	return is_a(context, type) ? attribute(context, type, -1) : &none;
}

Units
units_of(const Entity *representation)
{
	const Entity *context = referent(representation, "REPRESENTATION", 2);
	const Value *list = assigned(context, "GLOBAL_UNIT_ASSIGNED_CONTEXT");
	Units units = {.radians = 1};

	for (uint32_t i = 0; i < list->count; i++)
	{
		const Entity *unit = entity_in(context, &list->items[i]);

		if (is_length(unit))
			units.metres = size_of_unit(unit);
		else if (measures(unit, "PLANE_ANGLE_UNIT", ".RADIAN.") && size_of_unit(unit) > 0)
			units.radians = size_of_unit(unit);
	}
	list = assigned(context, "GLOBAL_UNCERTAINTY_ASSIGNED_CONTEXT");
	for (uint32_t i = 0; i < list->count; i++)
	{
		const Entity *measure = entity_in(context, &list->items[i]);
		const Entity *unit = referent(measure, "MEASURE_WITH_UNIT", 1);

		if (is_length(unit))
			units.uncertainty =
				size_of_unit(unit) *
				fabs(number_in(measure, attribute(measure, "MEASURE_WITH_UNIT", 0)));
	}
	return units;
}

Vec3
triple_in(const Entity *owner, const Value *list)
{
	if (list->count != 2 && list->count != 3)
		invalid_entity(owner, "lacks its coordinates");
	return vec3(number_in(owner, &list->items[0]), number_in(owner, &list->items[1]),
				list->count == 3 ? number_in(owner, &list->items[2]) : 0);
}

static Vec3
coordinates_of(const Entity *point, const char *type)
{
	return triple_in(point, attribute(point, type, -1));
}

static Vec3
direction_in(const Entity *owner, const Value *value, Vec3 otherwise)
{
	if (value->kind == VALUE_UNSET)
		return otherwise;

	Vec3 direction = vec3_unit(coordinates_of(entity_in(owner, value), "DIRECTION"));

	if (!(vec3_length(direction) > 0))
		invalid_entity(owner, "has a direction of no length");
	return direction;
}

/* The x axis need only lie near the stated direction. */
static Vec3
x_axis_in(const Entity *owner, const Value *value, Vec3 z)
{
	Vec3 x = vec3_reject(direction_in(owner, value, vec3(1, 0, 0)), z);

	return vec3_length(x) > 1e-9 ? vec3_unit(x) : vec3_perpendicular(z);
}

static Affine
from_columns(Vec3 x, Vec3 y, Vec3 z, Vec3 origin)
{
	return (Affine){
		{{x.x, y.x, z.x, origin.x}, {x.y, y.y, z.y, origin.y}, {x.z, y.z, z.z, origin.z}}};
}

/* Its last attributes are the x and y axes, the origin, a scale and the z axis. It may mirror. */
static Affine
operator_of(const Entity *operation, double scale)
{
	static const char type[] = "CARTESIAN_TRANSFORMATION_OPERATOR_3D";
	const Value *stated = attribute(operation, type, -2);
	double factor = stated->kind == VALUE_UNSET ? 1 : number_in(operation, stated);
	Vec3 z = direction_in(operation, attribute(operation, type, -1), vec3(0, 0, 1));
	Vec3 x = x_axis_in(operation, attribute(operation, type, -5), z), y = vec3_cross(z, x);
	Vec3 origin = coordinates_of(referent(operation, type, -3), "CARTESIAN_POINT");

	if (vec3_dot(y, direction_in(operation, attribute(operation, type, -4), y)) < 0)
		y = vec3_scale(y, -1);
	return from_columns(vec3_scale(x, factor), vec3_scale(y, factor), vec3_scale(z, factor),
						vec3_scale(origin, scale));
}

Affine
placement_of(const Entity *placement, double scale)
{
	static const char type[] = "AXIS2_PLACEMENT_3D";

	if (is_a(placement, "CARTESIAN_TRANSFORMATION_OPERATOR_3D"))
		return operator_of(placement, scale);
	if (!is_a(placement, type))
		invalid_entity(placement, "is used as a placement, but is none");

	Vec3 z = direction_in(placement, attribute(placement, type, -2), vec3(0, 0, 1));
	Vec3 x = x_axis_in(placement, attribute(placement, type, -1), z);
	Vec3 origin = coordinates_of(referent(placement, "PLACEMENT", 1), "CARTESIAN_POINT");

	return from_columns(x, vec3_cross(z, x), z, vec3_scale(origin, scale));
}

/* The columns are perpendicular and of one length, so the inverse is a scaled transpose. */
Affine
map_between(const Affine *from, const Affine *to)
{
	Vec3 x = vec3(from->m[0][0], from->m[1][0], from->m[2][0]);
	Affine inverse = {0};

	for (int i = 0; i < 3; i++)
		for (int j = 0; j < 3; j++)
		{
			inverse.m[i][j] = from->m[j][i] / vec3_dot(x, x);
			inverse.m[i][3] -= inverse.m[i][j] * from->m[j][3];
		}
	return affine_product(to, &inverse);
}
