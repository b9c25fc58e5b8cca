/* A frame with the objects that were found drawn in. */
#pragma once

#include "locate/locate.h"

/*
 * A PNG file of the frame's size, from mem_alloc(). The frame is grey. Each object's pixels have
 * the colour of its label, and the whole outline of its mesh is drawn, with the number of its row.
 */
Bytes findings_picture(const Locator *locator, const DepthImage *frame, const Findings *findings);
