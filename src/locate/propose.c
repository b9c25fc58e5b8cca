#include "locate/propose.h"

#include "base/sort_keys.h"
#include "cloud/sample.h"

#define MOST_KEYS 20000
#define PATCH_POWER 0.6F /* of its area, by which a patch gets references */
#define FEWEST_CELLS 12  /* of a patch that gives references */

/* The offsets of the cells beyond a straight outline add up to 15. */
#define CLEAR_OUTLINE 9

#define MOST_VOTERS 160
#define FEWEST_VOTERS 6
#define VOTER_REACH 0.7 /* in diameters */

/* The shares of the references whose voters are of their patch, and of their blob. */
#define PATCH_SHARE 0.4
#define BLOB_SHARE 0.4

/* Each reference tries the likeliest meshes, and a few that are drawn from the rest. */
#define LIKELIEST 5
#define DRAWN 3

/* Both grow with the root of the number of meshes past this, as far as there is room. */
#define USUAL_MESHES 21

/* Few meshes leave time for more poses of each. */
#define POSES_PER_REFERENCE 12
#define MOST_POSES 3

/* In diameters. Where the frame is rougher than this, anything would fit. */
#define MOST_TOLERANCE 0.08

/* Below this merit, a guess is not worth sorting. */
#define LEAST_MERIT 0.1

#define ROUGH ((Effort){32, 12, 3, 0.08})
#define GLIMPSE ((Effort){64, 24})

struct Proposer
{
	const Terrain *terrain;
	const Locator *locator;
	Rng rng;

	/* Points that are spread over all but the backdrops, in random order. */
	int key_count;
	Surfel *keys;
	int *key_cells;

	/* The keys in the order in which they become references. */
	int queue_length, next;
	uint64_t *queue;
};

static int
cell_of(const Terrain *terrain, Vec3 point)
{
	Point2 pixel = lens_pixel(&terrain->lens, point);

	return (int) CLAMP(pixel.y + 0.5, 0, terrain->height - 1) * terrain->width +
		   (int) CLAMP(pixel.x + 0.5, 0, terrain->width - 1);
}

/* Out of the outline, if the cell is on the near side of a jump, and else zero. */
static Vec3
outline_normal(const Terrain *terrain, int x, int y, Vec3 point)
{
	double jump = terrain_jump(terrain) * pixel_width(&terrain->lens, (float) point.z);
	Vec3 sum = {0};

	for (int dy = -2; dy <= 2; dy++)
		for (int dx = -2; dx <= 2; dx++)
		{
			const Cell *cell = terrain_cell(terrain, x + dx, y + dy);

			if (cell && (cell->z == 0 || cell->z > point.z + 1.5 * jump))
				sum = vec3_add(sum, vec3(dx, dy, 0));
		}
	return vec3_length(sum) < CLEAR_OUTLINE
			   ? vec3(0, 0, 0)
			   : vec3_unit(vec3_reject(sum, lens_ray(&terrain->lens, point)));
}

/* Behind an outline lies a face that the camera sees edge-on, and it votes like any other. */
static bool
is_outline(const Terrain *terrain, Surfel key)
{
	return vec3_dot(key.normal, lens_ray(&terrain->lens, key.point)) > -1e-6;
}

/* That of an outline is a little inside it. */
static int
key_cell(const Terrain *terrain, Surfel key)
{
	double inwards =
		is_outline(terrain, key) ? 2 * pixel_width(&terrain->lens, (float) key.point.z) : 0;

	return cell_of(terrain, vec3_step(key.point, key.normal, -inwards));
}

