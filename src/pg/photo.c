/* The photo type. */
#include "pg/pg.h"

#include "image/photo.h"

VALUE_INPUT_FUNCTIONS(photo, photo_decode)
