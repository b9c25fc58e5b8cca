#include "base/sort_keys.h"

#define FEW_KEYS 64

static void
insertion_sort(uint64_t *keys, size_t count)
{
	for (size_t i = 1; i < count; i++)
	{
		uint64_t key = keys[i];
		size_t place = i;

		for (; place > 0 && keys[place - 1] > key; place--)
			keys[place] = keys[place - 1];
		keys[place] = key;
	}
}

static void
sort_by_byte(const uint64_t *keys, size_t count, int shift, uint64_t *sorted)
{
	size_t starts[257] = {0};

	check_interrupts();
	for (size_t i = 0; i < count; i++)
		starts[(keys[i] >> shift & 0xff) + 1]++;
	for (int byte = 1; byte < 256; byte++)
		starts[byte] += starts[byte - 1];
	for (size_t i = 0; i < count; i++)
		sorted[starts[keys[i] >> shift & 0xff]++] = keys[i];
}

void
sort_keys(uint64_t *keys, size_t count)
{
	if (count <= FEW_KEYS)
	{
		insertion_sort(keys, count);
		return;
	}

	ScratchMark mark = scratch_mark();
	uint64_t *spare = scratch_alloc(count, sizeof(uint64_t));

	for (int shift = 0; shift < 64; shift += 16)
	{
		sort_by_byte(keys, count, shift, spare);
		sort_by_byte(spare, count, shift + 8, keys);
	}
	scratch_release(mark);
}
