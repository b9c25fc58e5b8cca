#include "catalog/pair_counts.h"

#include "catalog/pair_bins.h"
#include "cloud/planes.h"
#include "cloud/sample.h"
#include "geometry/quantile.h"
#include "mesh/measure.h"

#define PARTNERS 64 /* of each point */

#define MAX_ROW (1 << 20) /* and level; far past any length that a mesh can have */

/* A count is taken to lie within so many standard deviations of what was counted. */
#define DOUBT 2

/*
 * The cost of a whole, in doublings of a count, is a weighted mean over the piece's bins of
 *
 *	- the shortfall, where the piece has more than the whole, up to MAX_SHORTFALL;
 *	- the surplus, where it has less, so that large shapes, which have some of every pair, do not
 *	  hold everything;
 *	- how unevenly that surplus is spread over the angles at one distance.
 *
 * The weights ranked the wholes of generated pieces best.
 */
#define SURPLUS_WEIGHT (1.0 / 64)
#define UNEVEN_WEIGHT 0.1

/* The surplus that is assumed for gaps that are too small for the whole's table. */
#define UNKNOWN_SURPLUS (6 * LEVELS_PER_DOUBLING)

/* A table of gaps with less than this share of the angles' weight says less than they do. */
#define FEW_GAPS 0.1

/* A scan's wrong normals may put 1/32 of a row's largest count into any of its bins. */
#define SPILL (5 * LEVELS_PER_DOUBLING)

/*
 * A scan's normals and area are estimated from about this share of its points. More average out its
 * noise, but in a sparse scan they reach across walls and corners.
 */
#define NEIGHBOUR_SHARE 0.005
#define FEWEST_NEIGHBOURS 12
#define MOST_NEIGHBOURS 24

/* The share of a scan's points, those that lie best on a plane, that count. */
#define FLATTEST 0.8

/* The coarse table of angles has half the rows, three slants and four bends. */
#define COARSE_BENDS 4
#define COARSE_COLUMNS (6 * COARSE_BENDS)

static const int columns_of[GRAINS][PAIR_TABLES] = {{COARSE_COLUMNS, 1},
													{ANGLE_COLUMNS, GAP_COLUMNS}};
static const int rows_of[GRAINS][PAIR_TABLES] = {{DISTANCE_ROWS / 2, GAP_ROWS},
												 {DISTANCE_ROWS, GAP_ROWS}};
static const int rows_per_doubling[GRAINS][PAIR_TABLES] = {{2, 32}, {4, 32}};

typedef struct Tally
{
	int exponent; /* the last rows end at 2 to this power, in millimetres */
	int pair_level;
	float *counts[GRAINS][PAIR_TABLES];
} Tally;

/* A gap is shared between the two nearest rows, since designers' lengths may lie on a border. */
static void
add_gap(float *counts, int32_t gap)
{
	float share = (float) (gap & ((1 << GAP_BITS) - 1)) / (1 << GAP_BITS);

	counts += gap >> GAP_BITS;
	counts[0] += 1 - share;
	counts[GAP_COLUMNS] += share;
}

static void
pool_coarsely(const Tally *tally)
{
	static const int coarse_bends[BENDS] = {0, 1, 1, 2, 2, 2, 3};
	const float *fine = tally->counts[FINE][ANGLES];

	for (int row = 0; row < DISTANCE_ROWS; row++)
		for (int high = 0; high < SLANTS; high++)
			for (int low = 0; low <= high; low++)
			{
				int slants = (high / 2) * (high / 2 + 1) / 2 + low / 2;
				int first = row / 2 * COARSE_COLUMNS + slants * COARSE_BENDS;

				for (int bend = 0; bend < BENDS; bend++)
					tally->counts[COARSE][ANGLES][first + coarse_bends[bend]] += *fine++;
			}
	for (int bin = 0; bin < GAP_ROWS * GAP_COLUMNS; bin++)
		tally->counts[COARSE][GAPS][bin / GAP_COLUMNS] += tally->counts[FINE][GAPS][bin];
}

