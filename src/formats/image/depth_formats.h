/* Hands a depth file to its format's reader. */
#pragma once

#include "formats/image/samples.h"

/* How to read a file. The size is that of a raw frame, or 0. */
typedef struct FormatChoice
{
	const char *name; /* of a format or of the file, or NULL */
	int width, height;
	const int *label; /* that is sought in a mask, or NULL */
} FormatChoice;

/* The numbers in a depth file or a mask. They may point into the file or into scratch memory. */
Samples read_samples(Bytes file, FormatChoice choice);
