/* Any point_cloud that is accepted gives valid normals, views and skins, or an error. */
#include "base/standalone.h"
#include "cloud/normals.h"
#include "cloud/skin.h"
#include "cloud/view.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Larger grids only slow the search. */
#define MAX_CELLS 65536

typedef struct Trial
{
	Bytes value, result;
	Cloud cloud;
} Trial;

static void
decode(void *arg)
{
	Trial *trial = arg;

	trial->cloud = cloud_decode(trial->value);
	if (image_area(&trial->cloud.grid.distance) > MAX_CELLS)
		fail(PAST_LIMIT, "too large to be worth it");
}

static void
find_normals(void *arg)
{
	Trial *trial = arg;
	Cloud cloud = cloud_with_normals(&trial->cloud, 5);

	trial->result = cloud_encode(&cloud);
}

static void
project(void *arg)
{
	Trial *trial = arg;
	DepthImage depth = cloud_to_depth(&trial->cloud);

	trial->result = depth_encode(&depth);
}

static void
cover(void *arg)
{
	Trial *trial = arg;
	Mesh skin = cloud_skin(&trial->cloud);

	trial->result = mesh_encode(&skin);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	Trial trial = {{mem_copy(data, size, 1), size}};
	Failure failure;

	if (attempt(decode, &trial, &failure))
	{
		if (attempt(find_normals, &trial, &failure))
			(void) cloud_decode(trial.result);
		if (attempt(project, &trial, &failure))
			(void) depth_decode(trial.result);
		if (attempt(cover, &trial, &failure))
			(void) mesh_decode(trial.result);
	}
	standalone_reset();
	return 0;
}
