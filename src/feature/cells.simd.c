#include "feature/cells.h"

#include "base/simd.h"
#include "linalg/vector.h"

#define SIFT_CLIP 0.2F
#define SIFT_PARTS (PATCH_CELLS * DIRECTIONS / LANES)

/* Bins come in eights, which is less than AVX-512's width. */
#define GROUP MIN(LANES, DIRECTIONS)

typedef float Group __attribute__((vector_size(4 * GROUP), aligned(4)));

/* Numbers of the first cell and past the last whose tents reach from..to - 1. */
static Interval
cells_reaching(const Cells *cells, int axis, int from, int to)
{
	int low = from - cells->width + 1 - cells->origin[axis];
	int high = to - 1 + cells->width - 1 - cells->origin[axis];

	return (Interval){
		low <= 0 ? 0 : (low + cells->spacing - 1) / cells->spacing,
		high < 0 ? 0 : MIN(high / cells->spacing + 1, axis ? cells->rows : cells->columns)};
}

SIMD_INLINE vf
load_bins(const float *from, int bins)
{
	return bins < LANES ? vf_load_some(from, bins) : vf_load(from);
}

/* Sums a row of votes across each cell's tent, into `line`. */
SIMD_INLINE void
sum_across(const Cells *cells, int bins, const float *votes, Interval columns, float *line)
{
	float slope = 1 / (float) cells->width;

	for (ptrdiff_t column = columns.first; column < columns.last; column++)
	{
		const float *centre = votes + (cells->origin[0] + column * cells->spacing) * bins;
		vf sums[2 * DIRECTIONS / LANES];
		float weight = 1;

		UNROLLED_FOR(int b = 0; b < bins; b += LANES)
			sums[b / LANES] = load_bins(centre + b, bins);
		for (ptrdiff_t k = 1; k < cells->width; k++)
		{
			weight -= slope;
			UNROLLED_FOR(int b = 0; b < bins; b += LANES)
				sums[b / LANES] += weight * (load_bins(centre + b + k * bins, bins) +
											 load_bins(centre + b - k * bins, bins));
		}
		UNROLLED_FOR(int b = 0; b < bins; b += LANES)
			memcpy(line + column * bins + b, &sums[b / LANES], MIN(bins, LANES) * sizeof(float));
	}
}

/* Adds a knot's votes to a grid, once for each of the rows. */
static void
add_row(Cells *cells, const float *votes, Interval pixels, Interval rows, float *line)
{
	Interval columns = cells_reaching(cells, 0, pixels.first, pixels.last);
	Interval reached = cells_reaching(cells, 1, rows.first, rows.last);
	size_t skip = (size_t) columns.first * cells->bins;

	if (columns.first >= columns.last)
		return;
	if (cells->bins == DIRECTIONS)
		sum_across(cells, DIRECTIONS, votes, columns, line);
	else
		sum_across(cells, 2 * DIRECTIONS, votes, columns, line);
	for (int row = reached.first; row < reached.last; row++)
	{
		int centre = cells->origin[1] + row * cells->spacing, weight = 0;

		for (int y = rows.first; y < rows.last; y++)
			weight += MAX(cells->width - __builtin_abs(y - centre), 0);
		Kernel(add_scaled)(cells->values + (size_t) row * cells->columns * cells->bins + skip,
						   (float) weight / (float) cells->width, line + skip,
						   (size_t) (columns.last - columns.first) * cells->bins);
	}
}

/* Repeats the end pixels' votes into the margins, and returns the span that then has votes. */
static Interval
extend(float *votes, ptrdiff_t bins, Interval span, int width, int margin)
{
	if (span.first == 0)
		for (; span.first > -margin; span.first--)
			memcpy(votes + (span.first - 1) * bins, votes, bins * sizeof(float));
	if (span.last == width)
		for (; span.last < width + margin; span.last++)
			memcpy(votes + span.last * bins, votes + (width - 1) * bins, bins * sizeof(float));
	return span;
}

/* The first and last rows repeat beyond the image, so as knots they must hold no other row. */
static int
next_knot(const Image *image, const Cells *grids, int count, int y)
{
	int next = y == 0 || y >= image->height - 2 ? y + 1 : image->height - 2;

	for (const Cells *cells = grids; cells < grids + count; cells++)
		next = MIN(next, y + cells->spacing - (y - cells->origin[1]) % cells->spacing);
	return next;
}