static void
choose_keys(Proposer *proposer)
{
	const Terrain *terrain = proposer->terrain;
	int area = terrain->width * terrain->height;
	uint32_t *cells = scratch_alloc((size_t) area, sizeof(uint32_t));
	size_t count = 0, kept = 0;
	double spacing = INFINITY;

	for (int i = 0; i < area; i++)
	{
		const Cell *cell = &terrain->cells[i];

		if (cell_has_normal(cell) ? cell->blob >= 0 && rng_next(&proposer->rng) % 2 : cell->z > 0)
			cells[count++] = (uint32_t) i;
	}
	rng_shuffle(&proposer->rng, cells, count);
	count = MIN(count, 4 * (size_t) MOST_KEYS);
	proposer->keys = scratch_alloc(count, sizeof(Surfel));
	for (size_t i = 0; i < count; i++)
	{
		const Cell *cell = &terrain->cells[cells[i]];
		int x = (int) cells[i] % terrain->width, y = (int) cells[i] / terrain->width;
		Surfel key = {lens_point(&terrain->lens, x, y, cell->z), vec3_load(cell->normal)};

		key.normal = cell_has_normal(cell) ? key.normal : outline_normal(terrain, x, y, key.point);
		proposer->keys[kept] = unit_surfel(key);
		kept += terrain->cells[key_cell(terrain, key)].blob >= 0;
	}
	for (int i = 0; i < proposer->locator->count; i++)
		spacing = fmin(spacing, proposer->locator->items[i].spacing);
	proposer->key_count =
		(int) thin_surfels(proposer->keys, kept, spacing, proposer->keys, MOST_KEYS);
	proposer->key_cells = scratch_alloc((size_t) proposer->key_count, sizeof(int));
	for (int i = 0; i < proposer->key_count; i++)
		proposer->key_cells[i] = key_cell(terrain, proposer->keys[i]);
}

/* A patch gets references about in proportion to its width, so that small objects have their turn.
 */
static void
queue_references(Proposer *proposer)
{
	const Terrain *terrain = proposer->terrain;
	int *taken = scratch_zero((size_t) terrain->patches.count, sizeof(int));

	proposer->queue = scratch_alloc((size_t) proposer->key_count, sizeof(uint64_t));
	for (int i = 0; i < proposer->key_count; i++)
	{
		int patch = terrain->cells[proposer->key_cells[i]].patch;

		if (patch < 0 || terrain->patches.sizes[patch] < FEWEST_CELLS ||
			is_outline(terrain, proposer->keys[i]))
			continue;

		float urgency =
			powf((float) terrain->patches.sizes[patch], PATCH_POWER) / (float) ++taken[patch];

		proposer->queue[proposer->queue_length++] = falling_key(urgency) << 32 | (uint32_t) i;
	}
	sort_keys(proposer->queue, (size_t) proposer->queue_length);
}

Proposer *
proposer_create(const Terrain *terrain, const Locator *locator)
{
	Proposer *proposer = scratch_alloc(1, sizeof(Proposer));

	*proposer = (Proposer){terrain, locator, {1}};
	choose_keys(proposer);
	queue_references(proposer);
	return proposer;
}

typedef enum Company
{
	SAME_PATCH,
	SAME_BLOB,
	ALL_NEAR,
} Company;

/* Writes the numbers of keys that may be on the reference's object. */
static int
gather_company(const Proposer *proposer, const Claims *claims, int reference, Company company,
			   int *out)
{
	const Cell *cells = proposer->terrain->cells, *own = &cells[proposer->key_cells[reference]];
	int owner = claims->owners[proposer->key_cells[reference]], count = 0;
	double reach = proposer->locator->largest;

	for (int i = 0; i < proposer->key_count; i++)
	{
		int cell = proposer->key_cells[i];
		Vec3 gap = vec3_sub(proposer->keys[i].point, proposer->keys[reference].point);

		if (vec3_dot(gap, gap) > reach * reach)
			continue;

		bool same_patch = cells[cell].patch == own->patch;
		bool near = company == ALL_NEAR || (company == SAME_BLOB && cells[cell].blob == own->blob);

		out[count] = i;
		count += owner >= 0 ? same_patch || claims->owners[cell] == owner
							: claims->owners[cell] < 0 && (same_patch || near);
	}
	return count;
}

/* Those of the company that could be on an object of this diameter, up to MOST_VOTERS. */
static int
choose_voters(const Proposer *proposer, int reference, const int *company, int count,
			  double diameter, double reach, Surfel *out)
{
	int chosen = 0;

	for (int i = 0; i < count && chosen < MOST_VOTERS; i++)
	{
		Vec3 gap = vec3_sub(proposer->keys[company[i]].point, proposer->keys[reference].point);

		if (vec3_dot(gap, gap) < reach * reach &&
			!cell_is_backdrop(&proposer->terrain->cells[proposer->key_cells[company[i]]], diameter))
			out[chosen++] = proposer->keys[company[i]];
	}
	return chosen;
}

