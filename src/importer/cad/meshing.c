#include "importer/cad/meshing.h"

#include "geometry/space.h"
#include "importer/cad/border.h"
#include "importer/cad/face_check.h"
#include "mesh/weld.h"

/* Of a body's diagonal. It is under a pixel in any view of the whole body. */
#define DEFAULT_TOLERANCE 1e-3
#define FINEST_TOLERANCE 1e-6

/* A disc of n sides lacks 6.6 / n^2 of its area: 0.5% here. The margin is for rounding. */
#define DEFAULT_ANGLE (2 * M_PI / 36 * 1.001)
#define COARSEST_ANGLE (2 * M_PI / 8 * 1.001)

static Vec3
vertex_of(const MeshBuilder *builder, size_t corner)
{
	const double *xyz = builder->vertices + 3 * (size_t) builder->triangles[corner];

	return vec3(xyz[0], xyz[1], xyz[2]);
}

/* Twice its area, along its normal. */
static Vec3
normal_of(const MeshBuilder *builder, size_t triangle)
{
	Vec3 first = vertex_of(builder, 3 * triangle);

	return vec3_cross(vec3_sub(vertex_of(builder, 3 * triangle + 1), first),
					  vec3_sub(vertex_of(builder, 3 * triangle + 2), first));
}

double
builder_area(const MeshBuilder *builder)
{
	double area = 0;

	for (size_t i = 0; i < builder->triangle_count; i++)
		area += vec3_length(normal_of(builder, i)) / 2;
	return area;
}

static bool
is_closed(const MeshBuilder *welded)
{
	uint64_t print = 0;

	for (const uint32_t *t = welded->triangles; t < welded->triangles + 3 * welded->triangle_count;
		 t += 3)
		print +=
			triangle_print(rng_next(&(Rng){t[0]}), rng_next(&(Rng){t[1]}), rng_next(&(Rng){t[2]}));
	return print == 0;
}

static bool
is_inside_out(const MeshBuilder *welded)
{
	double volume = 0;

	for (size_t i = 0; i < welded->triangle_count; i++)
		volume += vec3_dot(vec3_sub(vertex_of(welded, 3 * i), vertex_of(welded, 0)),
						   normal_of(welded, i));
	return volume < 0 && is_closed(welded);
}

static void
free_builder(const MeshBuilder *builder)
{
	mem_free(builder->vertices);
	mem_free(builder->triangles);
}

/* Triangles at a pole or an apex have two corners at one point, and are left out. */
static MeshBuilder
welded_copy(const MeshBuilder *piece)
{
	ScratchMark mark = scratch_mark();
	uint32_t *numbers = scratch_alloc(piece->vertex_count, sizeof(uint32_t));
	MeshBuilder welded = {0};

	builder_reserve(&welded, piece->vertex_count, piece->triangle_count);

	Welder welder = welder_open(&welded);

	for (size_t i = 0; i < piece->vertex_count; i += WELD_BATCH)
		weld(&welder, piece->vertices + 3 * i, MIN(piece->vertex_count - i, WELD_BATCH),
			 numbers + i);
	for (size_t i = 0; i < 3 * piece->triangle_count; i += 3)
	{
		const uint32_t *corner = piece->triangles + i;
		uint32_t a = numbers[corner[0]], b = numbers[corner[1]], c = numbers[corner[2]];

		if (a != b && b != c && c != a)
			builder_triangle(&welded, a, b, c);
	}
	scratch_release(mark);
	return welded;
}

void
add_welded(MeshBuilder *part, MeshBuilder *piece, double scale)
{
	MeshBuilder welded = welded_copy(piece);
	uint32_t base = (uint32_t) part->vertex_count;
	bool flip = is_inside_out(&welded);

	builder_grow(part, welded.vertex_count, welded.triangle_count);
	for (size_t i = 0; i < welded.vertex_count; i++)
	{
		double *xyz = builder_vertex(part);

		for (int axis = 0; axis < 3; axis++)
			xyz[axis] = scale * welded.vertices[3 * i + axis];
	}
	for (size_t i = 0; i < 3 * welded.triangle_count; i += 3)
		builder_triangle(part, base + welded.triangles[i], base + welded.triangles[i + 1 + flip],
						 base + welded.triangles[i + 2 - flip]);
	free_builder(&welded);
	free_builder(piece);
}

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

void
add_body(const Meshing *meshing, Body *body, MeshBuilder *part)
{
	double size = body_size(body);

	if (!(size < MAX_COORDINATE))
		fail_hint(BAD_DATA, REPAIR_HINT, "%s file has a face with no bounds", meshing->format);

	/* The gap between an arc and its chord grows as the square of the angle. */
	double tolerance = tolerance_for(meshing, size);
	double coarser = fmax(1, sqrt(tolerance / (DEFAULT_TOLERANCE * size)));
	Fineness fineness = {tolerance, fmin(coarser * DEFAULT_ANGLE, COARSEST_ANGLE)};
	size_t faces = mesh_edges(body, fineness);
	MeshBuilder piece = {0};

	for (size_t i = 0; i < faces; i++)
	{
		ScratchMark mark = scratch_mark();
		BodyFace face = body_face(body, i);
		FaceMesh mesh = checked_face_mesh(&face, meshing->format);

		add_face(&piece, &mesh, face.reversed);
		scratch_release(mark);
	}
	add_welded(part, &piece, 1e-3 / metres_or_millimetre(meshing->metres));
	free_body(body);
}
