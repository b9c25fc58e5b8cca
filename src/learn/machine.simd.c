#include "learn/machine.h"

#include "learn/duels.h"

void
KERNEL(machine_margins)(const Machine *machine, const float *kernel, float *out)
{
	ScratchMark mark = scratch_mark();
	size_t classes = machine->classes;
	size_t count = machine_bias_count(machine->classes, machine->pairwise);
	float *sums = machine->pairwise ? scratch_alloc(count, sizeof(float)) : out;

	memcpy(sums, machine->biases, count * sizeof(float));
	for (size_t r = 0; r < machine->rows; r++)
	{
		const float *restrict weights = machine->weights + r * classes;
		float *restrict to = sums + (machine->pairwise ? machine->labels[r] * classes : 0);
		float value = kernel[r];

		for (size_t c = 0; c < classes; c++)
			to[c] += value * weights[c];
	}
	if (machine->pairwise)
		KERNEL(duel_margins)(sums, machine->classes, out);
	scratch_release(mark);
}
