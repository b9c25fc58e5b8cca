#include "importer/mesh/truncation.h"

#include "formats/text/scanner.h"

#include <endian.h>

#define FORM_HEADER_BYTES 8 /* "FORM", and the size of the rest */

/* Each object ends in "kids", with the number of its own that follow. */
bool
ac3d_is_truncated(Bytes file)
{
	Scanner scanner = scanner_open(file, "AC3D");
	uint64_t awaited = 0;
	bool in_object = false;

	for (; scan_next_line(&scanner); scan_skip_line(&scanner))
	{
		Bytes word = scan_word(&scanner);
		uint32_t kids;

		if (word_is(word, "object") && !in_object)
		{
			in_object = true;
			awaited -= awaited > 0;
		}
		else if (word_is(word, "kids") && scan_more(&scanner) && scan_digits(&scanner, &kids))
		{
			in_object = false;
			awaited += kids;
		}
	}
	return in_object || awaited > 0;
}

/* A block is left open. A quoted name ends with its line at the latest. */
bool
ase_is_truncated(Bytes file)
{
	int64_t depth = 0;
	bool quoted = false;

	for (const uint8_t *at = file.data; at < file.data + file.size; at++)
		if (*at == '"' || *at == '\n' || *at == '\r')
			quoted = *at == '"' && !quoted;
		else if (!quoted)
			depth += (*at == '{') - (*at == '}');
	return depth > 0;
}

/* The last chunk may lack the byte that pads it to an even size. */
bool
lightwave_is_truncated(Bytes file)
{
	uint32_t size;

	if (file.size < FORM_HEADER_BYTES)
		return true;
	memcpy(&size, file.data + FORM_HEADER_BYTES - sizeof(size), sizeof(size));
	return be32toh(size) > file.size - FORM_HEADER_BYTES + 1;
}
