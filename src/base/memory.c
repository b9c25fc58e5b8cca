#include "base/host.h"

#include <stdlib.h>

#include "base/pages.h"

#ifdef __SANITIZE_ADDRESS__
#define SEPARATE_BLOCKS 1
#elif defined(__has_feature)
#define SEPARATE_BLOCKS __has_feature(address_sanitizer)
#else
#define SEPARATE_BLOCKS 0
#endif

#define ALIGNMENT 64

/* Under AddressSanitizer each temporary is a block of its own, so that overruns are seen. */
#define KEPT_SCRATCH (SEPARATE_BLOCKS ? 0 : (size_t) 16 << 20)

/* A temporary that did not fit in the kept block. */
typedef struct Overflow
{
	struct Overflow *previous;
	ScratchMark start;
} Overflow;

static char *kept;
static Overflow *overflow;
static ScratchMark top;

static size_t
checked_size(size_t count, size_t size)
{
	size_t total;

	if (__builtin_mul_overflow(count, size, &total) || total > SIZE_MAX / 4)
		fail(OUT_OF_MEMORY, "cannot allocate %zu items of %zu bytes", count, size);
	return total;
}

void *
mem_alloc(size_t count, size_t size)
{
	uint8_t *raw = host_alloc(checked_size(count, size) + ALIGNMENT);
	size_t shift = ALIGNMENT - (uintptr_t) raw % ALIGNMENT;

	prefer_huge_pages(raw, count * size);
	raw[shift - 1] = (uint8_t) shift;
	return raw + shift;
}

void *
mem_zero(size_t count, size_t size)
{
	return memset(mem_alloc(count, size), 0, count * size);
}

void *
mem_copy(const void *data, size_t count, size_t size)
{
	void *copy = mem_alloc(count, size);

	return count > 0 ? memcpy(copy, data, count * size) : copy;
}

void *
host_block(const void *block)
{
	uint8_t *aligned = (uint8_t *) block;

	return aligned - aligned[-1];
}

void
mem_free(const void *block)
{
	if (block)
		host_free(host_block(block));
}

void *
mem_grow(void *array, size_t *capacity, size_t needed, size_t size)
{
	if (array && needed <= *capacity)
		return array;

	size_t wanted = MAX(MAX(needed, 2 * *capacity), 16);
	void *grown = mem_alloc(wanted, size);

	if (array)
		memcpy(grown, array, *capacity * size);
	mem_free(array);
	*capacity = wanted;
	return grown;
}

static char *
system_alloc(size_t size)
{
	void *block;

	if (posix_memalign(&block, size < HUGE_PAGE ? ALIGNMENT : HUGE_PAGE, size) != 0)
		fail(OUT_OF_MEMORY, "out of memory on a request of %zu bytes", size);
	prefer_huge_pages(block, size);
	return block;
}

ScratchMark
scratch_mark(void)
{
	return top;
}

void *
scratch_alloc(size_t count, size_t size)
{
	size_t bytes = checked_size(count, size);
	size_t end = top + ROUND_UP(bytes + 1, ALIGNMENT);
	char *block;

	if (end <= KEPT_SCRATCH)
	{
		if (!kept)
			kept = system_alloc(KEPT_SCRATCH);
		block = kept + top;
	}
	else
	{
		Overflow *header = (Overflow *) system_alloc(ALIGNMENT + bytes);

		*header = (Overflow){overflow, top};
		overflow = header;
		block = (char *) header + ALIGNMENT;
	}
	top = end;
	return block;
}

void *
scratch_zero(size_t count, size_t size)
{
	return memset(scratch_alloc(count, size), 0, count * size);
}

void
scratch_release(ScratchMark mark)
{
	while (overflow && overflow->start >= mark)
	{
		Overflow *previous = overflow->previous;

		free(overflow);
		overflow = previous;
	}
	top = mark;
}
