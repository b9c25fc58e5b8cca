#include "learn/confirmation.h"

#include "mesh/strays.h"
#include "render/render.h"

/*
 * In place of NO_FIT_ODDS where labels have several shapes: the object is then likelier to be none
 * of those, and yet of a known kind.
 */
#define NO_FIT_ODDS_OF_KINDS (-2.0)

/* Added to the vector's probabilities, since it is often sure and wrong about a hidden object. */
#define DOUBT 0.01F

/* In simulation, strangers stay well below these log odds with a halved or doubled focal length. */
#define SURE_ODDS 3

/* Of the labels that have twins, so many of the likeliest are compared. */
#define TWINS_COMPARED 4

#define MESH_VIEWS 6
#define MESH_VIEW_SIDE 128

static double *
no_odds(int labels)
{
	double *odds = scratch_alloc((size_t) labels, sizeof(double));

	for (int i = 0; i < labels; i++)
		odds[i] = NO_FIT.odds;
	return odds;
}

/* Leaves the odds as they are if the crop is too small to tell, and then returns false. */
static bool
search_crop(const Classifier *classifier, const Isolation *crop, bool metric, const float *prior,
			double *odds)
{
	ScratchMark mark = scratch_mark();
	Glimpse glimpse;
	bool usable = glimpse_create(crop, &glimpse);

	if (usable)
	{
		gallery_search(&classifier->gallery, &glimpse, metric, prior, odds);
		glimpse_free(&glimpse);
	}
	scratch_release(mark);
	return usable;
}

static int
likenesses_of(const Gallery *gallery, int label, bool only_twins)
{
	int count = 0;

	for (int i = 0; i < gallery->count; i++)
		count +=
			gallery->likenesses[i].label == label && (gallery->likenesses[i].twin || !only_twins);
	return count;
}

static void
replace_scores(Scores *scores, float *weights)
{
	mem_free(scores->probabilities);
	*scores = scores_from_weights(&scores->labels, weights, scores->familiarity);
}

/* A stranger might fit by chance, so this is no error. */
static void
check_focal_length(const Gallery *gallery, const Isolation *crop, const float *prior)
{
	static const float factors[] = {2, 0.5F};
	bool proved = false;

	for (size_t i = 0; i < COUNT_OF(factors) && !proved; i++)
	{
		ScratchMark mark = scratch_mark();
		Isolation other = *crop;
		Glimpse glimpse;

		other.object.fx *= factors[i];
		other.object.fy *= factors[i];
		other.surroundings.fx *= factors[i];
		other.surroundings.fy *= factors[i];
		if (glimpse_create(&other, &glimpse))
		{
			proved = gallery_probe(gallery, &glimpse, prior) > SURE_ODDS;
			glimpse_free(&glimpse);
		}
		if (proved)
			notice(
				"the object fits no shape with fx = %.4g, but fits one with %.4g: the intrinsics "
				"may be those of another resolution",
				crop->object.fx, other.object.fx);
		scratch_release(mark);
	}
}

/*
 * Against meshes the fit counts most. A scan shows only one side, so a fit to it says less, while
 * the vector has then learned from the same camera. That weighing was chosen by cross-validation,
 * on fragments of the training views of eval/tuw_objects.sql.
 */
static double
label_weight(const Gallery *gallery, int labels, double probability, double prior, double odds)
{
	if (gallery->likenesses[0].scan)
		return exp(odds / 2) * prior + probability;
	return exp(odds) * sqrt(prior) +
		   exp(gallery->count > labels ? NO_FIT_ODDS_OF_KINDS : NO_FIT_ODDS) * probability;
}

static void
confirm_among_all(const Classifier *classifier, const Isolation *crop, Scores *scores)
{
	int labels = scores->labels.count;
	bool metric = crop->object.projection == PROJECTION_PERSPECTIVE;
	float *prior = scratch_alloc((size_t) labels, sizeof(float));
	double *odds = no_odds(labels);

	for (int i = 0; i < labels; i++)
		prior[i] = classifier->examples[i] > 0 ? scores->probabilities[i] + DOUBT : 0;
	if (!search_crop(classifier, crop, metric, prior, odds))
		return;

	float *weights = mem_alloc((size_t) labels, sizeof(float));
	int proposed = scores->best;

	for (int i = 0; i < labels; i++)
		weights[i] = (float) label_weight(&classifier->gallery, labels, scores->probabilities[i],
										  prior[i], odds[i]);
	replace_scores(scores, weights);

	/* A bad fit proves little if the label is a kind, or if a guessed camera may bend the crop. */
	bool vector_counts = scores->best == proposed &&
						 (!metric || likenesses_of(&classifier->gallery, proposed, false) > 1);

	scores->familiarity = fmaxf((float) (1 / (1 + exp(FAMILIAR_ODDS - odds[scores->best]))),
								vector_counts ? scores->familiarity : 0);
	if (metric && scores->familiarity < 0.5F)
		check_focal_length(&classifier->gallery, crop, prior);
}

