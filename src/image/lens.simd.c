#include "image/lens.h"

#include "base/simd.h"

void
Kernel(project_row)(const Image *image, const Lens *lens, int y, Vec3 axis, float *restrict out)
{
	const float *row = image_row(image, y);
	float across = (float) axis.x;
	float away = (float) axis.z;
	float first = (float) axis.y * ((float) y - lens->cy) * lens->aspect - across * lens->cx;

	for (int x = 0; x < image->width; x++)
		out[x] = pixel_width(lens, row[x]) * (first + across * (float) x) + away * row[x];
}
