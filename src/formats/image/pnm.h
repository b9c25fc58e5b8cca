/* Netpbm files: PBM, PGM and PPM, plain or raw, and their floating-point cousin PFM. */
#pragma once

#include "formats/image/samples.h"

/*
 * The first image of a file, with 1 or 3 channels. Samples run from 0 for black to its white,
 * and have 16 bits if that is past 255. They are in scratch memory, or point into the file.
 */
Raster pnm_read(Bytes file);

/* The result points into the file. */
Samples pfm_read(Bytes file);
