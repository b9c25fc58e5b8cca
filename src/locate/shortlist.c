#include "locate/shortlist.h"

#include "base/sort_keys.h"

#define LENGTH_BINS 36
#define BINS_PER_OCTAVE 3
#define LEAN_BINS 7
#define SPREAD_BINS 5
#define ANGLE_KEYS (LEAN_BINS * LEAN_BINS * SPREAD_BINS)
#define KEYS (LENGTH_BINS * ANGLE_KEYS)

#define PARTNERS 8 /* of each point of a look */
#define QUERY_PAIRS 256

/* Normals are disturbed by up to this along each axis, as a camera's are. */
#define NORMAL_NOISE 0.25

/* A key that is rarer than this says no more: the pair may span two objects. */
#define RAREST 1e-4

#define STEPS_PER_NAT 24

static int
lean_bin(Vec3 normal, Vec3 along)
{
	return (int) CLAMP((vec3_dot(normal, along) + 1) * (LEAN_BINS / 2.0), 0, LEAN_BINS - 1);
}

static int
pair_key(const Shortlist *list, Surfel a, Surfel b)
{
	Vec3 along = vec3_sub(b.point, a.point);
	float octaves = log2f((float) (vec3_length(along) / list->shortest) + 1);
	double cosine = vec3_dot(a.normal, b.normal);

	/* The normals are over 20, 45, 70 or 110 degrees apart. */
	int spread = (cosine < 0.94) + (cosine < 0.71) + (cosine < 0.34) + (cosine < -0.34);

	along = vec3_unit(along);
	return (int) MIN(BINS_PER_OCTAVE * octaves, LENGTH_BINS - 1) * ANGLE_KEYS +
		   (lean_bin(a.normal, along) * LEAN_BINS + lean_bin(b.normal, along)) * SPREAD_BINS +
		   spread;
}

/* Returns the number of pairs. */
static double
count_keys(const Shortlist *list, const Sought *item, float *counts)
{
	Rng rng = {1};
	double total = 0;

	for (const Look *look = item->looks; look < item->looks + ITEM_LOOKS; look++)
	{
		Surfel surfels[LOOK_FACES + LOOK_RIM];
		int count = look->face_count + look->rim_count;

		for (int i = 0; i < count; i++)
		{
			float noise[3];

			for (int k = 0; k < 3; k++)
				noise[k] = (float) rng_between(&rng, -NORMAL_NOISE, NORMAL_NOISE);
			surfels[i] = look_surfel(look, i);
			surfels[i].normal = vec3_unit(vec3_add(surfels[i].normal, vec3_load(noise)));
		}
		for (int i = 0; i < PARTNERS * count; i++)
			counts[pair_key(list, surfels[i / PARTNERS],
							surfels[rng_below(&rng, (size_t) count)])]++;
		total += PARTNERS * count;
	}
	return total;
}

Shortlist
shortlist_create(const Sought *items, int count)
{
	Shortlist list = {count, INFINITY, mem_alloc((size_t) KEYS, (size_t) count)};

	for (int i = 0; i < count; i++)
		list.shortest = fmin(list.shortest, items[i].diameter / 6);
	for (int i = 0; i < count; i++)
	{
		float counts[KEYS] = {0};
		double total = fmax(count_keys(&list, &items[i], counts), 1);

		check_interrupts();
		for (size_t key = 0; key < (size_t) KEYS; key++)
			list.likelihood[key * (size_t) count + (size_t) i] =
				(uint8_t) (STEPS_PER_NAT * log1p(counts[key] / total / RAREST));
	}
	return list;
}

void
shortlist_rank(const Shortlist *list, const Surfel *surfels, int count, Rng *rng, int *order)
{
	ScratchMark mark = scratch_mark();
	size_t items = (size_t) list->count;
	uint16_t *sums = scratch_zero(items, sizeof(uint16_t));
	uint64_t *ranks = scratch_alloc(items, sizeof(uint64_t));

	for (int pair = 0; pair < QUERY_PAIRS; pair++)
	{
		int key = pair_key(list, surfels[pair % count], surfels[rng_below(rng, (size_t) count)]);
		const uint8_t *row = list->likelihood + (size_t) key * items;

		for (size_t i = 0; i < items; i++)
			sums[i] += row[i];
	}
	for (size_t i = 0; i < items; i++)
		ranks[i] = (uint64_t) (UINT16_MAX - sums[i]) << 32 | i;
	sort_keys(ranks, items);
	for (size_t i = 0; i < items; i++)
		order[i] = (int) (uint32_t) ranks[i];
	scratch_release(mark);
}
