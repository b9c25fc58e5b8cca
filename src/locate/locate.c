#include "locate/locate.h"

#include <stdlib.h>

#include "locate/propose.h"
#include "locate/scale.h"
#include "render/raster.h"

/* A frame is shrunk to about the first number of cells, or less far if its objects are small. */
#define USUAL_CELLS 100000
#define MOST_CELLS 700000
#define CELLS_ACROSS 20 /* the smallest mesh */
#define FEW_PIXELS 30   /* across the typical one */

/* In typical diameters. A few meshes that are larger must not join all objects to the floor. */
#define USUAL_SIZE 2

/* The work of one round. */
#define REFERENCES 120
#define REFINED 200
#define CHECKED 28

/* So many rounds are run, and more while they find objects or clutter is left, up to the most. */
#define USUAL_ROUNDS 6
#define MOST_ROUNDS 16

/* The merits below which a guess is dropped, before it is refined and after. */
#define LEAST_ROUGH_MERIT (-11)
#define LEAST_FINE_MERIT (-4.5)

/*
 * So that all places get a turn, a guess loses the log of the number of better ones from its patch,
 * and this much for each twin. So many times the wanted number are looked at.
 */
#define TWIN_COST 0.5
#define POOL 3

/* Poses of a mesh that are closer than this share of its diameter are one. */
#define SAME_POSE 0.08

/*
 * The score is trained on locators of so many meshes. Among more, one is likelier to fit by chance,
 * and the odds fall with this power of their number.
 */
#define TRAINED_MESHES 48
#define RIVALRY 0.5

/* From this score, a winner's cells give only a few more references, which seek a better pose. */
#define SETTLED 0.8
#define CHALLENGES 4

/*
 * A frame with no settled row may have a wrong scale. That is named only if the right one shows so
 * many objects with such a score.
 */
#define PROOFS 2
#define SURE 0.95

#define ROUGH ((Effort){32, 16, 2, 0.08})
#define GLIMPSE ((Effort){64, 16})
#define FINE ((Effort){LOOK_FACES, LOOK_RIM, 4, 0.05})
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
	Proposer *proposer;
	Contest contest;
	Guess *checked; /* for each of its entries */
	Claims claims;
} Search;

void (*locate_watcher)(Stage stage, const Guess *guess, const float *clues);

static int
by_merit(const void *left, const void *right)
{
	const Guess *a = left, *b = right;

	return a->merit != b->merit ? (a->merit < b->merit) - (a->merit > b->merit) : a->cell - b->cell;
}

/* The guesses that went before one. */
typedef struct Crowd
{
	bool same;
	int neighbours; /* from its patch */
	int twins;      /* of its mesh at its place, as the equal poses of a symmetric part are */
} Crowd;

static void
count_crowd(const Search *search, const Guess *guess, const Guess *others, int count, Crowd *crowd)
{
	const Sought *item = &search->locator->items[guess->item];
	const Cell *cells = search->terrain.cells;
	Vec3 centre = motion_apply(&guess->pose, item->ball.centre);
	double near = SAME_POSE * item->diameter;

	for (const Guess *other = others; other < others + count && !crowd->same; other++)
	{
		crowd->neighbours += cells[other->cell].patch == cells[guess->cell].patch;
		if (other->item != guess->item ||
			vec3_length(vec3_sub(motion_apply(&other->pose, item->ball.centre), centre)) > near)
			continue;
		crowd->twins++;
		crowd->same = motion_distance(&guess->pose, &other->pose, item->ball) < near;
	}
}

/* Moves the best distinct guesses to the front, and returns how many there are. */
static int
keep_best(const Search *search, Guess *guesses, int count, int most)
{
	int kept = 0;

	qsort(guesses, (size_t) count, sizeof(Guess), by_merit);
	for (int i = 0; i < count && kept < POOL * most; i++)
	{
		Crowd crowd = {0};

		check_interrupts();
		count_crowd(search, &guesses[i], search->checked, search->contest.count, &crowd);
		count_crowd(search, &guesses[i], guesses, kept, &crowd);
		if (crowd.same)
			continue;
		guesses[kept] = guesses[i];
		guesses[kept++].merit -= log1p(crowd.neighbours) + TWIN_COST * crowd.twins;
	}
	qsort(guesses, (size_t) kept, sizeof(Guess), by_merit);
	return MIN(kept, most);
}

