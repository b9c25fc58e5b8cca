#include "learn/pooling.h"

#define POOL_VERSION 1

/* A sum of fractions, in units of 2^-63. */
typedef unsigned __int128 Sum;

typedef struct __attribute__((packed, aligned(4))) Tally
{
	Sum sum;
	uint64_t votes;
	float highest;
} Tally;

PoolingRule
pooling_rule(const char *name)
{
	static const char *const names[] = {
		[POOL_AVERAGE] = "average", [POOL_VOTE] = "vote", [POOL_MAX] = "max"};

	for (size_t rule = 0; rule < COUNT_OF(names); rule++)
		if (strcmp(name, names[rule]) == 0)
			return (PoolingRule) rule;
	fail_hint(BAD_ARGUMENT, "Use 'average', 'vote' or 'max'.", "unknown pooling \"%.64s\"", name);
}

Bytes
pool_create(const Labels *labels, PoolingRule rule)
{
	Writer writer = {0};
	size_t size = (labels->count + 1) * sizeof(Tally);

	write_u32(&writer, POOL_VERSION);
	write_labels(&writer, labels);
	write_u32(&writer, rule);
	memset(write_space(&writer, size), 0, size);
	return writer_bytes(&writer);
}

Pool
pool_open(Bytes bytes)
{
	Reader reader = reader_open(bytes, "shape_pool", POOL_VERSION);
	Pool pool = {.labels = read_labels(&reader, MAX_CLASSES)};

	pool.rule = read_int(&reader, POOL_AVERAGE, POOL_MAX);
	pool.tallies = (Tally *) read_array(&reader, pool.labels.count + 1, sizeof(Tally));
	reader_close(&reader);
	for (int i = 0; i <= pool.labels.count; i++)
	{
		const Tally *tally = &pool.tallies[i];

		if (!(tally->highest >= 0 && tally->highest <= 1) ||
			tally->sum > (Sum) pool.tallies[pool.labels.count].votes << 63)
			reader_reject(&reader, "a probability is not between 0 and 1");
	}
	return pool;
}

static void
require_alike(const Pool *pool, const Labels *labels, PoolingRule rule)
{
	if (rule != pool->rule)
		fail(BAD_ARGUMENT, "pooling must be the same for all rows of a group");
	if (!labels_equal(&pool->labels, labels))
		fail_hint(MISMATCH, "Pool only classifiers that were trained on the same labels.",
				  "cannot pool scores over different sets of labels");
}

static void
merge_tally(Tally *tally, Tally other)
{
	tally->sum += other.sum;
	tally->votes += other.votes;
	tally->highest = MAX(tally->highest, other.highest);
}

static Tally
tally_of(float fraction, bool vote)
{
	return (Tally){(uint64_t) (fraction * 0x1p63F), vote, fraction};
}

void
pool_add(Pool *pool, const Scores *scores, PoolingRule rule)
{
	require_alike(pool, &scores->labels, rule);
	if (scores->best == NO_LABEL)
		return;
	for (int i = 0; i < pool->labels.count; i++)
		merge_tally(&pool->tallies[i], tally_of(scores->probabilities[i], i == scores->best));
	merge_tally(&pool->tallies[pool->labels.count], tally_of(scores->familiarity, true));
}

void
pool_merge(Pool *pool, const Pool *other)
{
	require_alike(pool, &other->labels, other->rule);
	for (int i = 0; i <= pool->labels.count; i++)
		merge_tally(&pool->tallies[i], other->tallies[i]);
}

static double
weight(const Tally *tally, PoolingRule rule)
{
	if (rule == POOL_AVERAGE)
		return (double) tally->sum * 0x1p-63;
	return rule == POOL_VOTE ? (double) tally->votes : tally->highest;
}

Scores
pool_scores(const Pool *pool)
{
	const Tally *tallies = pool->tallies, *all = &tallies[pool->labels.count];

	if (all->votes == 0)
		return scores_blank(&pool->labels);

	float *weights = mem_alloc(pool->labels.count, sizeof(float));
	int best = 0;

	for (int i = 0; i < pool->labels.count; i++)
	{
		double own = weight(&tallies[i], pool->rule), rival = weight(&tallies[best], pool->rule);

		weights[i] = (float) own;
		if (own > rival || (own == rival && tallies[i].sum > tallies[best].sum))
			best = i;
	}

	Scores scores = scores_from_weights(&pool->labels, weights,
										(float) (weight(all, POOL_AVERAGE) / (double) all->votes));

	scores.best = best;
	return scores;
}
