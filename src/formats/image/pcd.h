/* Organised point clouds in PCL's PCD format: ascii, binary or binary_compressed. */
#pragma once

#include "formats/image/samples.h"

/* The channels are x, y and z. The result is in scratch memory, or points into the file. */
Samples pcd_read(Bytes file);
