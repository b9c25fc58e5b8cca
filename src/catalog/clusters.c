#include "catalog/clusters.h"

#include "base/sort_keys.h"

#define NEIGHBOURS 20

/* A link weakens to 1/e as the sum of its two ranks grows by this, as in search/rerank.h, */
#define RANK_DECAY 6

/* and as the distance grows by this. */
#define DISTANCE_DECAY 0.1

#define MAX_SWEEPS 50

const Option cluster_options[] = {
	{"resolution", OPTION_NUMBER, "1", 0.01, 1000},
	{0},
};

typedef struct Link
{
	uint32_t from, to;
	double weight;
} Link;

/* Each link is there in both directions. Nodes are shapes at first, and then groups of them. */
typedef struct Graph
{
	uint32_t nodes;
	size_t link_count;
	Link *links;
} Graph;

static int
rank_in(const Shortlist *list, size_t row)
{
	int rank = 0;

	while (rank < list->count && (size_t) list->items[rank].id != row)
		rank++;
	return rank;
}

static Graph
neighbour_graph(const Shape *shapes, size_t count)
{
	const Shortlist *nearest = nearest_rows(shapes, count, shapes, count, NEIGHBOURS);
	Graph graph = {(uint32_t) count, 0, scratch_alloc(count * 2 * NEIGHBOURS + 1, sizeof(Link))};

	for (uint32_t i = 0; i < count; i++)
		for (int rank = 0; rank < nearest[i].count; rank++)
		{
			uint32_t j = (uint32_t) nearest[i].items[rank].id;
			double ranks = rank + rank_in(&nearest[j], i);
			double weight =
				exp(-ranks / RANK_DECAY - nearest[i].items[rank].score / DISTANCE_DECAY);

			check_interrupts();
			graph.links[graph.link_count++] = (Link){i, j, weight};
			graph.links[graph.link_count++] = (Link){j, i, weight};
		}
	return graph;
}

/* The state of one level. A node's links are chained through `next`, by their numbers plus one. */
typedef struct Level
{
	const Graph *graph;
	size_t *first, *next;
	double *degrees, *group_degrees;
	double *pull;  /* of each group on the node at hand; zero between nodes */
	double chance; /* times two degrees gives the weight that is expected between them */
	uint32_t *groups;
} Level;

/* Returns whether the node has changed its group. */
static bool
move_node(const Level *level, uint32_t node)
{
	const Link *links = level->graph->links;
	uint32_t own = level->groups[node], best = own;
	double chance = level->chance * level->degrees[node];

	level->group_degrees[own] -= level->degrees[node];
	for (size_t i = level->first[node]; i; i = level->next[i - 1])
		if (links[i - 1].to != node)
			level->pull[level->groups[links[i - 1].to]] += links[i - 1].weight;

	double most = level->pull[own] - chance * level->group_degrees[own];

	for (size_t i = level->first[node]; i; i = level->next[i - 1])
	{
		uint32_t group = level->groups[links[i - 1].to];
		double gain = level->pull[group] - chance * level->group_degrees[group];

		if (gain > most && level->pull[group] > 0)
		{
			most = gain;
			best = group;
		}
		level->pull[group] = 0;
	}
	level->groups[node] = best;
	level->group_degrees[best] += level->degrees[node];
	return best != own;
}

/* Moves nodes between groups for as long as that gains modularity. Returns scratch memory. */
static uint32_t *
group_nodes(const Graph *graph, double resolution)
{
	size_t nodes = graph->nodes;
	Level level = {graph,
				   scratch_zero(nodes, sizeof(size_t)),
				   scratch_alloc(graph->link_count + 1, sizeof(size_t)),
				   scratch_zero(nodes, sizeof(double)),
				   scratch_alloc(nodes, sizeof(double)),
				   scratch_zero(nodes, sizeof(double)),
				   .groups = scratch_alloc(nodes, sizeof(uint32_t))};
	double total = 0;
	bool moved = true;

	for (size_t i = 0; i < graph->link_count; i++)
	{
		const Link *link = &graph->links[i];

		level.next[i] = level.first[link->from];
		level.first[link->from] = i + 1;
		level.degrees[link->from] += link->weight;
		total += link->weight;
	}
	level.chance = total > 0 ? resolution / total : 0;
	for (uint32_t node = 0; node < nodes; node++)
	{
		level.groups[node] = node;
		level.group_degrees[node] = level.degrees[node];
	}
	for (int sweep = 0; sweep < MAX_SWEEPS && moved; sweep++)
	{
		moved = false;
		for (uint32_t node = 0; node < nodes; node++)
		{
			check_interrupts();
			moved |= move_node(&level, node);
		}
	}
	return level.groups;
}

/* Renumbers the clusters from 0, the largest first, in the graph too. */
static void
renumber(uint32_t *clusters, size_t count, Graph *graph)
{
	uint64_t *order = scratch_alloc(graph->nodes, sizeof(uint64_t));
	uint32_t *sizes = scratch_zero(graph->nodes, sizeof(uint32_t));
	uint32_t *numbers = scratch_alloc(graph->nodes, sizeof(uint32_t)), used = 0;

	for (size_t i = 0; i < count; i++)
		sizes[clusters[i]]++;
	for (uint32_t node = 0; node < graph->nodes; node++)
		if (sizes[node] > 0)
			order[used++] = (uint64_t) ~sizes[node] << 32 | node;
	sort_keys(order, used);
	for (uint32_t i = 0; i < used; i++)
		numbers[(uint32_t) order[i]] = i;
	for (size_t i = 0; i < count; i++)
		clusters[i] = numbers[clusters[i]];
	for (Link *link = graph->links; link < graph->links + graph->link_count; link++)
		*link = (Link){numbers[link->from], numbers[link->to], link->weight};
	graph->nodes = used;
}

uint32_t *
find_clusters(const Shape *shapes, size_t count, const Settings *settings)
{
	uint32_t *clusters = mem_alloc(count + 1, sizeof(uint32_t));
	ScratchMark mark = scratch_mark();
	Graph graph = neighbour_graph(shapes, count);

	for (uint32_t i = 0; i < count; i++)
		clusters[i] = i;
	for (uint32_t before = 0; graph.nodes != before;)
	{
		ScratchMark level = scratch_mark();
		const uint32_t *groups = group_nodes(&graph, setting_number(settings, "resolution"));

		before = graph.nodes;
		for (size_t i = 0; i < count; i++)
			clusters[i] = groups[clusters[i]];
		for (Link *link = graph.links; link < graph.links + graph.link_count; link++)
			*link = (Link){groups[link->from], groups[link->to], link->weight};
		renumber(clusters, count, &graph);
		scratch_release(level);
	}
	scratch_release(mark);
	return clusters;
}
