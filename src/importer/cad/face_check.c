#include "importer/cad/face_check.h"

#include "geometry/point_tree.h"
#include "importer/cad/face_mesh.h"

/*
 * Facets of angle a lack about a^2 / 4 of a sphere's area. A face that is further off is suspect.
 */
#define USUAL_LOSS_FACTOR 0.66

/*
 * A narrow face may be further off, by this share of a strip along its outline, one tolerance wide.
 */
#define USUAL_RIM_SHARE 0.2

/* A face that is off by this share of its area, beyond what its border explains, is wrong. */
#define WRONG_SHARE 0.1

/*
 * Fingerprints of the border of a set of triangles, which need no table. Each directed edge adds a
 * number that its reverse takes away again, so only the edges of the border remain. Triangles cover
 * a face just if their border is the face's, and they are closed just if it is zero.
 */
static uint64_t
point_print(const double xyz[3])
{
	uint64_t print = 0;

	for (int axis = 0; axis < 3; axis++)
	{
		double coordinate = xyz[axis] + 0.0; /* -0 becomes 0 */
		uint64_t bits;

		memcpy(&bits, &coordinate, sizeof(bits));
		print = rng_next(&(Rng){print + bits});
	}
	return print;
}

static uint64_t
edge_print(uint64_t from, uint64_t to)
{
	return rng_next(&(Rng){3 * from + to}) - rng_next(&(Rng){3 * to + from});
}

static uint64_t
triangle_print(uint64_t a, uint64_t b, uint64_t c)
{
	return edge_print(a, b) + edge_print(b, c) + edge_print(c, a);
}

static Vec3
place_of(const FacePoint *point)
{
	return vec3(point->xyz[0], point->xyz[1], point->xyz[2]);
}

static Point2
parameters_of(const FacePoint *point)
{
	return (Point2){point->uv[0], point->uv[1]};
}

typedef struct Border
{
	uint64_t print;
	double length;
} Border;

static Border
border_of(const Outline *outline)
{
	Border border = {0};

	for (size_t loop = 0, at = 0; loop < outline->loop_count; loop++)
		for (const FacePoint *from = &outline->points[outline->loop_ends[loop] - 1];
			 at < outline->loop_ends[loop]; from = &outline->points[at++])
		{
			border.print +=
				edge_print(point_print(from->xyz), point_print(outline->points[at].xyz));
			border.length += vec3_length(vec3_sub(place_of(&outline->points[at]), place_of(from)));
		}
	return border;
}

typedef struct Cover
{
	uint64_t print;
	double area;

	/* Of the surface under the triangles, by the midpoint rule. */
	double surface_area; /* those that are turned over count against it */
	double gross_area;   /* and here for it */
} Cover;

static Cover
cover_of(const BodyFace *face, const FaceMesh *mesh)
{
	uint64_t *prints = scratch_alloc(mesh->point_count, sizeof(uint64_t));
	Cover cover = {0};

	for (size_t i = 0; i < mesh->point_count; i++)
		prints[i] = point_print(mesh->points[i].xyz);
	for (size_t i = 0; i < 3 * mesh->triangle_count; i += 3)
	{
		const uint32_t *corners = mesh->triangles + i;
		const FacePoint *a = &mesh->points[corners[0]], *b = &mesh->points[corners[1]],
						*c = &mesh->points[corners[2]];
		FacePoint centre = {
			.uv = {(a->uv[0] + b->uv[0] + c->uv[0]) / 3, (a->uv[1] + b->uv[1] + c->uv[1]) / 3}};
		Vec3 normal;

		evaluate_face(face, &centre, (double *) &normal);
		cover.print += triangle_print(prints[corners[0]], prints[corners[1]], prints[corners[2]]);
		cover.area += vec3_length(vec3_cross(vec3_sub(place_of(b), place_of(a)),
											 vec3_sub(place_of(c), place_of(a)))) /
					  2;

		double under =
			vec3_length(normal) * turn(parameters_of(a), parameters_of(b), parameters_of(c)) / 2;

		cover.surface_area += under;
		cover.gross_area += fabs(under);
	}
	return cover;
}

static bool
is_near(double area, double right, double share, double slack)
{
	return fabs(area - right) <= share * fabs(right) + slack;
}

FaceMesh
checked_face_mesh(const BodyFace *face, const char *format)
{
	FaceMesh mesh = mesh_face(face);
	Border border = border_of(&face->outline);
	Cover cover = cover_of(face, &mesh);
	double usual_loss = USUAL_LOSS_FACTOR * face->fineness.angle * face->fineness.angle;
	double rim = face->fineness.tolerance * border.length;
	bool covered = cover.print == border.print;
	bool consistent = covered && mesh.triangle_count > 0 &&
					  is_near(cover.area, cover.surface_area, usual_loss, USUAL_RIM_SHARE * rim);

	if (consistent && !face->outline.lacks_edges)
		return mesh;

	/* The exact area is slow to find, and so only settles doubts. */
	double exact = fabs(exact_face_area(face));
	FaceMesh other = kernel_face_mesh(face);
	Cover other_cover = cover_of(face, &other);

	debug_note("%s has an area of %g: our mesh has %g, and the kernel's %g", face_name(face), exact,
			   cover.area, other_cover.area);
	if (other_cover.print == border.print &&
		(!covered || fabs(other_cover.area - exact) < fabs(cover.area - exact)))
	{
		mesh = other;
		cover = other_cover;
	}

	/* Triangles that tile the face are right, even if its edges lie off its surface. */
	bool tiled = fabs(cover.gross_area - exact) < WRONG_SHARE * exact;

	if (face->outline.lacks_edges || cover.print != border.print ||
		!(tiled || is_near(cover.area, exact, WRONG_SHARE + usual_loss, rim)))
		fail_hint(BAD_DATA, REPAIR_HINT, "%s of the %s file could not be meshed", face_name(face),
				  format);
	return mesh;
}