static double
weigh(Stage stage, const Guess *guess, const float *clues)
{
	if (locate_watcher)
		locate_watcher(stage, guess, clues);
	return weigh_clues(&judges[stage_judge(stage)], clues);
}

/* Fits each guess to the frame and gives it a merit. Returns how many are worth keeping. */
static int
improve_guesses(const Search *search, Stage stage, Guess *guesses, int count)
{
	const Terrain *terrain = &search->terrain;
	bool rough = stage == STAGE_PROPOSED;
	int kept = 0;

	for (int i = 0; i < count; i++)
	{
		Guess guess = guesses[i];
		const Sought *item = &search->locator->items[guess.item];
		const Look *look = item_look(item, &guess.pose, &terrain->lens);
		float clues[GLANCE_CLUES];

		check_interrupts();
		if (!fit_look(terrain, item, look, rough ? ROUGH : FINE, &guess.pose))
			continue;
		if (!rough)
			fit_look(terrain, item, item_look(item, &guess.pose, &terrain->lens), FINEST,
					 &guess.pose);
		look = item_look(item, &guess.pose, &terrain->lens);
		glance(terrain, item, look, rough ? GLIMPSE : FINE, &guess, clues);
		guess.merit = weigh(stage, &guess, clues);
		if (!rough)
			proposer_learn(search->proposer, &guess);
		if (guess.merit > (rough ? LEAST_ROUGH_MERIT : LEAST_FINE_MERIT))
			guesses[kept++] = guess;
	}
	return kept;
}

static void
set_odds(Found *found, double odds)
{
	found->odds = (float) odds;
	found->score = 1 / (1 + exp(-odds));
}

static void
forget_cells(Found *found)
{
	if (found->verdict.cells)
		mem_free(found->verdict.cells);
	found->verdict.cells = NULL;
}

/* The stored looks are from nearby directions, so the last fit is to the mesh's own rendering. */
static Found
check_guess(const Search *search, Guess *guess)
{
	const Terrain *terrain = &search->terrain;
	const Sought *item = &search->locator->items[guess->item];
	int margin =
		MIN(terrain->height / 2, (MAX_VIEW_SIZE - MAX(terrain->width, terrain->height)) / 2);
	PixelBox window = {-margin, -margin, terrain->width + margin, terrain->height + margin};
	ScratchMark mark = scratch_mark();
	Sprite sprite = sprite_draw(&item->mesh, &guess->pose, &terrain->lens, window);
	Found found = {guess->item};
	Look look;

	look_of_sprite(&look, &sprite, &guess->pose, &terrain->lens);
	fit_look(terrain, item, &look, FINEST, &guess->pose);
	sprite = sprite_draw(&item->mesh, &guess->pose, &terrain->lens, window);
	look_of_sprite(&look, &sprite, &guess->pose, &terrain->lens);
	glance(terrain, item, &look, FINEST, guess, found.clues);
	found.clues[CLUE_FIRMNESS] = firmness(terrain, item, &look, &guess->pose);
	found.pose = guess->pose;
	found.verdict = judge_sprite(terrain, item, &guess->pose, &sprite, found.clues);
	scratch_release(mark);
	set_odds(&found,
			 found.verdict.count > 0 ? weigh(STAGE_CHECKED, guess, found.clues) : -INFINITY);
	if (found.odds < LEAST_RIVAL_ODDS)
		forget_cells(&found);
	return found;
}

