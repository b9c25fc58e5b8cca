/* Telling an object from the specks and scraps of background that come with it. */
#pragma once

#include "image/lens.h"

/*
 * Keeps the largest surface and those near it in space, and erases the rest. The larger a surface
 * is, the farther off it may be. Returns the box of what is left; the image must hold data.
 */
PixelBox erase_strays(Image *image, const Lens *lens, float jump);
