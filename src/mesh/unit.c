#include "mesh/unit.h"

#include "mesh/affine.h"

#include <stdlib.h>
#include <strings.h>

/* Files state units in floats, or to six digits. */
#define SAME_LENGTH 1e-5

/* The first name of each is the one that is stored. */
static const struct
{
	double metres;
	const char *names[8];
} units[] = {
	{1e-6, {"micron", "microns", "micrometer", "micrometers", "micrometre", "micrometres", "um"}},
	{1e-3, {"millimeter", "millimeters", "millimetre", "millimetres", "mm"}},
	{1e-2, {"centimeter", "centimeters", "centimetre", "centimetres", "cm"}},
	{0.1, {"decimeter", "decimeters", "decimetre", "decimetres", "dm"}},
	{1, {"meter", "meters", "metre", "metres", "m"}},
	{1e3, {"kilometer", "kilometers", "kilometre", "kilometres", "km"}},
	{0.0254, {"inch", "inches", "in"}},
	{0.3048, {"foot", "feet", "ft"}},
	{0.9144, {"yard", "yards", "yd"}},
	{1609.344, {"mile", "miles", "mi"}},
};

double
unit_find(const char *text)
{
	char *name;
	double multiple = strtod(text, &name);

	if (name == text)
		multiple = 1;
	name += strspn(name, " ");
	for (size_t i = 0; i < COUNT_OF(units); i++)
		for (const char *const *known = units[i].names; *known; known++)
			if (strcasecmp(*known, name) == 0)
			{
				double metres = multiple * units[i].metres;

				return metres > 0 && isfinite(metres) ? metres : 0;
			}
	return 0;
}

double
unit_metres(const char *text)
{
	double metres = unit_find(text);

	if (metres == 0)
		fail_hint(BAD_ARGUMENT,
				  "Use micron (um), millimeter (mm), centimeter (cm), decimeter (dm), meter (m), "
				  "kilometer (km), inch (in), foot (ft), yard (yd), mile (mi), or a multiple such "
				  "as \"0.5 meter\".",
				  "unknown unit \"%s\"", text);
	return metres;
}

const char *
unit_text(double metres)
{
	if (!(metres > 0 && isfinite(metres)))
		return "";
	for (size_t i = 0; i < COUNT_OF(units); i++)
		if (fabs(metres / units[i].metres - 1) < SAME_LENGTH)
			return units[i].names[0];
	return text_printf("%g meter", metres);
}

Mesh
mesh_with_unit(const Mesh *mesh, const char *unit)
{
	Mesh stated = *mesh;

	stated.unit = unit_text(unit_metres(unit));
	return stated;
}

Mesh
mesh_to_unit(const Mesh *mesh, const char *unit)
{
	const char *target = unit_text(unit_metres(unit));
	double factor = unit_find(mesh->unit) / unit_find(target);

	if (factor == 0)
		fail_hint(BAD_DATA, "State its unit first, with mesh_with_unit().",
				  "cannot convert a mesh that has no unit");

	Affine scaling = affine_scaling(factor, factor, factor);
	Mesh converted = factor == 1 ? *mesh : mesh_transform(mesh, &scaling);

	converted.unit = target;
	return converted;
}