static void
run_round(Search *search)
{
	ScratchMark mark = scratch_mark();
	Contest *contest = &search->contest;
	int count;
	Guess *guesses = propose_guesses(search->proposer, &search->claims, REFERENCES, &count);

	count = improve_guesses(search, STAGE_PROPOSED, guesses, count);
	count = keep_best(search, guesses, count, REFINED);
	count = improve_guesses(search, STAGE_REFINED, guesses, count);
	count = keep_best(search, guesses, count, CHECKED);
	for (int i = 0; i < count; i++)
	{
		contest->entries[contest->count] = check_guess(search, &guesses[i]);
		search->claims.challenges[contest->count] = CHALLENGES;
		search->checked[contest->count++] = guesses[i];
	}
	contest_decide(contest, SETTLED);
	scratch_release(mark);
}

static void
score_entries(Search *search)
{
	Contest *contest = &search->contest;
	double chance = RIVALRY * log(fmax((double) search->locator->count / TRAINED_MESHES, 1));

	contest_compare(contest, search->locator);
	for (int i = 0; i < contest->count; i++)
		if (contest->entries[i].verdict.cells)
			set_odds(&contest->entries[i],
					 weigh(STAGE_SCORED, &search->checked[i], contest->entries[i].clues) - chance);
}

/*
 * Single pixels have a camera's grain, which cuts all objects into scraps. So they are taken only
 * if most meshes need them, and not for a few small ones.
 */
static int
choose_stride(const Locator *locator, const DepthImage *frame, float distance)
{
	const Image *image = &frame->distance;
	Lens lens = depth_lens(frame);
	double area = (double) image_area(image);
	double width = pixel_width(&lens, distance);
	double finest = locator->typical / width < FEW_PIXELS ? 1 : 2;
	double stride = fmin(ceil(sqrt(area / USUAL_CELLS)),
						 fmax(floor(locator->smallest / width / CELLS_ACROSS), finest));

	stride = fmax(stride, ceil(sqrt(area / MOST_CELLS)));
	stride = fmin(stride, MIN(image->width, image->height) / 4.0);
	return (int) fmax(stride, ceil((double) MAX(image->width, image->height) / MAX_VIEW_SIZE));
}

static Findings
search_frame(const Locator *locator, const DepthImage *frame, float distance, int effort,
			 double least_score)
{
	int stride = choose_stride(locator, frame, distance);
	int room = MOST_ROUNDS * effort * CHECKED;
	Search search = {
		locator, terrain_create(frame, stride, USUAL_SIZE * locator->typical, locator->largest)};

	search.proposer = proposer_create(&search.terrain, locator);
	search.contest = contest_create(&search.terrain, room);
	search.checked = scratch_alloc((size_t) room, sizeof(Guess));
	search.claims = (Claims){search.contest.owners, scratch_alloc((size_t) room, sizeof(int))};
	for (int round = 0, last = USUAL_ROUNDS * effort; round < last; round++)
	{
		int before = search.contest.winner_count;

		run_round(&search);
		if (search.contest.winner_count > before || !proposer_has_covered(search.proposer))
			last = CLAMP(round + 1 + effort, last, MOST_ROUNDS * effort);
	}
	proposer_free(search.proposer);
	score_entries(&search);
	contest_decide(&search.contest, least_score);
	for (int i = 0; i < search.contest.count; i++)
		forget_cells(&search.contest.entries[i]);
	debug_note("locate: %d x %d cells, noise %.2f, blur %.2f, %d patches, %d poses checked",
			   search.terrain.width, search.terrain.height, search.terrain.noise,
			   search.terrain.blur, search.terrain.patches.count, search.contest.count);
	return contest_findings(&search.contest, &frame->distance);
}

/* Fails if undoing one of the usual mistakes clearly shows the meshes. */
static void
try_corrections(const Locator *locator, const DepthImage *frame, float distance)
{
	Doubt doubts[MAX_DOUBTS];

	for (int i = 0, count = list_doubts(locator, frame, distance, doubts); i < count; i++)
	{
		ScratchMark mark = scratch_mark();
		DepthImage other = corrected_frame(frame, doubts[i]);
		int found = search_frame(locator, &other, distance * doubts[i].distance, 1, SURE).count;

		if (found >= PROOFS)
			fail_doubt(frame, distance, doubts[i], found);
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

	if (findings.count == 0 || findings.found[0].score < SETTLED)
		try_corrections(locator, frame, distance);
	return findings;
}
