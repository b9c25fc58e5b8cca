#include "locate/locate.h"

#include <stdlib.h>

#include "locate/propose.h"
#include "locate/scale.h"
#include "render/raster.h"
#include "sensor/noise.h"

/* A frame is shrunk to about the first number of cells, or less far if its objects are small. */
#define USUAL_CELLS 100000
#define MOST_CELLS 700000
#define CELLS_ACROSS 20 /* the smallest mesh */

/* The work of one round, for a frame of the usual number of cells. */
#define REFERENCES 120
#define REFINED 150
#define CHECKED 24

/* So many rounds are run, and more for as long as they find new objects, up to the most. */
#define USUAL_ROUNDS 6
#define MOST_ROUNDS 16

/* A guess loses this much merit for each better one from its patch, so that all get a turn. */
#define CROWDING 0.03

/* Poses of a mesh that are closer than this share of its diameter are one. */
#define SAME_POSE 0.08

/* In the contest for cells, against the log of the odds. */
#define EVIDENCE_WEIGHT 4

/* A pose is dropped if better ones have taken this share of its cells. */
#define MOST_SHARED 0.3

/* From this score, a winner's cells give only a few more references, which seek a better pose. */
#define SETTLED 0.8
#define CHALLENGES 6

/* A wrong depth scale is named only if the right one shows so many objects with such a score. */
#define PROOFS 2
#define SURE 0.95

#define FINE ((Effort){96, 32, 5, 0.04})
#define FINEST ((Effort){LOOK_FACES, LOOK_RIM, 4, 0})

const Option locate_options[] = {
	{"min_score", OPTION_NUMBER, "0.4", 0, 1},
	{"effort", OPTION_INTEGER, "1", 1, 20},
	{0},
};

typedef struct Search
{
	const Locator *locator;
	Terrain terrain;
	double least_score;
	int count;
	Found *checked;
	int winner_count, *winners; /* numbers of the checked */
	Claims claims;
} Search;

static int
by_merit(const void *left, const void *right)
{
	const Guess *a = left, *b = right;

	return a->merit != b->merit ? (a->merit < b->merit) - (a->merit > b->merit) : a->cell - b->cell;
}

static bool
is_same(const Search *search, const Guess *guess, int number, const Motion *pose)
{
	const Sought *item = &search->locator->items[number];

	return guess->item == number &&
		   motion_distance(&guess->pose, pose, item->ball) < SAME_POSE * item->diameter;
}

static bool
is_new(const Search *search, const Guess *guess, const Guess *kept, int count)
{
	for (int i = 0; i < count; i++)
		if (is_same(search, guess, kept[i].item, &kept[i].pose))
			return false;
	for (int i = 0; i < search->count; i++)
		if (is_same(search, guess, search->checked[i].item, &search->checked[i].pose))
			return false;
	return true;
}

/* Moves the best distinct guesses to the front, and returns how many there are. */
static int
keep_best(const Search *search, Guess *guesses, int count, int most, double crowding)
{
	ScratchMark mark = scratch_mark();
	int *taken = scratch_zero((size_t) search->terrain.patches.count, sizeof(int)), kept = 0;

	qsort(guesses, (size_t) count, sizeof(Guess), by_merit);
	for (int i = 0; i < count; i++)
	{
		check_interrupts();
		if (!is_new(search, &guesses[i], guesses, kept))
			continue;
		guesses[kept] = guesses[i];
		guesses[kept++].merit -= crowding * taken[search->terrain.cells[guesses[i].cell].patch]++;
	}
	qsort(guesses, (size_t) kept, sizeof(Guess), by_merit);
	scratch_release(mark);
	return MIN(kept, most);
}

static void
refine_guess(const Search *search, Guess *guess)
{
	const Terrain *terrain = &search->terrain;
	const Sought *item = &search->locator->items[guess->item];

	fit_look(terrain, item, item_look(item, &guess->pose, &terrain->lens), FINE, &guess->pose);
	guess->merit =
		glance(terrain, item, item_look(item, &guess->pose, &terrain->lens), FINEST, &guess->pose);
}

