/* Lays a piece on a target, and measures how much of it lies there. */
#pragma once

#include "base/settings.h"
#include "match/search.h"

typedef struct Alignment
{
	Motion motion;    /* from the piece to the target */
	double overlap;   /* the share of the piece that lies within the tolerance */
	double deviation; /* the root mean square distance of that share; NaN if there is none */
	double tolerance; /* on flat faces. Like the deviation, it is in the target's unit. */
} Alignment;

/* Rigid, at scale 1, with a tolerance that follows the piece's size and noise. */
SearchPlan usual_plan(const Piece *piece);

/* Where a facet of either mesh stands for a curve, the tolerance is wider by its slack. */
Alignment measure_alignment(const Piece *piece, Target *target, Motion motion, double tolerance);

Alignment align_piece(const Piece *piece, Target *target, SearchPlan plan);

/* For mesh_transform(). */
Affine motion_affine(const Motion *motion);

extern const Option align_options[];

/* These are mesh_align() in SQL. The settings are checked already. */
Alignment align_mesh(const Mesh *query, const Mesh *target, const Settings *given);
Alignment align_cloud(const Cloud *query, const Mesh *target, const Settings *given);

/*
 * The factor from one unit to another: 1 unless both are known. The option "unit" stands for those
 * that are not.
 */
double unit_factor(const char *from, const char *to, const Settings *given);
