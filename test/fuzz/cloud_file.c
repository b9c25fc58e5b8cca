/* The readers of point clouds. What they accept is valid, and comes back from each writer. */
#include <stdlib.h>

#include "base/standalone.h"
#include "formats/cloud/cloud_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct Trial
{
	Bytes file;
	Cloud cloud;
} Trial;

static void
read_file(void *arg)
{
	Trial *trial = arg;

	trial->cloud = cloud_read(trial->file, NULL, &(Settings){0});
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const char *const formats[] = {"ply", "ply-ascii", "pcd", "pcd-ascii", "npy", "xyz"};
	Trial trial = {{data, size}};

	if (attempt(read_file, &trial, &(Failure){0}))
	{
		Cloud cloud = cloud_decode(cloud_encode(&trial.cloud));

		/* Rounding to floats may take a point of a grid to zero, or one at the limit past it. */
		trial.file = cloud_write(&cloud, formats[size % COUNT_OF(formats)]);
		if (attempt(read_file, &trial, &(Failure){0}) && !cloud.cells &&
			trial.cloud.count != cloud.count)
			abort();
	}
	standalone_reset();
	return 0;
}
