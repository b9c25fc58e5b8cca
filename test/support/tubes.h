/* A mesh of any size, for tests of scale. */
#pragma once

#include "mesh/mesh.h"

/* A trefoil knot of 2 * rings * sides triangles. With few rings and many sides they are slivers. */
Mesh knotted_tube(int rings, int sides);
