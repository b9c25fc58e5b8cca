#include "catalog/extent.h"

#include "mesh/spread.h"

/* No deviation counts as less than this share of the largest: a sheet's third is only rounding. */
#define THINNEST 0.002

static int16_t
stored_log(double square, double millimetres)
{
	double steps = EXTENT_STEPS * (log(square) / 2 + log(millimetres));

	return (int16_t) lround(fmin(fmax(steps, INT16_MIN), INT16_MAX));
}

Extent
mesh_extent(const Mesh *mesh, double millimetres)
{
	Spread spread = surface_spread(mesh);
	Extent extent = {{stored_log(mesh_area(mesh), millimetres)}};

	for (int axis = 0; axis < 3; axis++)
		extent.logs[1 + axis] =
			stored_log(fmax(spread.variances[axis], 0) + THINNEST * THINNEST * spread.variances[0],
					   millimetres);
	return extent;
}

Extent
body_extent(const Bodies *bodies, uint32_t body, double millimetres)
{
	ScratchMark mark = scratch_mark();
	Mesh mesh = body_mesh(bodies, body);
	Extent extent = mesh_extent(&mesh, millimetres);

	check_interrupts();
	scratch_release(mark);
	return extent;
}
