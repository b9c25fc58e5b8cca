/* Whatever decodes as a locator can be prepared, and sought in a small frame. */
#include "base/standalone.h"
#include "locate/picture.h"

#define SIDE 32

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void
locate_with(void *bytes)
{
	Locator *locator = locator_decode(*(const Bytes *) bytes);
	DepthImage frame = {scratch_image(SIDE, SIDE), PROJECTION_PERSPECTIVE, 0, 60, 60, 16, 16};

	/* A large one is valid, and only slow. */
	if (locator->count > 2)
		return;
	locator_prepare(locator);
	for (int y = 0; y < SIDE; y++)
		for (int x = 0; x < SIDE; x++)
			image_row(&frame.distance, y)[x] =
				x > 8 && y > 8 && x + y < 40 ? 0.3F + 0.004F * fabsf((float) (x - y)) : 0.5F;

	Settings given = {0};

	settings_put(&given, "min_score", "0");

	Findings findings = locate(locator, &frame, &given);

	(void) findings_picture(locator, &frame, &findings);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	attempt(locate_with, &(Bytes){mem_copy(data, size, 1), size}, &(Failure){0});
	standalone_reset();
	return 0;
}
