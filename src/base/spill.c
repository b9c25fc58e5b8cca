#include "base/spill.h"

#include "base/host.h"

/* Large chunks get huge pages, and small ones follow a tight limit more closely. */
#define LEAST_CHUNK ((size_t) 1 << 20)
#define MOST_CHUNK ((size_t) 16 << 20)
#define CHUNKS_IN_LIMIT 16

#define TAIL_BYTES ((size_t) 64 << 10)

/* Small appends wait in the tail, to share a system call. */
typedef struct SpillFile
{
	TempFile *temp;
	uint64_t tail_offset;
	size_t tail_size;
	uint8_t tail[TAIL_BYTES];
} SpillFile;

struct Spill
{
	uint64_t size;
	uint64_t resident; /* the offset at which the file takes over; before it, the file is a hole */
	uint8_t **chunks;
	size_t chunk_bytes; /* a power of two */
	size_t chunk_count;
	size_t chunk_capacity;
	SpillFile *file;
};

static size_t
place_in_chunk(const Spill *spill, uint64_t offset)
{
	return offset & (spill->chunk_bytes - 1);
}

Spill *
spill_create(size_t memory)
{
	Spill *spill = mem_zero(1, sizeof(Spill));

	spill->chunk_bytes = LEAST_CHUNK;
	while (2 * spill->chunk_bytes <= MIN(memory / CHUNKS_IN_LIMIT, MOST_CHUNK))
		spill->chunk_bytes *= 2;
	spill->resident = memory - place_in_chunk(spill, memory);
	return spill;
}

void
spill_free(Spill *spill)
{
	for (size_t i = 0; i < spill->chunk_count; i++)
		mem_free(spill->chunks[i]);
	if (spill->file)
		temp_close(spill->file->temp);
	mem_free(spill->file);
	mem_free(spill->chunks);
	mem_free(spill);
}

static void
flush_tail(SpillFile *file)
{
	if (file->tail_size > 0)
		temp_write(file->temp, file->tail_offset, file->tail, file->tail_size);
	file->tail_size = 0;
}

static void
file_write(Spill *spill, uint64_t offset, const void *data, size_t size)
{
	if (!spill->file)
	{
		spill->file = mem_zero(1, sizeof(SpillFile));
		spill->file->temp = temp_open();
	}

	SpillFile *file = spill->file;

	if (offset != file->tail_offset + file->tail_size || file->tail_size + size > TAIL_BYTES)
		flush_tail(file);
	if (size > TAIL_BYTES / 4)
	{
		flush_tail(file);
		temp_write(file->temp, offset, data, size);
		return;
	}
	if (file->tail_size == 0)
		file->tail_offset = offset;
	memcpy(file->tail + file->tail_size, data, size);
	file->tail_size += size;
}

static void
file_read(SpillFile *file, uint64_t offset, void *data, size_t size)
{
	flush_tail(file);
	temp_read(file->temp, offset, data, size);
}

void
spill_shrink(Spill *spill, size_t memory)
{
	spill->resident = MIN(spill->resident, memory - place_in_chunk(spill, memory));
	while (spill->chunk_count * spill->chunk_bytes > spill->resident)
	{
		check_interrupts();

		uint64_t start = --spill->chunk_count * spill->chunk_bytes;

		file_write(spill, start, spill->chunks[spill->chunk_count],
				   MIN(spill->chunk_bytes, spill->size - start));
		mem_free(spill->chunks[spill->chunk_count]);
	}
}

static uint8_t *
address(const Spill *spill, uint64_t offset)
{
	return spill->chunks[offset >> __builtin_ctzll(spill->chunk_bytes)] +
		   place_in_chunk(spill, offset);
}

static size_t
within_chunk(const Spill *spill, uint64_t offset, size_t size)
{
	return MIN(size, spill->chunk_bytes - place_in_chunk(spill, offset));
}

void
spill_overwrite(Spill *spill, uint64_t offset, const void *data, size_t size)
{
	size_t done = 0;

	for (size_t part; done < size && offset + done < spill->resident; done += part)
	{
		part = within_chunk(spill, offset + done, size - done);
		memcpy(address(spill, offset + done), (const uint8_t *) data + done, part);
	}
	if (done < size)
		file_write(spill, offset + done, (const uint8_t *) data + done, size - done);
}

uint64_t
spill_append(Spill *spill, const void *data, size_t size)
{
	uint64_t offset = spill->size;

	spill->size += size;
	while (spill->chunk_count * spill->chunk_bytes < MIN(spill->size, spill->resident))
	{
		spill->chunks =
			mem_grow(spill->chunks, &spill->chunk_capacity, spill->chunk_count + 1, sizeof(void *));
		spill->chunks[spill->chunk_count++] = mem_alloc(spill->chunk_bytes, 1);
	}
	spill_overwrite(spill, offset, data, size);
	return offset;
}

const void *
spill_read(const Spill *spill, uint64_t offset, size_t size, void *buffer)
{
	size_t done = 0;

	if (size > 0 && offset < spill->resident && within_chunk(spill, offset, size) == size)
		return address(spill, offset);
	for (size_t part; done < size && offset + done < spill->resident; done += part)
	{
		part = within_chunk(spill, offset + done, size - done);
		memcpy((uint8_t *) buffer + done, address(spill, offset + done), part);
	}
	if (done < size)
		file_read(spill->file, offset + done, (uint8_t *) buffer + done, size - done);
	return buffer;
}

size_t
spill_memory_used(const Spill *spill)
{
	return spill->chunk_count * spill->chunk_bytes;
}
