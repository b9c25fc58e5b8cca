#include "formats/image/raster.h"

const char *
find_header_note(Bytes header)
{
	static const char prefix[] = "# " NOTE_KEYWORD " ";
	const uint8_t *start = memmem(header.data, header.size, prefix, strlen(prefix));

	if (!start)
		return NULL;
	start += strlen(prefix);

	const uint8_t *end = memchr(start, '\n', (size_t) (header.data + header.size - start));
	size_t length = end ? (size_t) (end - start) : 0;

	return memcpy(scratch_zero(length + 1, 1), start, length);
}
