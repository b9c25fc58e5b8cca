#include "evaluate/retrieval.h"

#define E_RANK 32

static double
discount(size_t rank)
{
	return 1 / log2((double) MAX(rank, 2));
}

void
retrieval_add(RetrievalSums *sums, const uint32_t *ranks, size_t relevant)
{
	double first = 0, second = 0, early = 0, gain = 0, ideal = 0, precision = 0;
	double count = (double) relevant;

	if (relevant < 2)
		return;
	for (size_t i = 0; i < relevant; i++)
	{
		first += ranks[i] <= relevant;
		second += ranks[i] <= 2 * relevant;
		early += ranks[i] <= E_RANK;
		gain += discount(ranks[i]);
		ideal += discount(i + 1);
		precision += (double) (i + 1) / ranks[i];
	}
	sums->queries++;
	sums->measures[NEAREST_NEIGHBOUR] += ranks[0] == 1;
	sums->measures[FIRST_TIER] += first / count;
	sums->measures[SECOND_TIER] += second / count;
	sums->measures[E_MEASURE] += 2 * early / (E_RANK + count);
	sums->measures[DISCOUNTED_GAIN] += gain / ideal;
	sums->measures[AVERAGE_PRECISION] += precision / count;
}
