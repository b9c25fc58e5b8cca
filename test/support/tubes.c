#include "support/tubes.h"

#include "generate/kit.h"

static Vec3
trefoil(double t)
{
	return vec3(sin(t) + 2 * sin(2 * t), cos(t) - 2 * cos(2 * t), -sin(3 * t));
}

Mesh
knotted_tube(int rings, int sides)
{
	Kit kit = {0};

	for (int ring = 0; ring < rings; ring++)
	{
		double t = 2 * M_PI * ring / rings;
		Vec3 centre = trefoil(t), tangent = vec3_unit(vec3_sub(trefoil(t + 1e-4), centre));
		Vec3 across = vec3_unit(vec3_cross(tangent, vec3(0, 0, 1)));

		for (int side = 0; side < sides; side++)
		{
			Point2 p = on_circle(360.0 * side / sides);

			kit_vertex(
				&kit,
				vec3_step(centre, vec3_mix(across, p.x, vec3_cross(tangent, across), p.y), 0.5));
		}
	}
	kit_skin(&kit, (Part){0}, sides, true);
	return mesh_adopting((double *) kit.vertices, kit.vertex_count, kit.triangles,
						 kit.triangle_count);
}
