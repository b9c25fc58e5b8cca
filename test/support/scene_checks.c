#include "support/scene_checks.h"

#include "mesh/measure.h"

void
assert_reads(Bytes file, uint32_t triangles, double area, const double bounds[6], const char *unit)
{
	Mesh mesh = mesh_read(file, NULL);

	assert_mesh(&mesh, triangles, area, bounds);
	assert_string_equal(mesh.unit, unit);
}

Parts
assert_parts(Bytes file, const char *list)
{
	Parts parts = mesh_import_parts(file, NULL, &(MeshOptions){0});
	double area = 0, all[6] = {INFINITY, INFINITY, INFINITY, -INFINITY, -INFINITY, -INFINITY};
	const char *found = "";
	uint32_t triangles = 0;

	for (const Part *part = parts.items; part < parts.items + parts.count; part++)
	{
		found = formatted("%s%s%s x%zu", found, found[0] ? ", " : "", part->name, part->quantity);
		for (size_t i = 0; i < part->quantity; i++)
		{
			Mesh placed = mesh_transform(&part->mesh, &part->placements[i]);
			double bounds[6];

			mesh_bounds(&placed, bounds);
			for (int k = 0; k < 6; k++)
				all[k] = k < 3 ? MIN(all[k], bounds[k]) : MAX(all[k], bounds[k]);
			area += mesh_area(&placed);
			triangles += placed.triangle_count;
		}
	}
	assert_string_equal(found, list);
	assert_reads(file, triangles, area, all, parts.items[0].mesh.unit);
	return parts;
}

static void
read_parts(void *file)
{
	(void) mesh_import_parts(*(Bytes *) file, NULL, &(MeshOptions){0});
}

void
assert_parts_refused(Bytes file, const char *words)
{
	assert_fails(read_parts, &file, words);
}
