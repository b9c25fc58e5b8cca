/* How far each point of a scan lies from a mesh. */
#pragma once

#include "cloud/cloud.h"

/* Where both lie now, in the mesh's unit. Each is at most 1% too long. */
void cloud_distances(const Cloud *cloud, const Mesh *mesh, double *out);
