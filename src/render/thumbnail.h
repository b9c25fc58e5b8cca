/* Shaded pictures: square PNG files with a transparent background, from mem_alloc(). */
#pragma once

#include "image/depth.h"
#include "mesh/mesh.h"

#define MAX_THUMBNAIL_SIZE 2048

/* Seen from above and to one side. `up` is one of UP_AXES. */
Bytes mesh_thumbnail(const Mesh *mesh, int size, const char *up);

/* Cropped to the pixels that have data. */
Bytes depth_thumbnail(const DepthImage *depth, int size);
