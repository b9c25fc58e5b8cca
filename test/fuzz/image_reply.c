/* A hostile image may take the importer over, so whatever it replies must be safe to read. */
#include "base/standalone.h"
#include "formats/image/depth_file.h"
#include "formats/image/imported.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void
read_reply(void *reply)
{
	ImportedImage image = read_image_reply(*(Bytes *) reply);

	(void) depth_from_samples(&image.samples, &(Settings){0});
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	Failure failure;

	(void) attempt(read_reply, &(Bytes){mem_copy(data, size, 1), size}, &failure);
	standalone_reset();
	return 0;
}
