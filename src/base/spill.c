#include "base/spill.h"

#include "base/host.h"

#define CHUNK_BYTES ((size_t) 1 << 20)

struct Spill
{
	uint64_t size;
	uint64_t resident; /* the offset at which the file takes over; before it, the file is a hole */
	uint8_t **chunks;
	size_t chunk_count;
	size_t chunk_capacity;
	TempFile *file;
};

Spill *
spill_create(size_t memory)
{
	Spill *spill = mem_zero(1, sizeof(Spill));

	spill->resident = memory - memory % CHUNK_BYTES;
	return spill;
}

void
spill_free(Spill *spill)
{
	for (size_t i = 0; i < spill->chunk_count; i++)
		mem_free(spill->chunks[i]);
	if (spill->file)
		temp_close(spill->file);
	mem_free(spill->chunks);
	mem_free(spill);
}

void
spill_shrink(Spill *spill, size_t memory)
{
	spill->resident = MIN(spill->resident, memory - memory % CHUNK_BYTES);
	while (spill->chunk_count * CHUNK_BYTES > spill->resident)
	{
		check_interrupts();

		uint64_t start = --spill->chunk_count * CHUNK_BYTES;

		if (!spill->file)
			spill->file = temp_open();
		temp_write(spill->file, start, spill->chunks[spill->chunk_count],
				   MIN(CHUNK_BYTES, spill->size - start));
		mem_free(spill->chunks[spill->chunk_count]);
	}
}

static uint8_t *
address(const Spill *spill, uint64_t offset)
{
	return spill->chunks[offset / CHUNK_BYTES] + offset % CHUNK_BYTES;
}

static size_t
within_chunk(uint64_t offset, size_t size)
{
	return MIN(size, CHUNK_BYTES - offset % CHUNK_BYTES);
}

void
spill_overwrite(Spill *spill, uint64_t offset, const void *data, size_t size)
{
	size_t done = 0;

	for (size_t part; done < size && offset + done < spill->resident; done += part)
	{
		part = within_chunk(offset + done, size - done);
		memcpy(address(spill, offset + done), (const uint8_t *) data + done, part);
	}
	if (done < size)
		temp_write(spill->file, offset + done, (const uint8_t *) data + done, size - done);
}

uint64_t
spill_append(Spill *spill, const void *data, size_t size)
{
	uint64_t offset = spill->size;

	spill->size += size;
	while (spill->chunk_count * CHUNK_BYTES < MIN(spill->size, spill->resident))
	{
		spill->chunks =
			mem_grow(spill->chunks, &spill->chunk_capacity, spill->chunk_count + 1, sizeof(void *));
		spill->chunks[spill->chunk_count++] = mem_alloc(CHUNK_BYTES, 1);
	}
	if (spill->size > spill->resident && !spill->file)
		spill->file = temp_open();
	spill_overwrite(spill, offset, data, size);
	return offset;
}

const void *
spill_read(const Spill *spill, uint64_t offset, size_t size, void *buffer)
{
	size_t done = 0;

	if (size > 0 && offset < spill->resident && within_chunk(offset, size) == size)
		return address(spill, offset);
	for (size_t part; done < size && offset + done < spill->resident; done += part)
	{
		part = within_chunk(offset + done, size - done);
		memcpy((uint8_t *) buffer + done, address(spill, offset + done), part);
	}
	if (done < size)
		temp_read(spill->file, offset + done, (uint8_t *) buffer + done, size - done);
	return buffer;
}

size_t
spill_memory_used(const Spill *spill)
{
	return spill->chunk_count * CHUNK_BYTES;
}
