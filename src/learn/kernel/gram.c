#include "learn/kernel/gram.h"

#include "linalg/panel.h"
#include "linalg/vector.h"

/* A tile's panel stays in the second-level cache. */
#define TILE_COLUMNS 512
#define TILE_DIM 256
#define TILE_ROWS 48

/* Reading an entry from a file costs about as much as computing it from this many numbers. */
#define SPILL_MIN_DIM 256
#define SPILL_MAX_SIZE 16384
#define SPILL_STRIP 256

/* Columns nearer than this to each other are fetched from the file together. */
#define SPILL_GAP 2048

uint32_t *
all_positions(size_t count)
{
	uint32_t *positions = scratch_alloc(count, sizeof(uint32_t));

	for (size_t i = 0; i < count; i++)
		positions[i] = (uint32_t) i;
	return positions;
}

Gram
gram_create(const Exemplars *exemplars, const uint32_t *rows, size_t size, float gamma)
{
	Gram gram = {exemplars, size, rows, gamma, scratch_alloc(size, sizeof(float))};

	for (size_t i = 0; i < size; i++)
		Kernel(exemplar_distances)(exemplars, rows[i], 1, exemplars->centre, &gram.squares[i]);
	return gram;
}

/* Fills the matrix with the numbers from `first` on of the vectors at these positions. */
static void
load_slice(const Gram *gram, const uint32_t *positions, int first, const Matrix *slice)
{
	for (size_t i = 0; i < slice->rows; i++)
		Kernel(exemplar_centred)(gram->exemplars, gram->rows[positions[i]], first, slice->cols,
								 matrix_row(slice, i));
}

/* Adds to out the products over one slice of the dimensions. */
static void
add_products(const Gram *gram, const uint32_t *rows, size_t row_count, const uint32_t *columns,
			 size_t column_count, int first, float *out, size_t stride)
{
	ScratchMark mark = scratch_mark();
	Matrix slice = {column_count, MIN(TILE_DIM, gram->exemplars->dim - first)};

	slice.data = scratch_alloc(MAX(column_count, TILE_ROWS) * slice.cols, sizeof(float));
	load_slice(gram, columns, first, &slice);

	Panel panel = panel_create(&slice, NULL);
	float *products = scratch_alloc((size_t) TILE_ROWS * panel.stride, sizeof(float));

	for (size_t top = 0; top < row_count; top += TILE_ROWS)
	{
		check_interrupts();
		slice.rows = MIN(TILE_ROWS, row_count - top);
		load_slice(gram, rows + top, first, &slice);
		Kernel(panel_apply)(&panel, slice.data, slice.rows, products);
		for (size_t r = 0; r < slice.rows; r++)
		{
			float *sums = out + (top + r) * stride;

			Kernel(add_scaled)(sums, 1, products + r * panel.stride, column_count);
		}
	}
	panel_free(&panel);
	scratch_release(mark);
}

/* Rounding leaves a vector some way from itself, which a narrow kernel would notice. */
static void
mend_diagonal(uint32_t row, const uint32_t *columns, size_t count, float *out)
{
	for (size_t half; count > 1; count -= half)
	{
		half = count / 2;
		if (columns[half] <= row)
			columns += half, out += half;
	}
	if (*columns == row)
		*out = 1;
}

static void
compute_block(const Gram *gram, const uint32_t *rows, size_t row_count, const uint32_t *columns,
			  size_t column_count, float *out)
{
	ScratchMark mark = scratch_mark();
	size_t stride = GRAM_STRIDE(column_count);
	float *squares = scratch_zero(stride, sizeof(float));

	memset(out, 0, row_count * stride * sizeof(float));
	for (size_t left = 0; left < column_count; left += TILE_COLUMNS)
		for (int first = 0; first < gram->exemplars->dim; first += TILE_DIM)
			add_products(gram, rows, row_count, columns + left,
						 MIN(TILE_COLUMNS, column_count - left), first, out + left, stride);
	for (size_t c = 0; c < column_count; c++)
		squares[c] = gram->squares[columns[c]];
	for (size_t r = 0; r < row_count; r++, out += stride)
	{
		float square = gram->squares[rows[r]];

		Kernel(gaussian_of_products)(out, column_count, gram->gamma, square, squares);
		mend_diagonal(rows[r], columns, column_count, out);
	}
	scratch_release(mark);
}

static void
read_spilled(const Gram *gram, uint32_t row, const uint32_t *columns, size_t count, float *out)
{
	ScratchMark mark = scratch_mark();
	float *buffer = scratch_alloc(gram->size, sizeof(float));

	check_interrupts();
	for (size_t c = 0, end = 1; c < count; end++)
	{
		if (end < count && columns[end] - columns[end - 1] < SPILL_GAP)
			continue;

		uint32_t left = columns[c];
		const float *span =
			spill_read(gram->spilled, (row * GRAM_STRIDE(gram->size) + left) * sizeof(float),
					   (columns[end - 1] - left + 1) * sizeof(float), buffer);

		for (; c < end; c++)
			out[c] = span[columns[c] - left];
	}
	scratch_release(mark);
}

void
gram_block(const Gram *gram, const uint32_t *rows, size_t row_count, const uint32_t *columns,
		   size_t column_count, float *out)
{
	size_t stride = GRAM_STRIDE(column_count);

	if (!gram->cache && !gram->spilled)
	{
		compute_block(gram, rows, row_count, columns, column_count, out);
		return;
	}
	for (size_t r = 0; r < row_count; r++, out += stride)
	{
		memset(out + stride - GRAM_STRIDE(1), 0, GRAM_STRIDE(1) * sizeof(float));
		if (gram->spilled)
			read_spilled(gram, rows[r], columns, column_count, out);
		else
			for (size_t c = 0, start = rows[r] * GRAM_STRIDE(gram->size); c < column_count; c++)
				out[c] = gram->cache[start + columns[c]];
	}
}

void
gram_cache(Gram *gram, size_t memory)
{
	size_t size = gram->size, stride = GRAM_STRIDE(size);
	bool fits = size * stride <= memory / sizeof(float);

	if (!fits && (gram->exemplars->dim < SPILL_MIN_DIM || size > SPILL_MAX_SIZE))
		return;

	float *buffer = scratch_alloc((fits ? size : SPILL_STRIP) * stride, sizeof(float));
	size_t strip = fits ? 8 * SPILL_STRIP : SPILL_STRIP;
	const uint32_t *all = all_positions(size);

	if (fits)
		gram->cache = buffer;
	else
		gram->spilled = spill_create(memory - MIN(memory, strip * stride * sizeof(float)));
	for (size_t top = 0; top < size; top += strip)
	{
		size_t count = MIN(strip, size - top);

		compute_block(gram, all + top, count, all, size, fits ? buffer + top * stride : buffer);
		if (!fits)
			spill_append(gram->spilled, buffer, count * stride * sizeof(float));
	}
}

void
gram_free(Gram *gram)
{
	if (gram->spilled)
		spill_free(gram->spilled);
}
