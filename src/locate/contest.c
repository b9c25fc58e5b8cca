#include "locate/contest.h"

#include "base/sort_keys.h"
#include "sensor/noise.h"

/* A pose is dropped if better ones hold this share of its cells. */
#define MOST_SHARED 0.4

/* It takes a cell from a better pose if it is closer to it by so many tolerances. */
#define CLEARLY_CLOSER 0.4F

/* Poses of a mesh whose centres are within this share of its diameter are of one object. */
#define SAME_PLACE 0.1

/* The scoring has seen locators of up to so many meshes. */
#define MOST_MESHES_SEEN 48

Contest
contest_create(Terrain *terrain, int room)
{
	size_t area = (size_t) terrain->width * terrain->height;

	return (Contest){terrain, .entries = scratch_alloc((size_t) room, sizeof(Found)),
					 .winners = scratch_alloc((size_t) room, sizeof(int)),
					 .owners =
						 memset(scratch_alloc(area, sizeof(int16_t)), -1, area * sizeof(int16_t)),
					 .gaps = scratch_alloc(area, sizeof(float))};
}

/* The numbers of the entries with cells and at least this score, best first. In scratch memory. */
static int *
ranked_entries(const Contest *contest, double least_score, int *count)
{
	uint64_t *ranks = scratch_alloc((size_t) contest->count, sizeof(uint64_t));
	int *order = scratch_alloc((size_t) contest->count, sizeof(int));

	*count = 0;
	for (int i = 0; i < contest->count; i++)
		if (contest->entries[i].score >= least_score && contest->entries[i].verdict.cells)
			ranks[(*count)++] = falling_key(contest->entries[i].odds) << 32 | (uint32_t) i;
	sort_keys(ranks, (size_t) *count);
	for (int i = 0; i < *count; i++)
		order[i] = (int) (uint32_t) ranks[i];
	return order;
}

/* The two likeliest objects that fit a cell, each by its best entry that does. */
typedef struct Bids
{
	int16_t count, entries[2];
	float gaps[2];
} Bids;

/* For each entry, the best one of its mesh at its place, which stands for that object. */
static int *
find_leaders(const Contest *contest, const Locator *locator, const int *order, int count)
{
	int *leaders = scratch_alloc((size_t) contest->count, sizeof(int));

	for (int i = 0; i < count; i++)
	{
		const Found *entry = &contest->entries[order[i]];
		const Sought *item = &locator->items[entry->item];
		Vec3 centre = motion_apply(&entry->pose, item->ball.centre);

		check_interrupts();
		leaders[order[i]] = order[i];
		for (int k = 0; k < i && leaders[order[i]] == order[i]; k++)
		{
			const Found *other = &contest->entries[order[k]];

			if (other->item == entry->item &&
				vec3_length(vec3_sub(motion_apply(&other->pose, item->ball.centre), centre)) <
					SAME_PLACE * item->diameter)
				leaders[order[i]] = leaders[order[k]];
		}
	}
	return leaders;
}

static void
place_bids(const Verdict *verdict, int number, const int *leaders, Bids *all)
{
	check_interrupts();
	for (const FittingCell *cell = verdict->cells; cell < verdict->cells + verdict->count; cell++)
	{
		Bids *bids = &all[cell->number];

		if (bids->count == 2 || (bids->count == 1 && leaders[bids->entries[0]] == leaders[number]))
			continue;
		bids->entries[bids->count] = (int16_t) number;
		bids->gaps[bids->count++] = cell->gap;
	}
}

static void
weigh_rivals(const Contest *contest, Found *entry, int leader, const int *leaders, const Bids *all)
{
	const Verdict *verdict = &entry->verdict;
	float sums[CLUE_COUNT] = {0};

	check_interrupts();
	for (const FittingCell *cell = verdict->cells; cell < verdict->cells + verdict->count; cell++)
	{
		const Bids *bids = &all[cell->number];
		int place = leaders[bids->entries[0]] == leader;

		if (place == bids->count)
			continue;

		const Found *rival = &contest->entries[bids->entries[place]];
		float share = (float) rival->score;

		sums[CLUE_RIVAL_ODDS] += rival->odds - LEAST_RIVAL_ODDS;
		sums[CLUE_RIVAL_SHARE] += share;
		sums[CLUE_RIVAL_ALIKE] += rival->item == entry->item ? share : 0;
		sums[CLUE_RIVAL_SIZE] += share * (float) (rival->verdict.count - verdict->count) /
								 (float) (rival->verdict.count + verdict->count);
		sums[CLUE_RIVAL_FIT] += share * (cell->gap - bids->gaps[place]);
		sums[CLUE_RIVAL_LEADS] += (float) (rival->odds > entry->odds);
	}
	for (Clue clue = CLUE_RIVAL_ODDS; clue <= CLUE_RIVAL_LEADS; clue++)
		entry->clues[clue] = sums[clue] / (float) verdict->count;
}

