#include "importer/cad/meshing.h"

#include "importer/cad/face_check.h"
#include "importer/cad/pieces.h"

/* Of a body's diagonal. It is under a pixel in any view of the whole body. */
#define DEFAULT_TOLERANCE 1e-3
#define FINEST_TOLERANCE 1e-6

/* A disc of n sides lacks 6.6 / n^2 of its area: 0.5% here. The margin is for rounding. */
#define DEFAULT_ANGLE (2 * M_PI / 36 * 1.001)
#define COARSEST_ANGLE (2 * M_PI / 12 * 1.001) /* beyond it, facets would pass for chamfers */

static void
add_face(MeshBuilder *piece, const FaceMesh *face, bool reversed)
{
	uint32_t base = (uint32_t) piece->vertex_count;

	for (size_t i = 0; i < face->point_count; i++)
		memcpy(builder_vertex(piece), face->points[i].xyz, sizeof(face->points[i].xyz));
	for (size_t i = 0; i < 3 * face->triangle_count; i += 3)
		builder_triangle(piece, base + face->triangles[i], base + face->triangles[i + 1 + reversed],
						 base + face->triangles[i + 2 - reversed]);
}

/* In millimetres. */
static double
tolerance_for(const Meshing *meshing, double size)
{
	const ImportOptions *options = &meshing->request->options;
	double unit = options->tolerance_unit > 0 && meshing->metres > 0
					  ? options->tolerance_unit
					  : metres_or_millimetre(meshing->metres);
	double tolerance = 1e3 * unit * options->tolerance;

	if (tolerance == 0)
		return DEFAULT_TOLERANCE * size;
	if (tolerance < FINEST_TOLERANCE * size)
		fail_hint(PAST_LIMIT, "The finest is a millionth of a body's diagonal.",
				  "tolerance %g is too fine for a body of size %g", options->tolerance,
				  size / (1e3 * unit));
	return tolerance;
}

static void
mesh_body(const Meshing *meshing, Body *body, MeshBuilder *piece)
{
	double size = body_size(body);

	if (!(size < MAX_COORDINATE))
		fail_hint(BAD_DATA, REPAIR_HINT, "%s file has a face with no bounds", meshing->format);

	/* The gap between an arc and its chord grows as the square of the angle. */
	double tolerance = tolerance_for(meshing, size);
	double coarser = fmax(1, sqrt(tolerance / (DEFAULT_TOLERANCE * size)));
	Fineness fineness = {tolerance, fmin(coarser * DEFAULT_ANGLE, COARSEST_ANGLE)};
	size_t faces = mesh_edges(body, fineness);

	for (size_t i = 0; i < faces; i++)
	{
		ScratchMark mark = scratch_mark();
		BodyFace face = body_face(body, i);
		FaceMesh mesh = checked_face_mesh(&face, meshing->format);

		add_face(piece, &mesh, face.reversed);
		scratch_release(mark);
	}
	free_body(body);
}

bool
add_bodies(const Meshing *meshing, BodyList bodies, MeshBuilder *part, MeshBuilder *open)
{
	double scale = 1e-3 / metres_or_millimetre(meshing->metres);

	/* Closed sheets go together since some may be cavities, and open ones since they may meet. */
	MeshBuilder pieces[] = {[SOLID_BODY] = {0}, [CLOSED_SHEET] = {0}, [OPEN_SHEET] = {0}};

	for (size_t i = 0; i < bodies.count; i++)
	{
		mesh_body(meshing, bodies.items[i], &pieces[body_kind(bodies.items[i])]);
		(void) add_welded(part, &pieces[SOLID_BODY], scale);
	}
	(void) add_welded(part, &pieces[CLOSED_SHEET], scale);
	return add_welded(open, &pieces[OPEN_SHEET], scale);
}
