/* Whatever is accepted, as a file or as a stored value, shrinks and is stored as a valid photo. */
#include <stdlib.h>

#include "base/standalone.h"
#include "image/photo.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct Trial
{
	Bytes input;
	Photo photo;
} Trial;

static void
as_file(void *arg)
{
	Trial *trial = arg;

	trial->photo = photo_read(trial->input, 255);
}

static void
as_value(void *arg)
{
	Trial *trial = arg;

	trial->photo = photo_decode(trial->input);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	Trial trial = {{mem_copy(data, size, 1), size}};
	Failure failure;

	if (attempt(as_value, &trial, &failure) || attempt(as_file, &trial, &failure))
	{
		Photo small = photo_shrink(&trial.photo, 5);

		if (memcmp(photo_decode(photo_encode(&small)).rgb, small.rgb, 3 * photo_area(&small)) != 0)
			abort();
	}
	standalone_reset();
	return 0;
}
