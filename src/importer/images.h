/* The importer's jobs for images. Each returns an image_reply(). */
#pragma once

#include "base/base.h"

/* The samples as they are stored, for a depth image or a mask. */
Bytes import_tiff(Bytes file);
Bytes import_exr(Bytes file);

/* Grey or RGB, with or without alpha, in unsigned integers of 8 or 16 bits. */
Bytes import_tiff_photo(Bytes file);
Bytes import_webp(Bytes file);
