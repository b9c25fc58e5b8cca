#include "mesh/weld.h"

#include "base/random.h"
#include "mesh/arrays.h"

#include <time.h>

#define SLOTS_PER_VERTEX 3

static void
make_table(Welder *welder, size_t vertices)
{
	const MeshBuilder *builder = welder->builder;

	for (welder->bits = 6; (size_t) 1 << welder->bits < SLOTS_PER_VERTEX * vertices;)
		welder->bits++;

	size_t mask = ((size_t) 1 << welder->bits) - 1;

	scratch_release(welder->mark);
	welder->slots = scratch_zero(mask + 1, sizeof(uint32_t));
	for (size_t first = 0; first < builder->vertex_count; first += WELD_BATCH)
	{
		size_t count = MIN(builder->vertex_count - first, WELD_BATCH);
		uint32_t homes[WELD_BATCH];

		check_interrupts();
		Kernel(hash_points)(builder->vertices + 3 * first, count, welder->keys, welder->bits,
							homes);
		for (size_t i = 0; i < count; i++)
		{
			size_t slot = homes[i];

			while (welder->slots[slot])
				slot = (slot + 1) & mask;
			welder->slots[slot] = (uint32_t) (first + i) + 1;
		}
	}
}

/* The keys change no result. They differ each time so that no file can be made to collide. */
Welder
welder_open(MeshBuilder *builder)
{
	struct timespec now;

	(void) clock_gettime(CLOCK_MONOTONIC, &now);

	Rng rng = {(uint64_t) now.tv_nsec};
	Welder welder = {.builder = builder, .mark = scratch_mark()};

	for (int axis = 0; axis < 3; axis++)
		welder.keys[axis] = rng_next(&rng) | 1;
	make_table(&welder, builder->vertex_capacity);
	return welder;
}

void
welder_close(Welder *welder)
{
	scratch_release(welder->mark);
}

/* By bits, so that NaNs are equal and do not pile up in one slot. */
static inline bool
same_bits(const double *first, const double *second)
{
	uint64_t a[3], b[3];

	memcpy(a, first, sizeof(a));
	memcpy(b, second, sizeof(b));
	return ((a[0] ^ b[0]) | (a[1] ^ b[1]) | (a[2] ^ b[2])) == 0;
}

void
weld(Welder *welder, double *points, size_t count, uint32_t *vertices)
{
	MeshBuilder *builder = welder->builder;

	check_interrupts();
	if (2 * (builder->vertex_count + count) > (size_t) 1 << welder->bits)
		make_table(welder, builder->vertex_count + count);

	uint32_t *slots = welder->slots, homes[WELD_BATCH];
	const double *known = builder->vertices;
	size_t mask = ((size_t) 1 << welder->bits) - 1;

	Kernel(hash_points)(points, count, welder->keys, welder->bits, homes);
	for (size_t i = 0; i < count; i++)
		__builtin_prefetch(slots + homes[i]);
	for (size_t i = 0; i < count; i++, points += 3)
	{
		size_t slot = homes[i];

		while (slots[slot] && !same_bits(known + 3 * (size_t) (slots[slot] - 1), points))
			slot = (slot + 1) & mask;
		if (!slots[slot])
		{
			memcpy(builder_vertex(builder), points, 3 * sizeof(double));
			slots[slot] = (uint32_t) builder->vertex_count;
			known = builder->vertices;
		}

		/* A point soon comes again, so it changes places with whichever has its home slot. */
		uint32_t number = slots[slot];

		slots[slot] = slots[homes[i]];
		slots[homes[i]] = number;
		vertices[i] = number - 1;
	}
}