/* The stored looks are from nearby directions, so the last fit is to the mesh's own rendering. */
static Found
check_guess(const Search *search, const Guess *guess)
{
	const Terrain *terrain = &search->terrain;
	const Sought *item = &search->locator->items[guess->item];
	int margin =
		MIN(terrain->height / 2, (MAX_VIEW_SIZE - MAX(terrain->width, terrain->height)) / 2);
	PixelBox window = {-margin, -margin, terrain->width + margin, terrain->height + margin};
	Found found = {guess->item, guess->pose};

	for (int pass = 0; pass < 2; pass++)
	{
		ScratchMark mark = scratch_mark();
		Sprite sprite = sprite_draw(&item->mesh, &found.pose, &terrain->lens, window);
		Look look;

		look_of_sprite(&look, &sprite, &found.pose, &terrain->lens);
		if (pass == 0)
			fit_look(terrain, item, &look, FINEST, &found.pose);
		else
			found.verdict = judge_sprite(terrain, item, &found.pose, &sprite, &look);
		scratch_release(mark);
	}
	found.score = 1 / (1 + exp(-found.verdict.odds));
	if (found.score < fmin(search->least_score, SETTLED))
	{
		mem_free(found.verdict.cells);
		found.verdict = (Verdict){0};
	}
	return found;
}

/* Of two likely poses, the one that explains more wins: a part may fit well within a larger one. */
static double
standing(const Found *found)
{
	return found->verdict.odds + EVIDENCE_WEIGHT * log(fmax(found->verdict.evidence, 1));
}

/* Gives each cell to one of the checked poses that score at least so much. */
static void
choose_winners(Search *search, double least_score)
{
	ScratchMark mark = scratch_mark();
	Guess *ranks = scratch_alloc((size_t) search->count, sizeof(Guess));
	int16_t *owners = search->claims.owners;
	int count = 0;

	for (int i = 0; i < search->count; i++)
		if (search->checked[i].score >= least_score && search->checked[i].verdict.count > 0)
			ranks[count++] = (Guess){.merit = standing(&search->checked[i]), .cell = i};
	qsort(ranks, (size_t) count, sizeof(Guess), by_merit);
	memset(owners, -1, (size_t) search->terrain.width * search->terrain.height * sizeof(int16_t));
	search->winner_count = 0;
	for (int rank = 0; rank < count; rank++)
	{
		int number = ranks[rank].cell, shared = 0;
		const Verdict *verdict = &search->checked[number].verdict;

		check_interrupts();
		for (int i = 0; i < verdict->count; i++)
			shared += owners[verdict->cells[i]] >= 0;
		if (shared > MOST_SHARED * verdict->count)
			continue;
		for (int i = 0; i < verdict->count; i++)
			if (owners[verdict->cells[i]] < 0)
				owners[verdict->cells[i]] = (int16_t) number;
		search->winners[search->winner_count++] = number;
	}
	scratch_release(mark);
}

static void
run_round(Search *search, Proposer *proposer)
{
	ScratchMark mark = scratch_mark();
	Guess *guesses = scratch_alloc((size_t) REFERENCES * GUESSES_PER_REFERENCE, sizeof(Guess));
	int count = propose_guesses(proposer, &search->claims, REFERENCES, guesses);

	count = keep_best(search, guesses, count, REFINED, CROWDING / 4);
	for (int i = 0; i < count; i++)
		refine_guess(search, &guesses[i]);
	count = keep_best(search, guesses, count, CHECKED, CROWDING);
	for (int i = 0; i < count; i++)
	{
		search->claims.challenges[search->count] = CHALLENGES;
		search->checked[search->count++] = check_guess(search, &guesses[i]);
	}
	choose_winners(search, SETTLED);
	scratch_release(mark);
}

static int
choose_stride(const Locator *locator, const DepthImage *frame, float distance)
{
	const Image *image = &frame->distance;
	Lens lens = depth_lens(frame);
	double area = (double) image_area(image);
	double stride = fmin(ceil(sqrt(area / USUAL_CELLS)),
						 floor(locator->smallest / pixel_width(&lens, distance) / CELLS_ACROSS));

	stride = fmax(stride, ceil(sqrt(area / MOST_CELLS)));
	stride = fmin(stride, MIN(image->width, image->height) / 4.0);
	return (int) fmax(stride, ceil((double) MAX(image->width, image->height) / MAX_VIEW_SIZE));
}

