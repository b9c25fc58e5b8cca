#include "catalog/extent.h"

/* No deviation counts as less than this share of the largest: a sheet's third is only rounding. */
#define THINNEST 0.002

void
extent_lengths(const Mesh *mesh, const Spread *spread, double lengths[EXTENT_LENGTHS])
{
	lengths[0] = sqrt(mesh_area(mesh));
	for (int axis = 0; axis < 3; axis++)
		lengths[1 + axis] =
			sqrt(fmax(spread->variances[axis], 0) + THINNEST * THINNEST * spread->variances[0]);
}

Extent
mesh_extent(const Mesh *mesh, double millimetres)
{
	Spread spread = surface_spread(mesh);
	double lengths[EXTENT_LENGTHS];
	Extent extent;

	extent_lengths(mesh, &spread, lengths);
	for (int i = 0; i < EXTENT_LENGTHS; i++)
		extent.logs[i] = extent_steps(log(lengths[i]) + log(millimetres));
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
