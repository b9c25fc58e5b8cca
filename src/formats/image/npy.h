/* NumPy's .npy files, versions 1 to 3. */
#pragma once

#include "base/bytes.h"
#include "formats/image/samples.h"

/*
 * An array of numbers or booleans, in either order. Its shape is (height, width), with or without
 * channels last, and with any further axes of length 1. The result points into the file.
 */
Samples npy_read(Bytes file);

/* Dense, little-endian samples. A note goes in a comment after the header's dictionary. */
Bytes npy_write(const Samples *samples);
