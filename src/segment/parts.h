/*
 * Of the pieces that touch, which are objects, and which only parts of one. A piece is a body if it
 * is large and thick, has an outline of its own, and bears its own weight or leans on a body that
 * does. Bodies stay apart unless they fit together as one solid or one vessel. All else, such as
 * legs, handles and the seat that legs carry, joins what it touches most.
 */
#pragma once

#include "segment/grouping.h"

/* Sets scene->bodies and scene->bases from the contacts. A body has at least min_pixels. */
void find_bodies(Tabletop *scene, uint32_t min_pixels);
