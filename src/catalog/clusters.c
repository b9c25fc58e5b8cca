#include "catalog/clusters.h"

#include "base/sort_keys.h"
#include "catalog/nearest_rows.h"
#include "linalg/vector.h"

/*
 * Against a vector of unit length. The weights were chosen on a generated library with families of
 * very unequal sizes, and on PSB's training split.
 */
#define MOMENT_WEIGHT 0.5F
#define PROPORTION_WEIGHT 0.15F
#define SYMMETRY_WEIGHT 0.5F

/* Purity levels off here in eval/catalog_resolution.sql, with about two groups for each family. */
#define GROUP_WORTH 0.35

/* A measure of asymmetry counts half at this value, which is past what faceting makes. */
#define ASYMMETRIC 0.03F

/* Only neighbours are joined. They are found anew once the groups are so many times fewer. */
#define NEIGHBOURS 16
#define SHRINKING 3

const Option cluster_options[] = {
	{"resolution", OPTION_NUMBER, "1", 0.01, 1000},
	{0},
};

void
shape_point(const ShapeVec *vec, const Invariants *invariants, float *out)
{
	float values[INVARIANTS];

	/* Only damaged search data is past this, and sums of squares must stay finite. */
	for (int i = 0; i < INVARIANTS; i++)
		values[i] = CLAMP(invariants->values[i], -1000, 1000);

	/* Length over width, width over thickness, and the area over length times width. */
	float proportions[] = {values[1] - values[2], values[2] - values[3],
						   2 * values[0] - values[1] - values[2]};

	/* Each is 0 under some symmetry, and a designer's symmetries are exact. */
	float asymmetries[] = {proportions[0],
						   proportions[1],
						   values[THIRD_MOMENTS],
						   values[THIRD_MOMENTS + 1],
						   values[THIRD_MOMENTS + 2],
						   values[SKEW]};

	shapevec_floats(vec, out);
	(void) Kernel(normalise)(out, (size_t) vec->dim);
	out += vec->dim;
	for (int i = FOURTH_MOMENTS; i < INVARIANTS; i++)
		*out++ = MOMENT_WEIGHT * values[i];
	for (size_t i = 0; i < COUNT_OF(proportions); i++)
		*out++ = PROPORTION_WEIGHT * proportions[i];
	for (size_t i = 0; i < COUNT_OF(asymmetries); i++)
		*out++ = SYMMETRY_WEIGHT * fabsf(asymmetries[i]) / (fabsf(asymmetries[i]) + ASYMMETRIC);
}

typedef struct Link
{
	float cost; /* when it was last worked out */
	uint32_t a, b;
} Link;

typedef struct Groups
{
	Matrix means;
	float *sizes;
	uint32_t *joined; /* the lower group that each has become part of, or itself */

	Link *heap; /* the cheapest first */
	size_t links;
} Groups;

static void
sift_down(Groups *groups, size_t place)
{
	Link *heap = groups->heap, link = heap[place];

	for (size_t child; (child = 2 * place + 1) < groups->links; place = child)
	{
		child += child + 1 < groups->links && heap[child + 1].cost < heap[child].cost;
		if (link.cost <= heap[child].cost)
			break;
		heap[place] = heap[child];
	}
	heap[place] = link;
}

static void
link_neighbours(Groups *groups)
{
	Shortlist *nearest = nearest_rows(&groups->means, &groups->means, groups->sizes, NEIGHBOURS);

	groups->links = 0;
	for (uint32_t i = 0; i < groups->means.rows; i++)
	{
		groups->joined[i] = i;
		for (const Ranked *near = nearest[i].items; near < nearest[i].items + nearest[i].count;
			 near++)
			groups->heap[groups->links++] = (Link){(float) near->score, i, (uint32_t) near->id};
		mem_free(nearest[i].items);
	}
	mem_free(nearest);
	for (size_t place = groups->links / 2; place-- > 0;)
	{
		allow_cancel(place);
		sift_down(groups, place);
	}
}

