/* Any depth file, or mask, is refused or gives a valid value that survives being written. */
#include <stdlib.h>

#include "base/standalone.h"
#include "formats/image/depth_file.h"
#include "formats/image/depth_formats.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Larger images only slow the search. */
#define MAX_PIXELS 65536

typedef struct Trial
{
	Bytes file;
	DepthImage depth;
} Trial;

static void
read_file(void *arg)
{
	Trial *trial = arg;
	Samples samples = read_samples(trial->file, (FormatChoice){0});
	Settings settings = {0};

	if (samples.width * samples.height > MAX_PIXELS)
		fail(PAST_LIMIT, "too large to be worth it");
	if (samples.type.size == 1)
		settings_suggest(&settings, "black=2 white=0.5");
	if (trial->file.size % 2 != 0)
		settings_suggest(&settings, "mask_label=1");
	trial->depth = depth_read(trial->file, NULL, trial->file, &settings);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	Trial trial = {{data, size}};
	Failure failure;

	/* TIFF and EXR files go to the importer, whose replies image_reply.c covers. */
	if (size > 0 && data[0] != 'I' && data[0] != 'M' && data[0] != 'v' &&
		attempt(read_file, &trial, &failure))
	{
		DepthImage stored = depth_decode(depth_encode(&trial.depth));
		DepthImage again =
			depth_read(depth_write(&stored, "npy", 0), NULL, (Bytes){0}, &(Settings){0});

		if (memcmp(again.distance.pixels, trial.depth.distance.pixels,
				   image_area(&again.distance) * sizeof(float)) != 0)
			abort();
	}
	standalone_reset();
	return 0;
}
