#include "learn/neighbours.h"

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
		KERNEL(sketch_row)(&index, row);
	}
	return index;
}

void
neighbour_index_free(NeighbourIndex *index)
{
	mem_free(index->blocks);
	mem_free(index->codes);
}

/* The index is part of the model once that is loaded, and is counted with neither. */
size_t
neighbour_memory(const TrainingSet *set, const Settings *settings, size_t *model_bytes)
{
	*model_bytes = exemplars_bytes(set);
	return 0;
}
