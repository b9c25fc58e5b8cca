#include "formats/mesh/zip_writer.h"

#define ZLIB_CONST
#include <zlib.h>

#define STEP_BYTES ((size_t) 1 << 18) /* between checks for a cancel */
#define ZIP_VERSION 20                /* 2.0, the first with deflate */
#define FIRST_DOS_DATE 0x21           /* 1 January 1980 */
#define MEMORY_LEVEL 8                /* zlib's default */

/* What the header before a member and its entry in the directory both say. */
typedef struct __attribute__((packed)) Facts
{
	uint16_t version, flags, method, time, date;
	uint32_t crc, packed_size, size;
	uint16_t name_size, extra_size;
} Facts;

typedef struct __attribute__((packed)) Entry
{
	uint16_t made_by;
	Facts facts;
	uint16_t comment_size, disk, internal_attributes;
	uint32_t external_attributes, offset;
} Entry;

typedef struct __attribute__((packed)) DirectoryEnd
{
	uint16_t disk, first_disk, entries_on_disk, entries;
	uint32_t size, offset;
	uint16_t comment_size;
} DirectoryEnd;

static void *
allocate(void *unused, unsigned count, unsigned size)
{
	return mem_alloc(count, size);
}

static void
release(void *unused, void *block)
{
	mem_free(block);
}

/* Returns the data's CRC. */
static uint32_t
put_deflated(Output *out, Bytes data)
{
	z_stream stream = {.next_in = data.data, .zalloc = allocate, .zfree = release};
	int status = deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, MEMORY_LEVEL,
							  Z_DEFAULT_STRATEGY);
	uLong crc = 0;

	while (status == Z_OK)
	{
		const uint8_t *from = stream.next_in;
		size_t left = data.size - stream.total_in;

		check_interrupts();
		stream.avail_in = (unsigned) MIN(left, STEP_BYTES);
		stream.next_out = (uint8_t *) room_for(out, STEP_BYTES);
		stream.avail_out = STEP_BYTES;
		status = deflate(&stream, left <= STEP_BYTES ? Z_FINISH : Z_NO_FLUSH);
		out->size += STEP_BYTES - stream.avail_out;
		crc = crc32_z(crc, from, (size_t) (stream.next_in - from));
	}
	if (status != Z_STREAM_END)
		fail(OUTSIDE_FAULT, "could not compress the file: %s", zError(status));
	(void) deflateEnd(&stream);
	return (uint32_t) crc;
}

void
write_zip(Output *out, const ZipMember *members, size_t count)
{
	Output directory = {0};

	output_grow(&directory, count * sizeof(Entry));
	for (const ZipMember *member = members; member < members + count; member++)
	{
		Entry entry = {ZIP_VERSION,
					   {ZIP_VERSION, .method = Z_DEFLATED, .date = FIRST_DOS_DATE,
						.size = (uint32_t) member->data.size,
						.name_size = (uint16_t) strlen(member->name)},
					   .offset = (uint32_t) out->size};

		put_text(out, "PK\3\4");

		size_t facts_at = out->size;

		put(out, &entry.facts, sizeof(Facts));
		put_text(out, member->name);

		size_t start = out->size;

		entry.facts.crc = put_deflated(out, member->data);
		entry.facts.packed_size = (uint32_t) (out->size - start);
		memcpy(out->data + facts_at, &entry.facts, sizeof(Facts));
		put_text(&directory, "PK\1\2");
		put(&directory, &entry, sizeof(entry));
		put_text(&directory, member->name);
	}

	DirectoryEnd end = {
		0, 0, (uint16_t) count, (uint16_t) count, (uint32_t) directory.size, (uint32_t) out->size};

	put(out, directory.data, directory.size);
	put_text(out, "PK\5\6");
	put(out, &end, sizeof(end));
}
