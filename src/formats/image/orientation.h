/* Turning a photo upright. EXIF and TIFF number the ways to store it from 1, upright, to 8. */
#pragma once

#include "image/photo.h"

/* From a segment that starts with "Exif" and two NULs. It is 1 if the segment does not say. */
int exif_orientation(Bytes segment);

/* The photo itself, or a copy in scratch memory. */
Photo photo_upright(const Photo *stored, int orientation);
