/* Normals for a cloud that has none. */
#pragma once

#include "cloud/cloud.h"

/*
 * The cloud with estimated normals, in scratch memory. Those of a view point to its camera, and
 * others away from the cloud's middle.
 */
Cloud cloud_with_normals(const Cloud *cloud, int neighbours);