/* In a random order, scaled by a power of two to lie less than 1 apart. Returns that power. */
static int
lay_out(const Cloud *sample, double millimetres, PairPoints *out)
{
	uint32_t count = sample->count, *order = scratch_alloc(count, sizeof(uint32_t));
	Vec3 low = vec3_load(sample->points), high = low;
	int exponent;

	for (size_t i = 0; i < count; i++)
	{
		order[i] = (uint32_t) i;
		low = vec3_min(low, vec3_load(sample->points + 3 * i));
		high = vec3_max(high, vec3_load(sample->points + 3 * i));
	}
	rng_shuffle(&(Rng){0}, order, count);
	(void) frexp(1.03 * millimetres * vec3_length(vec3_sub(high, low)), &exponent);

	double scale = ldexp(millimetres, -exponent);

	out->count = (int) count;
	for (size_t i = 0; i < 2 * (size_t) count; i++)
	{
		size_t from = 3 * (size_t) order[i % count];
		float point[3];

		vec3_store(point, vec3_scale(vec3_sub(vec3_load(sample->points + from), low), scale));
		for (size_t axis = 0; axis < 3; axis++)
		{
			out->columns[axis][i] = point[axis];
			out->columns[3 + axis][i] = sample->normals[from + axis];
		}
	}
	return exponent;
}

/* Returns scratch memory. The area is in the sample's unit. */
static Tally
tally_pairs(const Cloud *sample, double area, double millimetres, bool with_gaps)
{
	PairPoints *points = scratch_alloc(1, sizeof(PairPoints));
	PairBins *pairs = scratch_alloc(1, sizeof(PairBins));
	double level = 2 * log2(area) + 4 * log2(millimetres) - log2((double) sample->count * PARTNERS);
	Tally tally = {lay_out(sample, millimetres, points),
				   (int) lround(CLAMP(LEVELS_PER_DOUBLING * level, -MAX_ROW, MAX_ROW))};

	for (int grain = 0; grain < GRAINS; grain++)
		for (int t = 0; t < PAIR_TABLES; t++)
			tally.counts[grain][t] =
				scratch_zero((size_t) rows_of[grain][t] * columns_of[grain][t] + 1, sizeof(float));
	for (int partner = 1; partner <= PARTNERS; partner++)
	{
		check_interrupts();
		Kernel(file_pairs)(points, partner % points->count, pairs);
		for (int i = 0; i < points->count; i++)
			tally.counts[FINE][ANGLES][pairs->bins[i]]++;
		for (int i = 0; i < pairs->gap_count && with_gaps; i++)
			add_gap(tally.counts[FINE][GAPS], pairs->gaps[i]);
	}
	pool_coarsely(&tally);
	return tally;
}

static Tally
tally_mesh(const Mesh *mesh, double millimetres)
{
	Cloud sample = mesh_sample(mesh, PAIR_POINTS, 0, NULL);

	return tally_pairs(&sample, mesh_area(mesh), millimetres, true);
}

static uint8_t
level_of(double count)
{
	return (uint8_t) lround(LEVELS_PER_DOUBLING * log2(fmax(count, 1)));
}

/* An empty bin has the level 0. */
static uint8_t
most_level(double count)
{
	return level_of(count + DOUBT * sqrt(count) + 1);
}

static uint8_t
least_level(double count)
{
	return level_of(count - DOUBT * sqrt(count));
}

/* By the square root, so that the few bins of the large flat faces do not decide alone. */
static uint8_t
weight_of(double count)
{
	return count > 2 * DOUBT * DOUBT ? (uint8_t) fmin(sqrt(count), UINT8_MAX) : 0;
}

/* Without the first row, to which no shorter gap has given its share, and the empty last ones. */
static CountTable
table_of(const Tally *tally, Grain grain, int t, uint8_t (*convert)(double count))
{
	const float *counts = tally->counts[grain][t];
	int columns = columns_of[grain][t], first = columns, end = rows_of[grain][t] * columns;

	while (end > first && counts[end - 1] == 0)
		end--;
	end = ROUND_UP(end, columns);

	uint8_t *levels = mem_zero((size_t) (end - first) + 1, 1);

	for (int bin = first; bin < end; bin++)
		if (counts[bin] > 0)
			levels[bin - first] = convert(counts[bin]);
	return (CountTable){tally->exponent * rows_per_doubling[grain][t] - rows_of[grain][t] +
							first / columns,
						(end - first) / columns, levels};
}

