#include "learn/kernel/machine.h"

#include "learn/kernel/smo.h"

float
machine_gamma(double sigma, double mean_squared_distance)
{
	double square = sigma > 0 ? sigma * sigma : mean_squared_distance;

	return (float) (1 / CLAMP(square, 1e-30, 1e30));
}

Machine
machine_create(const uint32_t *labels, size_t rows, int classes, bool pairwise)
{
	Machine machine = {rows, classes, pairwise, labels};

	machine.weights = scratch_zero(rows * classes, sizeof(float));
	machine.biases = scratch_zero(machine_bias_count(classes, pairwise), sizeof(float));
	return machine;
}

/* Where a row keeps its weight in the SVM of class `first` against `second`, or against all. */
static float *
weight_of(const Machine *machine, size_t row, uint32_t first, uint32_t second)
{
	return machine->weights + row * machine->classes +
		   (machine->pairwise && machine->labels[row] == first ? second : first);
}

/* Solves the SVM whose rows the dual lists. For one against all, `second` is not used. */
static void
train_one(Machine *machine, const Gram *gram, const Dual *dual, uint32_t first, uint32_t second)
{
	float rival_sign = machine->pairwise ? -1 : 1;

	for (size_t i = 0; i < dual->size; i++)
	{
		dual->positive[i] = machine->labels[dual->positions[i]] == first;
		dual->weights[i] = *weight_of(machine, dual->positions[i], first, second) *
						   (dual->positive[i] ? 1 : rival_sign);
	}

	float bias = dual_solve(dual, gram);

	for (size_t i = 0; i < dual->size; i++)
		*weight_of(machine, dual->positions[i], first, second) =
			(float) dual->weights[i] * (dual->positive[i] ? 1 : rival_sign);
	if (machine->pairwise)
	{
		machine->biases[(size_t) first * machine->classes + second] = bias / 2;
		machine->biases[(size_t) second * machine->classes + first] = -bias / 2;
	}
	else
		machine->biases[first] = bias;
}

static void
add_rows(Dual *dual, size_t from, size_t to, const bool *skip)
{
	for (size_t row = from; row < to; row++)
		if (!skip || !skip[row])
			dual->positions[dual->size++] = (uint32_t) row;
}

void
machine_train(Machine *machine, const Gram *gram, double c, const bool *skip, const char *phase)
{
	ScratchMark mark = scratch_mark();
	uint32_t classes = machine->classes;
	size_t *starts = scratch_zero(classes + 1, sizeof(size_t));

	/* A bound that floats hold exactly, so that a stored weight is still on it. */
	Dual dual = {0, scratch_alloc(machine->rows, sizeof(uint32_t)),
				 scratch_alloc(machine->rows, sizeof(bool)),
				 scratch_alloc(machine->rows, sizeof(double)), (float) c};

	for (size_t row = 0; row < machine->rows; row++)
		starts[machine->labels[row] + 1] = row + 1;
	if (!machine->pairwise)
		add_rows(&dual, 0, machine->rows, skip);
	for (uint32_t first = 0; first < classes; first++)
	{
		check_interrupts();
		if (phase)
			report_progress(phase, first, classes);
		if (!machine->pairwise)
			train_one(machine, gram, &dual, first, first);
		for (uint32_t second = first + 1; second < classes && machine->pairwise; second++)
		{
			check_interrupts();
			dual.size = 0;
			add_rows(&dual, starts[first], starts[first + 1], skip);
			add_rows(&dual, starts[second], starts[second + 1], skip);
			train_one(machine, gram, &dual, first, second);
		}
	}
	scratch_release(mark);
}
