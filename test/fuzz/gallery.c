/* Whatever decodes as a classifier's gallery can be searched, and gives finite odds. */
#include <stdlib.h>

#include "base/standalone.h"
#include "confirm/gallery.h"

#define LABELS 2
#define SIDE 24

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A dome about 4 cm across, 1 m away. */
static DepthImage
dome(void)
{
	DepthImage crop = {scratch_image(SIDE, SIDE), PROJECTION_PERSPECTIVE, .fx = 525, .fy = 525};

	for (int y = -SIDE / 2; y < SIDE / 2; y++)
		for (int x = -SIDE / 2; x < SIDE / 2; x++)
			image_row(&crop.distance, y + SIDE / 2)[x + SIDE / 2] =
				1 + (float) (x * x + y * y) / 1e4F;
	return crop;
}

static void
search(void *bytes)
{
	Gallery gallery = read_gallery(&(Reader){*(const Bytes *) bytes, 0, "gallery"}, LABELS);
	DepthImage crop = dome();
	double odds[LABELS] = {0};
	Glimpse glimpse;

	if (!glimpse_create(&(Isolation){crop, crop}, &glimpse))
		abort();
	gallery_search(&gallery, &glimpse, true, (const float[LABELS]){0.7F, 0.3F}, odds);
	if (!isfinite(exp(odds[0]) + exp(odds[1])))
		abort();
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	Failure failure;

	(void) attempt(search, &(Bytes){mem_copy(data, size, 1), size}, &failure);
	standalone_reset();
	return 0;
}
