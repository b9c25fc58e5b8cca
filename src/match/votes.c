#include "match/votes.h"

#define MAX_PAIRS 4000000
#define LEAST_REACH 4

/* A reference casts about this many votes for each of the model's surfels. */
#define VOTES_PER_SURFEL 48

#define SIZE_CLASSES 33

struct PairTable
{
	Surfel *surfels;
	size_t count;
	double spacing;
	float reach;       /* in spacings */
	uint32_t *starts;  /* of each key's bucket among the entries, and then their end */
	uint32_t *entries; /* surfel << TURN_BITS | turn */
};

Voters
voters_create(const Surfel *surfels, size_t count)
{
	size_t stride = ROUND_UP(count, VOTERS_PADDING);
	Voters voters = {count, count > 0 ? surfels[0].point : vec3(0, 0, 0), 1e-300,
					 mem_zero(6 * stride, sizeof(float))};

	for (size_t i = 0; i < count; i++)
		voters.unit = fmax(voters.unit, vec3_length(vec3_sub(surfels[i].point, voters.origin)));
	for (size_t i = 0; i < count; i++)
	{
		float row[6];

		vec3_store(row, vec3_scale(vec3_sub(surfels[i].point, voters.origin), 1 / voters.unit));
		vec3_store(row + 3, surfels[i].normal);
		for (size_t k = 0; k < 6; k++)
			voters.columns[k * stride + i] = row[k];
	}
	return voters;
}

static Mat3
frame_of(Vec3 normal, bool mirrored)
{
	Vec3 across = vec3_perpendicular(normal);

	return (Mat3){{across, vec3_scale(vec3_cross(normal, across), mirrored ? -1 : 1), normal}};
}

static size_t
describe(const PairTable *table, const Voters *voters, Surfel from, double scale, uint32_t *out)
{
	Reference reference = {.bins_per_unit =
							   (float) fmin(voters->unit * fabs(scale) / table->spacing, 1e15),
						   .reach = table->reach};
	Mat3 frame = frame_of(from.normal, scale < 0);

	check_interrupts();
	vec3_store(reference.point, vec3_scale(vec3_sub(from.point, voters->origin), 1 / voters->unit));
	for (int k = 0; k < 3; k++)
		vec3_store(reference.axes[k], frame.row[k]);
	return Kernel(describe_pairs)(voters, &reference, out);
}

/* Shortens the reach until the pairs of a few references suggest that all will fit. */
static void
choose_reach(PairTable *table, const Voters *voters, uint32_t *codes)
{
	for (table->reach = MAX_REACH; table->reach > LEAST_REACH; table->reach--)
	{
		size_t pairs = 0, references = MIN(table->count, 16);

		for (size_t i = 0; i < references; i++)
			pairs +=
				describe(table, voters, table->surfels[i * table->count / references], 1, codes);
		if (pairs * table->count <= (size_t) MAX_PAIRS * 3 / 4 * references)
			return;
	}
}

PairTable *
pair_table_create(const Surfel *surfels, size_t count, double spacing)
{
	PairTable *table = mem_alloc(1, sizeof(PairTable));

	count = MIN(count, MAX_MODEL_SURFELS);
	*table = (PairTable){mem_copy(surfels, count, sizeof(Surfel)), count, spacing,
						 .starts = mem_zero(PAIR_KEYS + 2, sizeof(uint32_t))};

	ScratchMark mark = scratch_mark();
	Voters voters = voters_create(surfels, count);
	size_t room = MIN(count * count, MAX_PAIRS), total = 0;
	uint32_t *ends = scratch_alloc(count, sizeof(uint32_t));
	uint32_t *codes = scratch_alloc(room + count + VOTERS_PADDING, sizeof(uint32_t));

	choose_reach(table, &voters, codes);
	for (size_t i = 0; i < count; i++)
	{
		total += total < room ? describe(table, &voters, surfels[i], 1, codes + total) : 0;
		ends[i] = (uint32_t) total;
	}

	/* A counting sort. Each bucket's start moves on as it fills, and ends as the next one's. */
	uint32_t *next = table->starts + 1;

	table->entries = mem_alloc(total, sizeof(uint32_t));
	for (size_t pair = 0; pair < total; pair++)
		next[(codes[pair] >> TURN_BITS) + 1]++;
	for (size_t key = 1; key < PAIR_KEYS; key++)
		next[key] += next[key - 1];
	for (uint32_t i = 0, pair = 0; i < count; i++)
		for (uint32_t end = ends[i]; pair < end; pair++)
			table->entries[next[codes[pair] >> TURN_BITS]++] =
				i << TURN_BITS | (codes[pair] & ((1 << TURN_BITS) - 1));
	mem_free(voters.columns);
	scratch_release(mark);
	return table;
}

