/* Point clouds in PCL's PCD format: ascii, binary or binary_compressed. */
#pragma once

#include "formats/image/samples.h"

/* The channels are x, y and z. They are in scratch memory, or point into the file. */
typedef struct PcdCloud
{
	Samples points;
	Samples normals; /* with no channels if the file has none */
} PcdCloud;

/* An unorganised cloud is one row. */
PcdCloud pcd_read_cloud(Bytes file);

/* The points of an organised cloud. */
Samples pcd_read(Bytes file);
