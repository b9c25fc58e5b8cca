/*
 * All that we ask of OpenCASCADE, the geometry kernel: to build exact bodies from a file's
 * entities, to cut their edges into segments, and to evaluate their surfaces. Lengths are in
 * millimetres, which its tolerances assume. Each function calls fail() where the kernel throws.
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

typedef enum BodyKind
{
	SOLID_BODY, /* with its cavities */
	CLOSED_SHEET,
	OPEN_SHEET,
} BodyKind;

BodyKind body_kind(const Body *body);

typedef struct Fineness
{
	double tolerance; /* how far a facet may be from the surface */
	double angle;     /* how far a curve may turn along one segment */
} Fineness;

/* Cuts a body's edges into segments, and returns its number of faces. */
size_t mesh_edges(Body *body, Fineness fineness);

void free_body(Body *body);

/* A point of a face, and the parameters that its surface has there. */
typedef struct FacePoint
{
	double xyz[3], uv[2];
} FacePoint;

/* The loops of a face's edges, one after another. Neighbouring faces have the very same points. */
typedef struct Outline
{
	FacePoint *points;
	uint32_t *loop_ends;
	size_t point_count, loop_count;
	bool lacks_edges; /* the kernel could not trace them all on the surface */
} Outline;

/* Its loops and triangles have the face on their left, seen in the plane of the parameters. */
typedef struct BodyFace
{
	const Body *body;
	size_t number;
	Fineness fineness;
	Outline outline;
	bool flat;
	bool reversed; /* the outside of the body is the back of the surface */
} BodyFace;

typedef struct FaceMesh
{
	FacePoint *points;
	uint32_t *triangles;
	size_t point_count, triangle_count;
} FaceMesh;

/* After mesh_edges(). Returns scratch memory. */
BodyFace body_face(const Body *body, size_t number);

/* What the kernel's own mesher makes of it, in scratch memory. It may have holes, or be empty. */
FaceMesh kernel_face_mesh(const BodyFace *face);

/* Where the pieces of a spline meet, along one parameter. Returns scratch memory, in order. */
double *face_knots(const BodyFace *face, int axis, size_t *count);

/* Sets xyz from uv. The normal's length is the surface's area for a unit square of parameters. */
void evaluate_face(const BodyFace *face, FacePoint *point, double normal[3]);

double exact_face_area(const BodyFace *face);

/* For messages, such as "face #120". */
const char *face_name(const BodyFace *face);
