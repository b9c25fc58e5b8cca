#include "search/grids.h"

#include "linalg/blas.h"
#include "linalg/vector.h"

typedef int8_t Grid[OUTER_GRID_LENGTH];

/* The query's grid in every turn, and the turns themselves. */
typedef struct Turns
{
	uint16_t sources[GRID_TURNS][OUTER_GRID_LENGTH];
	Grid grids[GRID_TURNS];
} Turns;

/* Finds the turn that takes the query's grid nearest to this one, and undoes it on this one. */
static void
fit_to_query(const Turns *turns, const int8_t *grid, int8_t *out)
{
	int32_t highest = INT32_MIN;
	int best = 0;

	for (int turn = 0; turn < GRID_TURNS; turn++)
	{
		int32_t product = Kernel(dot_bytes)(turns->grids[turn], grid, sizeof(Grid));

		if (product > highest)
		{
			highest = product;
			best = turn;
		}
	}
	for (int i = 0; i < OUTER_GRID_LENGTH; i++)
		out[turns->sources[best][i]] = grid[i];
}

Matrix
grid_cosines(const ShapeVec *sets, int count)
{
	Matrix cosines = scratch_matrix((size_t) count, count);
	ScratchMark mark = scratch_mark();
	const int8_t *query = view_set_grid(sets);
	Turns *turns = scratch_alloc(1, sizeof(Turns));
	Grid *fitted = scratch_alloc((size_t) count, sizeof(Grid));
	float *scales = scratch_alloc((size_t) count, sizeof(float));

	for (int turn = 0; turn < GRID_TURNS; turn++)
	{
		turn_outer_grid(turn, turns->sources[turn]);
		for (int i = 0; i < OUTER_GRID_LENGTH; i++)
			turns->grids[turn][i] = query[turns->sources[turn][i]];
	}
	for (int i = 0; i < count; i++)
	{
		check_interrupts();
		fit_to_query(turns, view_set_grid(&sets[i]), fitted[i]);
		scales[i] = 1 / sqrtf((float) Kernel(dot_bytes)(fitted[i], fitted[i], sizeof(Grid)) + 1);
		for (int j = 0; j <= i; j++)
			matrix_row(&cosines, i)[j] = matrix_row(&cosines, j)[i] =
				(float) Kernel(dot_bytes)(fitted[i], fitted[j], sizeof(Grid)) * scales[i] *
				scales[j];
	}
	scratch_release(mark);
	return cosines;
}
