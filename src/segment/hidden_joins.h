/* Objects whose parts are not seen to meet. */
#pragma once

#include "segment/grouping.h"

/* Joins the inside of an open vessel's far wall to the outside of its near one. */
void join_vessels(Tabletop *scene);

/* Joins the parts of a surface that something nearer divides. */
void join_occluded(Tabletop *scene);

/* Joins what is small or thin, such as a table's leg, to what it is under or over. */
void join_limbs(Tabletop *scene);
