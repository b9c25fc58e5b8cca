/*
 * What a depth sensor would see of a placed mesh. The camera looks along z, with x to the right and
 * y down, and pixel (u, v) looks along ((u - cx) / fx, (v - cy) / fy, 1).
 */
#pragma once

#include "image/depth.h"
#include "mesh/affine.h"

/*
 * Draws the mesh into a perspective image wherever that has no data or is farther away. `pose` maps
 * the mesh's coordinates, origin included, to the camera's. Winding plays no part, and the mesh may
 * reach behind the camera. To draw only a window, give a smaller image with cx and cy shifted.
 */
void render_perspective(const Mesh *mesh, const Affine *pose, DepthImage *image);
