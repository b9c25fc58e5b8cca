/*
 * All that we ask of OpenCASCADE, the geometry kernel: to build exact bodies from a file's
 * entities, and to mesh their faces. Lengths are in millimetres, which its tolerances assume.
 * Each function calls fail() where the kernel throws.
 */
#pragma once

#include "importer/cad/part21.h"

#define REPAIR_HINT "Repair the body in a CAD program, or export it from there as 3MF."

/* A solid, or a sheet of connected faces. */
typedef struct Body Body;

typedef struct BodyList
{
	Body **items;
	size_t count;
} BodyList;

/* Call it once, before the sandbox is entered. */
void kernel_start(void);

/*
 * The bodies of the shape representation that is the first of these entities. They refer only to
 * each other, and each one's `number` is its place in the array, from 1.
 */
BodyList kernel_read_step(Entity *const *entities, size_t count);

/* The top level of an IGES file, or a subfigure of it. */
typedef struct Figure
{
	const char *name;
	BodyList bodies;
	struct FigureUse *uses;
	size_t use_count;
	void *made; /* for the caller */
} Figure;

typedef struct FigureUse
{
	Figure *figure;
	double map[3][4];
} FigureUse;

/* Also gives the length of the file's unit. */
Figure *kernel_read_iges(Bytes file, double *metres);

/* The diagonal of a box around it. */
double body_size(const Body *body);

/* Whether each edge joins two faces. */
bool body_is_closed(const Body *body);

/* Meshes a body, and returns its number of faces. The angle is the most that one facet turns by. */
size_t mesh_body(Body *body, double tolerance, double angle);

void free_body(Body *body);

/* A point of a face, and the parameters that its surface has there. */
typedef struct FacePoint
{
	double xyz[3], uv[2];
} FacePoint;

/* Triangles and loops have the face on their left, seen in the plane of the parameters. */
typedef struct FaceMesh
{
	FacePoint *points;
	uint32_t *triangles; /* none if the kernel gave up; there may also be too few */
	size_t point_count, triangle_count;

	/* The loops of its edges, one after another. Neighbouring faces have the very same points. */
	FacePoint *border;
	uint32_t *loop_ends;
	size_t loop_count;

	bool reversed; /* the outside of the body is the back of the surface */
} FaceMesh;

/* Returns scratch memory. */
FaceMesh face_mesh(const Body *body, size_t face);

/* Sets xyz from uv. */
void evaluate_face(const Body *body, size_t face, FacePoint *point);

double exact_face_area(const Body *body, size_t face);

/* For messages, such as "face #120". */
const char *face_name(const Body *body, size_t face);
