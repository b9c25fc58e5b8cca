#include "codebook/word_search.h"

#include <stdlib.h>

#include "base/sort_keys.h"
#include "codebook/codebook.h"
#include "linalg/vector.h"

/* With fewer, the bookkeeping costs more than it saves. */
#define MIN_GROUPS 3
#define MAX_GROUPS 64

#define POWER_STEPS 4

/* More than a panel's rounding moves a squared distance, as a share of it plus |x|^2. */
#define DOUBT 2e-4F

typedef struct Slot
{
	int word;
	float place; /* along the axis of the last split */
} Slot;

struct WordSearch
{
	int groups, group_size;
	Slot *slots;              /* the words, group by group */
	int *slot_of;             /* each word */
	Matrix centres;           /* in the order of the slots */
	Codebook codebook;        /* likewise */
	float travel[MAX_GROUPS]; /* the sum over all updates of the group's longest move */
	Spill *memory;
	size_t rows_seen;
};

/* A block of rows on its way through the groups. */
typedef struct Block
{
	size_t rows;
	PanelRows loaded;
	float *squares;  /* |x|^2 */
	float *reach;    /* the distance to the row's last word */
	uint64_t *found; /* the falling key of the best score yet, and then its word */

	/* What each row remembers: the distance to each group plus its travel then, and its word. */
	Matrix memory;
} Block;

static int
by_place(const void *left, const void *right)
{
	const Slot *a = left, *b = right;

	return a->place != b->place ? (a->place > b->place ? 1 : -1) : a->word - b->word;
}

/* Sets each word's place along their principal axis, which power iteration finds well enough. */
static void
place_words(const Matrix *centres, Slot *slots, int count)
{
	ScratchMark mark = scratch_mark();
	int dim = centres->cols;
	float *axis = scratch_alloc(dim, sizeof(float));

	for (int i = 0; i < count; i++)
		slots[i].place = (float) (i == 0);
	for (int step = 0; step < POWER_STEPS; step++, check_interrupts())
	{
		float mean = 0;

		for (int i = 0; i < count; i++)
			mean += slots[i].place / (float) count;
		memset(axis, 0, dim * sizeof(float));
		for (int i = 0; i < count; i++)
			Kernel(add_scaled)(axis, slots[i].place - mean, matrix_row(centres, slots[i].word),
							   dim);
		Kernel(normalise)(axis, dim);
		for (int i = 0; i < count; i++)
			slots[i].place = Kernel(dot)(axis, matrix_row(centres, slots[i].word), dim);
	}
	scratch_release(mark);
}

/* Sorts runs of words along their axis, and then each half of every run, down to single groups. */
static void
form_groups(WordSearch *search, const Matrix *centres)
{
	int words = (int) centres->rows;

	for (int run = MAX_GROUPS * search->group_size; run > search->group_size; run /= 2)
		for (int first = 0; first + run / 2 < words; first += run)
		{
			int count = MIN(run, words - first);

			place_words(centres, search->slots + first, count);
			qsort(search->slots + first, count, sizeof(Slot), by_place);
		}

	/* Within a group, a tie goes to the first slot, which must be the first word. */
	for (int slot = 0, group = 0; slot < words; slot++, group = slot / search->group_size)
		search->slots[slot].place = (float) group;
	qsort(search->slots, words, sizeof(Slot), by_place);
}

WordSearch *
word_search_create(const Matrix *centres, size_t memory)
{
	WordSearch *search = mem_zero(1, sizeof(WordSearch));
	int words = (int) centres->rows;

	search->group_size = ROUND_UP((words + MAX_GROUPS - 1) / MAX_GROUPS, PANEL_BLOCK);
	search->groups = (words + search->group_size - 1) / search->group_size;
	search->slots = mem_alloc(words, sizeof(Slot));
	search->slot_of = mem_alloc(words, sizeof(int));
	search->centres = *centres;
	search->centres.data = mem_zero(words, centres->cols * sizeof(float));
	search->codebook = (Codebook){words, centres->cols, search->centres.data};
	search->memory = spill_create(memory);
	for (int k = 0; k < words; k++)
		search->slots[k].word = k;
	if (search->groups >= MIN_GROUPS)
		form_groups(search, centres);
	for (int slot = 0; slot < words; slot++)
		search->slot_of[search->slots[slot].word] = slot;
	word_search_update(search, centres);
	return search;
}

void
word_search_free(WordSearch *search)
{
	spill_free(search->memory);
	panel_free(&search->codebook.panel);
	mem_free(search->centres.data);
	mem_free(search->slots);
	mem_free(search->slot_of);
	mem_free(search);
}

