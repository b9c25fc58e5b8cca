#include "locate/propose.h"

#include "base/sort_keys.h"
#include "locate/keys.h"

#define PATCH_POWER 0.5F /* of its area, by which a patch gets references */
#define FEWEST_CELLS 12  /* of a patch that gives references */

/* In squares of the typical diameter. A patch that is larger gets no more references. */
#define LARGEST_PATCH 0.6

/* A patch of 500 cells has had about ten references when their urgency falls to this. */
#define PRESSING 2.2

/*
 * Keys are this share as far apart as the closest surfels of any mesh, so that a small piece has
 * enough of them; but no closer than a typical diameter over the second number.
 */
#define KEY_SPACING 0.65
#define FINEST_KEYS 60

#define MOST_COMPANY 512
#define MOST_VOTERS 160
#define FEWEST_VOTERS 6
#define VOTER_REACH 0.55 /* in diameters */

/* The shares of the references whose voters are of their patch, and of their blob. */
#define PATCH_SHARE 0.45
#define BLOB_SHARE 0.45

/* Each reference tries so many meshes. That grows with the root of their number past the usual. */
#define TRIES 6
#define USUAL_MESHES 21
#define MOST_GROWTH 4

/* Weighs a mesh's best merit on a patch, past the second number, against its rank and tries. */
#define HOPE_WEIGHT 0.3F
#define HOPELESS (-7)

#define POSES 10 /* from each vote */

/* In diameters. Where the frame is rougher than this, anything would fit. */
#define MOST_TOLERANCE 0.08

/* In typical diameters. A plane that is too wide for a mesh of this size counts as a floor. */
#define FLOOR_SIZE 1.5

/* Planes are sought on a grid of so many cells each way around a reference. */
#define PLANE_PROBES 6
#define FEWEST_PROBES 3

/* How a mesh has done on a patch. */
typedef struct Record
{
	float tries, hope;
} Record;

struct Proposer
{
	const Terrain *terrain;
	const Locator *locator;
	Rng rng;
	Keys keys;
	Record **records; /* by patch and item; NULL until the patch has a reference */

	/* The keys in the order in which they become references. */
	int queue_length, next;
	int pressing; /* how many are at least so urgent */
	uint64_t *queue;
};

/* A reference, with the keys that may be on its object. */
typedef struct Party
{
	const Key *reference;
	int planes; /* as in a guess */
	int count;
	const Key *company[MOST_COMPANY];
	float squares[MOST_COMPANY]; /* of their distances from it */
} Party;

static bool
is_too_rough(const Terrain *terrain, const Key *key, double diameter)
{
	return terrain_tolerance(terrain, key->point[2], 0) > MOST_TOLERANCE * diameter;
}

/* A patch gets references about in proportion to its width, so that small objects have a turn. */
static void
queue_references(Proposer *proposer)
{
	const Terrain *terrain = proposer->terrain;
	const Regions *patches = &terrain->patches;
	int *taken = scratch_zero((size_t) patches->count, sizeof(int));

	proposer->queue = scratch_alloc((size_t) proposer->keys.count, sizeof(uint64_t));
	for (int i = 0; i < proposer->keys.count; i++)
	{
		const Key *key = &proposer->keys.keys[i];
		int patch = key->patch;

		if (patch < 0 || patches->sizes[patch] < FEWEST_CELLS || key->outline ||
			is_too_rough(terrain, key, proposer->locator->largest))
			continue;

		double across = proposer->locator->typical / pixel_width(&terrain->lens, key->point[2]);
		float size = (float) fmin(patches->sizes[patch], LARGEST_PATCH * across * across);
		float urgency = powf(size, PATCH_POWER) / (float) ++taken[patch];

		proposer->pressing += urgency >= PRESSING;
		proposer->queue[proposer->queue_length++] = falling_key(urgency) << 32 | (uint32_t) i;
	}
	sort_keys(proposer->queue, (size_t) proposer->queue_length);
}

Proposer *
proposer_create(const Terrain *terrain, const Locator *locator)
{
	Proposer *proposer = scratch_alloc(1, sizeof(Proposer));
	double spacing = INFINITY;

	for (int i = 0; i < locator->count; i++)
		spacing = fmin(spacing, KEY_SPACING * locator->items[i].spacing);
	*proposer = (Proposer){terrain, locator, {1}};
	proposer->keys =
		choose_keys(terrain, fmax(spacing, locator->typical / FINEST_KEYS), &proposer->rng);
	proposer->records = scratch_zero((size_t) terrain->patches.count, sizeof(Record *));
	queue_references(proposer);
	return proposer;
}

