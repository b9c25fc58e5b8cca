/*
 * Depth images from and to files. A file that is written here keeps its scale and camera in a note,
 * as "name=value" pairs of the options below, where the format has room for one.
 */
#pragma once

#include "base/settings.h"
#include "formats/image/samples.h"
#include "image/depth.h"

#define MILLIMETRES 1000.0F /* as a scale */

extern const Option depth_options[];

/*
 * The format is a format's or a file's name, or NULL. The mask is an image file, or has no data.
 * The settings are checked already. The pixels are in scratch memory.
 */
DepthImage depth_read(Bytes file, const char *format, Bytes mask, const Settings *given);
DepthImage depth_from_samples(const Samples *samples, const Settings *given);

/* The scale is in units per metre, or 0 for the format's usual one. From mem_alloc(). */
Bytes depth_write(const DepthImage *depth, const char *format, double scale);
