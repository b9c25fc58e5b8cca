#include "learn/kernel/machine.h"

#include "base/simd.h"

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

/*
 * A class's margin is the least by which it beats another, and a beats b by leads[a][b] -
 * leads[b][a]. A class that wins every duel, and so has most votes, is the only one with a positive
 * margin; where none does, the class whose worst defeat is narrowest comes first.
 */
static void
duel_margins(const float *restrict leads, int classes, float *restrict out)
{
	size_t stride = classes;

	for (int c = 0; c < classes; c++)
		out[c] = INFINITY;
	for (int rival = 0; rival < classes; rival++)
	{
		float own = out[rival];

		for (size_t c = 0; c < stride; c++)
		{
			float margin = leads[c * stride + rival] - leads[rival * stride + c];

			out[c] = MIN(out[c], margin);
		}
		out[rival] = own;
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
		duel_margins(sums, machine->classes, out);
	scratch_release(mark);
}