void
proposer_free(Proposer *proposer)
{
	for (int i = 0; i < proposer->terrain->patches.count; i++)
		if (proposer->records[i])
			mem_free(proposer->records[i]);
}

typedef enum Company
{
	SAME_PATCH,
	SAME_BLOB,
	ALL_NEAR,
} Company;

/* The owners are those of the keys. */
static void
gather_company(const Proposer *proposer, const int16_t *owners, Company kind, double diameter,
			   Party *party)
{
	const Key *keys = proposer->keys.keys, own = *party->reference;
	int owner = owners[party->reference - keys], count = 0;
	float reach = (float) (VOTER_REACH * diameter);
	float widest = (float) (TOO_WIDE * FLOOR_SIZE * proposer->locator->typical);

	for (int i = 0; i < proposer->keys.count && count < MOST_COMPANY; i++)
	{
		const Key *key = &keys[i];
		bool same_patch = key->patch == own.patch;
		bool near = (key->span <= widest) &
					((kind == ALL_NEAR) | ((kind == SAME_BLOB) & (key->blob == own.blob)));

		if (!(owner >= 0 ? same_patch | (owners[i] == owner)
						 : (owners[i] < 0) & (same_patch | near)))
			continue;

		float x = key->point[0] - own.point[0], y = key->point[1] - own.point[1];
		float z = key->point[2] - own.point[2];

		party->company[count] = key;
		party->squares[count] = x * x + y * y + z * z;
		count += party->squares[count] < reach * reach;
	}
	party->count = count;
}

/* Those of the company that could be on an object of this diameter, up to MOST_VOTERS. */
static int
choose_voters(const Party *party, double diameter, Surfel *out)
{
	float reach = (float) (VOTER_REACH * diameter), widest = (float) (TOO_WIDE * diameter);
	int chosen = 0;

	for (int i = 0; i < party->count && chosen < MOST_VOTERS; i++)
	{
		out[chosen] = key_surfel(party->company[i]);
		chosen += (party->squares[i] < reach * reach) & (party->company[i]->span <= widest);
	}
	return chosen;
}

static int
planes_near(const Proposer *proposer, const Key *key)
{
	const Terrain *terrain = proposer->terrain;
	double size = proposer->locator->typical;
	double step = fmin(size / PLANE_PROBES / pixel_width(&terrain->lens, key->point[2]), 1000);
	int counts[MAX_BACKDROPS] = {0}, planes = 0;

	for (int v = -PLANE_PROBES; v <= PLANE_PROBES; v++)
		for (int u = -PLANE_PROBES; u <= PLANE_PROBES; u++)
		{
			const Cell *cell = terrain_cell(terrain, key->cell % terrain->width + (int) (u * step),
											key->cell / terrain->width + (int) (v * step));

			if (cell && cell_is_backdrop(cell, FLOOR_SIZE * size))
				counts[cell->backdrop]++;
		}
	for (int i = 0; i < MAX_BACKDROPS; i++)
		if (counts[i] >= FEWEST_PROBES &&
			plane_height(&terrain->backdrops[i], vec3_load(key->point)) > 0)
			planes |= 1 << i;
	return planes;
}

static bool
can_hold(const Terrain *terrain, const Key *key, const Sought *item)
{
	return item->table && key->span <= TOO_WIDE * item->diameter &&
		   !is_too_rough(terrain, key, item->diameter);
}

/*
 * Writes the meshes to try, and returns how many. The company is of the patch. Those high on its
 * shortlist come first, but give way as they are tried there in vain.
 */
static int
choose_items(Proposer *proposer, const Party *party, int wanted, int *out)
{
	const Locator *locator = proposer->locator;
	Record **records = &proposer->records[party->reference->patch];

	if (!*records)
		*records = mem_zero((size_t) locator->count, sizeof(Record));

	ScratchMark mark = scratch_mark();
	int *order = scratch_alloc((size_t) locator->count, sizeof(int)), count = 0;
	uint64_t *ranks = scratch_alloc((size_t) locator->count, sizeof(uint64_t));
	Surfel surfels[MOST_VOTERS];

	shortlist_rank(&locator->shortlist, surfels, choose_voters(party, INFINITY, surfels),
				   &proposer->rng, order);
	for (int i = 0; i < locator->count; i++)
	{
		Record record = (*records)[order[i]];
		float urgency = HOPE_WEIGHT * record.hope - logf((float) (count + 1) * (record.tries + 1));

		if (can_hold(proposer->terrain, party->reference, &locator->items[order[i]]))
			ranks[count++] = falling_key(urgency) << 32 | (uint32_t) order[i];
	}
	sort_keys(ranks, (size_t) count);
	count = MIN(count, wanted);
	for (int i = 0; i < count; i++)
	{
		out[i] = (int) (uint32_t) ranks[i];
		(*records)[out[i]].tries++;
	}
	scratch_release(mark);
	return count;
}

