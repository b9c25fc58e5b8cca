#include "feature/cells.h"

#include "base/simd.h"
#include "base/vector.h"

#define SIFT_CLIP 0.2F

/* Bins come in eights, which is less than AVX-512's width. */
#define GROUP MIN(LANES, DIRECTIONS)
#define MAX_GROUPS (24 / GROUP)

typedef float Group __attribute__((vector_size(4 * GROUP), aligned(4)));

/* Numbers of the first cell and past the last whose tents reach from..to - 1. */
static Span
cells_reaching(const Cells *cells, int axis, int from, int to)
{
	int low = from - cells->width + 1 - cells->origin[axis];
	int high = to - 1 + cells->width - 1 - cells->origin[axis];

	return (Span){low <= 0 ? 0 : (low + cells->spacing - 1) / cells->spacing,
				  high < 0 ? 0
						   : MIN(high / cells->spacing + 1, axis ? cells->rows : cells->columns)};
}

/* Sums a row of votes across each cell's tent, into `line`. */
SIMD_INLINE void
sum_across(const Cells *cells, int groups, const float *votes, Span columns, float *line)
{
	float slope = 1 / (float) cells->width;

	for (int column = columns.first; column < columns.last; column++)
	{
		const Group *centre = (const Group *) votes +
							  (ptrdiff_t) (cells->origin[0] + column * cells->spacing) * groups;
		Group sums[MAX_GROUPS];
		float weight = 1;

		for (int g = 0; g < groups; g++)
			sums[g] = centre[g];
		for (int k = 1; k < cells->width; k++)
		{
			weight -= slope;
			for (int g = 0; g < groups; g++)
				sums[g] += weight * (centre[k * groups + g] + centre[g - k * groups]);
		}
		for (int g = 0; g < groups; g++)
			((Group *) line)[column * groups + g] = sums[g];
	}
}

/* Adds the votes of row y, which stands also for rows first to last - 1, to a grid. */
static void
add_row(Cells *cells, const float *votes, Span pixels, Span rows, float *line)
{
	Span columns = cells_reaching(cells, 0, pixels.first, pixels.last);
	Span reached = cells_reaching(cells, 1, rows.first, rows.last);
	size_t skip = (size_t) columns.first * cells->bins;

	if (columns.first >= columns.last)
		return;
	if (cells->bins == 8)
		sum_across(cells, 8 / GROUP, votes, columns, line);
	else if (cells->bins == 16)
		sum_across(cells, 16 / GROUP, votes, columns, line);
	else
		sum_across(cells, 24 / GROUP, votes, columns, line);
	for (int row = reached.first; row < reached.last; row++)
	{
		int centre = cells->origin[1] + row * cells->spacing, weight = 0;

		for (int y = rows.first; y < rows.last; y++)
			weight += MAX(cells->width - __builtin_abs(y - centre), 0);
		KERNEL(add_scaled)
		(cells->values + (size_t) row * cells->columns * cells->bins + skip,
		 (float) weight / (float) cells->width, line + skip,
		 (size_t) (columns.last - columns.first) * cells->bins);
	}
}

/* Repeats the end pixels' votes into the margins, and returns the span that then has votes. */
static Span
extend(float *votes, ptrdiff_t bins, Span span, int width, int margin)
{
	if (span.first == 0)
		for (; span.first > -margin; span.first--)
			memcpy(votes + (span.first - 1) * bins, votes, bins * sizeof(float));
	if (span.last == width)
		for (; span.last < width + margin; span.last++)
			memcpy(votes + span.last * bins, votes + (width - 1) * bins, bins * sizeof(float));
	return span;
}

