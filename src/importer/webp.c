/* A WebP photo, or the first frame of an animation, through libwebp. */
#include "importer/images.h"

#include <webp/demux.h>

#include "formats/image/imported.h"
#include "formats/image/orientation.h"
#include "image/limits.h"

static __attribute__((noreturn)) void
reject(void)
{
	fail(BAD_DATA, "WebP file is truncated or damaged");
}

static int
find_orientation(const WebPDemuxer *demuxer)
{
	static const char prefix[6] = "Exif";
	WebPChunkIterator exif;
	Writer segment = {0};

	if (!WebPDemuxGetChunk(demuxer, "EXIF", 1, &exif))
		return 1;

	/* Some programs keep the prefix that the data has in a JPEG file, and some do not. */
	if (exif.chunk.size < sizeof(prefix) || memcmp(exif.chunk.bytes, prefix, sizeof(prefix)) != 0)
		write_raw(&segment, prefix, sizeof(prefix));
	write_raw(&segment, exif.chunk.bytes, exif.chunk.size);
	return exif_orientation(writer_bytes(&segment));
}

Bytes
import_webp(Bytes file)
{
	int width, height, timestamp;
	uint8_t *rgba;

	if (!WebPGetInfo(file.data, file.size, &width, &height))
		reject();
	image_check_size("WebP image", width, height);

	/* This decoder takes still images too. */
	WebPAnimDecoder *decoder = WebPAnimDecoderNew(&(WebPData){file.data, file.size}, NULL);
	WebPAnimInfo info;

	if (!decoder || !WebPAnimDecoderGetInfo(decoder, &info) ||
		!WebPAnimDecoderGetNext(decoder, &rgba, &timestamp))
		reject();
	return image_reply(
		&(ImportedImage){dense_samples(rgba, (int) info.canvas_width, (int) info.canvas_height, 4,
									   (SampleType){'u', 1}),
						 find_orientation(WebPAnimDecoderGetDemuxer(decoder))});
}
