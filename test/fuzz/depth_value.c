/* Any depth_image that is accepted can be rectified, segmented and isolated, and gives valid
 * values. */
#include "base/standalone.h"
#include "confirm/glimpse.h"
#include "segment/objects.h"
#include "sensor/sensor.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Larger images only slow the search. */
#define MAX_PIXELS 65536

typedef struct Trial
{
	Bytes value;
	DepthImage depth, view;
	SceneObject *objects;
	int count;
} Trial;

static void
decode(void *arg)
{
	Trial *trial = arg;
	Image size = depth_decode_header(trial->value).distance;

	if (image_area(&size) > MAX_PIXELS)
		fail(PAST_LIMIT, "too large to be worth it");
	trial->depth = depth_decode(trial->value);
}

static void
rectify(void *arg)
{
	Trial *trial = arg;

	trial->view = depth_rectify(&trial->depth);
	(void) depth_object_size(&trial->view);
}

static void
segment(void *arg)
{
	Trial *trial = arg;
	Settings settings = {0};

	settings_put(&settings, "min_pixels", "4");
	trial->count = depth_objects(&trial->depth, &settings, &trial->objects);
}

static void
isolate(void *arg)
{
	Trial *trial = arg;
	Isolation crop = depth_isolate(&trial->depth);

	trial->view = crop.object;
	(void) depth_coherence(&crop.surroundings);
	(void) glimpse_create(&crop, &(Glimpse){0});
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	Trial trial = {{mem_copy(data, size, 1), size}};
	Failure failure;

	if (attempt(decode, &trial, &failure))
	{
		if (attempt(rectify, &trial, &failure))
			(void) depth_decode(depth_encode(&trial.view));
		if (attempt(isolate, &trial, &failure))
			(void) depth_decode(depth_encode(&trial.view));
		if (attempt(segment, &trial, &failure))
			for (int i = 0; i < trial.count; i++)
				(void) depth_decode(trial.objects[i].crop);
	}
	standalone_reset();
	return 0;
}
