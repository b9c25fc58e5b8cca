#include "client/files/gzip.h"

#include "client/files/size_limits.h"

#include <zlib.h>

#define GZIP_ONLY (16 + MAX_WBITS)
#define FIRST_ROOM ((size_t) 1 << 16)

char *
gunzip(Blob *content, uint64_t packed_size)
{
	z_stream stream = {.next_in = (Bytef *) content->data, .avail_in = (uInt) content->size};
	size_t limit = unpacking_limit(packed_size), room = 0;
	Blob out = {0};
	int status = inflateInit2(&stream, GZIP_ONLY);

	while (status == Z_OK && out.size <= limit)
	{
		if (out.size == room)
		{
			room = CLAMP(2 * room, FIRST_ROOM, limit + 1);
			out.data = allocated(realloc(out.data, room));
		}
		stream.next_out = (Bytef *) out.data + out.size;
		stream.avail_out = (uInt) (room - out.size);
		status = inflate(&stream, Z_NO_FLUSH);
		out.size = room - stream.avail_out;

		/* A file may be several streams in a row, and may be padded with zeros. */
		if (status == Z_STREAM_END && stream.avail_in > 0 && *stream.next_in != 0)
			status = inflateReset(&stream);
	}
	(void) inflateEnd(&stream);
	free(content->data);
	*content = out;
	if (out.size > limit)
		return past_unpacking_limit(packed_size);
	return status == Z_STREAM_END ? NULL : text_of("gzip file is truncated or damaged");
}
