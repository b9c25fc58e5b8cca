/* Masks: image files that say which pixels of a depth image to keep. */
#pragma once

#include "image/image.h"

#define NO_LABEL (-1)

/* Keeps the pixels where the mask has this label, or with NO_LABEL, where it is not 0 or black. */
void apply_mask(Image *image, Bytes file, int label);
