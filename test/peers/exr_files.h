/* EXR files, as the OpenEXR library writes them. */
#pragma once

#include "base/base.h"

/* A channel holds 1 + x / 8 + y / 2 if `ramp` lists it, and else 7. */
typedef struct ExrPart
{
	const char *name;
	const char *channels, *ramp; /* words with spaces between them */
	bool half, tiled;
	int compression; /* OpenEXR's number */
} ExrPart;

/* A window is its least x and y, and then its greatest. */
Bytes exr_file(const ExrPart *parts, int count, const int data[4], const int display[4]);
