/* The depth_image type. */
#include "pg/pg.h"

#include "image/depth.h"

VALUE_INPUT_FUNCTIONS(depth_image, depth_decode)
