/* Back-propagation, against finite differences of the loss. */
#include "support/unit.h"

#include "learn/network/network.h"

#define ROWS 3

static const uint32_t labels[ROWS] = {2, 0, 3};

/* By way of prediction, which shares no arithmetic with training. */
static double
loss_of(const Network *network, const Matrix *batch)
{
	double loss = 0;

	for (size_t r = 0; r < ROWS; r++)
	{
		float log_odds[4];

		network_log_odds(network, matrix_row(batch, r), log_odds);
		loss += log1p(exp(-(double) log_odds[labels[r]])) / ROWS;
	}
	return loss;
}

static void
gradient_matches_finite_differences(void **state)
{
	Rng rng = {4};
	Network network = {5, 7, 4};
	size_t size = network_size(&network);
	Matrix batch = {ROWS, 5, random_floats(&rng, (size_t) ROWS * 5)};
	float *before = random_floats(&rng, size), *gradient = mem_copy(before, size, sizeof(float));

	network.parameters = random_floats(&rng, size);
	assert_near(network_backpropagate(&network, &batch, labels, 0.5F, gradient),
				loss_of(&network, &batch), 1e-4);
	for (size_t i = 0; i < size; i++)
	{
		float value = network.parameters[i];

		network.parameters[i] = value + 0.002F;

		double above = loss_of(&network, &batch);

		network.parameters[i] = value - 0.002F;
		assert_near(gradient[i] - 0.5 * before[i], (above - loss_of(&network, &batch)) / 0.004,
					2e-3);
		network.parameters[i] = value;
	}
}

int
main(void)
{
	const struct CMUnitTest tests[] = {cmocka_unit_test(gradient_matches_finite_differences)};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
