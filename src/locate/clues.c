#include "locate/clues.h"

static const float ranking[] = {
#include "locate/ranking_weights.inc"
};
static const float checking[] = {
#include "locate/checking_weights.inc"
};
static const float scoring[] = {
#include "locate/scoring_weights.inc"
};

const Judge judges[JUDGE_COUNT] = {
	[RANKING] = {CLUE_REFINED, GLANCE_CLUES, 1, ranking},
	[CHECKING] = {CLUE_FITS, POSE_CLUES, 2, checking},
	[SCORING] = {CLUE_FITS, CLUE_COUNT, 3, scoring},
};

double
weigh_clues(const Judge *judge, const float *clues)
{
	int count = (int) (judge->end - judge->first);
	double sum = 0;

	for (ptrdiff_t net = 0; net < judge->nets; net++)
		sum += net_odds(judge->weights + net * NET_WEIGHTS(count), clues + judge->first, count);
	return sum / judge->nets;
}