/* A pixel belongs to its cell's owner, unless a jump runs through the cell. */
static int16_t *
pixel_owners(const Search *search, const Image *image, const int16_t *ranks)
{
	const Terrain *terrain = &search->terrain;
	int16_t *owners = scratch_alloc(image_area(image), sizeof(int16_t)), *out = owners;

	for (int y = 0; y < image->height; y++)
	{
		int row = MIN(y / terrain->stride, terrain->height - 1) * terrain->width;

		check_interrupts();
		for (int x = 0; x < image->width; x++)
		{
			int cell = row + MIN(x / terrain->stride, terrain->width - 1);
			int owner = search->claims.owners[cell];
			float z = image_row(image, y)[x];
			bool same = owner >= 0 && fabsf(z - terrain->cells[cell].z) <
										  surface_jump(0) * pixel_width(&terrain->lens, z);

			*out++ = (int16_t) (same && z > 0 ? ranks[owner] : -1);
		}
	}
	return owners;
}

static Findings
findings_of(const Search *search, const DepthImage *frame)
{
	int count = search->winner_count;
	Findings findings = {count, scratch_alloc((size_t) count, sizeof(Found)), NULL, search->count,
						 search->checked};
	Guess *order = scratch_alloc((size_t) count, sizeof(Guess));
	int16_t *ranks = scratch_alloc((size_t) search->count, sizeof(int16_t));

	for (int i = 0; i < count; i++)
		order[i] = (Guess){.merit = search->checked[search->winners[i]].verdict.odds,
						   .cell = search->winners[i]};
	qsort(order, (size_t) count, sizeof(Guess), by_merit);
	for (int i = 0; i < count; i++)
	{
		findings.found[i] = search->checked[order[i].cell];
		ranks[order[i].cell] = (int16_t) i;
	}
	findings.owners = pixel_owners(search, &frame->distance, ranks);
	return findings;
}

static Findings
search_frame(const Locator *locator, const DepthImage *frame, float distance, int effort,
			 double least_score)
{
	int stride = choose_stride(locator, frame, distance);
	size_t room = (size_t) MOST_ROUNDS * effort * CHECKED;
	Search search = {locator, terrain_create(frame, stride, locator->largest), least_score,
					 .checked = scratch_alloc(room, sizeof(Found)),
					 .winners = scratch_alloc(room, sizeof(int))};
	size_t cells = (size_t) search.terrain.width * search.terrain.height;
	Proposer *proposer = proposer_create(&search.terrain, locator);

	search.claims =
		(Claims){scratch_alloc(cells, sizeof(int16_t)), scratch_alloc(room, sizeof(int))};
	choose_winners(&search, SETTLED);
	for (int round = 0, last = USUAL_ROUNDS * effort; round < last; round++)
	{
		int before = search.winner_count;

		run_round(&search, proposer);
		if (search.winner_count > before)
			last = CLAMP(round + 1 + effort, last, MOST_ROUNDS * effort);
	}
	choose_winners(&search, least_score);
	debug_note("locate: %d x %d cells, noise %.2f, blur %.2f, %d patches, %d poses checked",
			   search.terrain.width, search.terrain.height, search.terrain.noise,
			   search.terrain.blur, search.terrain.patches.count, search.count);
	return findings_of(&search, frame);
}

static int
count_sure(const Findings *findings)
{
	int count = 0;

	for (int i = 0; i < findings->checked_count; i++)
		count += findings->checked[i].score >= SURE;
	return count;
}

/* Fails if another of the usual depth scales clearly shows the meshes. */
static void
try_other_scales(const Locator *locator, const DepthImage *frame, float distance)
{
	float factors[MAX_DOUBTS];

	for (int i = 0, count = doubtful_scales(locator, frame, distance, factors); i < count; i++)
	{
		ScratchMark mark = scratch_mark();
		DepthImage other = *frame;

		other.distance = scratch_image(frame->distance.width, frame->distance.height);
		for (size_t k = 0; k < image_area(&other.distance); k++)
			other.distance.pixels[k] = frame->distance.pixels[k] * factors[i];

		int found = search_frame(locator, &other, distance * factors[i], 1, SURE).count;

		if (found >= PROOFS)
			fail_scale(distance, factors[i], found);
		scratch_release(mark);
	}
}

Findings
locate(const Locator *locator, const DepthImage *frame, const Settings *given)
{
	Settings settings = {0};
	size_t area = image_area(&frame->distance);
	float distance = check_frame(locator, frame);

	settings_resolve(&settings, given, locate_options);
	if (distance == 0)
		return (Findings){
			.owners = memset(scratch_alloc(area, sizeof(int16_t)), -1, area * sizeof(int16_t))};

	Findings findings = search_frame(locator, frame, distance, setting_int(&settings, "effort"),
									 setting_number(&settings, "min_score"));

	if (count_sure(&findings) == 0)
		try_other_scales(locator, frame, distance);
	return findings;
}