/* 1 for the labels to compare and 0 for the rest, or NULL if the best has no twin. */
static const float *
rival_twins(const Classifier *classifier, const Scores *scores)
{
	if (scores->best == NO_LABEL || likenesses_of(&classifier->gallery, scores->best, true) == 0)
		return NULL;

	float *rivals = scratch_zero((size_t) scores->labels.count, sizeof(float));
	int *ranking = scores_ranking(scores);

	for (int rank = 0; rank < MIN(scores->labels.count, TWINS_COMPARED); rank++)
		rivals[ranking[rank]] =
			(float) (likenesses_of(&classifier->gallery, ranking[rank], true) > 0);
	mem_free(ranking);
	return rivals;
}

/* The rivals share out the probability that they have together, by their odds. */
static void
share_among_twins(const float *rivals, const double *odds, Scores *scores)
{
	int labels = scores->labels.count;
	float *weights = mem_copy(scores->probabilities, (size_t) labels, sizeof(float));
	double together = 0, total = 0, best = -INFINITY;

	for (int i = 0; i < labels; i++)
		best = rivals[i] > 0 ? fmax(best, odds[i]) : best;
	for (int i = 0; i < labels; i++)
		if (rivals[i] > 0)
		{
			together += weights[i];
			weights[i] = (float) exp(odds[i] - best) * sqrtf(weights[i] + DOUBT);
			total += weights[i];
		}
	for (int i = 0; i < labels; i++)
		weights[i] *= rivals[i] > 0 ? (float) (together / total) : 1;
	replace_scores(scores, weights);
}

void
confirm_size(const Classifier *classifier, const Isolation *crop)
{
	ScratchMark mark = scratch_mark();
	Glimpse glimpse;

	if (classifier->sizes.most > 0 && crop->object.projection == PROJECTION_PERSPECTIVE &&
		glimpse_create(crop, &glimpse))
	{
		glimpse_free(&glimpse);
		require_possible_size(&glimpse, classifier->sizes);
	}
	scratch_release(mark);
}

void
confirm_view(const Classifier *classifier, const Isolation *crop, Scores *scores)
{
	const float *rivals = rival_twins(classifier, scores);

	if (scores->best != NO_LABEL && crop->surroundings.projection == PROJECTION_PERSPECTIVE &&
		settings_find(&classifier->settings, "confirm") &&
		setting_flag(&classifier->settings, "confirm"))
		confirm_among_all(classifier, crop, scores);
	else if (rivals)
	{
		double *odds = no_odds(scores->labels.count);

		if (search_crop(classifier, crop, false, rivals, odds))
			share_among_twins(rivals, odds, scores);
	}
}

void
confirm_mesh(const Classifier *classifier, Bytes mesh, Scores *scores)
{
	const float *rivals = rival_twins(classifier, scores);

	if (!rivals)
		return;

	Mesh given = mesh_decode(mesh), shape = mesh_without_strays(&given);
	Pose pose = pose_without_reflection(pose_from_surface(&shape));
	const Renderer *renderer = renderer_create(&shape, &pose);
	ViewPlan plan = view_plan(MESH_VIEWS, "even", "upright", "y", 1);
	Viewpoint viewpoints[MESH_VIEWS];
	double *sums = scratch_zero((size_t) scores->labels.count, sizeof(double));

	plan_viewpoints(&plan, viewpoints);
	for (int i = 0; i < MESH_VIEWS; i++)
	{
		DepthImage view = render_view(renderer, &viewpoints[i], MESH_VIEW_SIDE);
		double *odds = no_odds(scores->labels.count);

		if (depth_data_box(&view).right > 0 &&
			search_crop(classifier, &(Isolation){view, view}, false, rivals, odds))
			for (int label = 0; label < scores->labels.count; label++)
				sums[label] += odds[label];
	}
	share_among_twins(rivals, sums, scores);
}