void
count_whole(const Mesh *mesh, double millimetres, PairCounts out[GRAINS])
{
	ScratchMark mark = scratch_mark();
	Tally tally = tally_mesh(mesh, millimetres);

	for (int grain = 0; grain < GRAINS; grain++)
	{
		out[grain].pair_level = tally.pair_level;
		for (int t = 0; t < PAIR_TABLES; t++)
			out[grain].tables[t] = table_of(&tally, grain, t, most_level);
	}
	scratch_release(mark);
}

static void
piece_of_tally(const Tally *tally, PieceCounts out[GRAINS])
{
	for (int grain = 0; grain < GRAINS; grain++)
	{
		PieceCounts *piece = &out[grain];

		*piece = (PieceCounts){{tally->pair_level}};
		for (int t = 0; t < PAIR_TABLES; t++)
		{
			piece->least.tables[t] = table_of(tally, grain, t, least_level);
			piece->weights[t] = table_of(tally, grain, t, weight_of).levels;
			for (int bin = 0; bin < piece->least.tables[t].rows * columns_of[grain][t]; bin++)
				piece->total_weights[t] += piece->weights[t][bin];
		}
	}
}

void
count_mesh_piece(const Mesh *mesh, double millimetres, PieceCounts out[GRAINS])
{
	ScratchMark mark = scratch_mark();
	Tally tally = tally_mesh(mesh, millimetres);

	piece_of_tally(&tally, out);
	scratch_release(mark);
}

/*
 * A plane through a crease has a normal that the surface lacks. So each point takes the normal of
 * the flattest of its neighbours' planes that it lies on. Returns how badly, in scratch memory.
 */
static const float *
estimate_normals(const Cloud *sample, int neighbours, float *normals, float *radii)
{
	const KdTree *tree = kd_tree_build(sample->points, sample->count);
	LocalPlane *planes = scratch_alloc(sample->count, sizeof(LocalPlane));
	float *misfits = scratch_alloc(sample->count, sizeof(float));

	for (size_t i = 0; i < sample->count; i++)
	{
		planes[i] = local_plane(tree, sample->points + 3 * i, neighbours);
		radii[i] = (float) planes[i].radius;
	}
	for (size_t i = 0; i < sample->count; i++)
	{
		Neighbour near[MOST_NEIGHBOURS];
		int found = kd_tree_nearest(tree, sample->points + 3 * i, neighbours, near);

		check_interrupts();
		for (int k = 0; k < found; k++)
		{
			const LocalPlane *plane = &planes[near[k].number];
			Vec3 offset = vec3_sub(vec3_load(sample->points + 3 * i), plane->centre);
			float misfit = (float) (plane->roughness + fabs(vec3_dot(offset, plane->normal)) / 2);

			if (k == 0 || misfit < misfits[i])
			{
				misfits[i] = misfit;
				vec3_store(normals + 3 * i, plane->normal);
			}
		}
	}
	return misfits;
}

void
count_cloud_piece(const Cloud *cloud, double millimetres, PieceCounts out[GRAINS])
{
	ScratchMark mark = scratch_mark();
	Cloud sample = cloud_distinct_sample(cloud, PAIR_POINTS);
	size_t count = sample.count, kept = 0;
	float *points = scratch_alloc(count, sizeof(float[3]));
	float *normals = scratch_alloc(count, sizeof(float[3]));
	float *radii = scratch_alloc(count, sizeof(float));
	int neighbours =
		CLAMP((int) (NEIGHBOUR_SHARE * sample.count), FEWEST_NEIGHBOURS, MOST_NEIGHBOURS);
	const float *misfits = estimate_normals(&sample, neighbours, normals, radii);
	float limit = quantile(misfits, count, FLATTEST);
	double radius = quantile(radii, count, 0.5);

	for (size_t i = 0; i < count; i++)
		if (misfits[i] <= limit)
		{
			memcpy(points + 3 * kept, sample.points + 3 * i, sizeof(float[3]));
			memmove(normals + 3 * kept++, normals + 3 * i, sizeof(float[3]));
		}
	sample = (Cloud){(uint32_t) kept, .points = points, .normals = normals};

	Tally tally = tally_pairs(&sample, (double) kept * M_PI * radius * radius / neighbours,
							  millimetres, false);

	piece_of_tally(&tally, out);
	out[COARSE].is_scan = out[FINE].is_scan = true;
	scratch_release(mark);
}

