#include "support/collage.h"

#include "base/random.h"

#define PIXELS_PER_RECTANGLE 250

Keypoint
collage_map(Similarity similarity, Keypoint point)
{
	float centre = (float) (similarity.size - 1) / 2;
	float cosine = similarity.zoom * cosf(similarity.angle);
	float sine = similarity.zoom * sinf(similarity.angle);
	float x = point.x - centre;
	float y = point.y - centre;

	return (Keypoint){centre + cosine * x - sine * y, centre + sine * x + cosine * y,
					  point.scale * similarity.zoom, point.angle + similarity.angle};
}

/* The frame's scale is half the long side. The edges are a pixel and a half wide. */
static void
paint_rectangle(Image *image, Keypoint frame, float aspect, float grey)
{
	float cosine = cosf(frame.angle);
	float sine = sinf(frame.angle);
	int reach = (int) (1.5F * frame.scale) + 3;
	int right = MIN((int) frame.x + reach, image->width);
	int bottom = MIN((int) frame.y + reach, image->height);

	for (int y = MAX((int) frame.y - reach, 0); y < bottom; y++)
		for (int x = MAX((int) frame.x - reach, 0); x < right; x++)
		{
			float dx = (float) x - frame.x;
			float dy = (float) y - frame.y;
			float along = (frame.scale - fabsf(cosine * dx + sine * dy)) / 1.5F + 0.5F;
			float across = (aspect * frame.scale - fabsf(cosine * dy - sine * dx)) / 1.5F + 0.5F;
			float *pixel = image_row(image, y) + x;

			*pixel += CLAMP(along, 0, 1) * CLAMP(across, 0, 1) * (grey - *pixel);
		}
}

Image
collage(Similarity similarity)
{
	int size = similarity.size;
	Image image = scratch_image(size, size);
	Rng rng = {7};

	for (size_t i = 0; i < image_area(&image); i++)
		image.pixels[i] = 0.5F;
	for (size_t left = image_area(&image) / PIXELS_PER_RECTANGLE; left > 0; left--)
	{
		float draws[6];

		for (size_t i = 0; i < COUNT_OF(draws); i++)
			draws[i] = (float) rng_uniform(&rng);

		Keypoint frame = {draws[0] * (float) size, draws[1] * (float) size,
						  4 * exp2f(2.5F * draws[2] * draws[2]), draws[3] * (float) M_PI};

		paint_rectangle(&image, collage_map(similarity, frame), 0.5F + draws[4] / 2, draws[5]);
	}
	for (size_t i = 0; i < image_area(&image); i++)
		image.pixels[i] = rintf(image.pixels[i] * UINT8_MAX) / UINT8_MAX;
	return image;
}

uint8_t *
grey_bytes(const Image *image)
{
	uint8_t *bytes = mem_alloc(image_area(image), 1);

	for (size_t i = 0; i < image_area(image); i++)
		bytes[i] = (uint8_t) lrintf(image->pixels[i] * UINT8_MAX);
	return bytes;
}
