#include "learn/linear/alphas.h"

static size_t
bytes_of(const Alphas *alphas, size_t rows)
{
	return rows * alphas->planes * sizeof(float);
}

Alphas
alphas_create(size_t rows, size_t planes, size_t block, size_t memory)
{
	Alphas alphas = {rows, planes, block};

	if (bytes_of(&alphas, rows) > memory)
		alphas.pages = spill_create(memory);
	alphas.values = alphas.pages ? scratch_zero(bytes_of(&alphas, block), 1)
								 : scratch_alloc(bytes_of(&alphas, ROUND_UP(rows, block)), 1);
	for (size_t row = 0; alphas.pages && row < rows; row += block)
	{
		check_interrupts();
		spill_append(alphas.pages, alphas.values, bytes_of(&alphas, block));
	}
	return alphas;
}

void
alphas_free(Alphas *alphas)
{
	if (alphas->pages)
		spill_free(alphas->pages);
}

void
alphas_clear(Alphas *alphas)
{
	for (size_t row = 0; row < alphas->rows; row += alphas->block)
	{
		check_interrupts();
		memset(alphas_open(alphas, row), 0, bytes_of(alphas, alphas->block));
		alphas_close(alphas, row);
	}
}

float *
alphas_open(Alphas *alphas, size_t first)
{
	size_t size = bytes_of(alphas, alphas->block);

	if (!alphas->pages)
		return alphas->values + first * alphas->planes;
	return memmove(alphas->values,
				   spill_read(alphas->pages, bytes_of(alphas, first), size, alphas->values), size);
}

void
alphas_close(Alphas *alphas, size_t first)
{
	if (alphas->pages)
		spill_overwrite(alphas->pages, bytes_of(alphas, first), alphas->values,
						bytes_of(alphas, alphas->block));
}
