/* Generated photos. */
#pragma once

#include "image/photo.h"

/* A collage turned by the angle, with another zoom in each colour. From mem_alloc(). */
Photo colour_collage(int side, float angle);