void
Kernel(fill_cells)(const Image *image, Voter *voter, Cells *grids, int count)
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

	float *votes = scratch_zero(vote_room(image, (int) bins) + 2 * bins * margin, sizeof(float));
	float *carried = scratch_zero(vote_room(image, (int) bins), sizeof(float));
	float *line = scratch_alloc(columns * bins, sizeof(float));

	votes += margin * bins;
	for (int y = 0, next; y < image->height; y = next)
	{
		next = next_knot(image, grids, count, y);

		Interval span = voter(image, (Interval){y, next}, carried, votes);
		Interval rows = {y > 0 ? y : -margin, y + 1 < image->height ? y + 1 : y + 1 + margin};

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
Kernel(weigh_cells)(Cells *cells, PatchNorm norm, float *masses)
{
	size_t count = (size_t) cells->columns * cells->rows;
	int groups = cells->bins / GROUP;

	for (size_t cell = 0; cell < count; cell++)
	{
		const Group *bins = (const Group *) cells->values + cell * groups;

		/* At every width: the two sets of directions, and then the halves of a set. */
#if LANES > 4
		Group sum = groups == 1 ? bins[0] : bins[0] + bins[1];

		sum += __builtin_shufflevector(sum, sum, 4, 5, 6, 7, 0, 1, 2, 3);
#else
		Group sum = groups == 2 ? bins[0] + bins[1] : (bins[0] + bins[2]) + (bins[1] + bins[3]);
#endif
		masses[cell] = (sum[0] + sum[2]) + (sum[1] + sum[3]);
	}
	if (norm != NORM_SIFT)
		Kernel(signed_sqrt)(cells->values, count * cells->bins);
}

/* For each cell and direction of a folded patch, where it was before. */
typedef struct Fold
{
	size_t offsets[PATCH_CELLS]; /* in floats, from the first cell */
	int32_t directions[2 * DIRECTIONS];
} Fold;

static Fold
fold_table(const Cells *cells, int fold)
{
	size_t apart = (size_t) (cells->width / cells->spacing) * cells->bins;
	Fold table;

	for (size_t cell = 0; cell < PATCH_CELLS; cell++)
	{
		size_t x = fold & EXCHANGE ? cell / PATCH_SIDE : cell % PATCH_SIDE;
		size_t y = fold & EXCHANGE ? cell % PATCH_SIDE : cell / PATCH_SIDE;

		x = fold & FLIP_X ? PATCH_SIDE - 1 - x : x;
		y = fold & FLIP_Y ? PATCH_SIDE - 1 - y : y;
		table.offsets[cell] = (y * cells->columns + x) * apart;
	}
	for (int bin = 0; bin < DIRECTIONS; bin++)
	{
		int eighths = fold & EXCHANGE ? 2 - bin : bin;

		eighths = fold & FLIP_X ? 4 - eighths : eighths;
		table.directions[bin] = (fold & FLIP_Y ? -eighths : eighths) & (DIRECTIONS - 1);
		table.directions[DIRECTIONS + bin] = DIRECTIONS + table.directions[bin];
	}
	return table;
}

SIMD_INLINE void
copy_cell(const float *from, int bins, const Fold *fold, float factor, float *restrict to)
{
#if LANES == 16
	if (bins == LANES)
	{
		vf_store(to, _mm512_permutexvar_ps((__m512i) vi_load(fold->directions), vf_load(from)) *
						 factor);
		return;
	}
#endif
#if LANES > 4
	__m256i order = _mm256_loadu_si256((const void *) fold->directions);

	for (int b = 0; b < bins; b += DIRECTIONS)
		_mm256_storeu_ps(to + b,
						 _mm256_permutevar8x32_ps(_mm256_loadu_ps(from + b), order) * factor);
#else
	for (int b = 0; b < bins; b++)
		to[b] = from[fold->directions[b]] * factor;
#endif
}

SIMD_INLINE void
copy_patches(const Cells *cells, int bins, const Patch *patches, size_t count, float *restrict out)
{
	Fold folds[FOLDS];

	for (int f = 0; f < FOLDS; f++)
		folds[f] = fold_table(cells, f);
	for (const Patch *patch = patches; patch < patches + count; patch++)
	{
		const float *first = cells->values + (size_t) patch->corner * bins;
		const Fold *fold = &folds[patch->fold];
		float factor = 1 / sqrtf(patch->mass);

		for (int cell = 0; cell < PATCH_CELLS; cell++, out += bins)
			copy_cell(first + fold->offsets[cell], bins, fold, factor, out);
	}
}

void
Kernel(write_root_patches)(const Cells *cells, const Patch *patches, size_t count, float *out)
{
	if (cells->bins == DIRECTIONS)
		copy_patches(cells, DIRECTIONS, patches, count, out);
	else
		copy_patches(cells, 2 * DIRECTIONS, patches, count, out);
}

/* Part v of a windowed SIFT patch. */
SIMD_INLINE vf
load_part(const float *first, const Fold *plain, const vf *weights, size_t v)
{
	size_t cell = v * LANES / DIRECTIONS;

#if LANES == 16
	return weights[v] *
		   _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_loadu_ps(first + plain->offsets[cell])),
							  _mm256_loadu_ps(first + plain->offsets[cell + 1]), 1);
#else
	return weights[v] * vf_load(first + plain->offsets[cell] + v * LANES % DIRECTIONS);
#endif
}

void
Kernel(write_sift_patches)(const Cells *cells, const Patch *patches, size_t count,
						   const float *window, float *out)
{
	Fold plain = fold_table(cells, 0);
	vf weights[SIFT_PARTS];

	for (int i = 0; i < PATCH_CELLS * DIRECTIONS; i++)
		weights[i / LANES][i % LANES] = window[i / DIRECTIONS];
	for (const Patch *patch = patches; patch < patches + count; patch++)
	{
		const float *first = cells->values + (size_t) patch->corner * DIRECTIONS;
		vf parts[SIFT_PARTS];
		WideSum squares = {0}, clipped = {0};

		for (size_t v = 0; v < SIFT_PARTS; v++)
		{
			parts[v] = load_part(first, &plain, weights, v);
			wide_add(&squares, v * LANES, parts[v] * parts[v]);
		}

		vf ceiling = vf_set(SIFT_CLIP * sqrtf(wide_total(squares)));

		for (size_t v = 0; v < SIFT_PARTS; v++)
		{
			parts[v] = vf_min(parts[v], ceiling);
			wide_add(&clipped, v * LANES, parts[v] * parts[v]);
		}

		float factor = 1 / sqrtf(wide_total(clipped));

		for (size_t v = 0; v < SIFT_PARTS; v++, out += LANES)
			vf_store(out, parts[v] * factor);
	}
}
