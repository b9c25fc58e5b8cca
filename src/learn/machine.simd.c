#include "learn/machine.h"

#include "base/simd.h"
#include "learn/duels.h"

/* Rows whose sums stay in registers: few enough for their weights to stay in the cache. */
#define RUN 64

SIMD_INLINE void
add_run(const float *weights, const float *kernel, size_t rows, size_t classes, float *out)
{
	for (size_t c = 0; c < classes; c += LANES)
	{
		int left = (int) (classes - c);
		vf sums[4] = {vf_load_some(out + c, left)};
		size_t r = 0;

		for (; r + 4 <= rows; r += 4)
			for (size_t i = 0; i < 4; i++)
				sums[i] += kernel[r + i] * vf_load_some(weights + (r + i) * classes + c, left);
		for (; r < rows; r++)
			sums[0] += kernel[r] * vf_load_some(weights + r * classes + c, left);
		vf_store_some(out + c, (sums[0] + sums[1]) + (sums[2] + sums[3]), left);
	}
}

void
Kernel(machine_margins)(const Machine *machine, const float *kernel, float *out)
{
	ScratchMark mark = scratch_mark();
	size_t classes = machine->classes;
	size_t count = machine_bias_count(machine->classes, machine->pairwise);
	float *sums = machine->pairwise ? scratch_alloc(count, sizeof(float)) : out;

	memcpy(sums, machine->biases, count * sizeof(float));
	for (size_t first = 0, end; first < machine->rows; first = end)
	{
		uint32_t label = machine->labels[first];

		end = MIN(first + RUN, machine->rows);
		if (machine->pairwise && machine->labels[end - 1] != label)
			for (end = first + 1; machine->labels[end] == label;)
				end++;
		add_run(machine->weights + first * classes, kernel + first, end - first, classes,
				sums + (machine->pairwise ? label * classes : 0));
	}
	if (machine->pairwise)
		Kernel(duel_margins)(sums, machine->classes, out);
	scratch_release(mark);
}
