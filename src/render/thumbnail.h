/* Shaded pictures: square PNG files with a transparent background, from mem_alloc(). */
#pragma once

#include "geometry/space.h"
#include "image/depth.h"
#include "mesh/mesh.h"

#define MAX_THUMBNAIL_SIZE 2048

/*
 * `up` is one of UP_AXES. `towards` points from the mesh to the camera, and is not zero. If it is
 * NULL, the mesh is seen from above and to one side.
 */
Bytes mesh_thumbnail(const Mesh *mesh, int size, const char *up, const Vec3 *towards);

typedef struct Layer
{
	const Mesh *mesh;
	uint8_t colour[3];
} Layer;

/*
 * Several meshes in their own colours, each over those before it. Where those hide it, it shows
 * through faintly, and if it is too small to see it gets a dot.
 */
Bytes layers_thumbnail(const Layer *layers, int count, int size, const char *up,
					   const Vec3 *towards);

/* Cropped to the pixels that have data. */
Bytes depth_thumbnail(const DepthImage *depth, int size);