void
KERNEL(fill_cells)(const Image *image, Voter *voter, Cells *grids, int count)
{
	ScratchMark mark = scratch_mark();
	ptrdiff_t bins = grids[0].bins;
	int margin = 0, columns = 0;

	for (int i = 0; i < count; i++)
	{
		margin = MAX(margin, grids[i].width - grids[i].origin[0] + 1);
		margin = MAX(margin, grids[i].width - grids[i].origin[1] + 1);
		columns = MAX(columns, grids[i].columns);
	}

	float *votes = (float *) scratch_zero((image->width + 2 * margin) * bins, sizeof(float));
	float *line = scratch_alloc(columns * bins, sizeof(float));

	votes += margin * bins;
	for (int y = 0; y < image->height; y++)
	{
		Span span = voter(image, y, votes);
		Span rows = {y > 0 ? y : -margin, y + 1 < image->height ? y + 1 : y + 1 + margin};

		if (span.first >= span.last)
			continue;
		check_interrupts();
		span = extend(votes, bins, span, image->width, margin);
		for (int i = 0; i < count; i++)
			add_row(&grids[i], votes, span, rows, line);
		memset(votes + span.first * bins, 0, (span.last - span.first) * bins * sizeof(float));
	}
	scratch_release(mark);
}

void
KERNEL(weigh_cells)(Cells *cells, PatchNorm norm, float *masses)
{
	size_t count = (size_t) cells->columns * cells->rows;
	int groups = cells->bins / GROUP;

	for (size_t cell = 0; cell < count; cell++)
	{
		const Group *bins = (const Group *) cells->values + cell * groups;
		Group sum = bins[0];

		for (int g = 1; g < groups; g++)
			sum += bins[g];
#if LANES > 4
		sum += __builtin_shufflevector(sum, sum, 4, 5, 6, 7, 0, 1, 2, 3);
#endif
		masses[cell] = (sum[0] + sum[2]) + (sum[1] + sum[3]);
	}
	if (norm == NORM_ROOT)
		KERNEL(signed_sqrt)(cells->values, count * cells->bins);
}

SIMD_INLINE void
copy_patch(const Cells *cells, int groups, size_t corner, const float *window, float factor,
		   float *out)
{
	size_t apart = cells->width == cells->spacing ? 1 : cells->width / cells->spacing;
	const Group *first = (const Group *) cells->values + corner * groups;

	for (size_t y = 0; y < PATCH_SIDE; y++)
		for (size_t x = 0; x < PATCH_SIDE; x++)
			for (int g = 0; g < groups; g++)
				((Group *) out)[(y * PATCH_SIDE + x) * groups + g] =
					first[(y * cells->columns + x) * apart * groups + g] *
					(window ? window[y * PATCH_SIDE + x] : factor);
}

void
KERNEL(write_patch)(const Cells *cells, size_t corner, PatchNorm norm, const float *window,
					float mass, float *out)
{
	if (norm == NORM_ROOT)
	{
		float factor = 1 / sqrtf(mass);

		if (cells->bins == 8)
			copy_patch(cells, 8 / GROUP, corner, NULL, factor, out);
		else if (cells->bins == 16)
			copy_patch(cells, 16 / GROUP, corner, NULL, factor, out);
		else
			copy_patch(cells, 24 / GROUP, corner, NULL, factor, out);
		return;
	}
	copy_patch(cells, DIRECTIONS / GROUP, corner, window, 0, out);

	vf values[PATCH_CELLS * DIRECTIONS / LANES], squares = {0}, clipped = {0};

	for (size_t v = 0; v < COUNT_OF(values); v++)
	{
		values[v] = vf_load(out + v * LANES);
		squares += values[v] * values[v];
	}

	vf ceiling = vf_set(SIFT_CLIP * sqrtf(vf_sum(squares)));

	for (size_t v = 0; v < COUNT_OF(values); v++)
	{
		values[v] = vf_min(values[v], ceiling);
		clipped += values[v] * values[v];
	}

	float factor = 1 / sqrtf(vf_sum(clipped));

	for (size_t v = 0; v < COUNT_OF(values); v++)
		vf_store(out + v * LANES, values[v] * factor);
}