bool
proposer_has_covered(const Proposer *proposer)
{
	return proposer->next >= proposer->pressing;
}

void
proposer_learn(Proposer *proposer, const Guess *guess)
{
	Record *record = &proposer->records[proposer->terrain->cells[guess->cell].patch][guess->item];

	record->hope = (float) MAX(record->hope, MIN(guess->merit, 0) - HOPELESS);
}

static int
vote(const Locator *locator, const Party *party, int number, Guess *out)
{
	const Sought *item = &locator->items[number];
	Surfel surfels[MOST_VOTERS];
	Proposal proposals[POSES];
	int count = choose_voters(party, item->diameter, surfels);

	if (count < FEWEST_VOTERS)
		return 0;

	Voters voters = voters_create(surfels, (size_t) count);

	count = propose_motions(item->table, &voters, unit_surfel(key_surfel(party->reference)), 1,
							proposals, POSES);
	mem_free(voters.columns);
	for (int i = 0; i < count; i++)
		out[i] = (Guess){number, motion_inverse(&proposals[i].motion), party->reference->cell,
						 party->planes};
	return count;
}

/* After the last the first comes again, for other meshes and voters. NULL if all are claimed. */
static const Key *
next_reference(Proposer *proposer, const Claims *claims)
{
	for (int left = proposer->queue_length; left > 0; left--)
	{
		uint64_t entry = proposer->queue[proposer->next++ % proposer->queue_length];
		const Key *key = &proposer->keys.keys[(uint32_t) entry];
		int owner = claims->owners[key->cell];

		if (owner < 0 || claims->challenges[owner]-- > 0)
			return key;
	}
	return NULL;
}

Guess *
propose_guesses(Proposer *proposer, const Claims *claims, int references, int *count)
{
	const Locator *locator = proposer->locator;
	int tries = (int) (TRIES * CLAMP(sqrt((double) locator->count / USUAL_MESHES), 1, MOST_GROWTH));
	Guess *guesses = scratch_alloc((size_t) references * tries * POSES, sizeof(Guess));
	ScratchMark mark = scratch_mark();
	Party *parties = scratch_alloc((size_t) references, sizeof(Party));
	int16_t *owners = scratch_alloc((size_t) proposer->keys.count, sizeof(int16_t));
	uint64_t *ballots = scratch_alloc((size_t) references * tries, sizeof(uint64_t));
	int *items = scratch_alloc((size_t) tries, sizeof(int));
	size_t ballot_count = 0;

	for (int i = 0; i < proposer->keys.count; i++)
		owners[i] = claims->owners[proposer->keys.keys[i].cell];
	for (int i = 0; i < references && (parties[i].reference = next_reference(proposer, claims));
		 i++)
	{
		Party *party = &parties[i];
		double draw = rng_uniform(&proposer->rng), largest = 0;

		party->planes = planes_near(proposer, party->reference);
		gather_company(proposer, owners, SAME_PATCH, locator->largest, party);
		for (int k = choose_items(proposer, party, tries, items); k-- > 0;)
		{
			ballots[ballot_count++] = (uint64_t) items[k] << 32 | (uint32_t) i;
			largest = fmax(largest, locator->items[items[k]].diameter);
		}
		if (draw > PATCH_SHARE || party->count < 3 * FEWEST_VOTERS)
			gather_company(proposer, owners, draw < PATCH_SHARE + BLOB_SHARE ? SAME_BLOB : ALL_NEAR,
						   largest, party);
	}

	/* Mesh by mesh, so that its table stays in the processor's cache. */
	sort_keys(ballots, ballot_count);
	*count = 0;
	for (size_t i = 0; i < ballot_count; i++)
		*count += vote(locator, &parties[(uint32_t) ballots[i]], (int) (ballots[i] >> 32),
					   guesses + *count);
	scratch_release(mark);
	return guesses;
}
