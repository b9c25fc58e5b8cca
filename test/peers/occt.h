/* OpenCASCADE as a maker of STEP and IGES files, and as a program would call it to mesh them. */
#pragma once

#include "base/base.h"

/* Lengths are in millimetres. */
typedef enum CadShape
{
	CAD_BOX,      /* 10 x 20 x 30 */
	CAD_CYLINDER, /* radius 10, height 1 */
	CAD_CONE,     /* radius 3, height 4 */
	CAD_SPHERE,   /* radius 10, about the origin */
	CAD_RING,     /* a torus of radii 100 and 0.1, which is thinner than the default tolerance */
	CAD_HOLLOW,   /* a cube of 10 with a cavity, a ball of radius 2 */
	CAD_CROSS,    /* two cylinders of radius 5 and length 40, which cross at their middles */
	CAD_SPRING,   /* five turns of radius 10 and pitch 3, of a wire of radius 0.5 */
	CAD_DIMPLE,   /* one spline face of 100 x 100 in z = 0, with a dimple 4 wide and 4 high */
	CAD_PLATE,    /* 100 x 100 x 5, with `holes` x `holes` holes of radius 1 */
} CadShape;

typedef struct CadFile
{
	CadShape shape;
	const char *format; /* AP203, AP214IS, AP242DIS, or IGES of "faces" or of "solids" */
	const char *unit;   /* MM if NULL; also INCH or M */
	bool as_splines;
	int holes;
	double turn; /* radians about a slanted axis */
} CadFile;

Bytes occt_write(CadFile file);

/* Reads and meshes a STEP file at pgshape's default fineness. Returns the number of triangles. */
size_t occt_mesh(Bytes step);

/* The tolerance that this comes to, in millimetres. */
double occt_tolerance(Bytes step);

/* In radians. The mesher halves it along edges, to pgshape's 10 degrees. */
#define OCCT_ANGLE (M_PI / 9)
