/*
 * One decision from the scores of many views or methods (Kayim 2014, section 5.2):
 *
 *		average		each label's mean probability
 *		vote		the share of decisions for each label
 *		max			each label's highest probability, scaled to sum to 1
 *
 * A tie goes to the higher mean probability, then to the first label. Familiarity is the mean.
 * Scores with no decision take no part. Sums are in fixed point, so their order cannot matter.
 */
#pragma once

#include "learn/method/scores.h"

typedef enum PoolingRule
{
	POOL_AVERAGE,
	POOL_VOTE,
	POOL_MAX,
} PoolingRule;

/* A view of bytes that are changed in place, and can pass between servers as they are. */
typedef struct Pool
{
	Labels labels;
	PoolingRule rule;
	struct Tally *tallies; /* for each label, then for the familiarity */
} Pool;

PoolingRule pooling_rule(const char *name);

/* A pool with nothing in it. */
Bytes pool_create(const Labels *labels, PoolingRule rule);

/* Validates fully. */
Pool pool_open(Bytes bytes);

/* These fail if the labels or rules differ. */
void pool_add(Pool *pool, const Scores *scores, PoolingRule rule);
void pool_merge(Pool *pool, const Pool *other);

Scores pool_scores(const Pool *pool);
