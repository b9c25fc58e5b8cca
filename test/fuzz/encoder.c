/* Whatever decodes as an encoder can embed a small view. */
#include "base/standalone.h"
#include "image/photo.h"
#include "support/shapes.h"

#define SIDE 24

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void
embed_with(void *bytes)
{
	const Encoder *encoder = encoder_decode(*(const Bytes *) bytes);
	DepthImage depth = {scratch_image(SIDE, SIDE), PROJECTION_ORTHOGRAPHIC, 0.1F};
	uint8_t rgb[3 * SIDE * SIDE];

	/* A large view is valid, and only slow. */
	if (setting_int(&encoder->recipe.settings, "size") > 130)
		return;
	for (int i = 0; i < SIDE * SIDE; i++)
		depth.distance.pixels[i] = i % SIDE > i / SIDE ? 2 + (float) (i % 7) / 20 : 0;
	for (size_t i = 0; i < sizeof(rgb); i++)
		rgb[i] = (uint8_t) (i * i >> 5);
	encoder_embed(encoder, encoder->recipe.photo
							   ? (Input){INPUT_PHOTO, photo_encode(&(Photo){SIDE, SIDE, rgb})}
							   : depth_input(&depth));
	if (encoder->view_map.dims > 0)
		encoder_embed_with_views(encoder, depth_input(&depth), &(ShapeVec){0});
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	attempt(embed_with, &(Bytes){mem_copy(data, size, 1), size}, &(Failure){0});
	standalone_reset();
	return 0;
}
