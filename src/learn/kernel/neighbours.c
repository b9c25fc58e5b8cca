#include "learn/kernel/neighbours.h"

NeighbourIndex
neighbour_index(const Exemplars *exemplars)
{
	size_t blocks = ROUND_UP(exemplars->rows, SKETCH_BLOCK) / SKETCH_BLOCK;
	NeighbourIndex index = {.exemplars = *exemplars, .groups = (exemplars->dim + 3) / 4};

	index.blocks = mem_zero(blocks, sizeof(SketchBlock));
	index.codes = mem_zero(blocks * index.groups * SKETCH_BLOCK, 4);
	for (size_t row = 0; row < exemplars->rows; row++)
	{
		check_interrupts();
		Kernel(sketch_row)(&index, row);
	}
	for (size_t row = exemplars->rows; row < blocks * SKETCH_BLOCK; row++)
		index.blocks[blocks - 1].error[row % SKETCH_BLOCK] = INFINITY;
	return index;
}

void
neighbour_index_free(NeighbourIndex *index)
{
	mem_free(index->blocks);
	mem_free(index->codes);
}

size_t
neighbour_memory(const TrainingSet *set, const Settings *settings, size_t *model_bytes)
{
	*model_bytes = exemplars_bytes(set);
	return ROUND_UP(set->rows, SKETCH_BLOCK) * (ROUND_UP(set->dim, 4) + 4 * sizeof(float));
}