static uint32_t
group_of(const Groups *groups, uint32_t i)
{
	while (groups->joined[i] != i)
		i = groups->joined[i] = groups->joined[groups->joined[i]];
	return i;
}

static void
join(Groups *groups, uint32_t low, uint32_t high)
{
	float *mean = matrix_row(&groups->means, low), size = groups->sizes[low] + groups->sizes[high];
	size_t dim = (size_t) groups->means.cols;

	Kernel(scale)(mean, groups->sizes[low] / size, dim);
	Kernel(add_scaled)(mean, groups->sizes[high] / size, matrix_row(&groups->means, high), dim);
	groups->sizes[low] = size;
	groups->joined[high] = low;
}

/* Joining makes the other links dearer. So a link's cost is renewed when it comes to the top. */
static void
join_cheapest(Groups *groups, double worth)
{
	const Matrix *means = &groups->means;

	for (size_t left = means->rows; groups->links > 0 && left > means->rows / SHRINKING;)
	{
		Link *link = groups->heap;
		uint32_t a = group_of(groups, link->a), b = group_of(groups, link->b);

		check_interrupts();
		if (link->cost >= worth)
			return;

		float square = a == b ? 0
							  : Kernel(squared_distance)(matrix_row(means, a), matrix_row(means, b),
														 (size_t) means->cols);
		float cost = ward_cost(square / 2, groups->sizes[a], groups->sizes[b]);

		if (a != b && cost > link->cost)
			link->cost = cost;
		else
		{
			if (a != b)
				join(groups, MIN(a, b), MAX(a, b));
			left -= a != b;
			*link = groups->heap[--groups->links];
		}
		sift_down(groups, 0);
	}
}

/* Moves the groups that are left to the front, and writes each one's new number in `joined`. */
static void
close_ranks(Groups *groups)
{
	uint32_t kept = 0;

	for (uint32_t i = 0; i < groups->means.rows; i++)
		if (groups->joined[i] == i)
		{
			allow_cancel(kept);
			memmove(matrix_row(&groups->means, kept), matrix_row(&groups->means, i),
					(size_t) groups->means.cols * sizeof(float));
			groups->sizes[kept] = groups->sizes[i];
			groups->joined[i] = kept++;
		}
		else
			groups->joined[i] = groups->joined[groups->joined[i]];
	groups->means.rows = kept;
}

/* Writes the place of each group, the largest first, in `joined`. */
static void
rank_by_size(Groups *groups)
{
	uint64_t *order = mem_alloc(groups->means.rows + 1, sizeof(uint64_t));

	for (size_t i = 0; i < groups->means.rows; i++)
		order[i] = falling_key(groups->sizes[i]) << 32 | i;
	sort_keys(order, groups->means.rows);
	for (uint32_t i = 0; i < groups->means.rows; i++)
		groups->joined[(uint32_t) order[i]] = i;
}

uint32_t *
find_clusters(Matrix points, const Settings *settings)
{
	size_t count = points.rows;
	uint32_t *clusters = mem_alloc(count + 1, sizeof(uint32_t));
	Groups groups = {points, mem_alloc(count + 1, sizeof(float)),
					 mem_alloc(count + 1, sizeof(uint32_t)),
					 mem_alloc(count * NEIGHBOURS + 1, sizeof(Link))};
	double worth = GROUP_WORTH * log((double) count) / setting_number(settings, "resolution");

	for (uint32_t i = 0; i < count; i++)
	{
		clusters[i] = i;
		groups.sizes[i] = 1;
	}
	for (size_t before = 0; groups.means.rows != before;)
	{
		before = groups.means.rows;
		link_neighbours(&groups);
		join_cheapest(&groups, worth);
		close_ranks(&groups);
		if (groups.means.rows == before)
			rank_by_size(&groups);
		for (size_t i = 0; i < count; i++)
			clusters[i] = groups.joined[clusters[i]];
	}
	return clusters;
}