static int
guess_item(const Proposer *proposer, int reference, const int *company, int count, int number,
		   int poses, Guess *out)
{
	const Terrain *terrain = proposer->terrain;
	const Sought *item = &proposer->locator->items[number];
	Surfel surfels[MOST_VOTERS];
	Proposal proposals[MOST_POSES];
	int cell = proposer->key_cells[reference], written = 0;

	count = choose_voters(proposer, reference, company, count, item->diameter,
						  VOTER_REACH * item->diameter, surfels);
	if (count < FEWEST_VOTERS || !item->table ||
		terrain_tolerance(terrain, terrain->cells[cell].z, 0) > MOST_TOLERANCE * item->diameter ||
		cell_is_backdrop(&terrain->cells[cell], item->diameter))
		return 0;

	Voters voters = voters_create(surfels, (size_t) count);

	poses = propose_motions(item->table, &voters, proposer->keys[reference], 1, proposals, poses);
	mem_free(voters.columns);
	for (int i = 0; i < poses; i++)
	{
		Motion pose = motion_inverse(&proposals[i].motion);
		const Look *look = item_look(item, &pose, &terrain->lens);

		if (!fit_look(terrain, item, look, ROUGH, &pose))
			continue;
		out[written] = (Guess){number, pose, glance(terrain, item, look, GLIMPSE, &pose), cell};
		written += out[written].merit > LEAST_MERIT;
	}
	return written;
}

static int
guess_from(Proposer *proposer, const Claims *claims, int reference, Guess *out)
{
	const Locator *locator = proposer->locator;
	int *company = scratch_alloc((size_t) proposer->key_count + 1, sizeof(int));
	int *order = scratch_alloc((size_t) locator->count, sizeof(int));
	int count = gather_company(proposer, claims, reference, SAME_PATCH, company), written = 0;
	double growth = CLAMP(sqrt((double) locator->count / USUAL_MESHES), 1,
						  (double) GUESSES_PER_REFERENCE / (LIKELIEST + DRAWN));
	int tries = MIN((int) (growth * (LIKELIEST + DRAWN)), locator->count);
	double draw = rng_uniform(&proposer->rng);
	Company kind = draw < PATCH_SHARE                ? SAME_PATCH
				   : draw < PATCH_SHARE + BLOB_SHARE ? SAME_BLOB
													 : ALL_NEAR;
	Surfel surfels[MOST_VOTERS];

	shortlist_rank(&locator->shortlist, surfels,
				   choose_voters(proposer, reference, company, count, INFINITY, INFINITY, surfels),
				   &proposer->rng, order);
	if (kind != SAME_PATCH || count < 3 * FEWEST_VOTERS)
		count = gather_company(proposer, claims, reference, MAX(kind, SAME_BLOB), company);
	for (int i = 0; i < tries; i++)
	{
		/* A drawn rank is as likely to be from 10 to 20 as from 20 to 40. */
		int rank = i < growth * LIKELIEST
					   ? i
					   : (int) (i * pow((double) locator->count / i, rng_uniform(&proposer->rng)));
		int number = order[rank];

		order[rank] = order[i];
		written += guess_item(proposer, reference, company, count, number,
							  CLAMP(POSES_PER_REFERENCE / tries, 1, MOST_POSES), out + written);
	}
	return written;
}

int
propose_guesses(Proposer *proposer, const Claims *claims, int references, Guess *out)
{
	int written = 0;

	for (; references > 0 && proposer->next < proposer->queue_length; proposer->next++)
	{
		int reference = (int) (uint32_t) proposer->queue[proposer->next];
		int owner = claims->owners[proposer->key_cells[reference]];

		if (owner >= 0 && claims->challenges[owner]-- <= 0)
			continue;

		ScratchMark mark = scratch_mark();

		written += guess_from(proposer, claims, reference, out + written);
		references--;
		scratch_release(mark);
	}
	return written;
}