void
word_search_update(WordSearch *search, const Matrix *centres)
{
	float squares[MAX_GROUPS] = {0};

	for (int slot = 0; slot < search->codebook.words; slot++)
	{
		const float *now = matrix_row(centres, search->slots[slot].word);
		float *before = matrix_row(&search->centres, slot);
		float *longest = &squares[slot / search->group_size];

		*longest = fmaxf(*longest, Kernel(squared_distance)(now, before, centres->cols));
		memcpy(before, now, centres->cols * sizeof(float));
	}
	for (int g = 0; g < search->groups; g++)
		search->travel[g] += sqrtf(squares[g]);
	prepare_centres(&search->codebook);
}

/* In scratch memory. A row that is new has bounds of zero, which rule nothing out. */
static Matrix
recall(WordSearch *search, size_t first, size_t rows)
{
	size_t size = (search->groups + 1) * sizeof(float), end = first + rows;
	float *data = scratch_zero(rows, size);

	if (end > search->rows_seen)
		spill_append(search->memory, data, (end - search->rows_seen) * size);
	search->rows_seen = MAX(search->rows_seen, end);
	memmove(data, spill_read(search->memory, first * size, rows * size, data), rows * size);
	return (Matrix){rows, search->groups + 1, data};
}

/* In scratch memory. */
static Block
open_block(WordSearch *search, const Sweep *sweep)
{
	const Matrix *rows = &sweep->block;
	Block block = {.rows = rows->rows, .memory = recall(search, sweep->first, rows->rows)};

	block.loaded = Kernel(panel_load)(&search->codebook.panel, rows->data, rows->rows);
	block.squares = scratch_alloc(block.rows, sizeof(float));
	block.reach = scratch_alloc(block.rows, sizeof(float));
	block.found = scratch_alloc(block.rows, sizeof(uint64_t));
	for (size_t r = 0; r < block.rows; r++)
	{
		const float *x = matrix_row(rows, r);
		float *bounds = matrix_row(&block.memory, r);
		int slot = search->slot_of[(int) bounds[search->groups]];
		float square = Kernel(squared_distance)(x, matrix_row(&search->centres, slot), rows->cols);

		block.squares[r] = Kernel(dot)(x, x, rows->cols);
		block.reach[r] = sqrtf(square + DOUBT * (square + block.squares[r]));
		block.found[r] = (uint64_t) UINT32_MAX << 32;
		bounds[slot / search->group_size] = 0;
	}
	return block;
}

static void
search_group(const WordSearch *search, int group, Block block)
{
	ScratchMark mark = scratch_mark();
	int first = group * search->group_size;
	Panel panel = panel_part(&search->codebook.panel, first, search->group_size);
	uint32_t *chosen = scratch_alloc(block.rows, sizeof(uint32_t));
	Winner *winners = scratch_alloc(block.rows, sizeof(Winner));
	float travel = search->travel[group];
	size_t count = 0;

	for (uint32_t r = 0; r < block.rows; r++)
	{
		chosen[count] = r;
		count += matrix_row(&block.memory, r)[group] - travel <= block.reach[r];
	}
	Kernel(best_outputs)(&panel, block.loaded, chosen, count, winners);
	for (size_t i = 0; i < count; i++)
	{
		size_t r = chosen[i];
		float square = block.squares[r] - 2 * winners[i].score;
		int slot = MIN(first + (int) winners[i].output, search->codebook.words - 1);

		square -= DOUBT * (square + block.squares[r]);
		matrix_row(&block.memory, r)[group] = sqrtf(MAX(square, 0)) + travel;
		block.found[r] =
			MIN(block.found[r], falling_key(winners[i].score) << 32 | search->slots[slot].word);
	}
	scratch_release(mark);
}

void
word_search_assign(WordSearch *search, const Sweep *sweep, int *nearest)
{
	if (search->groups < MIN_GROUPS)
	{
		nearest_centres(&search->codebook, &sweep->block, nearest);
		return;
	}

	ScratchMark mark = scratch_mark();
	Block block = open_block(search, sweep);
	size_t size = block.memory.cols * sizeof(float);

	for (int group = 0; group < search->groups; group++, check_interrupts())
		search_group(search, group, block);
	for (size_t r = 0; r < block.rows; r++)
	{
		nearest[r] = (int) (uint32_t) block.found[r];
		matrix_row(&block.memory, r)[search->groups] = (float) nearest[r];
	}
	spill_overwrite(search->memory, sweep->first * size, block.memory.data, block.rows * size);
	scratch_release(mark);
}