void
contest_compare(Contest *contest, const Locator *locator)
{
	ScratchMark mark = scratch_mark();
	int count, *order = ranked_entries(contest, 0, &count);
	int *leaders = find_leaders(contest, locator, order, count);
	int *twins = scratch_zero((size_t) contest->count, sizeof(int));
	Bids *bids =
		scratch_zero((size_t) contest->terrain->width * contest->terrain->height, sizeof(Bids));

	for (int i = 0; i < count; i++)
	{
		place_bids(&contest->entries[order[i]].verdict, order[i], leaders, bids);
		twins[leaders[order[i]]]++;
	}
	for (int i = 0; i < count; i++)
	{
		Found *entry = &contest->entries[order[i]];
		int leader = leaders[order[i]];

		entry->clues[CLUE_ODDS] = entry->odds;
		entry->clues[CLUE_TWIN_ODDS] = contest->entries[leader].odds;
		entry->clues[CLUE_TWINS] = logf((float) MIN(twins[leader], 8));
		entry->clues[CLUE_MESHES] = logf((float) MIN(locator->count, MOST_MESHES_SEEN));
		weigh_rivals(contest, entry, leader, leaders, bids);
	}
	scratch_release(mark);
}

static bool
can_take(const Contest *contest, const FittingCell *cell)
{
	return contest->owners[cell->number] < 0 ||
		   cell->gap + CLEARLY_CLOSER < contest->gaps[cell->number];
}

static void
try_entry(Contest *contest, int number)
{
	const Verdict *verdict = &contest->entries[number].verdict;
	const FittingCell *end = verdict->cells + verdict->count;
	int shared = 0;

	check_interrupts();
	for (const FittingCell *cell = verdict->cells; cell < end; cell++)
		shared += !can_take(contest, cell);
	if (shared > MOST_SHARED * verdict->count)
		return;
	for (const FittingCell *cell = verdict->cells; cell < end; cell++)
		if (can_take(contest, cell))
		{
			contest->owners[cell->number] = (int16_t) number;
			contest->gaps[cell->number] = cell->gap;
		}
	contest->winners[contest->winner_count++] = number;
}

void
contest_decide(Contest *contest, double least_score)
{
	ScratchMark mark = scratch_mark();
	size_t area = (size_t) contest->terrain->width * contest->terrain->height;
	int32_t *marks = contest->terrain->marks;
	int count, *order = ranked_entries(contest, least_score, &count);

	memset(contest->owners, -1, area * sizeof(int16_t));
	contest->winner_count = 0;
	for (int i = 0; i < count; i++)
		try_entry(contest, order[i]);
	for (size_t i = 0; i < area; i++)
		marks[i] = (marks[i] & ~MARK_CLAIMED) | (contest->owners[i] >= 0) * MARK_CLAIMED;
	scratch_release(mark);
}

/* A pixel belongs to its cell's owner, unless a jump runs through the cell. */
static int16_t *
pixel_owners(const Contest *contest, const Image *image, const int16_t *ranks)
{
	const Terrain *terrain = contest->terrain;
	int16_t *owners = scratch_alloc(image_area(image), sizeof(int16_t)), *out = owners;

	for (int y = 0; y < image->height; y++)
	{
		int row = MIN(y / terrain->stride, terrain->height - 1) * terrain->width;

		check_interrupts();
		for (int x = 0; x < image->width; x++)
		{
			int cell = row + MIN(x / terrain->stride, terrain->width - 1);
			int owner = contest->owners[cell];
			float z = image_row(image, y)[x];
			bool same = owner >= 0 && fabsf(z - terrain->cells[cell].z) <
										  surface_jump(0) * pixel_width(&terrain->lens, z);

			*out++ = (int16_t) (same && z > 0 ? ranks[owner] : -1);
		}
	}
	return owners;
}

Findings
contest_findings(const Contest *contest, const Image *frame)
{
	size_t count = (size_t) contest->winner_count;
	Findings findings = {(int) count, scratch_alloc(count, sizeof(Found))};
	int16_t *ranks = scratch_alloc((size_t) contest->count, sizeof(int16_t));

	for (size_t i = 0; i < count; i++)
	{
		findings.found[i] = contest->entries[contest->winners[i]];
		ranks[contest->winners[i]] = (int16_t) i;
	}
	findings.owners = pixel_owners(contest, frame, ranks);
	return findings;
}