void
pair_table_free(PairTable *table)
{
	mem_free(table->surfels);
	mem_free(table->starts);
	mem_free(table->entries);
	mem_free(table);
}

static uint32_t
bucket_size(const PairTable *table, uint32_t code)
{
	return table->starts[(code >> TURN_BITS) + 1] - table->starts[code >> TURN_BITS];
}

/* The number of bits in the size. */
static int
size_class(uint32_t size)
{
	return size > 0 ? 32 - __builtin_clz(size) : 0;
}

/* A pair's weight is about the information in its key: the log of how rare it is, in bits. */
static void
cast_votes(const PairTable *table, const uint32_t *codes, size_t count, uint16_t *tallies)
{
	int64_t work[SIZE_CLASSES] = {0}, left = (int64_t) (VOTES_PER_SURFEL * table->count);
	int last = 0, commonest = size_class((uint32_t) (TURN_BINS * table->count));

	for (size_t i = 0; i < count; i++)
		work[size_class(bucket_size(table, codes[i]))] += bucket_size(table, codes[i]);
	for (; last + 1 < SIZE_CLASSES && work[last] <= left; last++)
		left -= work[last];
	for (size_t i = 0; i < count; i++)
	{
		uint32_t size = bucket_size(table, codes[i]), turn = codes[i];
		const uint32_t *entry = table->entries + table->starts[codes[i] >> TURN_BITS];
		int class = size_class(size);
		uint16_t weight = (uint16_t) MAX(commonest - class, 1);

		if (class > last || (class == last && left <= 0))
			continue;
		left -= class == last ? size : 0;
		for (const uint32_t *end = entry + size; entry < end; entry++)
			tallies[(*entry >> TURN_BITS) * TURN_BINS +
					(uint8_t) (*entry - turn) / ((1 << TURN_BITS) / TURN_BINS)] += weight;
	}
}

static Proposal
proposal_at(const Surfel *partner, const uint16_t *tallies, uint32_t peak, Surfel reference,
			double scale)
{
	int bin = (int) (peak % TURN_BINS), votes = (int) (peak / TURN_BINS);

	/* Between the two bins, by their votes. Rounding each turn down puts a bin's middle at 0.44. */
	double angle =
		2 * M_PI * (bin + 0.44 + (double) tallies[(bin + 1) % TURN_BINS] / votes) / TURN_BINS;
	Mat3 from = frame_of(reference.normal, scale < 0);
	Mat3 spin = mat3_from_quaternion(cos(angle / 2), vec3(0, 0, sin(angle / 2)));
	Mat3 to = motion_inverse(&(Motion){frame_of(partner->normal, false), .scale = 1}).turn;

	spin = mat3_product(&spin, &from);
	return (Proposal){
		motion_taking(mat3_product(&to, &spin), fabs(scale), reference.point, partner->point),
		votes};
}

int
propose_motions(const PairTable *table, const Voters *voters, Surfel reference, double scale,
				Proposal *out, int wanted)
{
	ScratchMark mark = scratch_mark();
	uint32_t *codes = scratch_alloc(voters->count + VOTERS_PADDING, sizeof(uint32_t));
	uint32_t *peaks = scratch_alloc(table->count, sizeof(uint32_t));
	uint16_t *tallies = scratch_zero(table->count * TURN_BINS + 1, sizeof(uint16_t));
	int found = 0;

	cast_votes(table, codes, describe(table, voters, reference, scale, codes), tallies);
	Kernel(find_peaks)(tallies, table->count, peaks);
	for (; found < wanted; found++)
	{
		size_t best = 0;
		uint32_t highest = 0;

		for (size_t i = 0; i < table->count; i++)
			if (peaks[i] > highest)
				highest = peaks[best = i];
		if (highest < TURN_BINS)
			break;
		out[found] = proposal_at(&table->surfels[best], tallies + best * TURN_BINS, highest,
								 reference, scale);
		peaks[best] = 0;
	}
	scratch_release(mark);
	return found;
}
