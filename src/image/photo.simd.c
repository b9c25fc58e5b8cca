#include "image/photo.h"

/* It rounds as the filters do, for the same reason. */
void
Kernel(mix_channels)(const uint8_t *restrict rgb, size_t count, const float weights[3],
					 float *restrict out)
{
	float red = weights[0] / 255, green = weights[1] / 255, blue = weights[2] / 255;

	for (size_t i = 0; i < count; i++, rgb += 3)
		out[i] = fmaf(blue, (float) rgb[2], fmaf(red, (float) rgb[0], green * (float) rgb[1]));
}
