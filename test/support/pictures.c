#include "support/pictures.h"

#include "support/collage.h"

Photo
colour_collage(int side, float angle)
{
	size_t area = (size_t) side * side;
	uint8_t *rgb = mem_alloc(area, 3);

	for (int c = 0; c < 3; c++)
	{
		ScratchMark mark = scratch_mark();
		Image plane =
			collage((Similarity){side, angle, (float) side / 128 * (1 + 0.3F * (float) c)});

		for (size_t i = 0; i < area; i++)
			rgb[3 * i + c] = (uint8_t) lrintf(255 * plane.pixels[i]);
		scratch_release(mark);
	}
	return (Photo){side, side, rgb};
}