/*
 * One table of a piece, and the whole's levels in line with it, which are written to `levels`.
 * *before is the number of the piece's bins that come before the whole's first.
 */
static Bins
line_up(const PieceCounts *piece, const PairCounts *whole, Grain grain, int t, uint8_t *levels,
		int *before)
{
	const CountTable *own = &piece->least.tables[t], *other = &whole->tables[t];
	int columns = columns_of[grain][t], all = own->rows * columns;
	int shift = (other->first_row - own->first_row) * columns;
	int first = CLAMP(shift, 0, all), end = CLAMP(shift + other->rows * columns, 0, all);

	memset(levels, 0, (size_t) all);
	if (first < end)
		memcpy(levels + first, other->levels + (first - shift), (size_t) (end - first));
	*before = first;
	return (Bins){own->levels,
				  piece->weights[t],
				  levels,
				  all,
				  CLAMP(whole->pair_level - piece->least.pair_level, -1024, 1024),
				  piece->is_scan ? SPILL : UINT8_MAX};
}

static BinSums
compare_run(Bins bins, int first, int count)
{
	return Kernel(compare_bins)((Bins){bins.piece + first, bins.weights + first, bins.whole + first,
									   count, bins.lift, bins.spill});
}

static double
cost_of(BinSums sums)
{
	return sums.shortfall + SURPLUS_WEIGHT * sums.surplus;
}

/* The terms are added from the quickest to the slowest, and none is negative. */
double
containment_cost(const PieceCounts *piece, const PairCounts *whole, Grain grain, double bound)
{
	uint8_t levels[DISTANCE_ROWS * ANGLE_COLUMNS];
	double angles = fmax(piece->total_weights[ANGLES], 1), squares = 0;
	int columns = columns_of[grain][ANGLES], before, unknown_weight = 0;
	Bins bins = line_up(piece, whole, grain, GAPS, levels, &before);

	for (int bin = 0; bin < before; bin++)
		unknown_weight += bins.weights[bin];

	double cost = (SURPLUS_WEIGHT * UNKNOWN_SURPLUS * unknown_weight +
				   cost_of(compare_run(bins, before, bins.count - before))) /
				  (piece->total_weights[GAPS] + FEW_GAPS * angles);

	bound *= LEVELS_PER_DOUBLING;
	if (cost > bound)
		return INFINITY;

	/* What a scan spills depends on the row, so its rows cannot be taken all at once. */
	bins = line_up(piece, whole, grain, ANGLES, levels, &before);
	if (!piece->is_scan)
		cost += cost_of(compare_run(bins, 0, bins.count)) / angles;
	for (int bin = bins.count - columns; bin >= 0; bin -= columns)
	{
		if (cost + UNEVEN_WEIGHT * sqrt(squares / angles) > bound)
			return INFINITY;

		BinSums sums = compare_run(bins, bin, columns);

		cost += piece->is_scan ? cost_of(sums) / angles : 0;
		squares += sums.uneven;
	}
	return (cost + UNEVEN_WEIGHT * sqrt(squares / angles)) / LEVELS_PER_DOUBLING;
}

void
write_pair_counts(Writer *writer, const PairCounts *counts, Grain grain)
{
	write_u32(writer, (uint32_t) (counts->pair_level + MAX_ROW));
	for (int t = 0; t < PAIR_TABLES; t++)
	{
		const CountTable *table = &counts->tables[t];

		write_u32(writer, (uint32_t) (table->first_row + MAX_ROW));
		write_u32(writer, (uint32_t) table->rows);
		write_array(writer, table->levels, (size_t) table->rows * columns_of[grain][t], 1);
	}
}

PairCounts
read_pair_counts(Reader *reader, Grain grain)
{
	PairCounts counts = {read_int(reader, 0, 2 * MAX_ROW) - MAX_ROW};

	for (int t = 0; t < PAIR_TABLES; t++)
	{
		CountTable *table = &counts.tables[t];

		table->first_row = read_int(reader, 0, 2 * MAX_ROW) - MAX_ROW;
		table->rows = read_int(reader, 0, rows_of[grain][t]);
		table->levels = read_array(reader, (size_t) table->rows * columns_of[grain][t], 1);
	}
	return counts;
}
