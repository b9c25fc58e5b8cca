/* The view of a photo. */
#pragma once

#include "feature/feature.h"
#include "image/photo.h"

extern const Option photo_view_options[];

/* In scratch memory. Reads "size" and the options above; makes colour planes only if asked. */
View photo_view(const Photo *photo, const Settings *settings, bool colour);
