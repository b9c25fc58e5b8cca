#include "mesh/weld.h"

#include "base/random.h"

#include <time.h>

#define SLOTS_PER_VERTEX 3

static inline uint64_t
coordinate_bits(double value)
{
	uint64_t bits;

	memcpy(&bits, &value, sizeof(bits));
	return bits;
}

static inline size_t
home_slot(const Welder *welder, const double *point)
{
	uint64_t sum = 0;

	for (int axis = 0; axis < 3; axis++)
	{
		uint64_t bits = coordinate_bits(point[axis] + 0.0); /* -0 becomes 0 */

		sum += (bits ^ bits >> 32) * welder->keys[axis];
	}
	return (sum ^ sum >> 29) * 0x9e3779b97f4a7c15 >> (64 - welder->bits);
}

static void
make_table(Welder *welder, size_t vertices)
{
	for (welder->bits = 6; (size_t) 1 << welder->bits < SLOTS_PER_VERTEX * vertices;)
		welder->bits++;

	size_t mask = ((size_t) 1 << welder->bits) - 1;

	mem_free(welder->slots);
	welder->slots = mem_zero(mask + 1, sizeof(uint32_t));
	for (size_t v = 0; v < welder->builder->vertex_count; v++)
	{
		size_t slot = home_slot(welder, welder->builder->vertices + 3 * v);

		if (v % 65536 == 0)
			check_interrupts();
		while (welder->slots[slot])
			slot = (slot + 1) & mask;
		welder->slots[slot] = (uint32_t) v + 1;
	}
}

/* The keys change no result. They differ each time so that no file can be made to collide. */
Welder
welder_open(MeshBuilder *builder, size_t expected_vertices)
{
	struct timespec now;

	(void) clock_gettime(CLOCK_MONOTONIC, &now);

	Rng rng = {(uint64_t) now.tv_nsec};
	Welder welder = {.builder = builder};

	for (int axis = 0; axis < 3; axis++)
		welder.keys[axis] = rng_next(&rng) | 1;
	builder_reserve(builder, expected_vertices, 0);
	make_table(&welder, MIN(expected_vertices, (size_t) MAX_VERTICES));
	return welder;
}

void
welder_close(Welder *welder)
{
	mem_free(welder->slots);
}

/* By bits, so that NaNs are equal and do not pile up in one slot. */
static inline bool
same_point(const double *a, const double *b)
{
	return ((coordinate_bits(a[0]) ^ coordinate_bits(b[0])) |
			(coordinate_bits(a[1]) ^ coordinate_bits(b[1])) |
			(coordinate_bits(a[2]) ^ coordinate_bits(b[2]))) == 0;
}

void
weld(Welder *welder, const double *points, size_t count, uint32_t *vertices)
{
	MeshBuilder *builder = welder->builder;
	size_t homes[WELD_BATCH];

	check_interrupts();
	if (2 * (builder->vertex_count + count) > (size_t) 1 << welder->bits)
		make_table(welder, builder->vertex_count + count);

	uint32_t *slots = welder->slots;
	size_t mask = ((size_t) 1 << welder->bits) - 1;

	for (size_t i = 0; i < count; i++)
	{
		homes[i] = home_slot(welder, points + 3 * i);
		__builtin_prefetch(slots + homes[i]);
	}
	for (size_t i = 0; i < count; i++)
	{
		double point[3] = {points[3 * i] + 0.0, points[3 * i + 1] + 0.0, points[3 * i + 2] + 0.0};
		size_t slot = homes[i];

		while (slots[slot] &&
			   !same_point(builder->vertices + 3 * (size_t) (slots[slot] - 1), point))
			slot = (slot + 1) & mask;
		if (!slots[slot])
		{
			memcpy(builder_vertex(builder), point, sizeof(point));
			slots[slot] = (uint32_t) builder->vertex_count;
		}
		vertices[i] = slots[slot] - 1;
	}
}
