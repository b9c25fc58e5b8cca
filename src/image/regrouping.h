/* Objects whose parts are apart in the image and from above. */
#pragma once

#include "image/grouping.h"

/* Joins the inside of an open vessel's far wall to the outside of its near one. */
void join_vessels(Tabletop *scene);

/* Joins the parts of a surface that something nearer divides. */
void join_occluded(Tabletop *scene);
