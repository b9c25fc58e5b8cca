#include "mesh/volume.h"

#include "mesh/nesting.h"

/* The integrals of 1, p and p p' over the solid, with p measured from the apex. */
typedef struct Integrals
{
	Vec3 apex;
	double volume;
	Vec3 first;
	Mat3 second;
} Integrals;

bool
mesh_is_closed(const Mesh *mesh)
{
	ScratchMark mark = scratch_mark();
	bool closed = find_shells(mesh).closed;

	scratch_release(mark);
	return closed;
}

/* Over a tetrahedron at 0, the mean of p p' is (a a' + b b' + c c' + s s') / 20, s = a + b + c. */
static void
add_moments_of(Integrals *sums, const Mat3 *corners, double volume)
{
	Vec3 sum = mat3_apply_transposed(corners, vec3(1, 1, 1));

	sums->first = vec3_step(sums->first, sum, volume / 4);
	mat3_add_square(&sums->second, sum, volume / 20);
	for (int k = 0; k < 3; k++)
		mat3_add_square(&sums->second, corners->row[k], volume / 20);
}

/* All have the wrong sign if a lone shell faces inwards. The volume is NaN if the mesh is open. */
static Integrals
integrate(const Mesh *mesh, bool with_moments)
{
	ScratchMark mark = scratch_mark();
	Shells shells = find_shells(mesh);
	Integrals sums = {.volume = NAN};

	if (shells.closed)
	{
		const Role *roles = nest_shells(&shells);

		sums = (Integrals){shell_corners(&shells, 0).row[0]};
		for (size_t t = 0; t < shells.surface.triangle_count; t++)
		{
			Mat3 corners = shell_corners(&shells, t);

			allow_cancel(t);
			for (int k = 0; k < 3; k++)
				corners.row[k] = vec3_sub(corners.row[k], sums.apex);

			double sixfold =
				roles[shells.shell[t]].sign * vec3_dot(corners.row[0], triangle_normal(&corners));

			sums.volume += sixfold;
			if (with_moments)
				add_moments_of(&sums, &corners, sixfold / 6);
		}
		sums.volume /= 6;
	}
	scratch_release(mark);
	return sums;
}

double
mesh_volume(const Mesh *mesh)
{
	return fabs(integrate(mesh, false).volume);
}

bool
mesh_mass_properties(const Mesh *mesh, MassProperties *out)
{
	Integrals sums = integrate(mesh, true);

	if (!(fabs(sums.volume) > 0))
		return false;

	Vec3 mean = vec3_scale(sums.first, 1 / sums.volume);
	double sign = copysign(1, sums.volume);

	mat3_add_square(&sums.second, mean, -sums.volume);

	const Vec3 *row = sums.second.row;
	double trace = row[0].x + row[1].y + row[2].z;

	*out =
		(MassProperties){fabs(sums.volume), vec3_add(mesh_origin(mesh), vec3_add(sums.apex, mean))};
	for (int i = 0; i < 3; i++)
		out->inertia.row[i] = vec3_mix(MAT3_IDENTITY.row[i], sign * trace, row[i], -sign);
	return true;
}
