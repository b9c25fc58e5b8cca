/* JPEG files, through libjpeg and libexif. */
#pragma once

#include "image/photo.h"

/* Turned as its EXIF orientation says. Fails on a damaged file. In scratch memory. */
Photo jpeg_read(Bytes file);
